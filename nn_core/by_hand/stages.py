"""The stages of one step, each with its formula, its numbers and the engine's lines that do it."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tokenize import TokenError
from typing import Any, NamedTuple

from .. import layers, training
from ..activations import ACTIVATIONS, Activation
from ..config.controls import number_text
from ..losses import LOSSES
from ..own.functions import OwnFunction
from ..own.writing import definition
from ..refusal import Refusal
from .problem import Problem, Weight, value_of

MOST_LINES = 9


class Line(NamedTuple):
    """name = working = result"""

    name: str
    working: str
    result: str


@dataclass(frozen=True)
class Stage:
    phase: str  # Forward pass, Loss, Backpropagation or Update
    title: str
    idea: str
    formula: str
    lines: list[Line]
    source: tuple[str, str]  # a file's name, and lines from it
    level: int  # the nodes being worked on, where 0 is the inputs
    shows: str  # what the diagram lights: inputs, sums, outputs, loss, slopes, gradients or update
    unlisted: int = 0  # how many more lines it would take to list every node or weight


def shown(value: float) -> str:
    """To four decimals; a small number, to three digits."""
    size, text = abs(value), f"{value:.3g}"
    if 1e-7 <= size < 1e6:
        text = number_text(round(float(value), 4) if size >= 0.01 else float(text))
    return "0" if size < 1e-12 else text.replace("-", "−")


def _factor(value: float) -> str:
    return f"({shown(value)})" if shown(value).startswith("−") else shown(value)


def _products(first: Iterable[float], second: Iterable[float]) -> str:
    return " + ".join(f"{_factor(a)} × {_factor(b)}" for a, b in zip(first, second, strict=True))


def _filled(formula: str, **numbers: float) -> str:
    """A formula with numbers in place of its letters."""

    def number(letter: re.Match[str]) -> str:
        before, after = formula[: letter.start()][-1:], formula[letter.end() :][:1]
        is_first = before in ("", "(") and after not in ("²", "³")  # so it needs no brackets
        return (shown if is_first else _factor)(numbers[letter[0]])

    return re.sub(rf"(?<![A-Za-z_])[{''.join(numbers)}](?![A-Za-z0-9_(′])", number, formula)


_MARK = re.compile(r"  # (?:BP\d )?\[(\w+)\]$")


@cache
def source(mark: str, *functions: Callable[..., Any]) -> tuple[str, str]:
    """Each function's lines that end in the comment [mark], or all its lines if none does."""
    files, code = [], []
    for function in functions:
        try:
            lines = textwrap.dedent(inspect.getsource(function)).splitlines()
        except (TypeError, OSError, TokenError):  # such as np.sin, or a lambda typed at a prompt
            name = getattr(function, "__name__", "this function")
            return name, f"# The code cannot be shown: Python cannot find the source of {name}."
        files.append("/".join(Path(inspect.getfile(function)).parts[-2:]))
        marked = [line for line in lines if (found := _MARK.search(line)) and found[1] == mark]
        code += [_MARK.sub("", line).strip() for line in marked] or lines
    return " and ".join(dict.fromkeys(files)), "\n".join(code)


def _own_source(own: OwnFunction | None) -> tuple[str, str] | None:
    """A user's function as it was when it was defined, though its file may have changed since."""
    if own is None:
        return None
    try:
        code = textwrap.dedent("\n".join(definition(own.function, own.text)[1]))
    except Refusal as error:
        code = f"# The code cannot be shown. {error}."
    return Path(own.function.__code__.co_filename).name, code


def _some(items: Sequence[Any], chosen: Any) -> list[Any]:
    """The first `MOST_LINES` items. If the chosen one comes later, it takes the last place."""
    few = list(items[:MOST_LINES])
    return [*few[:-1], chosen] if chosen in items and chosen not in few else few


def _input_to(problem: Problem, weight: Weight) -> float:
    layer, source, _ = weight
    return 1.0 if source < 0 else float(problem.values[layer][0, source])


