"""`--pictures` trains, and the model that it saves predicts, draws and exports."""

import json
import runpy
import shutil

import numpy as np
import onnxruntime
import pytest

from nn_core.cli import main
from nn_core.model import load_model
from tests.albums.made import CLASSES, files_of, photo, saved, written
from tests.cli.test_cli import train
from tests.paths import ROOT


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return str(written(tmp_path_factory.mktemp("pictures"), files_of(20)))


def predicted(capsys, model, folder):
    new = {f"{name}.JPG": saved(photo(name, 99, (640, 480)), "JPEG") for name in CLASSES}
    files = [str(written(folder, new) / name) for name in new]
    assert main(["predict", str(model), *files, "--json"]) == 0
    return tuple(answer["label"] for answer in json.loads(capsys.readouterr().out))


def test_the_defaults_learn_from_twenty_pictures_a_class(capsys, folder, tmp_path):
    result = train(capsys, "--pictures", folder, "--save", str(tmp_path / "model.npz"))
    assert result["test_accuracy"] > 0.9
    assert {name: each["count"] for name, each in result["per_class"].items()} == dict.fromkeys(
        CLASSES, 4
    )
    assert "With only 12 test pictures" in result["notes"][-1]
    assert predicted(capsys, tmp_path / "model.npz", tmp_path) == CLASSES


def test_export_says_when_it_is_given_other_pictures(capsys, folder, tmp_path):
    path = str(tmp_path / "model.npz")
    train(capsys, "--pictures", folder, "--steps", "1", "--save", path)
    shutil.copytree(folder, fewer := tmp_path / "fewer")
    next(path for path in fewer.rglob("*") if path.is_file()).unlink()
    assert main(["export", path, str(tmp_path / "network.py"), "--pictures", str(fewer)]) == 0
    assert "the run will differ" in capsys.readouterr().out


def test_a_version_3_file_still_opens_and_predicts(capsys, tmp_path):
    assert predicted(capsys, ROOT / "tests/fixtures/pictures-v3.npz", tmp_path) == CLASSES


@pytest.mark.parametrize("flags", [["--conv", "2,3"], ["--conv", "0", "--hidden", "3"]])
def test_a_run_in_colour_is_drawn_and_exported(capsys, folder, tmp_path, flags, monkeypatch):
    path, script = str(tmp_path / "model.npz"), str(tmp_path / "network.py")
    monkeypatch.setattr("nn_core.figures.plots.figure_files.__defaults__", (["png"], False, False))
    flags = [*flags, "--colour", "true", "--steps", "8", "--save", path, "--plots", str(tmp_path)]
    train(capsys, "--pictures", folder, *flags)
    assert len(list(tmp_path.glob("*.png"))) == 6
    assert main(["export", path, script]) == 2
    assert "add --pictures" in capsys.readouterr().err
    assert main(["export", path, script, "--pictures", folder]) == 0
    assert "not exactly" not in capsys.readouterr().out
    assert main(["export", path, str(tmp_path / "network.onnx")]) == 0

    monkeypatch.setattr("sys.argv", [script])
    model, made = load_model(path), runpy.run_path(script)
    assert model.network.sizes[0] == 3 * 28 * 28
    for theirs, ours in zip(made["weights"], model.network.weights, strict=True):
        assert np.allclose(theirs, ours, atol=1e-5)
    pixels = made["arrays"]["x_test"]
    session = onnxruntime.InferenceSession(str(tmp_path / "network.onnx"))
    (scores,) = session.run(None, {"pixels": pixels.astype(np.float32)})
    assert np.allclose(scores, model.scores(pixels), atol=1e-4)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--pictures", "nowhere"], "nowhere"),
        (["--pictures", "README.md"], "not a folder, or a zip"),
        (["--pictures", "docs", "--dataset", "mnist"], "either --dataset or --pictures"),
        (["--dataset", "pictures"], "give --pictures"),
    ],
)
def test_bad_input_gets_one_line(capsys, monkeypatch, flags, cause):
    monkeypatch.chdir(ROOT)
    assert main(["train", *flags]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
