"""The GIF shows a run learning, and takes its turns at the CPU in many small pieces."""

import io
from contextlib import contextmanager
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image, ImageSequence

from nn_core import Dataset, fit, load_dataset, preset
from nn_core.figures import BLUE, ORANGE, animation
from nn_core.figures.learned import ClassPicture
from nn_core.tables import load_table


@pytest.fixture(autouse=True)
def few_frames(monkeypatch):
    monkeypatch.setattr(animation, "FRAMES", 4)


def frames(content):
    film = Image.open(io.BytesIO(content))
    assert film.info["loop"] == 0
    return [np.asarray(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(film)]


def has_colour(pixels, colour):
    return (np.abs(pixels - list(bytes.fromhex(colour[1:]))).max(axis=2) < 20).any()


def test_the_boundary_and_the_curve_both_move():
    config, turns = preset("moons", steps=300), []

    @contextmanager
    def pause():
        assert len(turns) % 2 == 0, "a gate that is held cannot be entered again"
        turns.append("in")
        yield
        turns.append("out")

    first, *_, last = shown = frames(animation.gif(config, load_dataset(config), pause))
    changed = (first != last).any(axis=2)[60:]
    assert len(shown) == 4
    assert changed[:, :450].mean() > 0.3
    assert changed[:, 700:].sum() > 300
    assert has_colour(last, BLUE) and has_colour(last, ORANGE)
    assert (last[-1, -1] == 255).all()
    assert len(turns) > 100


def test_digit_weights_grow_from_nothing():
    config = preset("mnist", steps=20, train_size=200)
    first, *_, last = frames(animation.gif(config, load_dataset(config)))
    assert np.ptp(first[120:400, 50:400], axis=2).max() < 20
    assert np.ptp(last[100:400, 50:400], axis=2).max() > 100


def test_a_tables_names_are_not_read_as_mathematics():
    rows = [f"{n % 7},{n % 5},{n % 3},{n % 7 + n / 100}" for n in range(60)]
    content = "\n".join([r"$\bad{$,b,c,$\worse{$", *rows]).encode()
    config = preset("table", steps=20)
    data, _ = load_table(content, "t.csv", r"$\worse{$", config)
    assert len(frames(animation.gif(config, data))) == 4


@pytest.mark.parametrize("settings", [{"off": [(1, 2)]}, {"learning_rate": 50}])
def test_the_last_frame_is_where_the_run_ends(settings):
    config = preset("moons", steps=400, **settings)
    run = fit(config)
    history, networks, diverged_at, _ = animation._replay(config, run.data, animation.nullcontext)
    assert (diverged_at, history[-1].step) == (run.diverged_at, run.final.step)
    assert len(networks) == len(history)
    np.testing.assert_array_equal(networks[-1].weights[1], run.snapshot.network.weights[1])


def test_a_node_that_is_off_is_off_in_every_frame_and_the_curves_stay_as_trained(ask, monkeypatch):
    names = ("draw_answers", "draw_losses", "_caption")
    spies = {name: Mock(wraps=vars(animation)[name]) for name in names}
    for name, spy in spies.items():
        monkeypatch.setattr(animation, name, spy)
    while "share" in ask(view="save", kind="animation", link="steps=8&off=1:2")[0]:
        pass
    networks, curves, captions = ([c.args for c in spy.call_args_list] for spy in spies.values())
    run = fit(preset(steps=8, off=[(1, 2)]))
    assert len(networks) > 4 and not any(call[1].weights[1][1].any() for call in networks)
    assert [each.test_loss for each in curves[0][1]] == [each.test_loss for each in run.history]
    assert captions[-1][0].test_loss == run.final.test_loss


def test_any_images_are_filmed_from_frames_in_hand(monkeypatch):
    x, y = np.random.default_rng(0).integers(0, 256, (30, 25), np.uint8), np.arange(30) % 3
    config, data = preset(steps=9), Dataset(x, y, x, y, ("a", "b", "c"), scale=1 / 255)
    history, pictures, _, label = animation._replay(config, data, animation.nullcontext)
    assert label == "current minus initial weights"
    assert pictures[0].shape == (3, 25) and not pictures[0].any()

    titles = []

    def titled(*arguments):
        titles.append(arguments[3])
        return ClassPicture(*arguments)

    monkeypatch.setattr(animation, "ClassPicture", titled)
    first, *_, last = shown = frames(animation.film(config, data, history, pictures, label=label))
    assert len(shown) == 4 and label in titles[0]
    assert (first != last).any(axis=2)[100:, :500].mean() > 0.2
    assert len(frames(animation.film(config, data, history[:1], pictures[:1]))) == 1
