"""A model trained on a table prepares new raw rows, from the command line and from Python."""

import dataclasses
import json

import numpy as np
import pytest

from nn_core import fit, preset
from nn_core.cli import main
from nn_core.model import Model
from nn_core.tables import load_table, model_inputs

ROWS = [
    f"{n},{n % 2 * 10 + n % 5 / 2},{['red', 'green', 'blue'][n % 3]},{['low', '=1+1'][n % 2]}"
    for n in range(80)
]
TABLE = "\n".join(["id,Body Mass,colour,kind", *ROWS]).encode()


@pytest.fixture(scope="module")
def run():
    config = preset("table", steps=1)
    return fit(config, load_table(TABLE, "t.csv", "kind", config)[0])


@pytest.fixture
def glassnet(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_bytes(TABLE)

    def command(line):
        assert main([*line.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return command


def test_train_then_predict_raw_rows_saved_another_way(glassnet, tmp_path):
    summary = glassnet("train --csv t.csv --target KIND --steps 300 --save m.npz")
    assert (summary["rows"], summary["classes"]) == (80, ["=1+1", "low"])
    assert any("identifier" in note for note in summary["notes"])
    (tmp_path / "new.csv").write_text("Colour;body_mass\nRED;0,5\n\n;11,5\nblue;12\n", "utf-16")
    assert [row["label"] for row in glassnet("predict m.npz new.csv")] == ["low", "=1+1", "=1+1"]


def test_regression_answers_in_the_targets_units(glassnet, tmp_path):
    glassnet("train --csv t.csv --target body_mass --columns kind --steps 300 --save m.npz")
    (tmp_path / "new.csv").write_text("kind\nlow\n=1+1\n")
    answers = [float(row["label"]) for row in glassnet("predict m.npz new.csv")]
    assert answers == pytest.approx([1, 11], abs=0.4)


def test_the_training_file_gives_the_training_inputs(run):
    inputs = model_inputs(Model.from_run(run), TABLE, "t.csv")
    assert inputs.dtype == np.float32
    assert sorted(inputs.tolist()) == sorted(run.data.x_train.tolist() + run.data.x_test.tolist())


def test_gaps_and_new_values_keep_their_row_and_are_reported(run):
    notes = []
    content = b"body mass,colour\nNA,red\n1e50,pink\n"
    inputs = model_inputs(Model.from_run(run), content, "new.csv", notes.append)
    assert inputs[:, 1:].tolist() == [[0, 0, 1], [0, 0, 0]]
    assert np.isfinite(inputs).all()
    assert "line 2: filled with the training median" in notes[0]
    assert "no input for 'pink' (line 3)" in notes[1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"mass,colour\n1,red\n", "no column 'Body Mass'"),
        (b"body mass,colour\nheavy,red\n", "'heavy' on line 2"),
        (b"body mass,colour\nheavy,red\n1,red\n2,red\n3,red\n", "'heavy' on line 2"),
        (b"body mass,colour\n1 lb,red\n", "is in 'lb'"),
        (b"body mass,colour,colour\n1,red,blue\n", "more than one column"),
    ],
)
def test_unfit_rows_are_refused(run, content, message):
    with pytest.raises(ValueError, match=message):
        model_inputs(Model.from_run(run), content, "new.csv")


@pytest.mark.parametrize(
    "damage",
    [
        {"spread": 0},
        {"fill": float("nan")},
        {"centre": 10**400},
        {"name": 3},
        {"values": ["a", "b"]},
    ],
)
def test_a_damaged_preparation_is_refused(run, damage):
    first, *rest = run.data.preparation["features"]
    forged = run.data.preparation | {"features": [first | damage, *rest]}
    with pytest.raises(ValueError, match="damaged"):
        model_inputs(dataclasses.replace(Model.from_run(run), preparation=forged), TABLE, "t.csv")


def test_a_model_of_points_takes_x1_and_x2():
    model = Model.from_run(fit(preset("xor", features=["x1_x2", "x2"], steps=1)))
    assert model_inputs(model, b"X2,x1\n2,3\n", "new.csv").tolist() == [[6, 2]]
    with pytest.raises(ValueError, match="line 3"):
        model_inputs(model, b"x1,x2\n2,3\n1,\n", "new.csv")
