"""Data augmentation: each training image is distorted a little, at random, each time it is used.

This reduces overfitting, since the network can no longer memorise its training images.
"""

import numpy as np
from numpy.random import Generator

from ..arrays import Amount, Array
from .flourishes import SIDE as SIDE
from .flourishes import add_flourishes

# The most that a strength of 1 does to a digit.
TURN = 0.18  # radians
STRETCH = 0.08  # of its height; of its width, twice as much
SLANT = 0.2  # sideways, for each pixel down
SHIFT = 0.8  # pixels
WOBBLE = 0.3  # pixels, for each of the waves below
# Photos and drawings are framed less evenly than digits, so they are moved further.
ZOOM = 0.12
MOVE = 2.0  # pixels

_CONTRAST = 1.3  # makes up for the blur that interpolation causes
_AT_ONCE = 16  # images: so few stay in the processor's cache

# Any smooth movement of the pixels is a mix of a few fixed patterns, each (784,):
# a constant, a ramp down, a ramp across, and sixteen slow waves (after Simard et al., 2003).
_line = np.arange(SIDE) - 14  # MNIST's digits are centred on pixel 14
_waves = [wave(np.pi * _line / length) for length in (14, 8) for wave in (np.sin, np.cos)]
_ones = np.ones(SIDE)
_PATTERNS = np.array(
    [np.outer(_ones, _ones), np.outer(_line, _ones), np.outer(_ones, _line)]
    + [np.outer(down, across) for down in _waves for across in _waves],
    dtype=np.float32,
).reshape(-1, SIDE * SIDE)


def distort(
    images: Array, strength: float, random: Generator, labels: Array | None = None
) -> Array:
    """Turn, stretch, slant, shift and wobble each image, (examples, 784), in a way of its own.

    Given the images' labels, it also writes some digits in another country's style.
    """
    digits: Array = images.reshape(-1, SIDE, SIDE).astype(np.float32)
    if labels is not None:
        add_flourishes(digits, labels.ravel(), strength, random)
    digits = digits.reshape(-1, SIDE * SIDE)
    mass, *moments = _PATTERNS[:3] @ digits.T
    row, column = 14 + np.array(moments) / (mass + 1e-9)  # a flourish moves the centre of mass
    _warp(digits, row, column, strength, random)

    full = images.max()
    digits *= _CONTRAST
    digits -= (_CONTRAST - 1) * full / 2
    return digits.clip(0, full, out=digits).reshape(images.shape)


def distort_photos(
    images: Array, strength: float, random: Generator, labels: Array | None = None
) -> Array:
    """The same movements for photographs, which keep their greys and get no flourishes."""
    photos = images.astype(np.float32)
    _warp(photos, 14, 14, strength, random)
    return photos


def distort_pictures(
    images: Array, strength: float, random: Generator, labels: Array | None = None
) -> Array:
    """Turn, zoom and shift each picture, with all its channels. Its edges extend outwards."""
    turn, zoom, down, across = strength * random.uniform(-1, 1, (4, len(images)))
    cos, sin = (np.exp(ZOOM * zoom) * wave(TURN * turn) for wave in (np.cos, np.sin))
    mixes = np.array([[14 + MOVE * down, cos, sin], [14 + MOVE * across, -sin, cos]], np.float32)
    places = (mixes.mT @ _PATTERNS[:3]).clip(0, SIDE - 1)
    rows, columns = places.repeat(images.shape[1] // SIDE**2, axis=1)
    return read_between_pixels(images.reshape(-1, SIDE**2), rows, columns).reshape(images.shape)


def _warp(digits: Array, row: Amount, column: Amount, strength: float, random: Generator) -> None:
    """Move the pixels of each image, in place. What lay at (row, column) goes to the middle."""
    turn, tall, wide, slant, down, across = strength * random.uniform(-1, 1, (6, len(digits)))
    cos, sin = np.cos(TURN * turn), np.sin(TURN * turn)
    tall, wide = np.exp(STRETCH * tall), np.exp(2 * STRETCH * wide)

    # Where each pixel of the result comes from: a mix for its row, and a mix for its column.
    mixes: Array = strength * WOBBLE * random.uniform(-1, 1, (2, len(_PATTERNS), len(digits)))
    mixes[0, :3] = row + SHIFT * down, tall * cos, tall * sin
    mixes[1, :3] = column + SHIFT * across, wide * (SLANT * slant - sin), wide * cos
    mixes = mixes.astype(np.float32).mT

    for first in range(0, len(digits), _AT_ONCE):
        part = slice(first, first + _AT_ONCE)
        rows, columns = mixes[:, part] @ _PATTERNS
        digits[part] = read_between_pixels(digits[part], rows, columns)


def read_between_pixels(images: Array, rows: Array, columns: Array) -> Array:
    """Blend the four pixels around each place (bilinear interpolation). Outside, all is black."""
    count, side = len(images), SIDE + 3
    framed = np.zeros((count, side, side), np.float32)
    framed[:, 1 : SIDE + 1, 1 : SIDE + 1] = images.reshape(count, SIDE, SIDE)
    pixels = framed.ravel()
    rows, columns = rows.clip(-1, SIDE), columns.clip(-1, SIDE)
    top, left = np.floor(rows), np.floor(columns)
    rows -= top
    columns -= left
    corner = (top * side + left).astype(np.intp)
    corner += (np.arange(count) * side**2 + side + 1)[:, None]

    def blend(first: Array, second: Array, share: Array) -> Array:
        second -= first  # in place: fresh arrays would cost more than the arithmetic
        second *= share
        second += first
        return second

    upper = blend(pixels.take(corner), pixels[1:].take(corner), columns)
    lower = blend(pixels[side:].take(corner), pixels[side + 1 :].take(corner), columns)
    return blend(upper, lower, rows)
