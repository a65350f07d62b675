"""`glassnet train`, as scripts rely on it."""

import json
import socket
import sys

import pytest
from PIL import Image

from nn_core.cli import main


def train(capsys, *flags):
    assert main(["train", *flags, "--json"]) == 0
    out, errors = capsys.readouterr()
    assert errors == ""
    return json.loads(out, parse_constant=pytest.fail)


def test_json_holds_the_promised_fields_and_repeats(capsys):
    first, second = (
        train(capsys, "--hidden", "6,4", "--steps", "500", "--seed", "3") for _ in range(2)
    )
    assert (first["steps"], first["diverged"], first["rows"]) == (500, False, 400)
    assert first["classes"] == ["0", "1"]
    assert first["last_loss"] < first["first_loss"]
    assert 0.8 < first["test_accuracy"] <= 1 >= first["train_accuracy"]
    assert first.pop("seconds") > 0 < second.pop("seconds")
    assert first == second


def test_a_diverged_run_is_a_result_with_a_diagnosis(capsys, tmp_path):
    result = train(capsys, "--learning-rate", "1e6", "--l2", "1", "--plots", str(tmp_path))
    assert result["diverged"]
    assert result["diagnosis"]["fix"] == {"learning_rate": 0.1}
    assert (tmp_path / "boundary.svg").exists()


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ("--preset moons-hinge", {"loss", "boundary"}),
        ("--dataset hills", {"loss", "boundary"}),
        ("--dataset mnist --hidden 5", {"loss", "weights", "confusion", "first-layer"}),
        ("--sweep hidden=0,4 --sweep l2=0,0.1", {"sweep"}),
    ],
)
def test_figures_are_written_in_both_formats(capsys, tmp_path, flags, names):
    train(capsys, *flags.split(), "--steps", "30", "--plots", str(tmp_path / "new"))
    for ending in ("png", "svg"):
        assert {path.stem for path in (tmp_path / "new").glob(f"*.{ending}")} == names
    assert all(Image.open(path).width > 500 for path in tmp_path.glob("*/*.png"))


def test_a_terminal_gets_a_progress_bar(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(["train", "--steps", "50", "--json"])
    out, errors = capsys.readouterr()
    assert "step 50 of 50" in errors
    assert json.loads(out)["steps"] == 50


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("train --hidden many", "--hidden must be"),
        ("train --learning-rate -1", "--learning-rate must be"),
        ("train --preset best", "--preset must be one of moons"),
        ("train --dataset slope --loss hinge", "--loss must be squared"),
        ("train --dataset painted", "no training points"),
        ("train --csv nowhere.csv --target y", "nowhere.csv"),
        ("train --target y", "--csv"),
        ("train --sweep steps=1,2", "a sweep is NAME="),
        ("train --save nowhere/model.npz", "no folder nowhere"),
        ("train --colour red", "--colour"),
        ("learn", "learn"),
        ("--port 70000", "--port"),
    ],
)
def test_bad_input_is_one_line_and_status_2(capsys, words, cause):
    assert main(words.split()) == 2
    out, errors = capsys.readouterr()
    assert (out, errors.count("\n")) == ("", 1)
    assert cause in errors


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["--address", "127.0.0.1", "--port", str(taken.getsockname()[1])]) == 2
    assert "in use" in capsys.readouterr().err
