"""`--parts FILE.py` on the command line."""

import json
import sys
from pathlib import Path

import pytest

from nn_core.cli import main
from nn_core.config import PARTS
from tests.own.examples import PARTS_FILE, WRONG_SLOPE

TRAIN = "train --parts my.py --steps 40 --activation bent --loss smooth --optimizer signs"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def command(words, text=PARTS_FILE):
        Path("my.py").write_bytes(text if isinstance(text, bytes) else text.encode())
        status = main(words.split())
        assert all(parts.keys() == parts.built_in for parts in PARTS.values())
        return status, *capsys.readouterr()

    return command


def test_a_model_is_trained_used_and_exported_and_only_json_is_printed(command):
    noisy = PARTS_FILE.replace("    errors =", "    print('called')\n    errors =") + "print('run')"
    status, out, err = command(f"{TRAIN} --json --save m.npz --page m.html", noisy)
    assert (status, json.loads(out)["steps"], set(err.split())) == (0, 40, {"run", "called"})
    Path("rows.csv").write_text("x1,x2\n0,1\n")
    status, out, _ = command("predict m.npz rows.csv --parts my.py --json", noisy)
    assert (status, len(json.loads(out))) == (0, 1)
    assert command("export m.npz out.py --parts my.py") == (0, "Wrote out.py\n", "")
    assert "your file of parts" in command("export m.npz my.py --parts my.py")[2]
    status, _, err = command("predict m.npz rows.csv")
    assert status == 2 and "'bent'" in err and "--parts" in err


def test_a_wrong_slope_warns_once_and_trains(command):
    status, out, err = command(f"{TRAIN} --sweep seed=1,2", WRONG_SLOPE)
    assert (status, out.count("\n"), err.count("\n")) == (0, 3, 1)
    assert err.startswith("glassnet: warning: The slope of bent is wrong")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (PARTS_FILE.replace("(sums):", "(sums)"), "my.py, line 8: SyntaxError"),
        (PARTS_FILE.replace("1.0", "1 / 0"), "my.py, line 4: ZeroDivisionError"),
        (PARTS_FILE.replace("WAVE = 1.0", "raise SystemExit(3)"), "my.py, line 4: SystemExit"),
        (PARTS_FILE.replace("np.cos", "cos"), "my.py, line 10: NameError"),
        (PARTS_FILE.replace("), memory\n", ")\n"), "my.py, line 19: signs returns one thing"),
        ("import numpy", "my.py: it defines no part"),
        (PARTS_FILE.encode("utf-16"), "my.py: it cannot be read as text"),
    ],
    ids=lambda text: str(text)[:24],
)
def test_a_bad_file_gives_one_line(command, text, said):
    status, out, err = command("train --parts my.py", text)
    assert (status, out, err.count("\n")) == (2, "", 1) and said in err


@pytest.mark.parametrize(
    "words",
    ["train --parts no.py", "serve --parts no.py", "serve --parts my.py --train-in-browser"],
)
def test_what_cannot_work_is_refused(command, words):
    status, _, err = command(words)
    assert (status, err.count("\n")) == (2, 1) and words.split()[-1] in err


@pytest.mark.parametrize("coding", ["utf-8-sig", "latin-1"])
def test_a_file_as_people_save_it(command, coding):
    Path("beside_mine.py").write_text(PARTS_FILE)
    text = "# coding: latin-1\n" * (coding == "latin-1") + "import beside_mine  # é\n"
    text += "assert __file__\nif __name__ == '__main__':\n    raise ValueError\n"
    assert command(TRAIN, text.replace("\n", "\r\n").encode(coding))[::2] == (0, "")


def test_it_says_when_a_part_is_not_the_one_in_use(command):
    _, out, err = command("train --parts my.py --steps 5", PARTS_FILE.replace("bent", "relu"))
    assert 'yours is called "my_relu"' in err and "add --activation my_relu" in out
