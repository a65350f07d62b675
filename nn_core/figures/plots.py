"""Every figure that is saved or printed, drawn with matplotlib in the live view's colours."""

import io
import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.figure import Figure

from ..arrays import Array
from ..datasets import Dataset
from ..network import Network, forward
from ..runs import Run
from ..runs.explanations import class_examples, class_images
from ..runs.scoring import Scores, class_scores, confusion, probabilities, sample, scores_for

ORANGE, BLUE = "#e8820c", "#1f77c4"
CLASS_COLOURS = (ORANGE, BLUE, "#1a9e77", "#c2549d", "#7a6a53", "#56b4e9", "#b8a800", "#6a4fc9")
MARKERS = "soD^vP*X"
SIGNED = LinearSegmentedColormap.from_list("signed", [ORANGE, "#f7f7f5", BLUE])
FORMATS = ("png", "svg")

DRAWING = threading.RLock()  # matplotlib is not safe across threads


def render(draw: Callable[[], Figure], file_format: str, dpi: int = 150) -> bytes:
    """Draw a figure and return it as a file. A `$` in a user's text stays a `$`."""
    file = io.BytesIO()
    with DRAWING, mpl.rc_context({"text.parse_math": False, "font.size": 11}):
        draw().savefig(file, format=file_format, dpi=dpi)
    return file.getvalue()


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def draw_losses(axes: Axes, history: Sequence[Scores]) -> None:
    steps = [scores.step for scores in history]
    axes.plot(steps, [scores.train_loss for scores in history], color="#333", label="training")
    axes.plot(steps, [scores.test_loss for scores in history], "--", color="#c2549d", label="test")
    axes.set(xlabel="step", ylabel="loss, without the penalty")
    axes.set_ylim(bottom=0)
    axes.grid(alpha=0.3)
    axes.legend(loc="upper right")


def _shading(scores: Array, data: Dataset) -> Array:
    """A colour for each row of scores: the winning class's, paler where it is less sure."""
    if not data.classes:
        return SIGNED(0.5 + 0.4 * np.clip(scores[:, 0] / _value_limit(data), -1, 1))[:, :3]
    odds, even = probabilities(scores), 1 / len(data.classes)
    sureness = 0.55 * (odds.max(axis=1, keepdims=True) - even) / (1 - even)
    colours = np.array([to_rgb(colour) for colour in CLASS_COLOURS])
    return (1 + sureness * (colours[odds.argmax(axis=1) % len(colours)] - 1)).clip(0, 1)


def _value_limit(data: Dataset) -> float:
    return float(np.abs(data.y_train).max()) or 1.0


def draw_boundary(
    axes: Axes, network: Network, data: Dataset, loss: str, small: bool = False
) -> None:
    """The network's answer at every point of the plane, under the examples."""
    plane, side = data.plane, 60 if small else 200
    assert plane
    left, right, bottom, top = plane.bounds
    xs, ys = np.meshgrid(np.linspace(left, right, side), np.linspace(bottom, top, side))
    scores = forward(network, plane.inputs(np.column_stack([xs.ravel(), ys.ravel()])))[-1]
    scores = np.nan_to_num(scores).clip(-1e6, 1e6)
    picture = _shading(scores, data).reshape(side, side, 3)
    axes.imshow(
        picture, extent=plane.bounds, origin="lower", aspect="auto", interpolation="bilinear"
    )
    axes.set_box_aspect(1)
    if data.classes:
        by_class = class_scores(scores)
        for number in range(len(data.classes)):
            lead = by_class[:, number] - np.delete(by_class, number, axis=1).max(axis=1)
            axes.contour(xs, ys, lead.reshape(xs.shape), [0], colors="#222", linewidths=1)
    if loss == "hinge" and not small:
        for column in scores.T:
            levels = [-1, 1] if scores.shape[1] == 1 else [1]
            axes.contour(
                xs, ys, column.reshape(xs.shape), levels, colors="#222", linestyles="dashed"
            )
    _draw_points(axes, data, small)
    axes.set(xlim=(left, right), ylim=(bottom, top))
    if small:
        axes.set(xticks=[], yticks=[])
    else:
        axes.set(xlabel=plane.axes[0], ylabel=plane.axes[1])


def _draw_points(axes: Axes, data: Dataset, small: bool) -> None:
    assert data.plane
    parts = [("training", data.plane.train, data.y_train), ("test", data.plane.test, data.y_test)]
    size, limit = 4 if small else 22, _value_limit(data)
    for part, all_points, all_answers in parts[: 1 if small else 2]:
        (xs, ys), answers = sample(all_points).T, sample(all_answers)
        if not data.classes:
            edge = "#222" if part == "test" else "white"
            colours = SIGNED(0.5 + answers / (2 * limit))
            axes.scatter(xs, ys, s=size, c=colours, edgecolors=edge, linewidths=0.6, label=part)
        for number, name in enumerate(data.classes):
            colour = CLASS_COLOURS[number % len(CLASS_COLOURS)]
            face, edge = ("white", colour) if part == "test" else (colour, "none")
            axes.scatter(
                xs[answers == number],
                ys[answers == number],
                s=size,
                marker=MARKERS[number % len(MARKERS)],
                facecolors=face,
                edgecolors=edge,
                label=f"{data.target_name} {name}, {part}",
            )
    if not small and len(data.classes) <= len(CLASS_COLOURS):
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=9, frameon=False)


