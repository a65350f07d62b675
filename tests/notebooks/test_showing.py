"""What a notebook shows is the run that was trained."""

import base64
import gzip
import json
import pickle
import re

import numpy as np
import pytest

import glassnet
from glassnet import Dataset, fit, load_dataset, preset, sweep
from nn_core.activations import ACTIVATIONS
from nn_core.config import PARTS, SETTINGS
from nn_core.figures import figure_files
from nn_core.figures.animation import gif
from nn_core.live.protocol.wire import unpack
from nn_core.live.running.scenes import flat_weights
from nn_core.notebooks import recording, showing, watching
from nn_core.training import Rule

X = np.random.default_rng(0).normal(50, 10, (120, 2))
Y = np.where(X[:, 0] > X[:, 1], "wide", "tall")
SHORT = preset(steps=40)


@pytest.fixture
def shown(notebook, monkeypatch):
    """A run's words, and its player's header and arrays, without the time to draw the still."""
    monkeypatch.setattr(showing, "_png", lambda draw: "")

    def shown(run):
        words, _, script = run._repr_mimebundle_()["text/html"].partition("<script>")
        if not script:
            return words, None, None
        page = gzip.decompress(base64.b64decode(re.search(r'data-page="(.*?)"', words)[1])).decode()
        films = json.loads(re.search(r'id="recording">(.*?)</script>', page)[1])["films"]
        header, arrays = unpack(base64.b64decode(films[""]))
        assert {a.dtype.name for a in arrays.values()} <= {"float32", "int32", "int8", "uint8"}
        return re.sub('data-page=".*?"', "", words), header, arrays

    return shown


@pytest.mark.parametrize(
    "config",
    [
        preset(steps=500, batch_norm=True, dropout=0.2, optimizer="adam"),
        preset(steps=300, validation_share=0.3, keep="best", learning_rate=3, points=40),
        preset("slope", steps=300, learning_rate=9),
        preset(steps=40, off=[(1, 2)], batch_size=2000),
        preset("wave", steps=40, hidden=(64, 64, 64)),
    ],
)
def test_the_player_ends_on_the_run_and_nothing_is_trained_twice(config, request, monkeypatch):
    plain, calls = fit(config), []
    shown = request.getfixturevalue("shown")
    run = fit(config, None, calls.append)
    monkeypatch.setattr("nn_core.training.step", None)
    words, header, arrays = shown(run)
    assert repr(run.history) == repr(plain.history)
    assert len(calls) == len(run.history) - (run.diverged_at is None)
    assert run.ending in words
    assert np.array_equal(arrays["weights"][-1], flat_weights(plain.kept.network))
    assert header["end"]["divergedAt"] == run.diverged_at
    assert header["scene"]["sealed"] == bool(config.validation_share)
    assert ("all nodes on" in words) == bool(config.off)
    if not config.off:
        assert header["end"]["final"]["train_loss"] == pytest.approx(run.final.train_loss)
    assert arrays["weights"].nbytes < 1.1 * recording.MOST_BYTES


def test_own_data_is_shown_and_not_named_as_the_configs(shown):
    words, header, arrays = shown(fit(SHORT, X, Y))
    assert "Your data" in words and header["scene"]["classes"] == ["tall", "wide"]
    assert sorted(arrays["scene.points"][:, 0]) == pytest.approx(sorted(X[:, 0]))
    circles = load_dataset(preset("circles"))
    words, _, arrays = shown(fit(SHORT, circles))
    assert "Moons" not in words
    assert arrays["scene.points"][:200, :2] == pytest.approx(circles.plane.train)
    x, y = np.hstack([X, X]) / 50, X[:, 0] / 50
    assert len(shown(fit(SHORT, Dataset(x, y, x, y)))[1]["scene"]["inputs"]) == 4

    images = np.random.default_rng(0).random((100, 28, 28))
    config = preset("mnist-conv", steps=1, conv=(2,), hidden=())
    words, header, _ = shown(fit(config, images, np.arange(100) % 10))
    assert "MNIST" not in words + json.dumps([header["scene"], header["end"]])
    assert len(shown(fit(config, images, np.arange(100) % 3))[1]["scene"]["classes"]) == 3
    assert "no player: it draws only" in shown(fit(config, images, np.arange(100) % 20))[0]


def test_a_later_change_to_own_code_does_not_change_what_is_shown(shown):
    height = 1

    @glassnet.activation
    def wavy(sums):
        return height * np.sin(sums), height * np.cos(sums)

    config = SHORT.replace(activation=wavy)
    run, cells = fit(config), sweep(config, {"seed": [0]})

    @glassnet.activation
    def wavy(sums):
        return 5 * sums, 5

    assert "other results" not in shown(run)[0]
    assert shown(cells[0])[1]
    run, height = fit(run.config.replace(activation="relu")), 2
    assert "gives other weights" in shown(cells[0])[0]
    assert "no grid" in cells._repr_mimebundle_()["text/plain"]


def test_the_player_keeps_the_values_of_a_variable_as_they_were(shown):
    height = 1
    run = fit(glassnet.using(SHORT, activation=_wave(lambda: height)))
    height = 2
    words, header, _ = shown(run)
    assert max(header["scene"]["activationFacts"]["formula"][0][-1]) == pytest.approx(1)
    assert "other results" in words


