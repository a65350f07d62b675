"""Preprocessing: makes a picture look like the MNIST digits that the networks were trained on.

Those digits are light on black, fitted to 20×20 pixels and centred by their mass in 28×28.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array
from .imaging import blurred, bounds, centre_of_mass, dilated, distance_to, resized, sampled
from .sketch import BOX, CENTRE, SIDE, STROKE

if TYPE_CHECKING:
    from PIL import Image

ZOOM = 6  # strokes are reworked this many times larger than they end up


@dataclass(frozen=True, eq=False)
class Prepared:
    """A digit at each stage of preprocessing. Each image is light on black, from 0 to 255."""

    stroke: float  # how wide the strokes would have come out if left alone, in final pixels
    ink: Array  # the whole picture without its paper
    cropped: Array
    evened: Array  # with strokes as wide as MNIST's
    fitted: Array  # (28, 28), with the digit where it was in the picture
    pixels: Array  # (28, 28), centred


def prepare(
    picture: Image.Image, *, even: bool = True, resize: bool = True, centre: bool = True
) -> Prepared:
    """Turn a grey picture of a digit into a network's input. A Refusal if it is blank.

    Without `resize` or `centre`, the digit keeps the size or the place that it had in the picture.
    """
    from .ink import find_ink  # it needs Pillow and SciPy, which a browser lacks

    return prepare_ink(find_ink(picture), even=even, resize=resize, centre=centre)


def prepare_ink(
    ink: Array, *, even: bool = True, resize: bool = True, centre: bool = True
) -> Prepared:
    """As `prepare`, once the ink has been found."""
    rows, columns = bounds(ink > 0.3)
    cropped = ink[rows, columns]
    large = np.pad(resized(cropped, BOX * ZOOM / max(cropped.shape)), 2 * ZOOM)
    solid = _solid(large)
    width = stroke_width(solid)
    evened = _even_strokes(solid, width) if even else large
    evened = evened[bounds(evened > 0.3 * evened.max())]

    shrink = SIDE / max(ink.shape)  # what merely shrinking the picture would do
    size = BOX if resize else max(max(cropped.shape) * shrink, 1)
    digit = resized(evened, size * ZOOM / max(evened.shape))
    middle = np.array([rows.start + rows.stop, columns.start + columns.stop]) / 2
    place = SIDE / 2 + (middle - np.array(ink.shape) / 2) * shrink
    fitted = _framed(digit, place * ZOOM - np.array(digit.shape) / 2)
    centred = _framed(digit, CENTRE * ZOOM - 0.5 - centre_of_mass(digit))
    stages = (ink, cropped, evened, fitted, centred if centre else fitted)
    return Prepared(width / ZOOM, *(np.rint(255 * stage).astype(np.uint8) for stage in stages))


def disturb(
    pixels: Array, *, right: int = 0, down: int = 0, turn: float = 0, invert: bool = False
) -> Array:
    """Shift a prepared digit, turn it clockwise by some degrees, or swap its black and white."""
    # Each new pixel is read from the place that the turn and the shift bring to it.
    middle, cos, sin = CENTRE - 0.5, np.cos(np.radians(turn)), np.sin(np.radians(turn))
    y, x = np.indices(pixels.shape) - middle
    y, x = y - down, x - right
    moved = sampled(pixels, middle + cos * y - sin * x, middle + cos * x + sin * y)
    return np.rint(255 - moved if invert else moved).astype(np.uint8)


def _framed(digit: Array, corner: Array) -> Array:
    """Put a digit as near to a place as it will go without being cut, and shrink it to 28×28."""
    top, left = np.rint(corner).clip(0, SIDE * ZOOM - np.array(digit.shape)).astype(int)
    frame = np.zeros((SIDE * ZOOM, SIDE * ZOOM), np.float32)
    frame[top : top + digit.shape[0], left : left + digit.shape[1]] = digit
    return frame.reshape(SIDE, ZOOM, SIDE, ZOOM).mean(axis=(1, 3))


def _solid(ink: Array) -> Array:
    """A mask of the strokes. Each is compared with its own darkest part, so faint ones stay."""
    nearby = dilated(ink, 2 * ZOOM + 1)
    return ink > np.maximum(0.5 * nearby, 0.2 * ink.max())


def stroke_width(solid: Array) -> float:
    """The mean stroke width: twice the area over the outline, as for any long thin ribbon."""
    outline = np.hypot(*np.gradient(blurred(solid, 0.7))).sum()
    return float(2 * solid.sum() / outline)


def _even_strokes(solid: Array, width: float) -> Array:
    """Thicken or thin the strokes to MNIST's width."""
    # Growing the strokes by `extra` on each side makes the whole digit larger too.
    share = STROKE / BOX
    extra = (share * BOX * ZOOM - width) / (2 - 2 * share)
    if extra >= 0:
        return np.clip(extra + 1 - distance_to(solid, extra + 1), 0, 1)
    depth = distance_to(~solid, width)
    # Remove less where a stroke is already thin, so as not to cut it.
    spare = dilated(depth, round(width) | 1) - (width / 2 + extra)
    return np.clip(depth - spare.clip(0, -extra), 0, 1)
