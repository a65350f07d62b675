"""Pen strokes as an image, and the digits in it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from .pieces import MOST_MARKS, Piece, cut_out, group, in_rows, split

Stroke = Sequence[Sequence[float]]  # points (x, y), with y downwards

_PART = 100  # points of a stroke that are traced at a time, to bound the memory for a scribble


def _path(stroke: Stroke) -> Array:
    """A stroke's points, with more between them so that none is over a pixel from the next."""
    points = np.array(stroke, float)
    steps = np.ceil(np.abs(np.diff(points, axis=0)).max(axis=1))
    reached = np.cumsum([0, *steps])
    along = np.arange(reached[-1] + 1)
    return np.stack([np.interp(along, reached, values) for values in points.T], axis=1)


def stroke_image(strokes: Sequence[Stroke], side: int, width: float) -> Array:
    """Black strokes on a white square, from 0 to 255. A round pen's tip is stamped along each."""
    pen = max(round(width), 1)
    offsets = np.arange(pen) - (pen - 1) / 2
    tip = np.hypot(offsets, offsets[:, None]) <= pen / 2
    visited = np.zeros((side + 2 * pen + 1,) * 2, bool)  # by the tip's corner, with a margin
    for stroke in strokes:
        for start in range(0, len(stroke), _PART):
            path = _path(stroke[start : start + _PART + 1])
            x, y = (path + offsets[0] + pen + 0.5).clip(0, side + pen).astype(int).T
            visited[y, x] = True
    marks, corners = np.zeros_like(visited), np.flatnonzero(visited)
    for row, column in np.argwhere(tip).tolist():
        marks.ravel()[corners + (row * len(marks) + column)] = True
    return np.uint8(255) * ~marks[pen : pen + side, pen : pen + side]


def drawn_digits(drawing: ArrayLike) -> list[list[Piece]]:
    """The rows of digits, in reading order, in black strokes on white, all of which are meant."""
    ink = 1 - np.asarray(drawing, np.float32) / 255
    marks = split(ink > 0.5, MOST_MARKS)
    return in_rows(group([cut_out(ink[window], window, mask) for window, mask in marks]))
