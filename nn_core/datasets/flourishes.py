"""Much of the world writes 1 with an upstroke, 7 with a bar and 9 with a hook.

MNIST's American writers seldom did, so distortion adds those strokes to some of their digits.
"""

import numpy as np
from numpy.random import Generator

from ..arrays import Array

SIDE = 28
SHARE = 0.3  # of the ones, sevens and nines, at a strength of 1

PIXELS = np.arange(SIDE, dtype=np.float32)
_along = np.linspace(0, 1, 14)
_BEZIER = np.stack([(1 - _along) ** 2, 2 * _along * (1 - _along), _along**2])

# Places are complex numbers, column + row·i: adding -3 + 4j goes 3 pixels left and 4 down.


def add_flourishes(images: Array, labels: Array, strength: float, random: Generator) -> None:
    """Add a stroke to some of the images, (examples, 28, 28), in place."""
    lucky = random.random(len(images)) < strength * SHARE
    for digit, flourish in ((1, upstroke), (7, _bar), (9, _hook)):
        chosen = np.flatnonzero(lucky & (labels == digit))
        if len(chosen):
            images[chosen] = flourish(images[chosen], random.random((3, len(chosen))))


def upstroke(ones: Array, chance: Array) -> Array:
    top, foot = stem_at(ones, 0.05), stem_at(ones, 0.95)
    angle = np.minimum(np.angle(foot - top) + 0.35 + 0.55 * chance[1], 2.5)  # any flatter is a 7
    reach = (6 + 8 * chance[0]) * np.exp(1j * angle)
    return draw_curve(ones, top, top + reach / 2 * np.exp(-0.3j * chance[2]), top + reach)


def _bar(sevens: Array, chance: Array) -> Array:
    middle = stem_at(sevens, 0.5 + 0.15 * chance[0])
    half = (3 + 3 * chance[1]) * np.exp(1j * (0.1 - 0.4 * chance[2]))
    return draw_curve(sevens, middle - half, middle, middle + half)


def _hook(nines: Array, chance: Array) -> Array:
    knee, foot = stem_at(nines, 0.6), stem_at(nines, 1)
    nines = nines * (PIXELS[:, None] <= knee.imag[:, None, None])  # the hook replaces the stem
    bend = knee.real + 4 * chance[0] + 1j * (foot.imag + 2)
    end = knee.real - 6 - 6 * chance[1] + 1j * (foot.imag - 3 * chance[2])
    return draw_curve(nines, knee, bend, end)


def stem_at(digits: Array, share: float | Array) -> Array:
    """The middle of each digit's ink, some share of the way from its top to its foot."""
    inked = digits.max(axis=2) > digits.max(axis=(1, 2))[:, None] / 2
    top, foot = inked.argmax(axis=1), SIDE - 1 - inked[:, ::-1].argmax(axis=1)
    row = np.rint(top + share * (foot - top)).astype(int)
    ink = digits[np.arange(len(digits)), row] + 1e-9
    return ink @ PIXELS / ink.sum(axis=1) + 1j * row


def draw_curve(digits: Array, start: Array, bend: Array, end: Array) -> Array:
    """Add to each digit a curve that leaves `start` towards `bend` and arrives at `end`."""
    dots = (np.stack([start, bend, end], axis=1) @ _BEZIER).astype(np.complex64)[..., None, None]
    squares = (PIXELS[:, None] - dots.imag) ** 2 + (PIXELS - dots.real) ** 2
    stroke = np.minimum(1.7 - np.sqrt(squares.min(axis=1)), 1)
    return np.maximum(digits, stroke * digits.max(axis=(1, 2), keepdims=True))
