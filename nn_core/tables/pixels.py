"""A caller's images as the engine holds them: a row of pixels from 0 to 255 for each."""

import math
from typing import Any

import numpy as np

from ..arrays import Array
from ..refusal import Refusal
from .given import as_array, has_names


def as_images(x: Any) -> Array | None:
    """The images, (examples, side, side), or None if `x` is a table."""
    if has_names(x) or (array := as_array(x, "x")).ndim == 1:
        return None
    is_numeric, side = array.dtype.kind in "biuf", math.isqrt(array[0].size)
    if array.ndim == 2:  # flattened images are known by their size, or by being bytes
        is_likely = side == 28 or (side >= 8 and array.dtype == np.uint8)
        if not (is_numeric and is_likely and side**2 == array.shape[1]):
            return None
    elif [length for length in array.shape[1:] if length > 1] != [side, side]:
        raise Refusal(
            f"images must be square and grey, as in (examples, 28, 28), but x has the shape "
            f"{array.shape}: crop them and average the colours, or give x.reshape(len(x), -1)"
        )
    if not (is_numeric and np.isfinite(array).all()):
        raise Refusal("every pixel of the images must be a number, and none may be missing")
    return array.reshape(-1, side, side)


def range_of(images: Array) -> tuple[float, float]:
    """The values that stand for 0 and for 255."""
    low, high = min(float(images.min()), 0), float(images.max())
    if low == 0 and (high <= 1 or 127 < high <= 255):
        return 0, 1 if high <= 1 else 255
    return low, max(high, 0)


def as_pixels(images: Array, low: float, high: float) -> Array:
    rows = images.reshape(len(images), -1)
    if rows.dtype == np.uint8 and (low, high) == (0, 255):
        return rows
    return np.rint((rows.astype(np.float32) - low) * (255 / (high - low))).clip(0, 255).astype("u1")
