"""For data with many inputs: what each class, or each node of the first layer, looks for."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.image import AxesImage

from ..arrays import Array
from ..config import Config
from ..convolution import channels_in
from ..datasets import Dataset
from ..network import Network
from ..runs.explanations import class_examples, class_images, hides_in_start, learned_weights
from ..training import begin
from .style import SIGNED, answer_names, input_names, name_columns, plain_ticks, target_name

MOST_CLASSES = 40  # in one figure


class Learned(NamedTuple):
    first: Array  # the first layer's weights, (inputs, nodes)
    images: Array  # (classes, inputs)
    label: str  # what was taken off both, if anything


def learned(config: Config, data: Dataset, network: Network, raw: bool = False) -> Learned:
    """With images, the initial weights hide what was learned. Unless `raw`, they are subtracted."""
    examples, first, label = class_examples(data), network.weights[0], ""
    if data.image_shape and not raw and hides_in_start(start := begin(config, data).network):
        penalised = bool(config.l2 or config.l1 or any(l2 for _, _, l2 in config.changes))
        first, share = learned_weights(network, start, examples, penalised)
        label = f"current minus {'what is left of the ' * (share < 1)}initial weights"
    return Learned(first, class_images(network, examples, first), label)


def title_for(config: Config, label: str) -> str:
    title = "Gradient of each score, averaged over examples" if config.widths else "Weights"
    return title + labelled(label)


def labelled(label: str) -> str:
    return f"\nWhat was learned: {label}" if label else ""


def limit_of(values: Array) -> float:
    """The end of a colour scale that holds all the values."""
    return float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1.0


def draw_signed(axes: Axes, values: Array, limit: float = 0, **style: Any) -> AxesImage:
    """A picture that is orange below 0 and blue above. By default its scale just holds it.

    One with three channels is drawn in its own colours, in which mid-grey is 0.
    """
    limit = limit or limit_of(values)
    colours = SIGNED if values.ndim == 2 else "gray"  # the colour bar then holds for each channel
    return axes.imshow(_levels(values, limit), colours, vmin=-limit, vmax=limit, **style)


def _levels(values: Array, limit: float) -> Array:
    """What `imshow` takes: red, green and blue must run from 0 to 1."""
    return (
        values if values.ndim == 2 else np.nan_to_num(0.5 + values / (2 * limit), nan=1).clip(0, 1)
    )


def as_image(row: Array) -> Array:
    """A row of pixels as (side, side), or in colour as (side, side, 3)."""
    channels = channels_in(row.size)
    side = math.isqrt(row.size // channels)
    return (
        row.reshape(side, side) if channels == 1 else np.dstack(tuple(row.reshape(3, side, side)))
    )


def mosaic(images: Array, columns: int) -> Array:
    """Lay square images, (count, pixels), out in rows, with a gap of NaN around each."""
    rows, tiles = -(-len(images) // columns), np.array([as_image(row) for row in images])
    _, height, width, *channels = tiles.shape
    cells = np.full((rows * columns, height + 2, width + 2, *channels), np.nan)
    cells[: len(images), 1:-1, 1:-1] = tiles
    return np.vstack([np.hstack(tuple(row)) for row in np.split(cells, rows)])


def columns_for(count: int, shape: float) -> int:
    """How many square tiles go side by side to fill a space `shape` times as wide as tall."""
    return min(range(1, count + 1), key=lambda across: max(across / shape, -(-count // across)))


def _draw_tiles(
    grid: Sequence[Axes], images: Array, names: Sequence[str], limit: float
) -> list[AxesImage]:
    shown = []
    for axes, image, name in zip(grid, images, names, strict=False):
        shown.append(draw_signed(axes, as_image(image), limit))
        axes.set(title=name, xticks=[], yticks=[])
    for axes in grid[len(images) :]:
        axes.set_axis_off()
    return shown


def draw_class_images(figure: Figure, images: Array, title: str, limit: float = 0) -> None:
    """Square images, numbered from 0, on one symmetric colour scale."""
    columns = columns_for(len(images), 2.5)
    grid = list(figure.subplots(-(-len(images) // columns), columns, squeeze=False).flat)
    numbers = [str(number) for number in range(len(images))]
    shown = _draw_tiles(grid, images, numbers, limit or limit_of(images))
    figure.colorbar(shown[0], ax=grid, label="evidence against ← → for", shrink=0.85)
    figure.suptitle(title)


def strongest_inputs(images: Array, most: int) -> list[int]:
    return [int(n) for n in np.argsort(-np.abs(images).max(axis=0), kind="stable")[:most]]


class ClassPicture:
    """Class images in a figure of their own: as pictures, or as a table of the strongest inputs."""

    def __init__(
        self, figure: Figure | SubFigure, data: Dataset, images: Array, title: str, rows: int
    ) -> None:
        self._units = 1.0 if data.classes else data.target_spread
        self._inputs = [] if data.image_shape else strongest_inputs(images, rows)
        limit, count = limit_of(images[:MOST_CLASSES]) * self._units, min(len(images), MOST_CLASSES)
        if data.image_shape:
            columns = columns_for(count, 1.1 * figure.bbox.width / figure.bbox.height)
            grid = list(figure.subplots(-(-count // columns), columns, squeeze=False).flat)
            names = answer_names(data, max(64 // columns, 8) if count > 1 else 40)
            self._shown = _draw_tiles(grid, images[:count], names, limit)
        else:
            grid = [axes := figure.subplots()]
            table = images[:count, self._inputs].T
            self._shown = [draw_signed(axes, table, limit, aspect="auto")]
            axes.set_yticks(range(len(table)), input_names(data, self._inputs, 28))
            name_columns(axes, answer_names(data, 20)[:count])
            axes.tick_params(labelsize=11)
            if len(table) < images.shape[1]:
                title += f"\nThe strongest {len(table)} of {images.shape[1]:,} inputs"
        if count < len(images):
            title += f"\nThe first {count} of {len(images):,} classes"
        unit = "standardised input" if data.preparation else "input"
        scale = "evidence against ← → for"
        if data.channels > 1:
            scale += "\nin each of red, green and blue"
        if not data.classes:
            scale = f"change in {target_name(data, 24)}\nper unit of {unit}"
        figure.colorbar(self._shown[0], ax=grid, label=scale, format=plain_ticks(), shrink=0.85)
        figure.suptitle(title, fontsize="medium")
        self.show(images)

    def show(self, images: Array) -> list[Artist]:
        """Change the values, keeping the scale. Returns what has to be drawn again."""
        images = images[:MOST_CLASSES] * self._units
        values = [images[:, self._inputs].T] if self._inputs else images
        for shown, value in zip(self._shown, values, strict=True):
            shown.set_data(value if self._inputs else _levels(as_image(value), shown.get_clim()[1]))
        edges = [edge for shown in self._shown if shown.axes for edge in shown.axes.spines.values()]
        return [*self._shown, *edges]
