"""Digits as people draw them with a mouse, or were taught them in other schools.

MNIST seldom has a 1 with a foot, a 6 with a long flat top, a 7 with a long bar, or a lopsided 3.
The "styles" setting rewrites some training digits in these ways, before any distortion.
"""

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from .distortion import read_between_pixels
from .flourishes import PIXELS, SIDE, draw_curve, stem_at, upstroke


def restyle(images: Array, labels: Array, share: float, random: Generator) -> tuple[Array, Array]:
    """The images, (examples, 784), with a share rewritten; and the labels, with -1 for those.

    No flourish is then added to a digit that has been rewritten already.
    """
    digits = images.reshape(-1, SIDE, SIDE).astype(np.float32)
    lucky = random.random(len(digits)) < share
    left = labels.astype(np.intp)
    for digit, style in ((1, _foot), (6, _flat_top), (7, _long_bar)):
        chosen = np.flatnonzero(lucky & (labels == digit))
        if len(chosen):
            digits[chosen] = style(digits[chosen], random.random((6, len(chosen))))
            left[chosen] = -1
    chosen = np.flatnonzero(random.random(len(digits)) < share)
    if len(chosen):
        digits[chosen] = _lopsided(digits[chosen], random.uniform(-1, 1, (3, len(chosen), 1, 1)))
    return digits.reshape(images.shape), left


def _foot(ones: Array, chance: Array) -> Array:
    middle = stem_at(ones, 0.97) + 2 * chance[3] - 1
    half = (3 + 5.5 * chance[4]) * np.exp(1j * (0.12 - 0.24 * chance[5]))
    return draw_curve(
        upstroke(ones, chance[:3] * [[0.6], [1], [1]]), middle - half, middle, middle + half
    )


def _flat_top(sixes: Array, chance: Array) -> Array:
    neck, top = stem_at(sixes, 0.15 + 0.15 * chance[0]), stem_at(sixes, 0).imag + 0.5
    sixes = sixes * (PIXELS[:, None] >= neck.imag[:, None, None])  # the top replaces the tip
    bend = neck.real + 2 * chance[1] + 1j * (top - chance[2])
    end = np.minimum(neck.real + 6 + 7 * chance[3], 25) + 1j * (top - 1 + 2.5 * chance[4])
    return draw_curve(sixes, neck, bend, end)


def _long_bar(sevens: Array, chance: Array) -> Array:
    middle = stem_at(sevens, 0.42 + 0.25 * chance[0]) + 3 * chance[3] - 1.5
    half = (5 + 4.5 * chance[1]) * np.exp(1j * (0.1 - 0.3 * chance[2]))
    return draw_curve(sevens, middle - half, middle, middle + half)


def _lopsided(digits: Array, chance: Array) -> Array:
    """Move each digit's waist up or down, make one end the wider, and bow it sideways."""
    waist, taper, bow = chance.astype(np.float32)
    down, across = (PIXELS[:, None] - 14) / 10, PIXELS - 14  # a digit reaches from -1 to 1 down
    middle = np.maximum(1 - down**2, 0)
    rows = np.broadcast_to(PIXELS[:, None] + 2.5 * waist * middle, digits.shape)
    columns = 14 + across * np.exp(0.35 * taper * down) + 1.5 * bow * (middle - 0.6)
    flat = (len(digits), SIDE * SIDE)
    moved = read_between_pixels(digits, rows.reshape(flat), columns.reshape(flat))
    return moved.reshape(digits.shape)