def _forward(problem: Problem, chosen: Weight) -> Iterator[Stage]:
    network, (inputs, targets) = problem.network, problem.example
    given = [Line(problem.name(0, node), "", shown(x)) for node, x in enumerate(inputs[0])]
    given.append(Line("target t", "", ", ".join(map(shown, targets[0]))))
    yield Stage(
        "Forward pass",
        "One training example",
        "The forward pass turns the inputs into a prediction. The target is the right answer.",
        "inputs x, target t",
        given,
        source("example", training.train),
        0,
        "inputs",
    )
    for layer, weights in enumerate(network.weights):
        is_last, sums = layer == len(network.weights) - 1, problem.sums(layer)
        nodes = _some(range(len(sums)), chosen[2] if chosen[0] == layer else 0)
        lines = [
            Line(
                problem.name(layer + 1, node, "z"),
                _products(weights[:, node], problem.values[layer][0])
                + f" + {_factor(network.biases[layer][0, node])}" * problem.bias,
                shown(sums[node]),
            )
            for node in nodes
        ]
        yield Stage(
            "Forward pass",
            "The output score" if is_last else "Weighted sums",
            f"Each {'output' if is_last else 'hidden'} node multiplies its inputs by their weights"
            + (", adds them up, and adds its bias." if problem.bias else " and adds them up."),
            f"{'s' if is_last else 'z'} = Σ w × {'h' if layer else 'x'}" + " + b" * problem.bias,
            lines,
            source("sums", layers.dense_forward),
            layer + 1,
            "outputs" if is_last else "sums",
            len(sums) - len(lines),
        )
        if not is_last:
            activation = ACTIVATIONS[network.activation]
            bend = activation.formula
            lines = [
                Line(
                    problem.name(layer + 1, node),
                    _filled(bend, z=sums[node]),
                    shown(problem.values[layer + 1][0, node]),
                )
                for node in nodes
            ]
            yield Stage(
                "Forward pass",
                "The activation function",
                "Each hidden node applies the activation function to its weighted sum. "
                "Unless this is non-linear, the network can only draw straight lines.",
                f"h = {bend}",
                lines,
                _own_source(activation.own) or source("", activation.apply),
                layer + 1,
                "outputs",
                len(sums) - len(lines),
            )


def _loss(problem: Problem) -> Iterator[Stage]:
    scores, targets = problem.values[-1][0], problem.example[1][0]
    loss, level, lines = LOSSES[problem.loss], len(problem.network.weights), []
    weight = problem.class_weight

    def times(expression: str, factor: str = "c") -> str:
        """An expression, times the class weight if there is one."""
        return f"{factor} × ({expression})" if weight and expression else expression

    formula, terms = f"L = {times(loss.formula)}", [loss.formula] * len(scores)
    numbers = [{"s": score, "t": target} for score, target in zip(scores, targets, strict=True)]
    if loss.probability:
        function, probability, if_right, if_wrong = loss.probability
        formula = f"p = {probability},   {formula}"
        terms = [if_right if target == 1 else if_wrong for target in targets]
        total = " + ".join(f"exp({shown(score)})" for score in scores)
        for node, p in enumerate(function(scores)):
            numbers[node]["p"] = p
            working = _filled(probability.replace("Σ exp(s)", f"({total})"), s=scores[node])
            lines.append(Line("p" + problem.name(level, node)[1:], working, shown(p)))
    filled = [_filled(term, **own) for term, own in zip(terms, numbers, strict=True) if term]
    working = " + ".join(filled).replace("+ −", "− ")
    slopes = [_filled(loss.slope_formula, **own) for own in numbers]
    if loss.own:  # it takes all the scores at once, and need not be a sum over them
        given = "; ".join(", ".join(map(shown, each)) for each in (scores, targets))
        working, slopes = f"{loss.own.name}({given})", [""] * len(scores)
    aim = "Training tries to make it small."
    if weight:
        aim = "It is multiplied by c, the class weight of this example's class."
        lines.append(Line("c", "", shown(weight)))
        working, *slopes = (times(each, shown(weight)) for each in (working, *slopes))
    yield Stage(
        "Loss",
        "The loss",
        f"The loss function measures how far the output is from the target. {aim}",
        formula,
        [*lines, Line("L", working, shown(problem.loss_value))],
        _own_source(loss.own) or source("loss", loss.function),
        level,
        "loss",
    )
    lines = [
        Line(f"∂L/∂{problem.name(level, node)}", slopes[node], shown(value))
        for node, value in enumerate(problem.gradients.sums[-1][0])
    ]
    yield Stage(
        "Backpropagation",
        "The output's gradient",
        "Backpropagation starts at the output, with the derivative ∂L/∂s: "
        "how fast the loss changes as the score rises.",
        f"∂L/∂s = {times(loss.slope_formula)}",
        lines,
        _own_source(loss.own) or source("slope", loss.function),
        level,
        "slopes",
    )


