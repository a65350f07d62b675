"""A model trained on a table prepares new raw rows, from the command line and from Python."""

import dataclasses
import json

import numpy as np
import pytest

from nn_core import fit, preset
from nn_core.cli import main
from nn_core.model import Model, load_model
from nn_core.tables import load_table, model_inputs
from tests.export.test_export import assert_same_end
from tests.paths import FIXTURES

FILES = FIXTURES / "tables"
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


MISTYPED = b"x,zip,kind\n" + b'1.5,10,a\n"1,5",20,b\n2.5,10,b\nfew,30,a\n4.5,20,a\n' * 4
WEKA = b"% it's\r\n@attribute 'a b' real\r\n@attribute kind {'x, y',z}\r\n@data\r\n"
WEKA += b"1.5,'x, y'\r\n% 9,z\r\n?,z\r\n2.5, z\r\n" * 4


@pytest.mark.parametrize(
    ("content", "target", "options"),
    [
        ("no-header.csv", "last", {}),
        ("no-header-text.csv", "column 1", {"header": "no"}),
        ("spaces.data", "last", {}),
        ("prices.csv", "price", {}),
        ("none-category.csv", "late", {}),
        ("three-decimals.csv", "U", {"decimal": "comma"}),
        ("source-line.csv", "Art", {}),
        ("side-notes.xlsx", "kind", {}),
        ("libreoffice.xlsx", "area", {}),
        ("libreoffice.xlsx", "last", {"sheet": "Bare"}),
        ("libreoffice.csv", "kind", {}),
        pytest.param(WEKA, "kind", {}, id="ARFF"),
        pytest.param(MISTYPED, "kind", {"kinds": {"x": "numbers", "zip": "text"}}, id="kinds"),
        pytest.param(MISTYPED, "x", {"kinds": {"x": "numbers"}}, id="the target's kind"),
    ],
)
def test_a_script_and_a_model_read_the_file_as_training_did(content, target, options, tmp_path):
    content = content if isinstance(content, bytes) else (FILES / content).read_bytes()
    (tmp_path / "t").write_bytes(content)
    config = preset("table", steps=10)
    run = fit(config, load_table(content, "t", target, config, **options)[0])
    assert_same_end(run, tmp_path)
    inputs = model_inputs(Model.from_run(run), content, "t", sheet=options.get("sheet", ""))
    assert all(row in inputs.tolist() for row in run.data.x_train.tolist())


def test_a_saved_model_of_a_file_with_no_header_predicts_from_one():
    model = load_model(FILES / "no-header.npz")
    for content in (b"3.6,1.6\n6.4,2.6\n", b"3.6 1.6 fern\n6.4 2.6 moss\n"):
        assert model.scores(model_inputs(model, content, "new")).argmax(axis=1).tolist() == [0, 1]
    with pytest.raises(ValueError, match="needs 3 cells"):
        model_inputs(model, b"1,3.6,1.6,fern\n", "new")


def test_a_model_that_learnt_none_as_an_empty_cell_still_reads_it_so():
    model = load_model(FILES / "none-as-empty.npz")
    content = b"other_credit,amount\nnone,500\n,500\nUnknown,500\nbank,500\n"
    assert model_inputs(model, content, "new")[:, 1:].tolist() == [[0, 0, 1]] * 3 + [[1, 0, 0]]


def test_columns_with_no_header_are_found_by_place_with_or_without_the_target(glassnet, tmp_path):
    (tmp_path / "t.csv").write_text("kind,a,b\n" + "low,1,9\nhigh,9,1\n" * 9)
    glassnet("train --csv t.csv --target kind --steps 100 --save m.npz")
    for rows in ("1,9\n9,1\n", "?,1,9\n?,9,1\n"):
        (tmp_path / "new.csv").write_text(rows)
        answers = glassnet("predict m.npz new.csv --header no")
        assert [row["label"] for row in answers] == ["low", "high"]


def test_the_flags_settle_a_file_and_a_refusal_names_the_one_to_use(glassnet, tmp_path, capsys):
    (tmp_path / "t.csv").write_text("U;ok\n" + "3,440;nein\n6,532;ja\n" * 9)
    assert main(["train", "--csv", "t.csv", "--target", "last"]) == 2
    assert "--decimal comma" in capsys.readouterr().err
    glassnet("train --csv t.csv --target last --decimal comma --steps 100 --save m.npz")
    (tmp_path / "new.csv").write_text("U\tV\n3,500\t1\nlots\t1\n6,500\t1\n")
    assert main(["predict", "m.npz", "new.csv"]) == 2
    assert "--kind COLUMN=numbers" in capsys.readouterr().err
    answers = glassnet("predict m.npz new.csv --decimal comma --kind u=numbers")
    assert [row["label"] for row in answers[::2]] == ["nein", "ja"]


def test_values_that_a_model_learnt_with_their_quotes_still_match():
    config = preset("table", steps=1)
    quoted = b"'size',kind\n" + b"'big',a\n'small',b\n" * 5
    run = fit(config, load_table(quoted.replace(b"kind", b'"kind"'), "t", "kind", config)[0])
    assert run.data.input_names[0] == "'size' = 'big'"
    assert model_inputs(Model.from_run(run), quoted, "t")[:2].tolist() == [[1, 0], [0, 1]]
