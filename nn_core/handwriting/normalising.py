"""Preprocessing: makes a picture look like the MNIST digits that the networks were trained on.

Those digits are light on black, fitted to 20×20 pixels and centred by their mass in 28×28.
"""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from ..arrays import Array
from .ink import find_ink
from .sketch import BOX, CENTRE, SIDE, STROKE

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
    return prepare_ink(find_ink(picture), even=even, resize=resize, centre=centre)


def prepare_ink(
    ink: Array, *, even: bool = True, resize: bool = True, centre: bool = True
) -> Prepared:
    """As `prepare`, once the ink has been found."""
    rows, columns = _bounds(ink > 0.3)
    cropped = ink[rows, columns]
    large = np.pad(_scaled(cropped, BOX * ZOOM / max(cropped.shape)), 2 * ZOOM)
    solid = _solid(large)
    width = stroke_width(solid)
    evened = _even_strokes(solid, width) if even else large
    evened = evened[_bounds(evened > 0.3 * evened.max())]

    shrink = SIDE / max(ink.shape)  # what merely shrinking the picture would do
    size = BOX if resize else max(max(cropped.shape) * shrink, 1)
    digit = _scaled(evened, size * ZOOM / max(evened.shape))
    middle = np.array([rows.start + rows.stop, columns.start + columns.stop]) / 2
    place = SIDE / 2 + (middle - np.array(ink.shape) / 2) * shrink
    fitted = _framed(digit, place * ZOOM - np.array(digit.shape) / 2)
    centred = _framed(digit, CENTRE * ZOOM - 0.5 - np.array(ndimage.center_of_mass(digit)))
    stages = (ink, cropped, evened, fitted, centred if centre else fitted)
    return Prepared(width / ZOOM, *(np.rint(255 * stage).astype(np.uint8) for stage in stages))


def disturb(
    pixels: Array, *, right: int = 0, down: int = 0, turn: float = 0, invert: bool = False
) -> Array:
    """Shift a prepared digit, turn it clockwise by some degrees, or swap its black and white."""
    image = Image.fromarray(pixels).rotate(
        -turn, Image.Resampling.BILINEAR, center=(CENTRE, CENTRE), translate=(right, down)
    )
    return 255 - np.asarray(image) if invert else np.asarray(image)


def _bounds(mask: Array) -> tuple[slice, slice]:
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def _scaled(ink: Array, factor: float) -> Array:
    height, width = (max(1, round(side * factor)) for side in ink.shape)
    image = Image.fromarray(ink.astype(np.float32))
    return np.asarray(image.resize((width, height), Image.Resampling.BILINEAR))


def _framed(digit: Array, corner: Array) -> Array:
    """Put a digit as near to a place as it will go without being cut, and shrink it to 28×28."""
    top, left = np.rint(corner).clip(0, SIDE * ZOOM - np.array(digit.shape)).astype(int)
    frame = Image.new("F", (SIDE * ZOOM, SIDE * ZOOM))
    frame.paste(Image.fromarray(digit), (left, top))
    return np.asarray(frame.reduce(ZOOM))


def _solid(ink: Array) -> Array:
    """A mask of the strokes. Each is compared with its own darkest part, so faint ones stay."""
    nearby = ndimage.maximum_filter(ink, 2 * ZOOM + 1)
    return ink > np.maximum(0.5 * nearby, 0.2 * ink.max())


def stroke_width(solid: Array) -> float:
    """The mean stroke width: twice the area over the outline, as for any long thin ribbon."""
    outline = np.hypot(*np.gradient(ndimage.gaussian_filter(solid.astype(np.float32), 0.7))).sum()
    return float(2 * solid.sum() / outline)


def _even_strokes(solid: Array, width: float) -> Array:
    """Thicken or thin the strokes to MNIST's width."""
    # Growing the strokes by `extra` on each side makes the whole digit larger too.
    share = STROKE / BOX
    extra = (share * BOX * ZOOM - width) / (2 - 2 * share)
    if extra >= 0:
        return np.clip(extra + 1 - ndimage.distance_transform_edt(~solid), 0, 1)
    depth = ndimage.distance_transform_edt(solid)
    # Remove less where a stroke is already thin, so as not to cut it.
    spare = ndimage.maximum_filter(depth, round(width) | 1) - (width / 2 + extra)
    return np.clip(depth - spare.clip(0, -extra), 0, 1)
