"""What the Step by step page and the worksheet say agrees with the arithmetic that they show."""

import ast
import math
import operator
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from nn_core import fit, preset
from nn_core.activations import ACTIVATIONS
from nn_core.by_hand.problem import Problem, in_float64, pencil_problem, value_of
from nn_core.by_hand.stages import chain, stages
from nn_core.by_hand.worksheet import worksheet
from nn_core.losses import LOSSES

OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
}
FUNCTIONS = {"max": max, "exp": math.exp, "ln": math.log, "tanh": math.tanh}


def work_out(node):
    match node:
        case str():
            for sign, meaning in {"−": "-", "×": "*", "½": "0.5", "²": "**2"}.items():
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


def test_the_code_shown_is_the_engines_own():
    for stage in stages(pencil_problem(0)):
        file, code = stage.source
        real = "".join(
            (Path(__file__).parents[1] / name).read_text("utf-8") for name in file.split(" and ")
        )
        assert 1 <= len(code.splitlines()) <= 5
        assert all(line.strip() in real for line in code.splitlines())


def test_sheets_differ_and_can_be_done_with_a_pencil():
    problems = [pencil_problem(seed) for seed in range(40)]
    assert len({str(stages(problem)) for problem in problems}) == 40
    for problem in problems:
        assert problem.updated.loss_value < problem.loss_value
        for stage in stages(problem)[:-1]:
            assert all(re.fullmatch(r"−?\d+(\.\d{1,4})?", line.result) for line in stage.lines)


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
