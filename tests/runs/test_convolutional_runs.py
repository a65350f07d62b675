"""Whatever takes a network copes with filters, dropout and Fashion-MNIST."""

import io
import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from nn_core import diagnose, fit, load_dataset, preset, sweep
from nn_core.cli import main
from nn_core.config import ceilings, links
from nn_core.config.kinds import SettingError
from nn_core.config.presets import PRESETS
from nn_core.datasets.photos import as_example
from nn_core.datasets.styles import restyle
from nn_core.figures.animation import gif
from nn_core.figures.plots import drawings
from nn_core.handwriting.answers import read_digit
from nn_core.handwriting.shipped import shipped_model
from nn_core.model import Model, load_model, model_bytes
from nn_core.runs.explanations import class_examples, class_images, input_gradients
from tests.paths import FIXTURES

SMALL = preset("mnist-conv", conv=(4, 6), hidden=16, train_size=300, batch_size=30, steps=10)


def few(config):
    data = load_dataset(config)
    if not data.is_images:
        return data
    return replace(data, x_test=data.x_test[:200], y_test=data.y_test[:200], panel=None)


@pytest.fixture(scope="module")
def run():
    return fit(SMALL, few(SMALL))


def version(model):
    return json.loads(np.load(io.BytesIO(model_bytes(model)))["glassnet"].tobytes())["version"]


def test_only_filters_need_version_2(run):
    model = Model.from_run(run)
    assert version(model) == 2
    assert version(Model.from_run(fit(preset(dropout=0.1, steps=2)))) == 1
    again, x = load_model(model_bytes(model)), run.data.x_test
    assert again.config == SMALL
    np.testing.assert_array_equal(again.scores(x), model.scores(x))


def test_a_version_2_file_still_opens_and_predicts():
    model, data = load_model(FIXTURES / "conv-v2.npz"), few(SMALL)
    assert model.network.sizes == (784, 4, 6, 16, 10)
    assert (model.scores(data.x_test).argmax(axis=1) == data.y_test).mean() > 0.9


def test_filters_that_disagree_with_the_settings_are_refused(run, monkeypatch):
    model = replace(Model.from_run(run), config=SMALL.replace(conv=(4, 5)))
    with pytest.raises(ValueError, match="other widths"):
        model_bytes(model)
    monkeypatch.setattr(Model, "check_described", lambda *_: None)
    with pytest.raises(ValueError, match="not the shape"):
        load_model(model_bytes(model))


def test_the_shipped_reader_is_its_preset_and_explains_itself():
    model, data = shipped_model("mnist-conv-best"), load_dataset(SMALL)
    assert model.config == PRESETS["mnist-conv-best"]
    assert (model.scores(data.x_test).argmax(axis=1) == data.y_test).mean() >= 0.995
    reading = read_digit(model, data.x_test[0])
    assert reading.winner == 7
    assert reading.evidence.sum() > 0.5 * reading.lead


def test_class_images_are_average_input_gradients(run):
    examples = class_examples(run.data)
    mix = np.eye(10, dtype=np.float32)[[3] * len(examples[3])]
    expected = input_gradients(run.network, examples[3], mix).mean(axis=0)
    np.testing.assert_allclose(class_images(run.network, examples)[3], expected, atol=1e-6)


def test_off_and_hand_name_the_right_layers():
    config = SMALL.replace(steps=1, off=[(1, 2)], hand=[(1, 2, 100, 6, 0.5)])
    network = fit(config, few(config)).network
    assert network.weights[1][99, 5] == 0.5
    assert np.flatnonzero(~network.weights[3].any(axis=1)).tolist() == [1]
    with pytest.raises(SettingError, match="lacks"):
        SMALL.replace(hand=[(0, 1, 26, 1, 0.5)])


@pytest.mark.parametrize(
    ("config", "axes"),
    [
        (SMALL.replace(steps=3, batch_size=2, dropout=0.2), {"conv": [(), (2,)], "seed": [0, 1]}),
        (preset("xor", steps=20), {"dropout": [0, 0.3], "seed": [0, 1]}),
    ],
)
def test_a_sweeps_cells_are_the_runs_that_fit_gives(config, axes):
    data = few(config)
    runs = sweep(config, axes, data)
    assert len({cell.final.train_loss for cell in runs}) == 4
    for cell in runs:
        assert cell.final.train_loss == fit(cell.config, data).final.train_loss


