"""Max pooling halves a feature map each way, by keeping the largest number of each 2×2 square.

It records that a pattern was found, but not exactly where. It has no weights.
Maps are (examples, filters, height, width).
"""

import math

import numpy as np

from .arrays import Array
from .layers import FixedLayer, Layer, joined

__all__ = ["POOLING", "max_pool"]


def max_pool(maps: Array) -> Array:
    """The larger of each two rows, and then the larger of each two columns."""
    rows = np.maximum(maps[:, :, 0::2], maps[:, :, 1::2])
    return np.maximum(rows[..., 0::2], rows[..., 1::2])


def max_pool_backward(maps: Array, slope: Array) -> Array:
    """Only a square's maximum had any effect, so it gets all the gradient. Ties go to the first."""
    upper, lower = maps[:, :, 0::2], maps[:, :, 1::2]
    rows = np.maximum(upper, lower)
    left_won, upper_won = rows[..., 0::2] >= rows[..., 1::2], upper >= lower

    for_rows, for_maps = np.empty_like(rows, slope.dtype), np.empty_like(maps, slope.dtype)
    np.multiply(slope, left_won, out=for_rows[..., 0::2])
    np.subtract(slope, for_rows[..., 0::2], out=for_rows[..., 1::2])
    np.multiply(for_rows, upper_won, out=for_maps[:, :, 0::2])
    np.subtract(for_rows, for_maps[:, :, 0::2], out=for_maps[:, :, 1::2])
    return for_maps


def pooled_rows(maps: Array) -> Array:
    """All of an example's pooled maps, laid end to end in one row."""
    pooled = max_pool(maps).transpose(1, 2, 3, 0)  # the examples stay last in memory
    return pooled.reshape(math.prod(pooled.shape[:3]), len(maps)).T


def pooled_rows_backward(maps: Array, rows: Array, slope: Array) -> Array:
    return max_pool_backward(maps, np.asfortranarray(slope).reshape(maps[:, :, ::2, ::2].shape))


POOLING = FixedLayer(pooled_rows, pooled_rows_backward)


def after_pooling(layer: Layer) -> Layer:
    return joined(POOLING, layer)
