"""The network itself: a column of nodes for each layer, joined by their weights.

Lengths are in inches, so that nodes and text keep their size however large the network is.
"""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Rectangle

from ..activations import ACTIVATIONS
from ..arrays import Array
from ..network import forward
from ..runs import Run
from .boundary import grid_inputs
from .learned import as_image, draw_signed, learned, limit_of
from .style import BLUE, ORANGE, answer_names, input_names, new_figure

MOST_NODES = 16  # in a column; a wider layer shows those with the largest weights
_SIDE = 32  # of a node's picture of the plane


@dataclass
class _Column:
    heading: str
    nodes: list[int]  # those shown; none stands for all of an image's pixels
    names: list[str] = field(default_factory=list)
    pictures: Array | None = None  # (nodes shown, height, width), from -1 to 1
    off: set[int] = field(default_factory=set)


def _columns(run: Run) -> list[_Column]:
    data, whole, columns = run.data, run.kept.network, []
    for layer, size in enumerate(whole.sizes):
        is_last = layer == len(whole.weights)
        weights = whole.weights[-1].T if is_last else whole.weights[layer]
        is_maps = 0 < layer <= whole.convolutions
        if is_maps:
            weights = whole.weights[layer - 1].T
        order = np.argsort(-np.abs(weights).sum(axis=1), kind="stable")
        nodes = sorted(order[:MOST_NODES].tolist())
        off = {node - 1 for at, node in run.config.off if at + whole.convolutions == layer}
        noun = "score" if is_last else "filter" if is_maps else "node" if layer else "input"
        noun = "output" if is_last and not data.classes else noun
        lines = [f"{size:,} {noun}{'s' * (size > 1)}" + (f", {len(off)} off" if off else "")]
        lines += ["then max pooling"] * is_maps
        lines += [f"strongest {len(nodes)} shown"] * (len(nodes) < size)
        columns.append(_Column("\n".join(lines), nodes, off=off))

    columns[0].names = input_names(data, columns[0].nodes, 28)
    names = answer_names(data, 24)[-whole.sizes[-1] :]  # one score is for the second class
    prefix = "class " * (bool(data.plane) and data.target_name == "class")
    columns[-1].names = [prefix + names[node] for node in columns[-1].nodes]
    return columns


def _add_plane_pictures(columns: list[_Column], run: Run) -> str:
    assert run.data.plane
    values = forward(run.network, grid_inputs(run.data.plane, _SIDE))
    bound = ACTIVATIONS[run.config.activation].bound if run.config.hidden else None
    for layer, (column, outputs) in enumerate(zip(columns, values, strict=True)):
        pictures = outputs.T[column.nodes].reshape(-1, _SIDE, _SIDE)[:, ::-1]
        is_hidden = 0 < layer < len(columns) - 1
        column.pictures = pictures / (bound if bound and is_hidden else limit_of(pictures))
    scale = "Each layer has one colour scale"
    if bound:
        scale = f"Hidden nodes are coloured from −{bound:g} to {bound:g}"
    return f"A square is a node's output over the plane: orange below 0, blue above. {scale}."


def _add_image_pictures(columns: list[_Column], run: Run, raw: bool) -> str:
    shape, example = run.data.image_shape, run.data.x_train[:1]
    inputs = run.data.inputs(example)
    pixels = as_image(inputs)[None] / limit_of(inputs)
    heading = f"{shape[-2]} × {shape[-1]} pixels" + ", in colour" * (run.data.channels > 1)
    columns[0] = _Column(heading, [], ["an example"], pixels)
    if run.config.conv:
        values = forward(run.network, inputs)[1 : 1 + len(run.config.conv)]
        for column, maps in zip(columns[1:], values, strict=False):
            column.pictures = maps[0, column.nodes] / limit_of(maps)
        return "A square is a filter's feature map of the example. A grey line is many weights."
    first, _, label = learned(run.config, run.data, run.network, raw)
    weights = first.T[columns[1].nodes]
    columns[1].pictures = np.array([as_image(row) for row in weights]) / limit_of(weights)
    shown = f"weights on the pixels{f' ({label})' if label else ''}"
    key = "mid-grey is 0" if run.data.channels > 1 else "orange below 0, blue above"
    return f"A square is a node's {shown}: {key}."


