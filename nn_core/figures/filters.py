"""A convolutional network's filters: the patterns that each layer looks for."""

import numpy as np
from matplotlib.figure import Figure

from ..convolution import WINDOW
from ..network import Network
from .learned import columns_for, draw_signed, limit_of, mosaic
from .style import new_figure, plain_ticks

MOST_CHANNELS = 16  # of a later layer, in one figure


def filters_figure(network: Network, headline: str) -> Figure:
    layers = network.weights[: network.convolutions]
    heights = [1, 3][: len(layers)]
    figure = new_figure(10, 4 + 3.5 * (len(layers) - 1))
    grid = figure.subplots(len(layers), squeeze=False, height_ratios=heights)[:, 0]
    for number, (axes, weights) in enumerate(zip(grid, layers, strict=True), 1):
        count, channels = weights.shape[1], len(weights) // WINDOW**2
        tiles = weights.reshape(WINDOW**2, channels, count)[:, :MOST_CHANNELS].transpose(1, 2, 0)
        title = f"Layer {number}: {count} filter{'s' * (count > 1)} of {WINDOW} × {WINDOW} weights"
        columns = columns_for(count, 3 if len(layers) == 1 else 8) if number == 1 else count
        rows = np.hstack(tuple(tiles)) if number == 1 else np.concatenate(tiles)  # its channels mix
        shown = draw_signed(axes, mosaic(rows, columns), limit_of(weights))
        axes.set(xticks=[], yticks=[], frame_on=False)
        if number > 1:
            title += " for each feature map of layer 1"
            some = f" (the first {len(tiles)} of {channels})" * (len(tiles) < channels)
            axes.set(xlabel="a column for each filter", ylabel=f"a row for each feature map{some}")
        axes.set_title(title)
        figure.colorbar(shown, label="weight", format=plain_ticks(), aspect=7 * heights[number - 1])
    figure.suptitle(headline)
    return figure
