"""The figures of one run, as files."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..arrays import Array
from ..runs import Run
from ..runs.scoring import class_scores, confusion, sample, scores_for
from .boundary import draw_boundary
from .curves import draw_accuracies, draw_losses
from .diagram import network_figure
from .filters import filters_figure
from .learned import (
    MOST_CLASSES,
    ClassPicture,
    columns_for,
    draw_signed,
    labelled,
    learned,
    mosaic,
    title_for,
)
from .style import (
    BLUE,
    FORMATS,
    SIGNED,
    answer_names,
    name_columns,
    new_figure,
    plain,
    plain_axes,
    plain_ticks,
    render,
    score_text,
    target_name,
)


def headline(run: Run) -> str:
    """The step that a run's figures show, and its scores there on held-out examples."""
    step, final = run.kept.step, run.final
    when = f"Step {step:,}"
    if run.diverged_at is not None:
        when += ", before it diverged"
    elif run.interrupted_at is not None:
        when += f" of {run.config.steps:,} (interrupted{', the best' * (step < run.snapshot.step)})"
    elif step < run.config.steps:
        when += f" of {run.config.steps:,}" + " (the best)" * (step < run.snapshot.step)
    if off := len(set(run.config.off)):
        when += f", {off} node{'s' * (off > 1)} off"
    scores = {"validation": final.validation_accuracy, "test": final.test_accuracy}
    said = [f"{part} {score_text(s, run.data)}" for part, s in scores.items() if not np.isnan(s)]
    return f"{when}: {', '.join(said)}" if said else when


def _curve_figure(run: Run, draw: Callable[..., None]) -> Figure:
    figure = new_figure(7, 4.2)
    axes = figure.subplots()
    draw(axes, [scores for scores in run.history if scores.step <= run.snapshot.step])
    for step, learning_rate, l2 in run.config.changes:
        if step < run.snapshot.step:
            axes.axvline(step, color="#777", linestyle=":")
            label = f" rate {plain(learning_rate)}, λ {plain(l2)}"
            place = axes.get_xaxis_transform()
            axes.text(step, 0.3, label, rotation=90, va="bottom", ha="right", transform=place)
    title = f"Diverged at step {run.diverged_at:,}" if run.diverged_at else headline(run)
    axes.set_title(title + "\nThe curves were measured with all nodes on" * bool(run.config.off))
    return figure


def _boundary_figure(run: Run) -> Figure:
    figure = new_figure(7.5, 5.6)
    axes = figure.subplots()
    draw_boundary(axes, run.network, run.data, run.config.loss)
    axes.set_title(headline(run))
    return figure


def _weights_figure(run: Run, raw: bool) -> Figure:
    _, images, label = learned(run.config, run.data, run.network, raw)
    rows = min(images.shape[1], 30)
    figure = new_figure(10, 5.2) if run.data.image_shape else new_figure(8, 3 + 0.25 * rows)
    title = f"{headline(run)}\n{title_for(run.config, label)}"
    ClassPicture(figure, run.data, images, title, rows)
    return figure


def _first_layer_figure(run: Run, raw: bool) -> Figure:
    first, _, label = learned(run.config, run.data, run.network, raw)
    nodes = first.shape[1]
    figure = new_figure(10, 5.6)
    axes = figure.subplots()
    shown = draw_signed(axes, mosaic(first.T, columns_for(nodes, 2)))
    title = f"Weights of the first layer's {nodes:,} node{'s' * (nodes > 1)}"
    axes.set_title(f"{headline(run)}\n{title}{labelled(label)}")
    axes.set_axis_off()
    name = "change in weight" if label else "weight"
    figure.colorbar(shown, label=name, format=plain_ticks(), shrink=0.8)
    return figure


def _predictions_figure(run: Run) -> Figure:
    data, figure = run.data, new_figure(7, 6.4)
    axes, scores = figure.subplots(), scores_for(run.network, data, data.x_test)
    name = target_name(data)
    axes.set(xlabel=f"predicted {name}", ylabel=f"true {name}")
    figure.suptitle(headline(run))
    if data.classes:
        _draw_confusion(axes, run, class_scores(scores).argmax(axis=1))
        return figure
    pairs = sample(np.column_stack([scores[:, 0], data.y_test]))
    predicted, true = (pairs * data.target_spread + data.target_centre).T
    axes.scatter(predicted, true, s=14, color=BLUE, label=f"a {data.judged_on} example")
    axes.axline(
        (true[0], true[0]), slope=1, color="#333", linestyle="--", label="perfect prediction"
    )
    axes.locator_params(nbins=5)
    plain_axes(axes)
    axes.legend()
    return figure


