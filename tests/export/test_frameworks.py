"""A model leaves as ONNX, a PyTorch script or a notebook, and is still the same network.

PyTorch is no dependency: to test its scripts, run `make torch` first.
"""

import io
import json
import subprocess
import sys
import zipfile
from functools import cache
from importlib.util import find_spec

import nbformat
import numpy as np
import onnx
import onnxruntime
import pytest

from nn_core import fit, preset
from nn_core.activations import ACTIVATIONS
from nn_core.batch_norm import norm_places
from nn_core.cli import main
from nn_core.config import SETTINGS
from nn_core.datasets import FEATURES
from nn_core.export import data_files
from nn_core.export.frameworks import framework_files
from nn_core.export.notebook import notebook
from nn_core.export.onnx_graph import onnx_bytes
from nn_core.export.pytorch import torch_script
from nn_core.live.views.train.saving import FILES
from nn_core.model import Model, save_model
from nn_core.runs.scoring import class_scores
from nn_core.tables import load_table
from tests.export.test_export import as_trained

NAME = "size''' $x$ <b>{1}\\"
ROWS = [(n * 37 % 101 + 900, ["Köln", "Bonn"][n % 3 > 0], n * 12.25) for n in range(40)]
TABLE = "\n".join([f"{NAME},town,price", *(",".join(map(str, row)) for row in ROWS)]).encode()
EDITS = {"hand": [(0, 1, 0, 2, 1), (2, 2, 3, 1, -0.3)], "off": [(1, 2)]}
FEW = {"train_size": 40, "steps": 3}
RUNS = {
    "moons": {"activation": "tanh", "l2": 0.01, "l1": 0.001, "points": 100, "data_seed": 1},
    "moons-hinge": {"removed": [0], "added": [(0.5, -1, 1)], "seed": 4, "noise": 0.2},
    "xor": {"features": list(FEATURES), "activation": "sigmoid", "init": "large"} | EDITS,
    "blobs": {"loss": "squared", "activation": "linear", "bias": False, "train_share": 0.7},
    "spiral": {"decay": "cosine", "changes": [(9, 0.01, 0.01)], "optimizer": "adam"},
    "hills": {"hidden": 0, "validation_share": 0.3, "keep": "best", "batch_order": "random"},
    "wave": {"activation": "leaky_relu", "optimizer": "momentum", "momentum": 0.5},
    "line": {"scaled": False, "batch_order": "ordered", "learning_rate": 0.01},
    "circles": {"dropout": 0.2, "hidden": (8, 6), "steps": 300, "activation": "relu"},
    "mnist": {"pixels": "raw", "learning_rate": 1e-5} | FEW,
    "mnist-conv-best": {"conv": (2, 3), "hidden": 6, "dropout": 0, "styles": 0.5} | EDITS | FEW,
    "table": {},
    "shapes": {"conv": (2, 3), "hidden": 6, "shortcut": 0.5, "steps": 3},
    "moons rare": {
        "rare_share": 0.1,
        "class_weights": "balanced",
        "validation_share": 0.2,
        "stratify": True,
    },
    "circles normalised": {
        "hand": [(0, 1, 0, 2, 1), (7, 2, 3, 1, -0.3), (9, 3, 1, 1, 2), (9, 2, 0, 3, 0.5)],
        "hidden": (6, 5),
        "batch_norm": True,
        "l2": 0.01,
        "off": [(1, 2)],
    },
    "mnist normalised": {"conv": 2, "hidden": 6, "batch_norm": True, "hand": EDITS["hand"]} | FEW,
}
# Any part that those leave out, so that a new one is tested as soon as it is listed.
RUNS |= {
    f"xor {value}": {name: value, "hidden": (4, 3), "learning_rate": 0.02}
    for name in ("activation", "loss", "optimizer")
    for value in SETTINGS[name].kind.labels
    if value != getattr(preset(), name) and all(run.get(name) != value for run in RUNS.values())
}


@cache
def run_of(name):
    config = preset(name.split()[0], **{"steps": 20} | RUNS[name])
    return fit(config, load_table(TABLE, "t.csv", "price", config)[0] if name == "table" else None)


