"""Every solution passes and trains, and every starter and usual slip fails with its message."""

import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from nn_core import fit
from nn_core.cli import main
from nn_core.exercises.content import Exercises
from nn_core.exercises.notebook import notebook
from nn_core.exercises.reading import all_exercises
from nn_core.exercises.student_code import MOST_PRINTS, StudentCode
from nn_core.lessons.reading import all_lessons
from tests.paths import ROOT

OWN = ROOT / "tests" / "fixtures" / "exercises"
ALL = all_exercises(OWN)
INCLUDED = list(all_exercises().by_name.values())
SOLUTIONS = {each.name: each.solution for each in INCLUDED}


@pytest.fixture
def printed():
    return []


@pytest.fixture
def code(printed):
    return StudentCode(ALL, lambda *said: printed.append(said))


def edited(name, old, new):
    assert old in SOLUTIONS[name]
    return SOLUTIONS[name].replace(old, new)


def test_there_are_eight_in_order_and_each_has_a_formula_and_hints():
    assert [each.function for each in INCLUDED] == [
        *("relu", "dense_forward", "cross_entropy", "dense_backward", "update"),
        *("momentum", "l2_penalty", "adam"),
    ]
    assert all("<math" in each.text and "\\" not in each.text and each.hints for each in INCLUDED)
    assert ALL.notes == [] and Exercises.unpacked(ALL.packed()) == ALL


@pytest.mark.parametrize("name", ALL.by_name)
def test_the_solution_passes_and_the_starter_and_slips_fail(name, code):
    exercise = ALL.by_name[name]
    assert code.check(name, exercise.solution).passed
    started = code.check(name, exercise.starter)
    assert "is still blank" in started.checks[-1].text and not started.can_train
    assert exercise.slips
    for slip, says in exercise.slips:
        assert says in code.check(name, slip).checks[-1].text


@pytest.mark.parametrize("exercise", INCLUDED, ids=SOLUTIONS)
@pytest.mark.parametrize("which", ["config", "mnist"])
def test_the_solutions_train_as_the_engine_does(exercise, which, code):
    config = getattr(exercise, which).replace(steps=20)
    config = config.replace(train_size=200, hidden=4) if which == "mnist" else config
    theirs, ours = fit(code.applied(config, exercise.name, SOLUTIONS)), fit(config)
    assert theirs.config.has_own_code
    # The engine's Adam adds its 1e-8 before the correction, which moves the smallest steps.
    tolerance = 1e-2 if (exercise.name, which) == ("adam", "mnist") else 1e-4
    np.testing.assert_allclose(theirs.network.weights[0], ours.network.weights[0], atol=tolerance)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("relu", "np.where(sums > 0, 1, 0)", "sums >= 0"),
        ("relu", "np.where(sums > 0, 1, 0)", "(1 + np.sign(sums)) / 2"),
        ("relu", "outputs = np.maximum(sums, 0)", "sums[sums < 0] = 0; outputs = sums"),
        ("forward", "inputs @ weights", "np.array([row.dot(weights) for row in inputs])"),
        ("cross-entropy", "shifted - np.log(totals)", "np.log(probabilities + 1e-8)"),
        ("backward", ", keepdims=True", ""),
        (
            "update",
            "new_weights = weights -",
            "weights -= rate * gradient; new_weights = weights + 0 *",
        ),
        ("adam", "(np.sqrt(v_hat) + 1e-8)", "np.sqrt(v_hat + 1e-8)"),
    ],
)
def test_other_right_answers_pass(name, old, new, code):
    assert code.check(name, edited(name, old, new)).passed


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        (
            "relu",
            "np.maximum(sums, 0)",
            "sums if sums > 0 else 0",
            r"line 5. Python's max\(\) and its if",
        ),
        ("relu", "np.where(sums > 0, 1, 0)", "np.ones_like(sums)", "slope is 1 everywhere"),
        (
            "relu",
            "np.where(sums > 0, 1, 0)",
            "outputs / sums",
            r"slopes should be ..0, 1.*\[nan",
        ),
        ("relu", "    return outputs, slopes", "", "relu returns nothing"),
        ("forward", "+ biases", "- biases", r"should be \[\[17, 27, 26.5]], but yours is \[\[-3"),
        ("cross-entropy", "log_probabilities) / len(scores)", "log_probabilities)", "batch size"),
        ("cross-entropy", "np.log(totals)", "np.log10(totals)", "loss should be 1.726"),
        ("cross-entropy", "shifted - np.log(totals)", "np.log(1 * probabilities)", "rounds to 0"),
        ("l2-penalty", "weights**2", "weights^2", "a power is written with"),
        ("l2-penalty", "weights**2", "weights**4", "^With weights"),
        ("backward", "inputs.T @ slope", "-inputs.T @ slope", "The sign is wrong"),
        ("backward", "slope @ weights.T", "weights @ slope.T", "It is transposed"),
        ("adam", "0.999 * v + 0.001", "0.99 * v + 0.01", "the direction at step 1 should be"),
    ],
)
def test_slips_that_no_file_lists_are_explained_too(name, old, new, said, code):
    verdict = code.check(name, edited(name, old, new))
    assert not verdict.passed and re.search(said, verdict.checks[-1].text)