def mosaic(images: Array, columns: int) -> Array:
    """Lay (count, 784) images out in rows, with a gap of NaN around each."""
    rows = -(-len(images) // columns)
    cells = np.full((rows * columns, 30, 30), np.nan)
    cells[: len(images), 1:-1, 1:-1] = images.reshape(-1, 28, 28)
    return cells.reshape(rows, columns, 30, 30).swapaxes(1, 2).reshape(rows * 30, columns * 30)


def draw_class_images(figure: Figure, images: Array, title: str, limit: float = 0) -> None:
    """Ten 28×28 images on one symmetric colour scale."""
    limit = limit or float(np.abs(images).max()) or 1.0
    grid = figure.subplots(2, 5)
    for digit, (axes, image) in enumerate(zip(grid.flat, images, strict=True)):
        shown = axes.imshow(image.reshape(28, 28), cmap=SIGNED, vmin=-limit, vmax=limit)
        axes.set(title=str(digit), xticks=[], yticks=[])
    figure.colorbar(shown, ax=grid, label="against the digit ← → for it", shrink=0.85)
    figure.suptitle(title)


def _loss_figure(run: Run) -> Figure:
    figure = new_figure(7, 4.2)
    axes = figure.subplots()
    draw_losses(axes, run.history)
    for step, learning_rate, l2 in run.config.changes:
        axes.axvline(step, color="#777", linestyle=":")
        label = f" rate {learning_rate:g}, λ {l2:g}"
        axes.text(step, 0.4, label, rotation=90, va="bottom", transform=axes.get_xaxis_transform())
    axes.set_title(f"Diverged at step {run.diverged_at:,}" if run.diverged_at else headline(run))
    return figure


def headline(run: Run) -> str:
    accuracy = run.final.test_accuracy
    shown = f"accuracy {accuracy:.1%}" if run.data.classes else f"R² {accuracy:.3f}"
    return f"Step {run.final.step:,}" + (f": test {shown}" if len(run.data.x_test) else "")


def _boundary_figure(run: Run) -> Figure:
    figure = new_figure(7.5, 5.6)
    axes = figure.subplots()
    draw_boundary(axes, run.network, run.data, run.config.loss)
    axes.set_title(headline(run))
    return figure


def _weights_figure(run: Run) -> Figure:
    images = class_images(run.network, class_examples(run.data))
    title = "Gradient of each score, averaged over examples" if run.config.hidden else "Weights"
    if run.data.is_images:
        figure = new_figure(10, 4.6)
        draw_class_images(figure, images, title)
        return figure
    strongest = np.argsort(-np.abs(images).max(axis=0), kind="stable")[:30]
    figure = new_figure(7, 2 + 0.3 * len(strongest))
    axes, limit = figure.subplots(), float(np.abs(images).max()) or 1.0
    shown = axes.imshow(images.T[strongest], cmap=SIGNED, vmin=-limit, vmax=limit, aspect="auto")
    axes.set_yticks(range(len(strongest)), [run.data.input_names[i][:40] for i in strongest])
    _name_classes(axes, run.data.classes or (run.data.target_name,))
    figure.colorbar(shown)
    figure.suptitle(title)
    return figure


def _name_classes(axes: Axes, names: Sequence[str]) -> None:
    slant = {"rotation": 40, "ha": "right"} if max(map(len, names)) > 2 else {}
    axes.set_xticks(range(len(names)), [name[:24] for name in names])
    for label in axes.get_xticklabels():
        label.set(**slant)


def _first_layer_figure(run: Run) -> Figure:
    images = run.network.weights[0].T
    columns, limit = int(np.ceil(np.sqrt(2 * len(images)))), float(np.abs(images).max()) or 1.0
    figure = new_figure(10, 5.4)
    axes = figure.subplots()
    shown = axes.imshow(mosaic(images, columns), cmap=SIGNED, vmin=-limit, vmax=limit)
    axes.set_title(f"Weights of the first layer's {len(images)} nodes")
    axes.set_axis_off()
    figure.colorbar(shown, label="weight", shrink=0.8)
    return figure


def _predictions_figure(run: Run) -> Figure:
    data, figure = run.data, new_figure(6.4, 5.8)
    axes, scores = figure.subplots(), scores_for(run.network, data, data.x_test)
    axes.set(title=headline(run), xlabel="predicted", ylabel="true")
    if not data.classes:
        pairs = sample(np.column_stack([scores[:, 0], data.y_test]))
        predicted, true = (pairs * data.target_spread + data.target_centre).T
        axes.scatter(predicted, true, s=14, color=BLUE)
        axes.axline((data.target_centre, data.target_centre), slope=1, color="#333", linestyle="--")
        return figure
    counts = confusion(data.y_test, class_scores(scores).argmax(axis=1), len(data.classes))
    axes.imshow(np.sqrt(counts), cmap=SIGNED, vmin=-np.sqrt(counts.max()))
    _name_classes(axes, data.classes)
    axes.set_yticks(range(len(counts)), [name[:24] for name in data.classes])
    for row, column in np.argwhere(counts):
        axes.text(column, row, counts[row, column], ha="center", va="center", fontsize=9)
    return figure


def figure_files(run: Run, formats: Sequence[str] = FORMATS) -> dict[str, bytes]:
    """The figures that suit a run, by file name."""
    drawings = {"loss": _loss_figure}
    if run.data.plane:
        drawings["boundary"] = _boundary_figure
    else:
        drawings["weights"] = _weights_figure
        drawings["confusion" if run.data.classes else "predictions"] = _predictions_figure
    if run.data.is_images and run.config.hidden:
        drawings["first-layer"] = _first_layer_figure
    with np.errstate(all="ignore"):  # a diverged run's last weights may be huge
        return {
            f"{name}.{file_format}": render(partial(draw, run), file_format)
            for name, draw in drawings.items()
            for file_format in formats
        }


def write_figures(run: Run, folder: Path) -> None:
    for name, content in figure_files(run).items():
        (folder / name).write_bytes(content)
