"""An export holds the user's own functions, as they were when the network was trained."""

import json
import runpy
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

import glassnet
from nn_core import Refusal, fit, preset
from nn_core.export import data_files, script
from nn_core.export.frameworks import framework_files
from nn_core.export.notebook import notebook
from nn_core.export.onnx_graph import onnx_bytes
from nn_core.export.pytorch import torch_script
from nn_core.model import Model
from nn_core.own.files import evaluated, install, read_source
from tests.own.examples import OWN, PARTS_FILE, WRONG_SLOPE, define

pytestmark = [pytest.mark.usefixtures("own_parts"), pytest.mark.filterwarnings("ignore:The slope")]

# It has the names of the script's own variables, returns float64, and changes its arguments.
AWKWARD = """\
import math
from functools import wraps

import glassnet
import numpy
from scipy.special import expit

import beside_awkward
from nn_core.losses import log_softmax

STEPS, sizes = numpy.float64(0.3), {"floor": (1e-8, math.inf)}
forward = lambda x: STEPS * x


def logged(function):
    @wraps(function)
    def wrapper(*arguments):
        return function(*arguments)

    return wrapper


def make(scale):
    @glassnet.activation
    def bent(sums: "Unknown", gain=STEPS * 2):
        gate = expit(sums.astype(float))
        sums *= scale
        return sums + gain * gate + forward(sums), scale * 1.3 + gain * gate * (1 - gate)


make(0.5)


@glassnet.loss
@logged
def smooth(scores, targets):
    scores -= targets
    return float(beside_awkward.half(scores**2).sum() + 0 * log_softmax(scores).sum()), scores


@glassnet.optimizer
def signs(gradient, memory, step):
    mean, square = memory or [numpy.zeros(gradient.shape)] * 2
    mean += gradient
    square += gradient**2
    return 0.1 * mean / (numpy.linalg.norm(square) ** 0.5 + sizes["floor"][0]), [mean, square]
"""
SCRIPT = """\
import glassnet

LEAK = 0.2

@glassnet.activation
def straight(sums):
    return LEAK * sums, LEAK
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["network.py"])
    monkeypatch.setattr(sys, "path", list(sys.path))


def trained(name="moons", **settings):
    return Model.from_run(fit(preset(name, **{"steps": 20, "learning_rate": 0.02} | settings)))


def assert_repeats(model, source):
    assert "glassnet" not in source and "nn_core" not in source
    for name, content in data_files(model).items():
        Path(name).write_bytes(content)
    names = {"__file__": "network.py"}
    exec(source.partition("# ---- The result")[0], names)
    for theirs, ours in zip(names["weights"], model.network.weights, strict=True):
        np.testing.assert_array_equal(theirs, ours)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("moons", {"l2": 0.01}),
        ("wave", {"dropout": 0.2}),
        ("mnist", {"conv": 2, "hidden": 4, "train_size": 64, "steps": 3}),
    ],
)
def test_a_script_ends_at_the_engines_weights(name, settings):
    Path("my.py").write_text(AWKWARD)
    Path("beside_awkward.py").write_text("def half(x):\n    return x / 2\n")
    install(evaluated(read_source(Path("my.py"))))
    model = trained(name, **OWN, **settings)
    define()  # a later definition
    assert_repeats(model, script(model))


def test_a_function_of_a_script_is_copied_as_it_was_defined():
    Path("mine.py").write_text(SCRIPT)
    function = runpy.run_path("mine.py", run_name="__main__")["straight"]
    model = trained(activation=function)
    Path("mine.py").write_text(SCRIPT.replace("LEAK * sums", "sums"))
    assert_repeats(model, script(model))
    function.__globals__["LEAK"] = 0.5
    with pytest.raises(Refusal, match="LEAK has changed since straight was defined"):
        script(model)


def test_what_cannot_be_copied_is_refused_by_name():
    random = np.random.default_rng(0)

    @glassnet.optimizer
    def noisy(gradient, memory, step):
        return gradient + 0 * random.bit_generator.state["has_uint32"], memory

    with pytest.raises(Refusal, match="noisy uses random, which cannot be copied"):
        script(trained(optimizer=noisy))


def test_the_notebooks_solution_passes_its_checks(capsys):
    define()
    model, names = trained(**OWN), {}
    cells = json.loads(notebook(model, solved=True))["cells"]
    for cell in [cell for cell in cells if cell["cell_type"] == "code"][:-1]:
        exec(cell["source"], names)
    assert capsys.readouterr().out.count(" is right") == 3
    np.testing.assert_array_equal(names["weights"][0], model.network.weights[0])
    assert "# the outputs, then the slopes" in script(model)


def test_a_note_stands_in_for_each_file_that_cannot_be_written():
    define(WRONG_SLOPE)
    files = framework_files(trained(**OWN))
    assert b"signs" in files["network_torch.py-is-missing.txt"] and "network.onnx" in files
    assert b"slope of bent is wrong" in files["exercise.ipynb-is-missing.txt"]


@pytest.mark.parametrize(
    ("outputs", "works"),
    [
        ("sums * (sums >= 0)", True),
        ("np.where(sums > 0, sums, np.expm1(sums))", True),
        ("np.clip(np.logaddexp(0, sums), 0, 6)", True),
        ("np.arctan(sums)", False),
        ("sums.astype(int)", False),
        ("np.multiply(sums, 2, out=sums)", False),
    ],
)
def test_onnx_gives_the_same_scores_or_refuses(outputs, works):
    returned = "sums + WAVE * np.sin(sums), 1 + WAVE * np.cos(sums)"
    define(PARTS_FILE.replace(returned, f"{outputs}, np.sign(sums).astype(float)"))
    model, rows = trained(activation="bent", steps=2), np.float32([[1, 2], [-3, 0.5]])
    if not works:
        with pytest.raises(Refusal, match="what bent does"):
            onnx_bytes(model)
        return
    (scores,) = onnxruntime.InferenceSession(onnx_bytes(model)).run(None, {"inputs": rows})
    np.testing.assert_allclose(scores, model.scores(rows), atol=1e-5)


def test_pytorch_uses_the_users_own_slopes():
    define(WRONG_SLOPE)
    model = trained(activation="bent", loss="smooth", l2=0.01)
    source = torch_script(model) + "print(layers[0].weight.T.tolist())"
    if not find_spec("torch"):
        pytest.skip("needs PyTorch")
    printed = subprocess.check_output([sys.executable, "-c", source], text=True).splitlines()
    np.testing.assert_allclose(json.loads(printed[-1]), model.network.weights[0], atol=1e-4)