@pytest.mark.parametrize(
    ("source", "line", "said"),
    [
        ("\n\ndef relu(sums)\n    pass", 3, "SyntaxError"),
        ("def relu(sums):\n\n    return np.abs(sums)", 3, "NameError"),
        (
            "def half(x):\n    return 1 / 0\ndef relu(sums):\n    return half(sums)",
            2,
            "ZeroDivision",
        ),
        ("import sys\nsys.exit(1)", 2, "SystemExit"),
        ("def relu(sums):\n    return relu(sums)", 2, "RecursionError"),
        ("\ndef relu():\n    pass", 2, "def relu(sums):"),
        ("def ReLU(sums):\n    pass", None, "function called relu"),
        ("\nrate = input()", 2, "write the value in your code"),
        ("relu = 3", None, "function called relu"),
    ],
)
def test_an_error_has_the_students_line(source, line, said, code):
    verdict = code.check("relu", source)
    error = verdict.checks[-1].error
    assert (error.line, verdict.can_train) == (line, False) and said in error.text


def test_a_slip_that_overwrites_numpy_harms_no_later_check(code):
    assert not code.check("relu", edited("relu", "np.maximum(", "np.maximum = (")).passed
    assert code.check("relu", SOLUTIONS["relu"]).passed


def test_prints_have_their_lines_and_are_limited(code, printed):
    source = edited("relu", "    return", "    print('shape', sums.shape, sep=': ')\n    return")
    assert code.check("relu", "print(1, 2)\n" + source).passed
    assert printed[:2] == [("relu", 1, "1 2"), ("relu", 8, "shape: (1, 4)")]
    fit(
        code.applied(
            INCLUDED[0].config.replace(steps=99), "relu", {"relu": "print(1, 2)\n" + source}
        )
    )
    assert len(printed) == MOST_PRINTS and "Only the first" in printed[-1][2]
    code.check("relu", "print(1, 2)\n" + source)
    assert printed[MOST_PRINTS] == ("relu", 1, "1 2")


def test_a_wrong_function_may_train_only_if_the_pictures_would_be_true(code):
    assert code.check("update", edited("update", "- rate", "+ rate")).can_train
    assert not code.check("forward", edited("forward", " + biases", "")).can_train


def test_a_run_uses_only_the_functions_that_stand_for_its_settings(code):
    sources = {name: each.solution for name, each in ALL.by_name.items()}

    def used(name):
        config = code.applied(ALL.by_name[name].config, name, sources)
        return config.activation, config.optimizer

    assert used("update") == ("my_relu", "sgd")
    assert used("momentum") == ("my_relu", "my_momentum") and used("adam")[1] == "my_adam"
    assert used("softsign") == ("softsign", "sgd")