def _wave(height):
    def wave(sums):
        return height() * np.sin(sums), height() * np.cos(sums)

    return wave


def test_where_the_player_would_be_untrue_a_line_says_why(shown):
    def right(inputs, weights, biases):
        return inputs @ weights + biases

    def wrong(inputs, weights, biases):
        return inputs @ weights - biases

    assert shown(fit(glassnet.using(SHORT, dense_forward=right)))[1]
    assert "cannot reproduce" in shown(fit(glassnet.using(SHORT, dense_forward=wrong)))[0]
    assert "64 nodes a layer" in shown(fit(SHORT.replace(hidden=65)))[0]


def test_a_run_without_frames_is_trained_again_only_if_that_is_quick(shown, monkeypatch):
    cell = pickle.loads(pickle.dumps(sweep(SHORT, {"learning_rate": [0.1, 1]})))[1]
    assert np.array_equal(shown(cell)[2]["weights"][-1], flat_weights(cell.network))
    monkeypatch.setattr(recording, "RETRAINING_SECONDS", 0)
    assert "kept no frames" in shown(cell)[0]


def test_own_parts_are_drawn_in_every_figure(notebook):
    @glassnet.loss
    def quartic(scores, targets):
        errors = scores - targets
        return (errors**4).sum() / len(scores), 4 * errors**3 / len(scores)

    wave = glassnet.activation(_wave(lambda: 1))
    config = preset(steps=2, activation=wave, loss=quartic, learning_rate=0.001)
    run = fit(config)
    runs = sweep(config, {"activation": [wave, "relu"], "hidden": [np.int64(2), (3, 2)]})
    assert isinstance(runs, list) and [run.config.hidden for run in runs[:2]] == [(2,), (3, 2)]
    assert len(figure_files(run, ["svg"])) == 4 and gif(config, run.data)
    bundle = run._repr_mimebundle_()
    assert f'src="data:image/png;base64,{bundle["image/png"]}"' in bundle["text/html"]
    assert len(json.dumps(bundle)) < 350_000
    assert base64.b64decode(runs._repr_mimebundle_()["image/png"]).startswith(b"\x89PNG")


def interrupt_after(monkeypatch, where, steps):
    calls = iter(range(steps))

    def step(*arguments):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return glassnet.step(*arguments)

    monkeypatch.setattr(f"nn_core.{where}.step", step)


def test_an_interrupt_stops_the_cell_and_keeps_the_run(notebook, shown, monkeypatch):
    fit(SHORT)
    assert notebook.lines == []
    shorter = fit(preset(steps=1000))
    monkeypatch.setattr(watching, "QUIET_SECONDS", 0)
    interrupt_after(monkeypatch, "training", 1005)
    with pytest.raises(KeyboardInterrupt):
        fit(preset(steps=200_000))
    run = notebook.variables["interrupted_run"]
    assert "of 200,000" in notebook.lines[0] and notebook.lines[-1] == ""
    assert np.array_equal(flat_weights(run.network), flat_weights(shorter.network))
    assert "Interrupted at step 1,000 of 200,000" in repr(run)
    end = shown(run)[1]["end"]
    assert (end["verdict"]["title"], end["final"]["step"]) == ("Interrupted", 1000)


def test_an_interrupted_sweep_keeps_the_runs_under_way(notebook, monkeypatch):
    monkeypatch.setattr("nn_core.runs.sweeps._SLICE_SECONDS", 0)
    interrupt_after(monkeypatch, "runs.stacking", 50)
    with pytest.raises(KeyboardInterrupt):
        sweep(SHORT, {"hidden": [2, 3, 4], "learning_rate": [0.1, 1]})
    runs = notebook.variables["interrupted_sweep"]
    assert [run.interrupted_at for run in runs] == [None, None, 10, 10]
    assert "interrupted" in repr(runs) and runs._repr_mimebundle_()["image/png"]


def test_every_repr_is_a_few_lines():
    config = preset(added=[(x / 100, 0, 1) for x in range(300)], steps=5, optimizer="adam")
    run, wave = fit(config), load_dataset(preset("wave"))
    values = glassnet.forward(run.network, run.data.x_test)
    things = [run, config, run.data, run.data.plane, wave.curve, run.snapshot, run.final, Rule()]
    things += [run.network, glassnet.backward(run.network, values, values[-1]), ACTIVATIONS["gelu"]]
    things += [sweep(config, {"seed": range(8), "l2": [0, 1]})]
    things += [part for parts in PARTS.values() for part in parts.values()]
    assert [text for text in map(repr, things) if len(text) > 300 or text.count("\n") > 1] == []


def test_a_configs_repr_tells_it_from_any_other():
    points = [(x / 100, 0, 1) for x in range(300)]
    configs = [preset(name) for name in SETTINGS["dataset"].kind.labels]
    configs += [preset(added=points), preset(added=[*points[:-1], (0, 0, 0)])]
    configs += [preset("spiral", hidden=8), preset(hidden=(8, 8)), preset(l2=1e-9)]
    configs += [preset(activation=glassnet.activation(_wave(lambda: 1))).pinned() for _ in "ab"]
    assert len(set(map(repr, configs))) == len(configs)
    assert repr(preset("xor", hidden=4)) == "preset('xor', hidden=(4,))"
