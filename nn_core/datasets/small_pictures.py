"""Photos and drawings of 28×28 pixels, in grey or in colour, as a data set."""

import numpy as np

from ..arrays import Array
from .dataset import Dataset
from .distortion import SIDE, distort_pictures
from .settings import DataSettings
from .splitting import TEST, TRAINING, VALIDATION

GREY = (299, 587, 114)  # thousandths of red, green and blue, as in ITU-R BT.601


def as_rows(pixels: Array, colour: bool) -> Array:
    """Pictures of the shape (pictures, 3, 28, 28) as rows of bytes, in colour or made grey."""
    channels = pixels.reshape(len(pixels), 3, SIDE * SIDE)
    if colour:
        return channels.reshape(len(pixels), 3 * SIDE * SIDE)
    return ((np.array(GREY, np.int32) @ channels + 500) // 1000).astype(np.uint8)


def _in_turns(labels: Array) -> Array:
    """An order in which the classes take turns, so that the first few show them all."""
    turns = np.zeros(len(labels), int)
    for label in np.unique(labels):
        turns[labels == label] = np.arange((labels == label).sum())
    return np.lexsort((labels, turns))


def picture_dataset(
    pixels: Array, labels: Array, parts: Array, classes: tuple[str, ...], config: DataSettings
) -> Dataset:
    """`parts` says of each picture whether it is for TRAINING, VALIDATION or TEST."""

    def part(which: int) -> tuple[Array, Array]:
        rows = np.flatnonzero(parts == which)
        rows = rows[_in_turns(labels[rows])]
        return as_rows(pixels[rows], config.colour), labels[rows].astype(np.intp)

    x_validation, y_validation = part(VALIDATION)
    return Dataset(
        *part(TRAINING),
        *part(TEST),
        classes=classes,
        target_name="picture",
        augmentation=distort_pictures,
        x_validation=x_validation,
        y_validation=y_validation,
        channels=3 if config.colour else 1,
        is_standardised=True,
    )
