"""For data with one input: the network's predictions as a curve through the examples."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..arrays import Array
from ..datasets import Curve, Dataset
from ..network import Network, forward
from .style import BLUE, ORANGE, plain_axes


def across(curve: Curve, count: int) -> Array:
    """Values of x from the left of the picture to its right."""
    return np.linspace(*curve.bounds[:2], count)


def draw_answer_curve(axes: Axes, network: Network, curve: Curve) -> Line2D:
    x = across(curve, 300)
    y = np.nan_to_num(forward(network, curve.inputs(x))[-1][:, 0]).clip(-1e3, 1e3)
    return axes.plot(x, y, color=ORANGE, linewidth=2.5, label="prediction")[0]


def draw_curve_examples(axes: Axes, data: Dataset, small: bool = False) -> None:
    curve = data.curve
    assert curve
    axes.scatter(curve.train, data.y_train, 4 if small else 22, BLUE, label="training")
    axes.set(xlim=curve.bounds[:2], ylim=curve.bounds[2:], box_aspect=1 if small else 0.75)
    if small:
        axes.set(xticks=[], yticks=[])
        return
    axes.scatter(curve.test, data.y_test, 22, "white", edgecolors=BLUE, label=data.judged_on)
    axes.set(xlabel=curve.axes[0], ylabel=curve.axes[1])
    plain_axes(axes)
    keys = [*axes.collections, Line2D([], [], color=ORANGE, linewidth=2.5, label="prediction")]
    axes.legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1), fontsize=10, frameon=False)
