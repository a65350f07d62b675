"""A pencil-and-paper problem as a one-page worksheet, or as its answer key."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..figures import render
from .problem import Problem, pencil_problem
from .stages import shown, stages

_A4_INCHES = (8.27, 11.69)


def _draw_network(axes: Axes, problem: Problem) -> None:
    places: list[list[tuple[float, float]]] = [[(0, 1), (0, 0)], [(2, 1), (2, 0)], [(3.7, 0.5)]]
    white = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
    for layer, weights in enumerate(problem.network.weights):
        for (source, node), weight in np.ndenumerate(weights):
            (x0, y0), (x1, y1) = places[layer][source], places[layer + 1][node]
            axes.plot([x0, x1], [y0, y1], color="#555", linewidth=1)
            along = 0.5 if layer or source == node else 0.3
            place = x0 + along * (x1 - x0), y0 + along * (y1 - y0)
            axes.text(*place, shown(weight), ha="center", va="center", bbox=white)
    circle = {"boxstyle": "circle,pad=0.45", "facecolor": "white"}
    for level, nodes in enumerate(places):
        for node, (x, y) in enumerate(nodes):
            axes.text(
                x, y, problem.name(level, node).center(2), ha="center", va="center", bbox=circle
            )
            note = f"= {shown(problem.values[0][0, node])}"
            if level:
                note = f"b = {shown(problem.network.biases[level - 1][0, node])}"
            else:
                note = f"{problem.name(0, node)} {note}"
            axes.text(x, y + (0.33 if y > 0 else -0.33), note, ha="center", va="center")
    given = f"target t = {shown(problem.example[1].item())}\nlearning rate {problem.learning_rate}"
    axes.text(4.15, 0.5, given, va="center", linespacing=1.6)
    axes.set(xlim=(-0.4, 5.3), ylim=(-0.45, 1.45))
    axes.set_axis_off()


def _page(seed: int, answers: bool) -> Figure:
    problem, figure = pencil_problem(seed), Figure(figsize=_A4_INCHES)
    title = f"Backpropagation by hand: {'answer key' if answers else 'worksheet'} {seed}"
    figure.text(0.08, 0.95, title, size=15, weight="bold")
    figure.text(
        0.08, 0.928, "1. One training example. Each line is a weight w; b is a bias.", size=10
    )
    if not answers:
        figure.text(0.92, 0.928, "Name: " + "_" * 24, size=10, ha="right")
    _draw_network(figure.add_axes((0.08, 0.775, 0.84, 0.14)), problem)
    height = 0.775
    for number, stage in enumerate(stages(problem)[1:], 2):  # numbered as on screen
        height -= 0.0225
        calculator = " (use a calculator)" if stage.shows == "after" else ""
        figure.text(0.08, height, f"{number}. {stage.title}", size=10, weight="bold")
        figure.text(0.36, height, stage.formula + calculator, size=10, style="italic")
        for name, working, result in stage.lines:
            height -= 0.0168
            figure.text(0.345, height, f"{name} =", size=10, ha="right")
            answer = f"{working} = {result}" if working else result
            figure.text(0.36, height, answer if answers else "." * 86, size=10)
    return figure


def worksheet(seed: int, answers: bool = False) -> bytes:
    """A PDF. The same seed gives the same problem here and on the Step by step page."""
    return render(lambda: _page(seed, answers), "pdf")