def _backward(problem: Problem, chosen: Weight) -> Iterator[Stage]:
    network, gradients = problem.network, problem.gradients
    activation = ACTIVATIONS[network.activation]
    for layer in reversed(range(len(network.weights))):
        slopes = gradients.sums[layer][0]
        after = "s" if layer == len(network.weights) - 1 else "z"
        lines = [
            Line(
                f"∂L/∂{problem.weight_name(weight)}",
                _products([slopes[weight[2]]], [_input_to(problem, weight)]),
                shown(value_of(gradients, weight)),
            )
            for weight in _some(problem.weights(layer), chosen)
        ]
        yield Stage(
            "Backpropagation",
            "The weights' gradients",
            f"By the chain rule, a weight's gradient is ∂L/∂{after} times its input"
            + (" (1 for a bias)." if problem.bias else "."),
            f"∂L/∂w = ∂L/∂{after} × {'h' if layer else 'x'}",
            lines,
            source("gradients", layers.dense_gradients),
            layer + 1,
            "gradients",
            len(problem.weights(layer)) - len(lines),
        )
        if layer:
            nodes = _some(range(network.sizes[layer]), chosen[2] if chosen[0] == layer - 1 else 0)
            lines = [
                Line(
                    f"∂L/∂{problem.name(layer, node, 'z')}",
                    f"({_products(slopes, network.weights[layer][node])}) × "
                    + shown(problem.slopes(layer - 1)[node]),
                    shown(gradients.sums[layer - 1][0, node]),
                )
                for node in nodes
            ]
            yield Stage(
                "Backpropagation",
                "Backpropagate one layer",
                "The chain rule carries the gradient back along each weight, "
                "then multiplies it by ∂h/∂z, the derivative of the activation function.",
                f"∂L/∂z = (Σ ∂L/∂{after} × w) × ∂h/∂z;   ∂h/∂z = {activation.slope_formula}",
                lines,
                _own_source(activation.own)
                or source("back", layers.dense_backward, Activation.backward),
                layer,
                "slopes",
                network.sizes[layer] - len(lines),
            )


def _update(problem: Problem, chosen: Weight) -> Iterator[Stage]:
    after, level = problem.updated, len(problem.network.weights)
    every = [weight for layer in range(level) for weight in problem.weights(layer)]
    lines = [
        Line(
            problem.weight_name(weight),
            f"{shown(value_of(problem.network, weight))} − "
            + _products([problem.learning_rate], [value_of(problem.gradients, weight)]),
            shown(value_of(after.network, weight)),
        )
        for weight in _some(every, chosen)
    ]
    yield Stage(
        "Update",
        "The weight update",
        "Gradient descent subtracts the learning rate times the gradient from every weight"
        + (" and bias." if problem.bias else "."),
        f"new w = w − {shown(problem.learning_rate)} × ∂L/∂w",
        lines,
        source("update", training.step),
        level,
        "update",
        len(every) - len(lines),
    )
    change = after.loss_value - problem.loss_value
    idea = (
        "The loss fell: the network has learnt a little. Training repeats this thousands of times."
    )
    if change > 0 and problem.mistake:
        idea = f"The loss rose. {problem.mistake}"
    elif change > 0:
        idea = "The loss rose: the update overshot. A smaller learning rate would avoid that."
    elif problem.learning_rate == 0:
        idea = "The loss did not change: by this step the learning rate has decayed to 0."
    elif change == 0:
        idea = "The loss did not change, so the network learnt nothing from this example."
    lines = [
        Line("score after", "", ", ".join(map(shown, after.values[-1][0]))),
        Line("loss before", "", shown(problem.loss_value)),
        Line("loss after", "", shown(after.loss_value)),
    ]
    yield Stage(
        "Update",
        "Did it help?",
        idea,
        "a second forward pass, with the new weights",
        lines,
        source("try", training.step),
        level,
        "after",
    )


def stages(problem: Problem, chosen: Weight = (0, 0, 0)) -> list[Stage]:
    """Every stage in order. Where only some lines are listed, the chosen weight's is among them."""
    return [
        *_forward(problem, chosen),
        *_loss(problem),
        *_backward(problem, chosen),
        *_update(problem, chosen),
    ]


def chain(problem: Problem, weight: Weight) -> list[tuple[str, float]]:
    """The derivatives whose product is one weight's gradient, from the loss back to the weight."""
    layer, _, node = weight
    summed, slopes = problem.name(layer + 1, node, "z"), problem.gradients.sums
    last = (f"∂{summed}/∂{'b' if weight[1] < 0 else 'w'}", _input_to(problem, weight))
    if layer == len(slopes) - 1:
        return [(f"∂L/∂{summed}", float(slopes[layer][0, node])), last]
    output, onward = problem.name(layer + 1, node), problem.network.weights[layer + 1][node]
    links = [(f"∂L/∂{output}, over {len(onward)} paths", float(slopes[layer + 1][0] @ onward))]
    if len(onward) == 1:
        following = problem.name(layer + 2, 0, "z")
        links = [
            (f"∂L/∂{following}", slopes[layer + 1].item()),
            (f"∂{following}/∂{output}", onward.item()),
        ]
    return [*links, (f"∂{output}/∂{summed}", float(problem.slopes(layer)[node])), last]