def test_figures_and_the_film_are_drawn(run):
    draw = drawings(run)
    assert set(draw) == {"loss", "accuracy", "network", "weights", "confusion", "filters"}
    first, second = (axes.images[0].get_array() for axes in draw["filters"]().axes[:2])
    np.testing.assert_array_equal(first[1:6, 1:6].ravel(), run.network.weights[0][:, 0])
    np.testing.assert_array_equal(second[8:13, 15:20].ravel(), run.network.weights[1][1::4, 2])
    assert "784–4–6–16–10 convolutional" in draw["network"]().get_suptitle()
    assert Image.open(io.BytesIO(gif(SMALL.replace(steps=1), run.data))).n_frames == 2


@pytest.mark.parametrize(
    ("config", "fix"),
    [
        (SMALL.replace(conv=(1, 6), steps=2), {"conv": (8, 8)}),
        (SMALL.replace(init="zeros", steps=2), {"init": "auto"}),
        (preset("spiral", dropout=0.8, steps=800), {"dropout": 0.0}),
    ],
)
def test_the_diagnosis_finds_the_new_faults(config, fix):
    assert fix.items() <= diagnose(fit(config, few(config))).fix.items()


def test_dead_filters_are_counted_by_the_filter():
    config = SMALL.replace(steps=1, hand=[(0, 1, 0, node, -99) for node in (1, 2, 3)])
    assert "3 of 4 filters output 0" in diagnose(fit(config, few(config))).evidence


def test_the_app_takes_the_presets_and_states_its_limits():
    assert all(ceilings.check(config) for config in PRESETS.values())
    for name, text in {"conv": "8,33", "batch_size": "129", "steps": "20001"}.items():
        config, (note,) = links.read({"preset": "mnist-conv", name: text})
        assert config == PRESETS["mnist-conv"]
        assert f"{name} can be at most" in note
    with pytest.raises(SettingError, match="does not apply"):
        preset("moons", conv=8)
    assert preset("mnist-conv-best", dataset="fashion").conv == PRESETS["mnist-conv-best"].conv


def test_styles_redraw_their_share():
    data = load_dataset(SMALL)
    ones = data.inputs(data.x_train[data.y_train == 1])
    random, labels = np.random.default_rng(0), np.ones(len(ones), np.uint8)
    np.testing.assert_array_equal(restyle(ones, labels, 0, random)[0], ones)
    footed, left = restyle(ones, labels, 1, random)
    widest = [each.reshape(-1, 28, 28)[:, 20:].sum(axis=2).max(axis=1) for each in (ones, footed)]
    assert np.median(widest[1]) > 2.5 * np.median(widest[0])
    assert set(left) == {-1}


def test_fashion_has_its_classes_and_no_flourishes():
    config = preset("fashion", distortion=1.0)
    data = load_dataset(config)
    assert (data.classes[0], data.classes[9]) == ("T-shirt/top", "Ankle boot")
    assert np.bincount(data.y_train).tolist() == [6000] * 10
    rows = np.arange(100)
    relabelled = replace(data, y_train=np.ones_like(data.y_train))
    moved, same = (each.training_batch(rows, config, 1)[0] for each in (data, relabelled))
    np.testing.assert_array_equal(moved, same)
    assert not np.allclose(moved, data.batch(rows, "softmax")[0])


def test_predict_names_the_clothes_in_a_photograph(tmp_path, capsys):
    model, photo = str(tmp_path / "model.npz"), tmp_path / "photo.jpg"
    settings = "--dataset fashion --train-size 1000 --steps 60 --json"
    assert main(["train", *settings.split(), "--save", model]) == 0
    trousers = load_dataset(preset("fashion")).x_test[2].reshape(28, 28)
    np.testing.assert_array_equal(as_example(Image.fromarray(trousers), (28, 28)), trousers)
    sheet = Image.new("L", (640, 480), 255)
    sheet.paste(Image.fromarray(255 - trousers).resize((300, 300)), (40, 100))
    sheet.save(photo)
    capsys.readouterr()
    assert main(["predict", model, str(photo), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)[0]["label"] == "Trouser"
