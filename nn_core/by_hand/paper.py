"""A worksheet laid out on an A4 page. worksheet.py draws it as a PDF, and a browser prints it.

Positions and sizes are in points, from the top left corner.
"""

import math
from typing import Literal, TypedDict

import numpy as np

from .problem import Problem, pencil_problem
from .stages import Stage, shown, stages

WIDTH, HEIGHT = 595, 842
_LEFT, _RIGHT, _ANSWERS = 48, 547, 214  # the margins, and where the column of answers begins
_NODES = (((84, 104), (84, 166)), ((258, 104), (258, 166)), ((402, 135),))
_RADIUS, _TEXT_SIZE = 12, 10

Anchor = Literal["start", "middle", "end"]
Style = Literal["normal", "bold", "italic"]


class Text(TypedDict):
    text: str
    x: float
    y: float  # of the baseline
    size: float
    anchor: Anchor
    style: Style


class Page(TypedDict):
    title: str
    size: tuple[int, int]
    right: int  # the margin, which a student's long name must be shrunk to stay within
    texts: list[Text]
    lines: list[tuple[float, float, float, float]]  # x and y at each end
    blanks: list[tuple[float, float, float, float]]  # dotted lines to write on
    circles: list[tuple[float, float, float]]  # x, y and the radius


class Printed(TypedDict):
    """A view's answer, which static/shell/downloads.js hands to the browser's printing."""

    page: Page


def _write(
    page: Page,
    x: float,
    y: float,
    text: str,
    anchor: Anchor = "start",
    style: Style = "normal",
    size: float = _TEXT_SIZE,
) -> None:
    page["texts"].append(Text(text=text, x=x, y=y, size=size, anchor=anchor, style=style))


def _draw_weights(page: Page, problem: Problem) -> None:
    """Each line runs from one node's edge to the next's, with a gap that holds its weight."""
    for layer, weights in enumerate(problem.network.weights):
        for (source, node), weight in np.ndenumerate(weights):
            (x, y), (to_x, to_y) = _NODES[layer][source], _NODES[layer + 1][node]
            length = math.hypot(to_x - x, to_y - y)
            across, down = (to_x - x) / length, (to_y - y) / length
            label = length * (0.5 if layer or source == node else 0.3)
            for start, end in ((_RADIUS, label - 15), (label + 15, length - _RADIUS)):
                ends = x + start * across, y + start * down, x + end * across, y + end * down
                page["lines"].append(ends)
            _write(page, x + label * across, y + label * down + 3.5, shown(weight), "middle")


def _draw_nodes(page: Page, problem: Problem) -> None:
    for level, places in enumerate(_NODES):
        for node, (x, y) in enumerate(places):
            name = problem.name(level, node)
            if level:
                note = f"b = {shown(problem.network.biases[level - 1][0, node])}"
            else:
                note = f"{name} = {shown(problem.values[0][0, node])}"
            page["circles"].append((x, y, _RADIUS))
            _write(page, x, y + 3.5, name, "middle")
            _write(page, x, y + (24 if node else -17), note, "middle")
    _write(page, 436, 131, f"target t = {shown(problem.example[1].item())}")
    _write(page, 436, 146, f"learning rate {problem.learning_rate}")


def _page(title: str, whose: str, problem: Problem, asked: list[Stage], answers: bool) -> Page:
    page = Page(
        title=title, size=(WIDTH, HEIGHT), right=_RIGHT, texts=[], lines=[], blanks=[], circles=[]
    )
    _write(page, _LEFT, 38, title, style="bold", size=15)
    _write(page, _LEFT, 55, whose)
    _write(page, _LEFT, 72, "1. One training example", style="bold")
    _write(page, _ANSWERS, 72, "Each line is a weight w, and each b is a bias.", style="italic")
    _draw_weights(page, problem)
    _draw_nodes(page, problem)
    y = 191.0
    for number, stage in enumerate(asked, 2):  # numbered as on screen
        y += 18.5
        calculator = " (use a calculator)" if stage.shows == "after" else ""
        _write(page, _LEFT, y, f"{number}. {stage.title}", style="bold")
        _write(page, _ANSWERS, y, stage.formula + calculator, style="italic")
        for name, working, result in stage.lines:
            y += 14.2
            _write(page, _ANSWERS - 8, y, f"{name} =", "end")
            if answers:
                _write(page, _ANSWERS, y, f"{working} = {result}" if working else result)
            else:
                page["blanks"].append((_ANSWERS, y + 1, _RIGHT, y + 1))
    return page


def numbered_page(sheet: int, answers: bool = False) -> Page:
    """The worksheet that Step by step shows under that number, or its answer key."""
    title = f"Backpropagation by hand: {'answer key' if answers else 'worksheet'} {sheet}"
    problem, whose = pencil_problem(sheet), "" if answers else "Name: " + "_" * 40
    return _page(title, whose, problem, stages(problem)[1:], answers)


def homework_page(sheet: int, whose: str) -> Page:
    """A student's own sheet, with the questions that their homework asks, and no answers."""
    problem = pencil_problem(sheet)
    return _page("Backpropagation by hand: homework", whose, problem, stages(problem)[1:-1], False)