def model_of(name):
    return Model.from_run(run_of(name))


def test_the_runs_cover_every_setting_and_activation():
    configs = [run_of(name).config for name in RUNS]
    assert [name for name in SETTINGS if len({getattr(c, name) for c in configs}) < 2] == []
    assert {config.activation for config in configs if config.widths} == set(ACTIVATIONS)


def onnx_scores(model, rows):
    content = onnx_bytes(model)
    onnx.checker.check_model(content, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
    return session.run(["scores"], {session.get_inputs()[0].name: np.float32(rows)})[0]


@pytest.mark.parametrize("name", [name for name in RUNS if name != "table"])
@pytest.mark.parametrize("count", [1, 7])
def test_onnx_runtime_gives_the_engines_scores(name, count):
    model, data = model_of(name), run_of(name).data
    x = rows = data.x_test[:count]
    if data.curve:
        rows = data.curve.test[:count, None]
    elif not model.is_images:
        rows = x[:, :2]  # x1 and x2, without the features made from them
    wanted = model.scores(x)
    wanted = class_scores(wanted, model.config.loss) if model.classes else wanted
    assert not model.is_images or rows.max() > 200
    np.testing.assert_allclose(onnx_scores(model, rows), wanted, rtol=1e-4, atol=1e-5)


def test_an_onnx_table_model_works_in_the_tables_own_units():
    model = model_of("table")
    size = model.preparation["features"][0]
    x = np.array([[(cell - size["centre"]) / size["spread"], 0, 1] for cell in (950, size["fill"])])
    wanted = model.scores(x) * model.target_spread + model.target_centre
    np.testing.assert_allclose(onnx_scores(model, [[950, 0, 1], [np.nan, 0, 1]]), wanted, rtol=1e-4)
    facts = {
        p.key: json.loads(p.value) for p in onnx.load_from_string(onnx_bytes(model)).metadata_props
    }
    assert facts == {"inputs": [NAME, "town = Bonn", "town = Köln"], "outputs": ["price"]}


def lay_out(model, folder):
    for name, content in ({"t.csv": TABLE} | data_files(model)).items():
        (folder / name).write_bytes(content)


RUN_SCRIPTS = """
import contextlib, io, json, runpy, sys, torch
torch.set_num_threads(1)
paths, names = json.loads(sys.argv.pop())
sys.path += paths  # for pandas and scikit-learn
ends = {}
for name in names:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        layers = runpy.run_path(name + ".py")["layers"]
    weights = [layer.weight.movedim(1, -1).flatten(1).T.tolist() for layer in layers]
    ends[name] = weights, output.getvalue().split()[-1]
print(json.dumps(ends))
"""


def test_pytorch_ends_at_the_engines_weights(tmp_path):
    for name in RUNS:
        source = torch_script(model_of(name))
        compile(source, name, "exec")
        assert ("which nodes dropout switches off" in source) == (name == "circles")
        (tmp_path / f"{name}.py").write_text(source, "utf-8")
    if not find_spec("torch"):
        pytest.skip("needs PyTorch")
    for name in ("mnist", "shapes"):
        lay_out(model_of(name), tmp_path)
    words = [sys.executable, "-c", RUN_SCRIPTS, json.dumps([sys.path, list(RUNS)])]
    result = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    for name, (weights, printed) in json.loads(result.stdout).items():
        run = run_of(name)
        accuracy = float(printed.rstrip("%")) / (100 if run.data.classes else 1)
        assert accuracy == pytest.approx(
            run.final.test_accuracy, abs=0.05 if run.config.dropout else 0.001
        )
        if not run.config.dropout:
            network = as_trained(run)
            scales = norm_places(network.layers)
            trained = [each for at, each in enumerate(network.weights) if at not in scales]
            for theirs, ours in zip(weights, trained, strict=True):
                np.testing.assert_allclose(theirs, ours, atol=1e-4, err_msg=name)


def run_cells(content, change=("", ""), but_last=False):
    book = nbformat.reads(content.decode(), 4)
    nbformat.validate(book)
    cells, names = [cell.source for cell in book.cells if cell.cell_type == "code"], {}
    assert any(change[0] in cell for cell in cells)
    for cell in cells[:-1] if but_last else cells:
        exec(cell.replace(*change), names)
    return names


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["ipykernel_launcher.py", "-f", "kernel.json"])
    return tmp_path


