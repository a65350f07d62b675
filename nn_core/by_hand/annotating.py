"""Every text that the Step by step page may show for one problem, ready to be drawn."""

from dataclasses import asdict
from typing import Any, TypedDict

from ..own.slips import is_close
from .problem import NUDGE, Problem, Weight, value_of
from .stages import Stage, chain, shown, stages

MOST_LABELLED = 3  # nodes in a layer, with at most one hidden; more leave no room to write on
_CORNERS = {
    "relu": "They differ because a weighted sum z is 0, at ReLU's corner, where it has no "
    "derivative. Backpropagation uses the slope on the left; the check averages both sides.",
    "hinge": "They differ because t × s is 1, at the hinge loss's corner, where it has no "
    "derivative. Backpropagation uses the flat side; the check averages both sides.",
    "": "They differ because the numerical check is only an estimate, with rounding error.",
}


class Board(TypedDict):
    sizes: tuple[int, ...]
    bias: bool
    stages: list[dict[str, Any]]
    nodes: list[list[dict[str, str]]]
    labels: dict[str, dict[str, str]] | None
    losses: list[str]  # before the update, and after it
    chosen: dict[str, Any]


def _nodes(problem: Problem) -> list[list[dict[str, str]]]:
    levels = []
    for level, values in enumerate(problem.values):
        pairs = zip(values[0], problem.updated.values[level][0], strict=True)
        nodes = [
            {"name": problem.name(level, node), "output": shown(value), "after": shown(after)}
            for node, (value, after) in enumerate(pairs)
        ]
        if level:
            sums, slopes = problem.sums(level - 1), problem.gradients.sums[level - 1][0]
            for node, total, slope in zip(nodes, sums, slopes, strict=True):
                node |= {"sum": shown(total), "slope": shown(slope)}
        levels.append(nodes)
    return levels


def _labels(problem: Problem) -> dict[str, dict[str, str]] | None:
    """What to write on each weight, by layer:from:to, in the digits that the working uses."""
    sizes = problem.network.sizes
    if max(sizes) > MOST_LABELLED or len(sizes) > 3:
        return None
    return {
        ":".join(map(str, weight)): {
            "value": shown(value_of(problem.network, weight)),
            "gradient": shown(value_of(problem.gradients, weight)),
            "after": shown(value_of(problem.updated.network, weight)),
        }
        for layer in range(len(sizes) - 1)
        for weight in problem.weights(layer)
    }


def _remark(problem: Problem, weight: Weight) -> str:
    """Why backpropagation and the numerical check differ."""
    if not problem.own_parts:
        return _CORNERS[problem.corner(weight)]
    if problem.mistake:
        return problem.mistake
    if is_close(problem.estimate(weight), value_of(problem.gradients, weight)):
        return _CORNERS[""]
    names = " or ".join(problem.own_parts.values())
    return f"They differ because a function has a corner here, or the slope of {names} is wrong."


def _followed(problem: Problem, weight: Weight, every: list[Stage]) -> dict[str, Any]:
    """The chain rule for one weight. Each number comes with the stage that works it out."""
    number = {(stage.shows, stage.level): at for at, stage in enumerate(every, 1)}
    level, factors = weight[0] + 1, chain(problem, weight)
    due = [number["slopes", level]] * (len(factors) - 1) + [number["gradients", level]]
    if len(factors) == 4:  # there is one path, and it begins a layer further on
        due[0] = number["slopes", level + 1]
    gradient = shown(value_of(problem.gradients, weight))
    estimate = shown(round(problem.estimate(weight), 9))  # its further digits are rounding error
    return {
        "weight": weight,
        "name": problem.weight_name(weight),
        "value": round(value_of(problem.network, weight), 4),
        "chain": [(name, shown(v), at) for (name, v), at in zip(factors, due, strict=True)],
        "gradient": gradient,
        "estimate": estimate,
        "due": due[-1],
        "nudge": f"{NUDGE:.5f}",
        "remark": "" if estimate == gradient else _remark(problem, weight),
    }


def board(problem: Problem, chosen: Weight) -> Board:
    every = stages(problem, chosen)
    return {
        "sizes": problem.network.sizes,
        "bias": problem.bias,
        "stages": [asdict(stage) for stage in every],
        "nodes": _nodes(problem),
        "labels": _labels(problem),
        "losses": [shown(problem.loss_value), shown(problem.updated.loss_value)],
        "chosen": _followed(problem, chosen, every),
    }
