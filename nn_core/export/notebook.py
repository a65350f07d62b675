"""The NumPy script cut into the cells of a notebook, with three functions left to the student."""

import ast
import json
import re
from textwrap import dedent
from typing import Any

import numpy as np

from ..activations import ACTIVATIONS
from ..datasets import class_targets
from ..losses import LOSSES, cross_entropy
from ..model import Model
from ..network import forward, retraced
from ..own.checking import known_mistake
from ..refusal import Refusal
from . import checks, script
from .code import Code, parsed
from .copying import copy_module
from .learning import has_l2, in_training, is_layered, loss_name
from .own_parts import SECTION, own_functions

_EXAMPLES = 4  # in a check

Cell = tuple[str, str]  # "markdown", "code" or "hidden" (code that is folded away), and its source


def notebook(model: Model, solved: bool = False, reveal: bool = True) -> bytes:
    """The contents of an .ipynb file: the exercise, or its solution."""
    source = script(model, reveal)
    for kind in sorted(own_functions(model).keys() - {"optimizer"}):
        if mistake := known_mistake(kind, getattr(model.config, kind), len(model.classes)):
            raise Refusal(f"no answer could pass this notebook's checks. {mistake}")
    opening, *parts = re.split(r"^# ---- (.+) ----\n", source, flags=re.MULTILINE)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    title, _, needs = (ast.get_docstring(parsed(opening)) or "").partition("\n\n")
    tasks, trials = _tasks(model), _trials(model)
    given, functions = _without(sections["The network"], set(tasks), solved)
    checking = Code()
    copy_module(checking, checks)
    work = "This is the solution: it has" if solved else "Your part is to write"
    own = ("markdown", "## Functions that are provided"), ("code", sections.get(SECTION, ""))
    cells: list[Cell] = [
        (
            "markdown",
            f"# {title}\n\n{work} `forward` (the forward pass), `measure` (the loss function) "
            "and `backward` (backpropagation). Run the cells in "
            f"order; the one after each function checks it.\n\n{needs}",
        ),
        (
            "code",
            "import sys\n" * ("\nimport sys\n" not in opening)
            + opening.split('"""')[-1].strip()
            + '\n\n__file__, sys.argv[1:] = "network", []  # files are in this notebook\'s folder',
        ),
        ("markdown", "## Settings and data"),
        ("code", sections["Settings"]),
        ("code", sections["The data"]),
        *(own if SECTION in sections else ()),
        ("markdown", "## Initialization"),
        ("code", given),
        ("markdown", "## The checks\n\nRun this cell. You need not read it."),
        ("code", checking.with_imports()),
    ]
    for name, task in tasks.items():
        cells += [("markdown", task), ("code", functions[name]), ("code", trials[name])]
    cells += [
        (
            "markdown",
            "## Training\n\nThis uses your functions. To start again, run all the cells.",
        ),
        ("code", sections["Training"]),
        ("markdown", "## The result"),
        ("code", sections["The result"]),
    ]
    return notebook_file(cells)


def notebook_file(cells: list[Cell]) -> bytes:
    content = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "cells": [_cell(number, *cell) for number, cell in enumerate(cells)],
    }
    return json.dumps(content, indent=1).encode()


def _cell(number: int, kind: str, source: str) -> dict[str, Any]:
    cell = {"id": f"cell-{number}", "cell_type": kind, "metadata": {}, "source": source.strip()}
    if kind == "hidden":  # for Jupyter and VS Code, and for Colab
        folded = {"jupyter": {"source_hidden": True}, "cellView": "form"}
        cell |= {"cell_type": "code", "metadata": folded}
    return cell if kind == "markdown" else cell | {"execution_count": None, "outputs": []}


def _without(source: str, names: set[str], solved: bool) -> tuple[str, dict[str, str]]:
    """Source with the named functions taken out, and each of those: whole, or else left blank."""
    lines, functions = source.split("\n"), {}
    for node in reversed(parsed(source).body):
        if isinstance(node, ast.FunctionDef) and node.name in names:
            first, heading = node.lineno - 1, node.lineno
            heading = (node.body[0].end_lineno or heading) if ast.get_docstring(node) else heading
            kept = lines[first : node.end_lineno if solved else heading]
            advice = f"{node.name} is still blank: write it, run its cell, and check it again"
            blank = ["    # Your code goes here.", f'    raise NotImplementedError("{advice}")']
            functions[node.name] = "\n".join(kept if solved else kept + blank)
            del lines[first : node.end_lineno]
    return "\n".join(lines), functions