def _draw_edges(axes: Axes, lefts: Array, rights: Array, weights: Array | None) -> None:
    ends = np.array([(left, right) for left in lefts for right in rights])
    if weights is None:
        axes.add_collection(LineCollection(list(ends), colors="#ccc", linewidths=0.8, zorder=1))
        return
    sizes = np.nan_to_num(weights.ravel() / limit_of(weights))
    order = [n for n in np.argsort(np.abs(sizes)) if sizes[n]]  # the strongest on top
    if order:
        sizes, thickest = sizes[order], 4 if weights.size <= 64 else 2.5
        lines = LineCollection(
            list(ends[order]),
            colors=[(BLUE if size > 0 else ORANGE, 0.2 + 0.7 * abs(size)) for size in sizes],
            linewidths=0.3 + thickest * np.abs(sizes),
            linestyles=["solid" if size > 0 else "dashed" for size in sizes],
            zorder=1,
        )
        axes.add_collection(lines)


def _draw_node(axes: Axes, x: float, y: float, half: float, picture: Array | None) -> None:
    if picture is None:
        axes.add_patch(Circle((x, y), half, facecolor="white", edgecolor="#333", zorder=2))
        return
    extent = (x - half, x + half, y - half, y + half)
    draw_signed(axes, picture, 1, extent=extent, zorder=2)
    frame = Rectangle((x - half, y - half), 2 * half, 2 * half, fill=False, color="#333", zorder=3)
    axes.add_patch(frame)


def network_figure(run: Run, headline: str, raw: bool = False) -> Figure:
    columns, note = _columns(run), ""
    if run.data.plane:
        note = _add_plane_pictures(columns, run)
    elif run.data.image_shape:
        note = _add_image_pictures(columns, run, raw)

    rows = max(len(column.nodes) for column in columns)
    pitch = min(1.0, max(5 / rows, 0.44))
    left, right = (max(0.7 + 0.1 * max(map(len, columns[end].names)), 1.2) for end in (0, -1))
    span, height = max(7.0, 1.8 * (len(columns) - 1)), max(rows * pitch, 2)
    figure = new_figure(left + span + right, height + 2)
    axes = figure.subplots()

    places, halves = [], []
    for x, column in zip(np.linspace(0, span, len(columns)), columns, strict=True):
        count = len(column.nodes) or 1
        room = min(1.0, height / count)
        half = 0.43 * room if column.pictures is not None else min(0.3 * room, 0.16)
        ys = room * ((count - 1) / 2 - np.arange(count))
        places.append(np.column_stack([np.full(count, x), ys]))
        halves.append(np.array([half, 0]))
        axes.text(x, height / 2 + 0.1, column.heading, ha="center", va="bottom", fontsize=11)
        for n, y in enumerate(ys):
            _draw_node(axes, x, y, half, None if column.pictures is None else column.pictures[n])
            if column.off and column.nodes[n] in column.off:
                box = {"facecolor": "#333", "edgecolor": "none", "pad": 2}
                axes.text(x, y, "off", ha="center", va="center", color="white", bbox=box)
            if column.names:
                shift, side = (half + 0.1, "left") if x else (-half - 0.1, "right")
                axes.text(x + shift, y, column.names[n], ha=side, va="center", fontsize=12)
    for at, (before, after) in enumerate(pairwise(columns)):
        is_single = before.nodes and not 0 < at <= len(run.config.conv)  # one weight to a line
        weights = run.network.weights[at][np.ix_(before.nodes, after.nodes)] if is_single else None
        _draw_edges(axes, places[at] + halves[at], places[at + 1] - halves[at + 1], weights)
    headroom = 0.75 if run.config.conv else 0.55
    axes.set(xlim=(-left, span + right), ylim=(-height / 2, height / 2 + headroom), aspect="equal")
    axes.set_axis_off()

    sizes = "–".join(f"{size:,}" for size in run.network.sizes)
    activation = ACTIVATIONS[run.config.activation].label or run.config.activation
    bend = f", {activation}" if run.config.widths else ""
    kind = "convolutional network" if run.config.conv else "network"
    figure.suptitle(f"A {sizes} {kind}{bend}. {headline}", fontsize=14)
    keys = [
        Line2D([], [], color=BLUE, linewidth=2, label="positive weight"),
        Line2D([], [], color=ORANGE, linewidth=2, linestyle="dashed", label="negative weight"),
        Line2D([], [], color="#777", linewidth=4.5, label="thicker: larger, within its layer"),
    ]
    if run.data.image_shape and not run.config.hidden:
        figure.supxlabel(note, fontsize=10)
    else:
        style = {"ncols": 3, "frameon": False, "fontsize": 10, "title_fontsize": 10}
        figure.legend(handles=keys, title=note, loc="outside lower center", **style)
    return figure