def _draw_confusion(axes: Axes, run: Run, predicted: Array) -> None:
    counts = confusion(run.data.y_test, predicted, len(run.data.classes))
    axes.imshow(np.sqrt(counts), cmap=SIGNED, vmin=-np.sqrt(counts.max()))
    if len(counts) <= MOST_CLASSES:  # with more, the axes count the classes from 0
        names, size = answer_names(run.data, 24), min(12, 100 / len(counts))
        name_columns(axes, names)
        axes.set_yticks(range(len(counts)), names)
        axes.tick_params(labelsize=min(11, 250 / len(counts)))
        for row, column in np.argwhere(counts):
            count = counts[row, column]
            colour = "white" if count > 0.55 * counts.max() else "black"
            axes.text(column, row, f"{count:,}", ha="center", va="center", size=size, color=colour)


def _without_test(run: Run, reveal: bool = False) -> Run:
    if run.data.judged_on == "test":
        return run
    final = run.final if reveal else run.final.sealed()
    return replace(run, data=run.data.without_test(), final=final)


def overview_figure(run: Run, only_curves: bool = False) -> Figure:
    """The run in one picture: what the network learned, beside its loss and accuracy."""
    run, figure = _without_test(run), new_figure(9.5, 4.4)
    data, has_curves = run.data, len(run.history) > 1 or only_curves
    left: Any = figure
    right: Any = figure
    if has_curves and not only_curves:
        left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=[3, 2])[0]
    if has_curves:
        upper, lower = right.subplots(2, sharex=True)
        draw_losses(upper, run.history)
        draw_accuracies(lower, run.history, bool(data.classes))
        upper.set(xlabel="", ylabel="loss", title="With all nodes on" * bool(run.config.off))
        lower.set_ylabel("accuracy" if data.classes else "R²")
        lower.get_legend().remove()
    if data.is_drawn and not only_curves:
        draw_boundary(left.subplots(), run.network, data, run.config.loss)
        left.suptitle(headline(run), fontsize="medium")
    elif not only_curves:
        _, images, label = learned(run.config, data, run.network)
        ClassPicture(left, data, images, f"{headline(run)}\n{title_for(run.config, label)}", 12)
    return figure


def drawings(run: Run, raw: bool = False, reveal: bool = False) -> dict[str, Callable[[], Figure]]:
    """What draws each figure that suits a run, by name.

    With validation they show that, and the test's score only if asked to `reveal` it.
    """
    run = _without_test(run, reveal)
    data = run.data
    accuracies = partial(draw_accuracies, has_classes=bool(data.classes))
    draw: dict[str, Callable[[], Figure]] = {
        "loss": partial(_curve_figure, run, draw_losses),
        "accuracy": partial(_curve_figure, run, accuracies),
        "network": partial(network_figure, run, headline(run), raw),
    }
    if data.is_drawn:
        return draw | {"boundary" if data.plane else "curve": partial(_boundary_figure, run)}
    draw["weights"] = partial(_weights_figure, run, raw)
    if len(data.x_test):
        draw["confusion" if data.classes else "predictions"] = partial(_predictions_figure, run)
    if run.config.conv:
        draw["filters"] = partial(filters_figure, run.network, headline(run))
    elif data.image_shape and run.config.hidden:
        draw["first-layer"] = partial(_first_layer_figure, run, raw)
    return draw


def figure_files(
    run: Run, formats: Sequence[str] = FORMATS, raw: bool = False, reveal: bool = False
) -> dict[str, bytes]:
    """The figures that suit a run, by file name. `raw` keeps the initial weights in images."""
    with np.errstate(all="ignore"):  # a diverged run's last weights may be huge
        return {
            f"{name}.{file_format}": render(draw, file_format)
            for name, draw in drawings(run, raw, reveal).items()
            for file_format in formats
        }


def write_figures(run: Run, folder: Path) -> None:
    for name, content in figure_files(run).items():
        (folder / name).write_bytes(content)
