"""The one-input data sets, momentum's strength, and weights set by hand."""

import io
import json
import zipfile

import numpy as np
import pytest
from PIL import Image

from nn_core import fit, load_dataset, preset, train
from nn_core.cli import main
from nn_core.config.kinds import SettingError
from nn_core.figures import figure_files
from nn_core.figures.animation import gif
from nn_core.live.address.place import read_place
from nn_core.live.address.visible_controls import has_control
from nn_core.model import Model, load_model, model_bytes, save_model
from nn_core.runs.diagnosis import diagnose

HAND = [(0, 1, 2, 3, 1.5), (37, 2, 0, 1, -2.0)]


def test_descent_on_the_line_walks_down_to_least_squares():
    run = fit(preset("line"))
    losses = [scores.train_loss for scores in run.history if scores.step <= 30]
    assert (np.diff(losses) < 0).all() and losses[5] > 10 * losses[-1]
    found = run.network.weights[0].item(), run.network.biases[0].item()
    assert found == pytest.approx(np.polyfit(run.data.x_train[:, 0], run.data.y_train, 1), 1e-3)


@pytest.mark.parametrize(("scaled", "low", "high"), [(True, 1, 2), (False, 40, 200)])
def test_raw_input_makes_a_ravine(scaled, low, high):
    x = load_dataset(preset("line", scaled=scaled)).x_train
    design = np.hstack([x, np.ones_like(x)])
    assert low <= np.linalg.cond(design.T @ design) < high


def test_the_wave_needs_its_hidden_layer_and_a_scaled_input():
    assert diagnose(fit(preset("wave"))) is None
    assert diagnose(fit(preset("wave", hidden=0, steps=300))).fix["hidden"]
    assert diagnose(fit(preset("line", scaled=False, steps=5))).fix["scaled"]


@pytest.mark.parametrize("scaled", [True, False])
def test_predict_takes_x_as_it_is_drawn(scaled, tmp_path, capsys):
    save_model(Model.from_run(fit(preset("line", scaled=scaled, steps=300))), tmp_path / "m.npz")
    (tmp_path / "x.csv").write_text("x\n0\n6\n")
    assert main(["predict", str(tmp_path / "m.npz"), str(tmp_path / "x.csv"), "--json"]) == 0
    answers = [float(row["label"]) for row in json.loads(capsys.readouterr().out)]
    assert answers == pytest.approx([1, 4], abs=0.2)


def test_a_curve_is_drawn_and_filmed():
    config = preset("line", steps=4, validation_share=0.2, keep="best", learning_rate=2.5)
    assert "curve.svg" in figure_files(fit(config), ["svg"])
    assert Image.open(io.BytesIO(gif(config, load_dataset(config)))).n_frames == 5


def test_no_momentum_is_plain_descent():
    plain, none, some = (
        fit(preset("line", steps=9, **settings)).network.weights[0]
        for settings in ({}, {"optimizer": "momentum", "momentum": 0}, {"optimizer": "momentum"})
    )
    assert plain == none != some
    assert has_control(preset(optimizer="momentum"), "momentum")
    assert not has_control(preset(), "momentum")


def test_an_edit_shows_at_its_step_and_training_goes_on_from_it():
    config = preset("xor", steps=100, hand=HAND, optimizer="adam")
    data = load_dataset(config)
    every = list(train(config, data))
    assert every[0].network.weights[0][1, 2] == 1.5 and every[37].network.biases[1][0, 0] == -2
    assert 0 < abs(every[38].network.biases[1][0, 0] + 2) < 0.5
    run = fit(config)
    assert 37 in [scores.step for scores in run.history]
    for start in (None, every[36], every[37], every[38]):
        _, end = train(config, data, start=start, stops=[100])
        np.testing.assert_array_equal(end.network.weights[0], run.network.weights[0])


@pytest.mark.parametrize("edit", [(0, 3, 1, 1, 1), (0, 1, 3, 1, 1), (0, 2, 1, 3, 1)])
def test_an_edit_must_name_a_parameter(edit):
    with pytest.raises(SettingError, match="lacks"):
        preset("xor", hand=[edit])


@pytest.mark.parametrize(
    ("edit", "left"),
    [
        ("l2=0.1", 2),
        ("noise=0.3", 2),
        ("bias=false", 1),
        ("width=9", 2),
        ("width=2", 1),
        ("depth=2", 1),
        ("features=x1,x1_x2", 1),
        ("loss=hinge", 1),
        ("dataset=circles", 0),
    ],
)
def test_edits_that_no_longer_fit_are_dropped(edit, left):
    place = read_place("dataset=xor&at=37&set_hand=0:1:2:3:1.5,37:2:0:1:-2")
    assert place.marks == {"at": 37}
    after = read_place(f"{place.link}&set_{edit}")
    assert (len(after.config.hand), after.notes) == (left, ())


def test_a_model_file_names_a_new_setting_only_if_it_is_used():
    def named(config):
        content = model_bytes(Model.from_run(fit(config)))
        assert load_model(content).config == config
        text = zipfile.ZipFile(io.BytesIO(content)).read("glassnet.npy")
        return [name for name in ("hand", "momentum", "keep") if f'"{name}":'.encode() in text]

    assert named(preset("xor", steps=1)) == []
    assert named(preset("xor", steps=1, hand=HAND, momentum=0.5)) == ["hand", "momentum"]
