"""Figures draw for any data, and what they say is true of the run."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.collections import LineCollection
from matplotlib.text import Text

from nn_core import Dataset, fit, load_dataset, preset, sweep
from nn_core.figures import figure_files, mosaic, render
from nn_core.figures.comparison import curves_figure, sweep_figure
from nn_core.figures.plots import drawings
from nn_core.figures.style import plain, short_names
from nn_core.runs import conclude, unfold, untrained
from nn_core.training import begin

QUESTION = "How satisfied were you with the service at our "


def texts(figure):
    return [text.get_text() for text in figure.findobj(Text) if text.get_visible()]


def drawn(figure):
    """With its tick labels filled in."""
    render(lambda: figure, "png", 20)
    return figure


def says(figure, words):
    return any(words in text.replace("\n", " ") for text in texts(figure))


def images(classes=("top", "middle", "bottom"), side=6):
    x = np.random.default_rng(0).integers(0, 256, (40, side**2), np.uint8)
    x[:, :side] = 0
    y = np.arange(40) % len(classes) if classes else np.linspace(-1, 1, 40, dtype=np.float32)
    return Dataset(x[:30], y[:30], x[30:], y[30:], classes, scale=1 / 255)


def test_a_run_on_three_classes_of_small_images_has_every_figure():
    run = fit(preset(steps=5), images())
    files = figure_files(run, ["svg"])
    names = {"loss", "accuracy", "network", "weights", "confusion", "first-layer"}
    assert set(files) == {f"{name}.svg" for name in names}
    assert all(b"middle" in files[f"{name}.svg"] for name in ("network", "weights", "confusion"))


@pytest.mark.parametrize(
    "data",
    [
        images(()),
        images(tuple(f"class {n}" for n in range(45)), side=2),
        Dataset(
            np.eye(20, dtype="f4"), np.arange(20) % 2, np.eye(20)[:0], np.arange(0), ("a", "b")
        ),
    ],
    ids=["regression on images", "many classes", "no names and no test"],
)
def test_any_arrays_draw(data):
    run = fit(preset("mnist", steps=2, loss="hinge", learning_rate=0.01), data)
    for name, draw in drawings(run).items():
        figure = draw()
        assert says(figure, "Step 2"), name
        assert not says(figure, "nan"), name


@pytest.mark.parametrize(
    ("settings", "raw", "left", "label"),
    [
        ({}, False, 1, "current minus initial weights"),
        ({"l2": 0.5}, False, 0.9**5, "current minus what is left of the initial weights"),
        ({}, True, 0, None),
        ({"init": "zeros"}, False, 0, None),
    ],
)
def test_images_show_what_was_learned_and_say_so(settings, raw, left, label):
    run = fit(preset(steps=5, hidden=2, **settings), images())
    figures = {name: drawings(run, raw)[name]() for name in ("first-layer", "weights", "network")}
    figures["sweep"] = sweep_figure([run], {"seed": [0]}, raw=raw)
    for figure in figures.values():
        assert says(figure, label) if label else not says(figure, "minus")
    wanted = run.network.weights[0] - left * begin(run.config, run.data).network.weights[0]
    shown = figures["first-layer"].axes[0].images[0].get_array().filled(np.nan)
    np.testing.assert_allclose(shown, mosaic(wanted.T, 2), atol=1e-6)


def test_a_paused_runs_figures_stop_at_its_step():
    config = preset(changes=[(2000, 0.1, 0)])
    run = next(
        run for run in unfold(untrained(config, load_dataset(config))) if len(run.history) > 9
    )
    figures = {name: draw() for name, draw in drawings(conclude(run)).items()}
    assert set(figures) == {"loss", "accuracy", "network", "boundary"}
    assert all(says(figure, "Step 9 of 3,000") for figure in figures.values())
    axes = figures["accuracy"].axes[0]
    assert axes.get_xlim()[1] < 10
    assert list(axes.lines[1].get_ydata()) == [scores.test_accuracy for scores in run.history]


def test_the_diagram_marks_nodes_off_and_does_not_stretch_a_sigmoid():
    run = fit(preset(steps=5, hidden=3, activation="sigmoid", init="small", off=[(1, 2)]))
    figure = drawings(run)["network"]()
    axes = figure.axes[0]
    assert texts(figure).count("off") == 1 and says(figure, "3 nodes, 1 off")
    assert [len(lines.get_segments()) for lines in axes.findobj(LineCollection)] == [6, 4]
    assert len(axes.images) == 7
    assert all(np.abs(node.get_array() - 0.5).max() < 0.1 for node in axes.images[2:5])


def test_the_diagram_says_when_it_leaves_nodes_out():
    figure = drawings(fit(preset(steps=1, hidden=100)))["network"]()
    assert says(figure, "100 nodes strongest 16 shown")
    assert len(figure.axes[0].images) == 2 + 16 + 2


def test_a_regression_is_drawn_in_its_targets_units():
    config = preset("slope", steps=100)
    units = {"target_name": "price", "target_centre": 250_000.0, "target_spread": 40_000.0}
    data = replace(load_dataset(config), **units)
    run = fit(config, data)
    boundary = drawn(drawings(run)["boundary"]())
    assert boundary.axes[1].get_ylabel() == "price"
    assert np.mean(boundary.axes[1].get_ylim()) == pytest.approx(250_000)
    assert says(boundary, "260,000")
    assert sweep_figure([run], {"seed": [0]}).axes[1].get_ylabel() == "price"

    names = (QUESTION + "shop", QUESTION + "cafe")
    draw = drawings(replace(run, data=replace(data, plane=None, input_names=names)))
    assert says(draw["predictions"](), "predicted price")
    weights = draw["weights"]()
    assert says(weights, "change in price") and says(weights, "shop") and says(weights, "cafe")
    slopes = weights.axes[0].images[0].get_array().data
    np.testing.assert_allclose(slopes, 40_000 / 5, rtol=0.25)  # the data is (x₁ + x₂) / 5


@pytest.mark.parametrize(
    "names",
    [
        [QUESTION + end for end in ("shop", "cafe", "shop on Sundays")],
        [f"{QUESTION}{n} {QUESTION}" for n in range(12)],
        [f"{QUESTION}{a} {QUESTION}{b}" for a in "xy" for b in "xy"],
        ["a" * 30, "a" * 31, "a" * 32],
    ],
)
def test_long_names_are_never_cut_to_the_same_text(names):
    short = short_names([*names, "age"], 20)
    assert len(set(short)) == len(short) and max(map(len, short)) <= 24
    assert short[-1] == "age"


def test_numbers_read_as_people_write_them():
    written = [plain(value) for value in (2630.0, 1e-5, 0.1 + 0.2, -1e-17, -1e6)]
    assert written == ["2,630", "0.00001", "0.3", "0", "−1,000,000"]


def test_a_diverged_run_does_not_flatten_the_others():
    runs = [fit(preset(steps=200)), fit(preset(steps=200, learning_rate=50))]
    assert max(scores.train_loss for scores in runs[1].history) > 1000
    figure = drawn(curves_figure(runs, ["_slow", "fast"], "Moons"))
    low, high = figure.axes[0].get_ylim()
    assert all(low < scores.train_loss < high < 2 for scores in runs[0].history)
    assert all(says(figure, words) for words in ("Moons", "_slow", "fast (diverged)", "0.5"))
    assert not says(figure, "$")


def test_a_cancelled_sweep_is_drawn():
    axes = {"learning_rate": [0.1, 1e9, 1]}
    first, second, _ = sweep(preset(steps=20), axes)
    figure = sweep_figure([first, second, None], axes, "Moons")
    assert [each.get_title() for each in figure.axes] == [first.outcome, "diverged", "not trained"]
    assert says(figure, "Moons")
    assert texts(sweep_figure([None] * 3, axes)).count("not trained") == 3
