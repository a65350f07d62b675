"""A convolution is a small dense layer that slides over a picture, sharing its weights everywhere.

Each of its nodes is a filter, whose output is a feature map: where its pattern is found.
Pictures come in as rows, as for any layer. Maps go out as (examples, filters, height, width).
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .arrays import Array, matmul
from .layers import Layer
from .refusal import Refusal

__all__ = ["CONVOLUTION"]

WINDOW = 5  # a filter sees this many pixels each way, in every channel


def as_pictures(rows: Array, weights: Array) -> Array:
    """Rows as square pictures, (channels, height, width, examples).

    With the examples last, all that follows works on long unbroken stretches of memory.
    """
    channels = len(weights) // WINDOW**2
    side = math.isqrt(rows.shape[1] // channels)
    return np.ascontiguousarray(rows.T).reshape(channels, side, side, len(rows))


def windows(pictures: Array) -> Array:
    """For each line of a map, a column for each place on it: what a filter sees from there.

    The shape is (lines, 5 × 5 × channels, places × examples). Only the slide across is copied.
    """
    channels, height, width, examples = pictures.shape
    across = sliding_window_view(pictures, WINDOW, axis=2).transpose(1, 4, 0, 2, 3)
    across = across.reshape(height * WINDOW * channels, (width - WINDOW + 1) * examples)
    return sliding_window_view(across, WINDOW**2 * channels, axis=0)[:: WINDOW * channels].mT


def by_line(maps: Array) -> Array:
    """Maps laid out to match `windows`: (lines, filters, places × examples)."""
    examples, filters, height, width = maps.shape
    return maps.transpose(2, 1, 3, 0).reshape(height, filters, width * examples)


def convolution_forward(inputs: Array, weights: Array, biases: Array) -> Array:
    """Each filter's weighted sum of each window. The weights are (5 × 5 × channels, filters)."""
    sums = matmul(weights.T, windows(as_pictures(inputs, weights)))
    sums += biases.T
    side, filters, _ = sums.shape  # 4 less than the picture's: no window hangs over the edge
    return sums.reshape(side, filters, side, len(inputs)).transpose(3, 1, 0, 2)


def convolution_gradients(inputs: Array, weights: Array, slope: Array) -> tuple[Array, Array]:
    """A weight is shared by every position, so its gradient is the sum over all of them."""
    slope = by_line(slope)
    for_weights = matmul(windows(as_pictures(inputs, weights)), slope.mT).sum(axis=0)
    return for_weights, slope.sum(axis=(0, 2))[None]


def convolution_backward(inputs: Array, weights: Array, slope: Array) -> Array:
    """A pixel lies in many windows, so its gradient is the sum of what each passes back."""
    channels, height, width, examples = as_pictures(inputs, weights).shape
    side = width - WINDOW + 1
    across = np.zeros((height, WINDOW, channels, side, examples), slope.dtype)
    for top, line in enumerate(by_line(slope)):
        across[top : top + WINDOW] += matmul(weights, line).reshape(WINDOW, *across.shape[1:])
    for_pixels = np.zeros((channels, height, width, examples), slope.dtype)
    for left in range(WINDOW):
        for_pixels[:, :, left : left + side] += across[:, left].swapaxes(0, 1)
    return for_pixels.reshape(-1, examples).T


CONVOLUTION = Layer(convolution_forward, convolution_gradients, convolution_backward)


def channels_in(pixels: int) -> int:
    """3 if so many numbers make a square picture in red, green and blue, or else 1."""
    return 3 if 3 * math.isqrt(pixels // 3) ** 2 == pixels else 1


def weight_shapes(sizes: Sequence[int], convolutions: int = 0) -> list[tuple[int, int]]:
    """The shape of each layer's weights, in a network of these `sizes`."""
    shapes, inputs, channels = [], sizes[0], channels_in(sizes[0])
    for filters in sizes[1 : convolutions + 1]:
        shapes.append((WINDOW**2 * channels, filters))
        side = math.isqrt(inputs // channels)
        if channels * side**2 != inputs or side % 2 or side < WINDOW:
            raise Refusal("convolutions need square images whose maps can be halved, such as 28×28")
        pooled = (side - WINDOW + 1) // 2  # 28 -> 24 -> 12
        inputs, channels = filters * pooled**2, filters
    return [*shapes, *pairwise([inputs, *sizes[convolutions + 1 :]])]


def pixels_for(inputs: int, filters: Sequence[int]) -> int:
    """The number of pixels in a picture that gives the first dense layer this many `inputs`."""
    side = math.isqrt(inputs // filters[-1])
    for _ in filters:
        side = 2 * side + WINDOW - 1
    return side**2
