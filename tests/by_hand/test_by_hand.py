"""What the Step by step page and the worksheet say agrees with the arithmetic that they show."""

import ast
import math
import operator
import re
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pytest

from nn_core import fit, preset
from nn_core.activations import ACTIVATIONS
from nn_core.by_hand.paper import numbered_page
from nn_core.by_hand.problem import FIRST_SHEET, Problem, in_float64, pencil_problem, value_of
from nn_core.by_hand.stages import chain, shown, stages
from nn_core.by_hand.worksheet import worksheet
from nn_core.losses import LOSSES, squared_error
from nn_core.network import forward
from tests.paths import ROOT

OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
}
FUNCTIONS = vars(math) | {"abs": abs, "max": max, "ln": math.log}


def work_out(node):
    match node:
        case str():
            for sign, meaning in {"−": "-", "×": "*", "½": "0.5", "²": "**2", "³": "**3"}.items():
                node = node.replace(sign, meaning)
            return work_out(ast.parse(node, mode="eval").body)
        case ast.BinOp():
            return OPERATORS[type(node.op)](work_out(node.left), work_out(node.right))
        case ast.UnaryOp():
            return OPERATORS[type(node.op)](work_out(node.operand))
        case ast.Call():
            return FUNCTIONS[node.func.id](*map(work_out, node.args))
    return node.value


def trained_problem(activation, loss):
    run = fit(preset("blobs", hidden=(3, 2), activation=activation, loss=loss, steps=20))
    return Problem(in_float64(run.network), run.data, 3, loss, 0.05)


@pytest.mark.parametrize(("activation", "loss"), list(product(ACTIVATIONS, LOSSES)))
def test_the_working_gives_the_engines_result(activation, loss):
    lines = [line for stage in stages(trained_problem(activation, loss)) for line in stage.lines]
    worked = [line for line in lines if line.working and " if " not in line.working]
    assert len(worked) > 30
    for _, working, result in worked:
        assert work_out(working) == pytest.approx(work_out(result), rel=0.02, abs=2e-3), working


@pytest.mark.parametrize(
    "problem", [pencil_problem(0), pencil_problem(1), trained_problem("tanh", "softmax")]
)
def test_each_chain_multiplies_to_the_gradient_and_the_estimate_agrees(problem):
    for layer, weights in enumerate(problem.network.weights):
        for weight in product([layer], range(-1, weights.shape[0]), range(weights.shape[1])):
            gradient = value_of(problem.gradients, weight)
            assert math.prod(value for _, value in chain(problem, weight)) == pytest.approx(
                gradient
            )
            assert problem.estimate(weight) == pytest.approx(gradient, abs=1e-7)
            moved = value_of(problem.network, weight) - problem.learning_rate * gradient
            assert value_of(problem.updated.network, weight) == pytest.approx(moved)


def test_numbers_read_as_people_write_them():
    values = [2630.0, -1.10804, 0.0000813, 0.0099999, -0.0]
    assert list(map(shown, values)) == ["2630", "−1.108", "0.0000813", "0.01", "0"]


def test_the_code_shown_is_the_engines_own():
    for stage in stages(pencil_problem(0)):
        file, code = stage.source
        real = "".join((ROOT / name).read_text("utf-8") for name in file.split(" and "))
        assert 1 <= len(code.splitlines()) <= 5
        assert all(line.strip() in real for line in code.splitlines())


def test_sheets_differ_and_can_be_done_with_a_pencil():
    problems = [pencil_problem(seed) for seed in range(40)]
    assert len({str(stages(problem)) for problem in problems}) == 40
    for problem in problems:
        assert problem.updated.loss_value < problem.loss_value
        for stage in stages(problem)[:-1]:
            assert all(re.fullmatch(r"−?\d+(\.\d{1,4})?", line.result) for line in stage.lines)


def test_the_page_opens_on_a_sheet_with_distinct_weights_and_a_live_update(ask):
    problem = pencil_problem(FIRST_SHEET)
    assert len({w for layer in problem.network.weights for w in layer.flat}) == 6
    assert (problem.updated.sums(0) > 0).all()
    header, _ = ask(view="walk", link="")
    assert header["controls"]["sheet"] == FIRST_SHEET
    assert header["losses"] == ["1.125", "0.3528"]  # as docs/teaching.md says
    assert [due for *_, due in header["chosen"]["chain"]] == [6, 8, 8, 9]


@pytest.fixture
def walk(ask):
    def walk(link, **more):
        while "share" in (answer := ask(view="walk", link=link, **more))[0]:
            pass
        return answer[0]

    return walk


def results(header, title):
    lines = next(stage["lines"] for stage in header["stages"] if stage["title"] == title)
    return {name: result for name, _, result in lines}


def test_my_run_is_the_run_without_biases_or_the_nodes_that_are_off(walk):
    header = walk("network=run&hidden=3&bias=0&off=1:2&steps=40&at=40&example=7")
    run = fit(preset("moons", hidden=3, bias=False, off=[(1, 2)], steps=40))
    scores = forward(run.network, run.data.inputs(run.data.x_train[6:7]))[-1][0]
    written = [work_out(text) for text in results(header, "The output score").values()]
    assert written == pytest.approx(scores, abs=1e-4)
    assert list(results(header, "The activation function")) == ["h₁", "h₃"]
    assert not re.search(r"b\(|bias", str([stage["lines"] for stage in header["stages"]]))
    assert "switched off" in walk("network=run&hidden=1&off=1:1")["obstacle"]


