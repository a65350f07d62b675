"""Random distortion shows the network a slightly different digit each time it meets one."""

import numpy as np
from numpy.random import Generator

from .arrays import Array

SIDE = 28


def distort(images: Array, strength: float, random: Generator) -> Array:
    """Turn, stretch, slant and shift each image, (examples, 784), by a random amount of its own."""
    count = len(images)
    matrix = np.eye(2) + strength * random.uniform(-0.2, 0.2, (count, 2, 2))
    shift = strength * random.uniform(-2, 2, (count, 2, 1))
    centre = (SIDE - 1) / 2
    grid = np.indices((SIDE, SIDE)).reshape(2, -1) - centre
    source = np.rint(matrix @ grid + shift + centre).clip(0, SIDE - 1).astype(np.intp)
    return np.take_along_axis(images, source[:, 0] * SIDE + source[:, 1], axis=1)
