"""Turns pen strokes into an MNIST-style digit with NumPy alone, by scaling and then drawing."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array

SIDE = 28
BOX = 20
CENTRE = 14.5  # from the edge: MNIST's centres of mass are on pixel 14, counting from 0
STROKE = 2.4  # pixels: the median width of a stroke in MNIST's training digits


def _inked(starts: Array, ends: Array) -> Array:
    """Draw line segments: each pixel gets 0 to 1, by how near its centre is to any of them."""
    middles = np.stack(np.meshgrid(*[np.arange(SIDE, dtype=np.float32) + 0.5] * 2), axis=-1)
    offsets, along = middles[:, :, None] - starts, ends - starts
    shares = (offsets * along).sum(axis=-1) / np.maximum((along**2).sum(axis=-1), 1e-9)
    distances = np.linalg.norm(offsets - shares.clip(0, 1)[..., None] * along, axis=-1)
    return np.clip(STROKE / 2 + 0.5 - distances.min(axis=-1), 0, 1)


def sketch(strokes: Sequence[Sequence[Sequence[float]]]) -> Array:
    """(28, 28) pixels from 0 to 255, fitted to the box and centred by mass. Points are (x, y)."""
    lines = [np.array([stroke[0], *stroke], np.float32) for stroke in strokes]
    points = np.concatenate(lines)
    low, high = points.min(axis=0), points.max(axis=0)
    scale = (BOX - STROKE) / max(float((high - low).max()), 1)
    lines = [(line - (low + high) / 2) * scale + SIDE / 2 for line in lines]
    starts = np.concatenate([line[:-1] for line in lines])
    ends = np.concatenate([line[1:] for line in lines])
    ink = _inked(starts, ends)
    mass = np.stack([ink.sum(axis=0), ink.sum(axis=1)]) @ (np.arange(SIDE) + 0.5) / ink.sum()
    shift = (CENTRE - mass).astype(np.float32)
    return np.rint(255 * _inked(starts + shift, ends + shift)).astype(np.uint8)
