"""Figures of several runs: overlaid curves, and a sweep's grid."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from ..arrays import Array
from ..config.controls import value_text
from ..datasets import Dataset
from ..runs import Run
from ..runs.sweeps import AXES, spread
from .boundary import draw_boundary, draw_value_scale
from .curves import draw_steps
from .learned import MOST_CLASSES, columns_for, draw_signed, learned, mosaic
from .style import (
    CLASS_COLOURS,
    MARKERS,
    answer_names,
    input_names,
    new_figure,
    plain,
    plain_ticks,
    target_name,
)

_MOST_NAMED = 16  # rows or columns of a table's picture


def curves_figure(runs: Sequence[Run], labels: Sequence[str], title: str = "") -> Figure:
    """Each run's losses on one log scale, which a diverged run leaves through the top."""
    texts = [
        textwrap.fill(f" {label} ({run.outcome})", 80)
        for run, label in zip(runs, labels, strict=True)
    ]
    figure = new_figure(8, 4.6 + 0.2 * sum(text.count("\n") + 1 for text in texts))
    axes, kept = figure.subplots(), []
    all_diverged = all(run.diverged_at is not None for run in runs)
    for run, text, colour, marker in zip(runs, texts, cycle(CLASS_COLOURS), cycle(MARKERS)):
        steps = [scores.step for scores in run.history]
        losses = np.array([(s.train_loss, s.test_loss) for s in run.without_test().history])
        axes.plot(steps, losses[:, 0], color=colour, marker=marker, markevery=[-1], label=text)
        axes.plot(steps, losses[:, 1], "--", color=colour)
        kept += losses[: None if all_diverged or run.diverged_at is None else 1].ravel().tolist()
    _log_scale(axes, [loss for loss in kept if 0 < loss < math.inf] or [1.0])
    draw_steps(axes)
    axes.set_ylabel("loss (log scale)")
    axes.set_title(f"Training loss (solid) and {_part(runs)} loss (dashed)")
    figure.legend(loc="outside lower center", fontsize=10, frameon=False)
    figure.suptitle(textwrap.fill(title, 70))
    return figure


def _part(runs: Sequence[Run]) -> str:
    return " or ".join(sorted({run.data.judged_on for run in runs}))


def _label(name: str, value: Any) -> str:
    value = getattr(value, "part_name", value)  # a user's own function stands for its name
    is_number = type(value) in (int, float)
    return plain(value) if is_number else textwrap.fill(value_text(name, value), 20)


def _log_scale(axes: Axes, values: list[float]) -> None:
    low, high = min(values) / 1.2, max(values) * 1.2
    axes.set_ylim(low, high)
    axes.set_yscale("log")
    if high / low < 1000:
        ticks = MaxNLocator(6) if high / low < 5 else LogLocator(subs=(1, 2, 5))
        axes.yaxis.set_major_locator(ticks)
    axes.yaxis.set_major_formatter(plain_ticks())
    axes.yaxis.set_minor_formatter(NullFormatter())


def _draw_cell(axes: Axes, run: Run, raw: bool, ready: tuple[Array, str] | None) -> str:
    """Returns what was taken off the picture's values, if anything."""
    data = run.data
    if data.is_drawn:
        draw_boundary(axes, run.network, data, run.config.loss, small=True)
        return ""
    images, label = ready or learned(run.config, data, run.network, raw)[1:]
    images = images[:MOST_CLASSES]
    picture = mosaic(images, columns_for(len(images), 2.5)) if data.image_shape else images
    draw_signed(axes, picture, aspect=1 if data.image_shape else "auto")
    return label


def _name_edges(grid: Array, data: Dataset) -> None:
    """A table's scores beside the last picture of each row, and its inputs under each column's."""
    inputs, answers = data.x_train.shape[1], answer_names(data, 14)
    for line in grid if len(answers) <= _MOST_NAMED // 2 else ():
        for axes in [axes for axes in line if axes.images][-1:]:
            axes.yaxis.tick_right()
            axes.set_yticks(range(len(answers)), answers, fontsize=8)
    for line in grid.T if inputs <= _MOST_NAMED else ():
        for axes in [axes for axes in line if axes.images][-1:]:
            names = input_names(data, range(inputs), 14)
            axes.set_xticks(range(inputs), names, fontsize=8, rotation=90)


@np.errstate(all="ignore")  # weights may be huge without having diverged
def sweep_figure(
    runs: Sequence[Run | None],
    values: Mapping[str, Sequence[Any]],
    title: str = "",
    raw: bool = False,
    pictures: Mapping[int, tuple[Array, str]] | None = None,
    repeats: int = 1,
) -> Figure:
    """A small picture of each run, in the order of `sweeps.grid`, under its score.

    None stands for a cell that was never trained. `pictures` holds, by cell, class images that are
    already made and their label, which then stand in for the network. With `repeats`, a cell
    has its first run's picture, under the mean and range of them all.
    """
    cells = [[run for run in runs[at : at + repeats] if run] for at in range(0, len(runs), repeats)]
    runs = [cell[0] if len(cell) == repeats else None for cell in cells]
    *row_names, column_name = values
    columns, data = len(values[column_name]), next((run.data for run in runs if run), None)
    rows, is_plane = len(runs) // columns, bool(data and data.is_drawn)
    width = max(0.8 + 2 * columns, 6)
    height = 1.3 + (2.1 if is_plane else 1.15) * rows + 0.25 * rows * (repeats > 1)
    figure = new_figure(width, height)
    grid, labels = figure.subplots(rows, columns, squeeze=False), {""}
    for at, (axes, run) in enumerate(zip(grid.flat, runs, strict=True)):
        if run and run.diverged_at is None:
            labels.add(_draw_cell(axes, run, raw, (pictures or {}).get(at * repeats)))
        else:
            axes.set(facecolor="#eee", box_aspect=1 if is_plane else 0.4)
        outcome = "\n".join(spread(cells[at])[1:]).strip() if run else "not trained"
        stops = [each.interrupted_at for each in cells[at] if each.interrupted_at is not None]
        if run and stops and run.diverged_at is None:
            outcome += f"\nat step {min(stops):,}"
        axes.set(title=outcome, xticks=[], yticks=[])
    for axes, value in zip(grid[-1], values[column_name], strict=True):
        axes.set_xlabel(_label(column_name, value))
    figure.supxlabel(AXES[column_name].label)
    for name in row_names:
        for axes, value in zip(grid[:, 0], values[name], strict=True):
            axes.set_ylabel(_label(name, value))
        figure.supylabel(AXES[name].label)

    lines = [title]
    if data:
        if data.plane and not data.classes:
            draw_value_scale(list(grid.flat), data)
        score = _part([run for run in runs if run]).capitalize()
        if len({bool(run.data.classes) for run in runs if run}) > 1:
            score += " accuracy or R²"
        else:
            score += " accuracy" if data.classes else f" R² for {target_name(data)}"
        score += f" (mean and range of {repeats} seeds)" * (repeats > 1)
        shown = "the network's predictions" if is_plane else "how each input affects each score"
        if not is_plane and not data.image_shape:
            shown += " (a row for each score, a column for each input)"
            _name_edges(grid, data)
            figure.set_figheight(figure.get_figheight() + 1)
        label = max(labels, key=len)  # the longer wording is true of every cell
        lines.append(f"{score}, above {shown}" + (f" ({label})" if label else ""))
    figure.suptitle("\n".join(textwrap.fill(line, int(9.5 * width)) for line in lines if line))
    return figure
