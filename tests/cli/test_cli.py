"""`glassnet train`, as scripts rely on it."""

import io
import json
import signal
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
        assert {path.stem for path in (tmp_path / "new").glob(f"*.{ending}")} >= names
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
        ("train --header no", "--csv"),
        ("train --kind size", "COLUMN=numbers"),
        ("train --sweep flavour=1,2", "a sweep is NAME="),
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


def test_a_name_that_the_output_cannot_encode_is_escaped(monkeypatch, tmp_path):
    (tmp_path / "t.csv").write_text("x,kind\n" + "1,猫\n2,é\n" * 5, "utf-8")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["train", "--csv", str(tmp_path / "t.csv"), "--target=last", "--steps=1"]) == 0
    sys.stdout.seek(0)
    assert "'é', '\\u732b'" in sys.stdout.read()


def test_running_out_of_memory_is_one_line_and_status_2(monkeypatch, capsys):
    monkeypatch.setattr("nn_core.cli.train.fit", lambda *_, **__: bytearray(2**62))
    assert main(["train"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "out of memory" in line


def test_sigterm_while_saving_leaves_no_file(monkeypatch, tmp_path):
    before = signal.getsignal(signal.SIGTERM)
    monkeypatch.setattr("os.fsync", lambda _: signal.raise_signal(signal.SIGTERM))
    with pytest.raises(SystemExit) as ending:
        main(["train", "--steps", "1", "--save", str(tmp_path / "model.npz")])
    assert (ending.value.code, list(tmp_path.iterdir())) == (143, [])
    assert signal.getsignal(signal.SIGTERM) == before


def test_the_server_is_left_to_handle_sigterm(monkeypatch):
    seen = [signal.getsignal(signal.SIGTERM)]
    monkeypatch.setattr(
        "nn_core.cli.serve.run", lambda _: seen.append(signal.getsignal(signal.SIGTERM))
    )
    assert main(["serve"]) == 0
    assert seen[1] == seen[0]