def _tasks(model: Model) -> dict[str, str]:
    """What the student is told about each function."""
    config = model.config
    activation, loss = ACTIVATIONS[config.activation], LOSSES[loss_name(model)]
    n, given = "n" if is_layered(config) else "layer", "`x`, each hidden layer's outputs"
    if is_layered(config):
        biases, given = "biases[n]" if config.bias else "np.zeros(1)", "what goes into each layer"
        sums = (
            "Pass it through each of `layers`. One that is a `Layer` has weights: the `n`th of "
            f"those gives `layer.forward(inputs, weights[n], {biases})`. Any other gives "
            "`layer.forward(inputs)`."
        )
        back = (
            "Given `slope`, the gradient at a `Layer`'s outputs, "
            "`layer.gradients(inputs, weights[n], slope)` gives the gradients of its weights and "
            "of its biases, and `layer.backward`, with the same arguments, gives the gradient at "
            "its inputs. Any other layer has only `layer.backward(inputs, outputs, slope)`."
        )
    else:
        sums = "A layer's weighted sums $z$ are its inputs times the matrix `weights[layer]`"
        sums += ", plus `biases[layer]`." if config.bias else "."
        back = (
            r"If $\delta$ is the gradient at a layer's weighted sums and $X$ is its inputs, the "
            r"gradient of its weights $W$ is $X^T \delta$, and the gradient at its inputs is "
            r"$\delta W^T$."
        ) + r" The gradient of its biases is the sum of the rows of $\delta$." * config.bias
    if config.widths and not is_layered(config):
        formula, slope = activation.formula, activation.slope_formula
        if activation.own:
            formula, slope = "activate(z)[0]", "activate(z)[1]"
        sums += f" A hidden layer then applies the activation function, `h = {formula}`."
        back += " To go back through the activation function, multiply by its derivative: "
        back += f"`{slope}`."
        back += " `values` does not hold `z`, so work it out again." * activation.needs_sums
    term = f"`{loss.formula}`"
    if loss.own:
        term = f"that of {loss.own.name}. `own_loss(scores, targets)` calls it for a whole batch"
    elif loss.function is not cross_entropy:
        term += ", added up over its scores"
    if loss.probability:
        term += f", where `p = {loss.probability[1]}`"
    pulls = [f"`L2 * weights[{n}]`"] * has_l2(config)
    pulls += [f"`L1 * np.sign(weights[{n}])`"] * bool(config.l1)
    if pulls:
        back += f" For regularisation, add {' and '.join(pulls)} to each layer's weight gradient."
    return {
        "forward": f"## 1. The forward pass\n\n`x` has a row for each example. {sums} The last "
        f"layer's sums are the scores.\n\nReturn a list: {given}, and the scores.",
        "measure": "## 2. The loss function\n\nFor one example with scores `s` and targets `t`, "
        f"the loss is {term}.\n\nReturn `loss, slope`: the average over the examples, and its "
        "gradient, an array shaped like `scores` that says how fast it rises with each score.",
        "backward": "## 3. Backpropagation\n\n`values` comes from `forward`, and `slope` from "
        f"`measure`. Apply the chain rule from the last layer to the first. {back}\n\n"
        "Return one list: a gradient shaped like each array of `weights`"
        f"{', and then like each of `biases`' * config.bias}. The check uses finite differences: "
        "it nudges single weights, and sees whether the loss changes as your gradients predict.",
    }


def _trials(model: Model) -> dict[str, str]:
    """The cell that checks each function. The right answers in it come from the engine."""
    config, network = model.config, in_training(model)
    weights = list(network.weights)
    biases = list(network.biases) if config.bias else []
    x = checks.made_up(_EXAMPLES, model.network.sizes[0])
    with checks.on_trial(weights, biases):
        network, masks = network.with_parameters(weights + biases), [np.ones(1)] * config.dropouts
        values = forward(network, x, masks)
        shapes = [each.shape for each in values]
        if is_layered(config):  # sums, which may be left out, are shaped like what follows them
            shapes = [x.shape]
            for _, _, outputs in reversed(retraced(network, values, masks)):
                shapes.insert(1, outputs.shape if outputs.size else shapes[1])
    targets = np.array([[0.5], [-1.0], [2.0], [0.0]])
    if model.classes:
        rows = class_targets(len(model.classes), config.loss).astype(float)
        targets = rows[np.arange(_EXAMPLES) % len(rows)]
    loss, _ = LOSSES[loss_name(model)](2 * checks.made_up(*targets.shape), targets)

    groups = "weights" + ", biases" * config.bias
    penalties = ", l2=L2" * has_l2(config) + ", l1=L1" * bool(config.l1)
    ahead, measuring = Code(), Code()
    ahead.add(f"trial_x = made_up{x.shape}")
    ahead.listing("right_shapes = ", shapes)
    ahead.listing("right_scores = ", values[-1].flat[:8].round(7).tolist())
    ahead.add(f"with on_trial({groups}):")
    ahead.add("check_forward(forward(trial_x), right_shapes, right_scores)", 1)
    measuring.listing("trial_targets = np.array(", targets.tolist(), ")")
    measuring.add(f"check_measure(measure, trial_targets, {loss:.7f})")
    back = f"""
        def trial_loss():
            return measure(forward(trial_x)[-1], trial_targets)[0]


        with on_trial({groups}):
            values = forward(trial_x)
            gradients = backward(values, measure(values[-1], trial_targets)[1])
            check_backward(gradients, trial_loss, {groups}{penalties})
        """
    return {"forward": ahead.body(), "measure": measuring.body(), "backward": dedent(back)}