@pytest.mark.parametrize("example", ALL.free["examples"], ids=lambda each: each["name"])
def test_the_examples_are_right_except_the_one_that_says_it_is_not(example, code):
    verdict = code.check("free", example["code"])
    assert verdict.can_train and verdict.passed == (example["name"] != "wrong")


def cells_of(content):
    cells = json.loads(content)["cells"]
    return [cell["source"] for cell in cells if cell["cell_type"] == "code"]


def test_the_notebook_checks_itself_with_numpy_alone(tmp_path):
    out = tmp_path / "a.ipynb"
    assert main(["exercises", str(out), "--lessons", str(OWN)]) == 0
    blank, solved = cells_of(out.read_bytes()), cells_of(notebook([*ALL.by_name.values()], True))
    assert not any(each.solution.splitlines()[-2] in out.read_text() for each in INCLUDED)
    slip = [edited("update", "- rate", "+ rate"), "check('update', update)"]
    hiding = "import sys; sys.modules.update(nn_core=None, glassnet=None)"
    (tmp_path / "cells.py").write_text("\n".join([hiding, *blank, *solved, *slip]), "utf-8")
    command = [sys.executable, "-X", "utf8", "cells.py"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout.decode()
    assert said.count("is still blank") == said.count(" passes.") == 9
    assert "install Glassnet" in said and "The gradient points uphill" in said


def test_the_notebook_trains_with_the_functions_that_have_passed(capsys):
    setup, *cells = cells_of(notebook(INCLUDED[:2], solved=True))
    exec("\n".join([setup, *cells[:-1]]), names := {})
    run = eval(cells[-1], names)
    assert "Training with your relu, dense_forward." in capsys.readouterr().out
    assert run.config.has_own_code and run.final.test_accuracy > 0.95


def test_the_command_never_writes_over_answers(tmp_path, capsys):
    (out := tmp_path / "a.ipynb").write_text("answers")
    assert main(["exercises", str(out)]) == 2 and out.read_text() == "answers"
    assert "--force" in capsys.readouterr().err
    assert main(["exercises", str(out), "--force"]) == main(["exercises", str(out)]) == 0


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("version = 1", "version = 2", "needs a newer Glassnet"),
        ('piece = "activation"', 'piece = "layer"', "piece must be one of activation"),
        ("hints =", "hint =", "hint is not known here"),
        ("return ..., ...", "return ..., (", "starter is not valid Python"),
        ('old = " ** 2"', 'old = "sums"', "slips[1].old must be text that is in the solution"),
        ("learning_rate = 0.1", "learning_rate = -1", "settings.learning_rate must be"),
        ("return sums /", "return summs /", "own solution cannot run"),
        ('new = ""', 'new = " ** 2.0"', "slip 1 of softsign passes"),
    ],
)
def test_a_teachers_mistake_is_named(old, new, said, tmp_path, capsys):
    (path,) = OWN.iterdir()
    (tmp_path / path.name).write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    assert main(["exercises", str(tmp_path / "a.ipynb"), "--lessons", str(tmp_path)]) == 2
    assert said in (error := capsys.readouterr().err) and "softsign" in error


def test_an_exercise_lives_among_lessons_and_is_not_run_by_reading(tmp_path):
    text = next(OWN.iterdir()).read_text("utf-8").replace("import numpy", "1 / 0\nimport numpy")
    saved = ("\ufeff" + text).replace("\n", "\r\n").encode()
    for name in ("3-gentle", "relu"):
        (tmp_path / f"{name}.exercise.toml").write_bytes(saved)
    shutil.copy(ROOT / "lessons" / "2-line.toml", tmp_path / "mine.toml")
    found, (lessons, problems) = all_exercises(tmp_path), all_lessons(tmp_path)
    assert [*found.by_name][-1] == "gentle" and "relu is already taken" in found.notes[0]
    assert "mine" in lessons and problems == []
