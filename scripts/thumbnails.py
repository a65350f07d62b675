"""Draw the data-set picker's pictures into static/datasets/: `python -m scripts.thumbnails`."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from nn_core import load_dataset, preset
from nn_core.config import DATASETS
from nn_core.figures import BLUE, CLASS_COLOURS, ORANGE, SIGNED, mosaic

FOLDER = Path(__file__).parents[1] / "static" / "datasets"


def thumbnail(name: str) -> Figure:
    figure = Figure(figsize=(1, 1))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    if name == "pictures":  # a frame, with the sun over two hills
        axes.fill([0, 0, 1, 1], [0.1, 0.9, 0.9, 0.1], color=BLUE, alpha=0.3, linewidth=0)
        axes.fill([0, 0.35, 0.6, 0.75, 1], [0.1, 0.6, 0.28, 0.45, 0.1], color=BLUE, linewidth=0)
        axes.scatter(0.75, 0.7, s=150, color=ORANGE)
        axes.set(xlim=(0, 1), ylim=(0, 1))
    elif name == "shapes":
        pictures = mosaic(load_dataset(preset(name)).x_test[[0, 1, 3, 2]], 2)
        axes.imshow(np.dstack([np.nan_to_num(pictures) / 255, pictures[..., 0] >= 0]))
    elif preset(name).source.kind == "images":
        digits = mosaic(load_dataset(preset(name)).x_test[:4], 2)
        picture = np.ones((*digits.shape, 4)) * (0.2, 0.52, 0.82, 1)
        picture[..., 3] = np.nan_to_num(digits) / 255
        axes.imshow(picture, interpolation="bilinear")
    elif name == "painted":
        along = np.linspace(0, 1, 11)
        for height, colour in ((0.7, BLUE), (0.3, ORANGE)):
            axes.scatter(along, height + 0.14 * np.sin(7 * along), s=36, color=colour)
        axes.set(xlim=(-0.12, 1.12), ylim=(0, 1))
    elif name == "table":
        for row, column in np.ndindex(4, 3):
            colour = (BLUE, ORANGE)[column == 2]
            axes.barh(-row, 0.85, 0.7, column, color=colour, alpha=0.45 if row else 1)
    elif (data := load_dataset(preset(name, points=80))).curve:
        axes.scatter(data.curve.train, data.y_train, 26, BLUE, linewidths=0)
        axes.margins(0.08, 0.2)
    else:
        data = load_dataset(preset(name, points=700))
        assert data.plane
        answers = data.y_train
        colours = np.take(CLASS_COLOURS, answers) if data.classes else SIGNED(0.5 + answers * 0.6)
        size = 5 if data.classes else 34
        axes.scatter(data.plane.train[:, 0], data.plane.train[:, 1], size, colours, linewidths=0)
    return figure


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for dataset in DATASETS:
        thumbnail(dataset).savefig(FOLDER / f"{dataset}.png", dpi=112, transparent=True)
