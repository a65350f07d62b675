"""Made-up pictures of rings and crosses, in which the background can give the class away.

A network may then learn the background instead of the shape. That is called shortcut learning.
Validation and test pictures always get their backgrounds at random, so they show it up.
"""

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from ..chance import random_stream
from .dataset import Dataset
from .distortion import SIDE
from .settings import DataSettings
from .small_pictures import picture_dataset
from .splitting import TEST, TRAINING, VALIDATION, validation_count

CLASSES = ("ring", "cross")
PICTURES = 300  # for training, and as many again for the test
# The colours at the top and the bottom of the sky, and then of the grass.
_BACKGROUNDS = np.array([[[70, 120, 220], [215, 230, 250]], [[175, 220, 110], [40, 120, 50]]])
_INK = np.array([120, 20, 30])


def _shapes(labels: Array, random: Generator) -> Array:
    """How much of each pixel a shape covers, (pictures, 28, 28)."""
    row, column, size, turn = random.uniform(-1, 1, (4, len(labels), 1, 1))
    down, across = np.mgrid[:SIDE, :SIDE] - (SIDE - 1) / 2
    down, across, radius = down - 3 * row, across - 3 * column, 6 + size
    from_middle, angle = np.hypot(down, across), np.arctan2(down, across) + 0.3 * turn
    from_bars = from_middle * np.minimum(np.abs(np.sin(angle)), np.abs(np.cos(angle)))
    from_cross = np.maximum(from_bars, from_middle - radius)
    distance = np.where(labels[:, None, None], from_cross, np.abs(from_middle - radius))
    return (1.4 - distance).clip(0, 1)


def _backgrounds(kinds: Array, random: Generator) -> Array:
    """Sky, which is paler lower down, or grass, which is darker: (pictures, 3, 28, 28)."""
    top, bottom = _BACKGROUNDS[kinds].swapaxes(0, 1)[..., None, None]
    low = np.linspace(0, 1, SIDE)[:, None]
    return top + low * (bottom - top) + random.normal(0, 8, (len(kinds), 1, SIDE, SIDE))


def examples(config: DataSettings) -> Dataset:
    random, labels = random_stream(config.data_seed, "data"), np.arange(2 * PICTURES) % 2
    held = validation_count(PICTURES, config)
    parts = np.repeat([TRAINING, VALIDATION, TEST], [PICTURES - held, held, PICTURES])
    is_telltale = (parts == TRAINING) & (random.random(len(labels)) < config.shortcut)
    kinds = np.where(is_telltale, labels, random.integers(2, size=len(labels)))
    cover = _shapes(labels, random)[:, None]
    pixels = cover * _INK[:, None, None] + (1 - cover) * _backgrounds(kinds, random)
    return picture_dataset(pixels.clip(0, 255).astype(np.uint8), labels, parts, CLASSES, config)