def test_my_run_has_the_rate_of_its_step(walk):
    link = "network=run&learning_rate=0.2&decay=linear&steps=40"
    assert "− 0.05 ×" in walk(f"{link}&at=30")["stages"][-2]["formula"]
    assert "decayed to 0" in walk(f"{link}&at=40")["stages"][-1]["idea"]


def test_my_run_opens_at_the_step_shown_unless_the_address_has_one(walk, ask):
    last = {"shownRun": ask(view="run", link="steps=40")[0]["run"], "shownStep": 21}
    links = ["steps=40", "steps=40&at=3", "steps=41", "steps=40&at=99"]
    assert [walk(f"network=run&{x}", **last)["controls"]["step"] for x in links] == [21, 3, 0, 40]


def test_a_run_that_cannot_be_worked_says_why(walk):
    link = "network=run&loss=squared&activation=linear&learning_rate=10"
    header = walk(f"{link}&at=500")
    assert "stages" not in header and header["controls"]["step"] == 500
    assert re.match(r"This run diverged at step \d+\. Choose an earlier", header["obstacle"])
    assert "stages" in walk(f"{link}&at=0")
    assert "2-D points" in walk("network=run&dataset=mnist")["obstacle"]


def test_edits_are_made_only_to_the_network_that_they_are_of(walk):
    of = walk("network=run&at=5")["controls"]["of"]
    link = f"network=run&edits=0:0:0:3,5:0:0:1&of={of}"
    assert walk(f"{link}&at=5")["chosen"]["value"] == 3
    assert walk(f"{link}&at=5")["edits"] == ["0:0:0:3"]
    assert walk(f"{link}&at=6")["edits"] == walk(f"{link}&at=5&seed=1")["edits"] == []
    header = walk("sheet=x&edits=0:0:0:999&weight=1:9:9")
    assert [note.split()[3] for note in header["notes"]] == ["sheet", "edits"]
    assert header["chosen"]["weight"] == [0, 0, 0]


def test_a_check_that_differs_names_the_corner(walk):
    assert walk("sheet=44")["chosen"]["remark"] == ""
    chosen = walk("sheet=44&edits=0:0:0:0")["chosen"]  # z₁ = 0 × 2 + 1.5 − 1.5
    assert chosen["gradient"] == "0" != chosen["estimate"]
    assert "ReLU's corner" in chosen["remark"]


def test_the_diagram_has_the_workings_digits_and_a_long_sum_is_whole(walk):
    header = walk("network=run&hidden=2&at=30")
    assert header["labels"]["0:0:0"]["after"] == results(header, "The weight update")["w(x₁→h₁)"]
    stages = walk("network=run&hidden=12&at=30")["stages"]
    _, working, result = stages[3]["lines"][0]
    assert working.count("×") == 12
    assert work_out(working) == pytest.approx(work_out(result), abs=2e-3)
    assert len(stages[1]["lines"]) + stages[1]["unlisted"] == 12


def test_an_edit_leaves_the_original_alone():
    problem = pencil_problem(0)
    edited = problem.with_weight((1, -1, 0), 7)
    rise = 7 - value_of(problem.network, (1, -1, 0))
    assert np.allclose(edited.values[-1] - problem.values[-1], rise)
    assert rise > 0


def test_the_worksheet_and_its_key_are_one_page_pdfs():
    sheet, key = worksheet(3), worksheet(3, answers=True)
    assert all(pdf.startswith(b"%PDF") and b"/Count 1 " in pdf for pdf in (sheet, key))
    assert len(sheet) != len(key)


def test_the_key_has_an_answer_wherever_the_worksheet_has_a_blank():
    sheet, key = numbered_page(3), numbered_page(3, answers=True)
    answers = [text for text in key["texts"][2:] if text not in sheet["texts"]]
    results = [line.result for stage in stages(pencil_problem(3))[1:] for line in stage.lines]
    assert [text["text"].split(" = ")[-1] for text in answers] == results
    assert [(x, y - 1) for x, y, _, _ in sheet["blanks"]] == [
        pytest.approx((text["x"], text["y"])) for text in answers
    ]
    assert max(text["y"] for text in key["texts"]) < key["size"][1] - 30  # a printer's margin


@pytest.mark.parametrize(
    ("function", "code"),
    [
        (lambda z: np.sin(z), "lambda z: np.sin(z)"),
        (eval("lambda z: np.sin(z)"), "cannot be shown"),  # as if typed at a prompt
        (np.sin, "cannot be shown"),
        (partial(np.sin), "cannot be shown"),
    ],
)
def test_any_function_can_be_the_activation(function, code, walk, monkeypatch):
    monkeypatch.setitem(ACTIVATIONS, "sine", replace(ACTIVATIONS["sine"], apply=function))
    stage = walk("network=run&activation=sine&steps=5&at=5")["stages"][2]
    assert code in stage["source"][1] and "nn_core" not in stage["source"][0]
    assert all(work_out(w) == pytest.approx(work_out(r), abs=1e-3) for _, w, r in stage["lines"])


@pytest.mark.parametrize(
    ("function", "code"),
    [
        (lambda s, t: squared_error(s, t), "lambda s, t: squared_error(s, t)"),
        (partial(squared_error), "cannot be shown"),
    ],
)
def test_any_function_can_be_the_loss(function, code, walk, monkeypatch):
    monkeypatch.setitem(LOSSES, "squared", function)
    loss, slope = walk("network=run&loss=squared&steps=5&at=5")["stages"][4:6]
    assert code in loss["source"][1] and code in slope["source"][1]
