"""Figures of several runs: overlaid curves, and a sweep's grid."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..config import SETTINGS
from ..runs import Run
from ..runs.explanations import class_examples, class_images
from .plots import CLASS_COLOURS, SIGNED, draw_boundary, mosaic, new_figure


def curves_figure(runs: Sequence[Run], labels: Sequence[str]) -> Figure:
    figure = new_figure(8, 4.8)
    axes = figure.subplots()
    for run, label, colour in zip(runs, labels, CLASS_COLOURS, strict=False):
        steps = [scores.step for scores in run.history]
        train, test = np.transpose([(s.train_loss, s.test_loss) for s in run.history])
        axes.plot(steps, train, color=colour, label=f"{label} ({run.outcome})")
        axes.plot(steps, test, "--", color=colour)
    axes.set(xlabel="step", ylabel="loss", title="Training loss (solid) and test loss (dashed)")
    axes.set_yscale("log")
    axes.grid(alpha=0.3)
    axes.legend(fontsize=9)
    return figure


def sweep_figure(runs: Sequence[Run], values: Mapping[str, Sequence[Any]]) -> Figure:
    """A small picture of each run, in the order of `sweeps.grid`, under its test score."""
    *row_names, column_name = values
    columns, data = len(values[column_name]), runs[0].data
    rows = len(runs) // columns
    figure = new_figure(0.6 + 2 * columns, 0.7 + (2.1 if data.plane else 1.3) * rows)
    grid = figure.subplots(rows, columns, squeeze=False)
    examples = class_examples(data)
    for axes, run in zip(grid.flat, runs, strict=True):
        axes.set(title=run.outcome, xticks=[], yticks=[])
        if run.diverged_at is None and data.plane:
            draw_boundary(axes, run.network, data, run.config.loss, small=True)
        elif run.diverged_at is None:
            images = class_images(run.network, examples)
            limit = float(np.abs(images).max()) or 1.0
            picture = mosaic(images, 5) if data.is_images else images
            axes.imshow(picture, cmap=SIGNED, vmin=-limit, vmax=limit, aspect="auto")
    for axes, value in zip(grid[-1], values[column_name], strict=True):
        axes.set_xlabel(f"{value:g}")
    figure.supxlabel(SETTINGS[column_name].label)
    for name in row_names:
        for axes, value in zip(grid[:, 0], values[name], strict=True):
            axes.set_ylabel(f"{value:g}")
        figure.supylabel(SETTINGS[name].label)
    return figure
