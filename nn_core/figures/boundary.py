"""For 2-D data: the decision boundary and the predictions around it, under the examples."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import CenteredNorm, to_rgb

from ..arrays import Array
from ..datasets import Dataset, Plane
from ..losses import LOSSES
from ..network import Network, forward
from ..runs.scoring import class_scores, probabilities, sample
from .fitted import draw_answer_curve, draw_curve_examples
from .style import (
    CLASS_COLOURS,
    MARKERS,
    SIGNED,
    answer_names,
    plain_axes,
    plain_ticks,
    short_names,
    target_name,
)


def grid_inputs(plane: Plane, side: int) -> Array:
    """The inputs at side × side points, row by row from the bottom left."""
    left, right, bottom, top = plane.bounds
    xs, ys = np.meshgrid(np.linspace(left, right, side), np.linspace(bottom, top, side))
    return plane.inputs(np.column_stack([xs.ravel(), ys.ravel()]))


def _value_limit(data: Dataset) -> float:
    return float(np.abs(data.y_train).max()) or 1.0


def _value_colours(values: Array, data: Dataset) -> Array:
    return SIGNED(0.5 + 0.5 * np.clip(values / _value_limit(data), -1, 1))[:, :3]


def draw_value_scale(beside: Sequence[Axes], data: Dataset) -> None:
    """For regression, what the colours mean in the target's own units."""
    reach = _value_limit(data) * data.target_spread
    scale = ScalarMappable(CenteredNorm(data.target_centre, reach), SIGNED)
    beside[0].figure.colorbar(
        scale, ax=list(beside), label=target_name(data), format=plain_ticks(), shrink=0.85
    )


def _shading(scores: Array, data: Dataset, loss: str) -> Array:
    """A colour for each row of scores: the winning class's, paler where it is less sure."""
    if not data.classes:
        return _value_colours(scores[:, 0], data)
    odds = probabilities(scores, loss)
    even = 1 / odds.shape[1]
    sureness = 0.55 * (odds.max(axis=1, keepdims=True) - even) / (1 - even)
    colours = np.array([to_rgb(colour) for colour in CLASS_COLOURS])
    return (1 + sureness * (colours[odds.argmax(axis=1) % len(colours)] - 1)).clip(0, 1)


def draw_answers(
    axes: Axes, network: Network, data: Dataset, side: int, margins: bool, loss: str = "hinge"
) -> list[Artist]:
    """The shading and the decision boundary: all that changes as a network learns."""
    if data.curve:
        return [draw_answer_curve(axes, network, data.curve)]
    assert data.plane
    extent, inputs = data.plane.bounds, grid_inputs(data.plane, side)
    chunks = np.array_split(inputs, 1 + len(inputs) // 2000)
    scores = np.concatenate([forward(network, chunk)[-1] for chunk in chunks])
    scores = np.nan_to_num(scores).clip(-1e6, 1e6)
    picture = _shading(scores, data, loss).reshape(side, side, 3)
    drawn: list[Artist] = [
        axes.imshow(picture, extent=extent, origin="lower", aspect="auto", interpolation="bilinear")
    ]

    def outline(heights: Array, levels: list[float], style: str) -> None:
        lines: dict[str, Any] = {"colors": "#222", "linewidths": 1, "linestyles": style}
        drawn.append(axes.contour(heights.reshape(side, side), levels, extent=extent, **lines))

    if len(data.classes) > 1:
        by_class = class_scores(scores)
        for number in np.unique(by_class.argmax(axis=1))[1:]:  # the others outline the first
            lead = by_class[:, number] - np.delete(by_class, number, axis=1).max(axis=1)
            outline(lead, [0], "solid")
    if margins and (margin := LOSSES[loss].margin):
        for column in scores.T:
            outline(column, [-margin, margin] if scores.shape[1] == 1 else [margin], "dashed")
    return drawn


def draw_examples(axes: Axes, data: Dataset, small: bool = False) -> None:
    """The points and the axes: all that stays the same."""
    data = data.without_test()
    if data.curve:
        return draw_curve_examples(axes, data, small)
    plane = data.plane
    assert plane
    parts = [("training", plane.train, data.y_train), (data.judged_on, plane.test, data.y_test)]
    size, names = 4 if small else 22, answer_names(data, 20)
    for part, all_points, all_answers in parts[: 1 if small or not len(plane.test) else 2]:
        (xs, ys), answers = sample(all_points).T, sample(all_answers)
        if not data.classes:
            marker, edge = ("D", "black") if part != "training" else ("o", "#555")
            colours, width = _value_colours(answers, data), 0.2 if small else 0.6
            axes.scatter(
                xs, ys, size, colours, marker=marker, edgecolors=edge, lw=width, label=part
            )
        for number in range(len(data.classes)):
            colour = CLASS_COLOURS[number % len(CLASS_COLOURS)]
            face, edge = ("white", colour) if part != "training" else (colour, "none")
            axes.scatter(
                xs[answers == number],
                ys[answers == number],
                s=size,
                marker=MARKERS[number % len(MARKERS)],
                facecolors=face,
                edgecolors=edge,
                label=f" {names[number]}, {part}",  # a label that opens with _ would be left out
            )
    axes.set(xlim=plane.bounds[:2], ylim=plane.bounds[2:], box_aspect=1)
    if small:
        axes.set(xticks=[], yticks=[])
        return
    across, up = short_names(plane.axes, 40)
    axes.set(xlabel=across, ylabel=up)
    axes.locator_params(nbins=6)
    plain_axes(axes)
    if not data.classes:
        draw_value_scale([axes], data)
        axes.legend(loc="upper left", fontsize=10, framealpha=0.9)
    elif len(data.classes) <= len(CLASS_COLOURS):
        place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "handletextpad": 0}
        axes.legend(title=target_name(data, 20), fontsize=10, frameon=False, **place)


def draw_boundary(
    axes: Axes, network: Network, data: Dataset, loss: str, small: bool = False
) -> None:
    """The network's prediction at every point of the plane, under the examples."""
    draw_answers(axes, network, data, 60 if small else 200, not small, loss)
    draw_examples(axes, data, small)
