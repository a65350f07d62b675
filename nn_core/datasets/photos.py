"""A photograph of one thing on a plain background, made to look like those of Fashion-MNIST."""

import numpy as np
from PIL import Image

from ..arrays import Array
from ..refusal import Refusal


def as_example(picture: Image.Image, shape: tuple[int, ...]) -> Array:
    """Light on black, trimmed, and as large as fits. One of that shape on black is left alone."""
    greys = np.asarray(picture, np.float32)
    background = np.median(greys[[0, 0, -1, -1], [0, -1, 0, -1]])  # the corners
    contrast = np.abs(greys - background)
    if contrast.max() < 16:
        raise Refusal("the picture is blank")
    if greys.shape == shape and background < 16:
        return np.asarray(picture)
    levels = contrast * (255 / contrast.max())
    thing = Image.fromarray(np.where(levels > 16, levels, 0).astype(np.uint8))
    left, top, right, bottom = thing.getbbox() or (0, 0, 1, 1)
    side = max(right - left, bottom - top)
    left, top = (left + right - side) // 2, (top + bottom - side) // 2
    square = thing.crop((left, top, left + side, top + side))
    return np.asarray(square.resize((shape[1], shape[0]), Image.Resampling.BOX))