@pytest.mark.parametrize("name", [name for name in RUNS if name != "mnist"])
def test_a_solution_passes_its_checks_and_trains_as_the_engine_did(name, folder, capsys):
    model = model_of(name)
    lay_out(model, folder)
    names = run_cells(notebook(model, solved=True), but_last=name != "moons")  # plots are slow
    output = capsys.readouterr().out
    assert output.count(" is right") == 3
    for theirs, ours in zip(names["weights"], as_trained(run_of(name)).weights, strict=True):
        np.testing.assert_array_equal(theirs, ours)
    if name == "moons":
        names["plt"].close("all")
        assert output.endswith(f"Test accuracy: {run_of(name).final.test_accuracy:.2%}\n")


@pytest.mark.parametrize("name", ["circles", "circles normalised"])
def test_a_solutions_cells_can_be_run_again_after_training(name, folder, capsys):
    content = notebook(model_of(name), solved=True)
    names = run_cells(content, but_last=True)
    cells = [
        cell.source
        for cell in nbformat.reads(content.decode(), 4).cells
        if cell.cell_type == "code"
    ]
    for cell in cells[-8:-1]:  # the three functions, their checks, and the training
        exec(cell, names)
    assert capsys.readouterr().out.count(" is right") == 6


def test_the_exercise_is_blank_and_says_so(folder):
    content = notebook(model_of("moons"))
    assert content.count(b"raise NotImplementedError") == 3
    assert b"np.tanh" not in content and b"log_probabilities" not in content
    with pytest.raises(NotImplementedError, match="forward is still blank: write it"):
        run_cells(content)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        (" + biases[layer]", "", "The scores begin"),
        ("[*values, ", "[", "should have"),
        ("sum(axis=BATCH) / -examples", "sum(axis=BATCH) * -1", "average over the examples"),
        ("targets) / examples", "targets)", "divided by the number of examples"),
        ("(1 - values[layer] ** 2)", "1", r"gradient of weights\[0\] is"),
        (" + L2 * weights[layer]", "", r"gradient of weights\[1\] is"),
        ("slope.sum(axis=0, keepdims", "slope.mean(axis=0, keepdims", r"biases\[1\] is"),
        ("(axis=0, keepdims=True)", "(axis=0)", r"shape \(2,\), but should have \(1, 2\)"),
    ],
)
def test_the_checks_name_a_students_mistake(right, wrong, message, folder):
    with pytest.raises(AssertionError, match=message):
        run_cells(notebook(model_of("moons"), solved=True), (right, wrong))


def test_the_command_and_the_menu_write_the_same_files(folder):
    save_model(model_of("moons"), "m.npz")
    for words in (["network_torch.py", "--torch"], ["exercise.ipynb"], ["network.onnx"]):
        assert main(["export", "m.npz", *words]) == 0
    archive = zipfile.ZipFile(io.BytesIO(FILES["frameworks"][2](run_of("moons"))))
    written = {path.name: path.read_bytes() for path in folder.iterdir() if path.stem != "m"}
    assert {name: archive.read(name) for name in archive.namelist()} == written


@pytest.mark.parametrize(
    ("words", "cause"),
    [("m.onnx --torch", "end in .py"), ("torch.py --torch", "itself"), ("m.onnx", "install onnx")],
)
def test_a_refusal_names_its_cause(words, cause, folder, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    save_model(model_of("moons"), "m.npz")
    assert main(["export", "m.npz", *words.split()]) == 2
    assert cause in capsys.readouterr().err
    assert [path.name for path in folder.iterdir()] == ["m.npz"]


def test_without_onnx_the_other_files_come_with_a_note(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    files = framework_files(model_of("moons"))
    assert len(files) == 4 and b"pip install onnx" in files["ONNX-is-missing.txt"]
