"""Dropout sets some of a layer's inputs to 0, chosen at random for each example at each step.

No node can then rely on any other, which reduces overfitting (Srivastava et al., 2014).
It acts only in training: a network that is being tested or used keeps all its nodes.
"""

import numpy as np
from numpy.random import Generator

from .arrays import Array
from .layers import FixedLayer, Layer, joined


def dropout_mask(shape: tuple[int, int], share: float, random: Generator) -> Array:
    """0 for the inputs that are dropped. The rest are scaled up, to keep the average the same."""
    return (random.random(shape, np.float32) >= share) / np.float32(1 - share)


def dropout(mask: Array) -> FixedLayer:
    """The layer for one batch, with a mask shaped like its inputs. Dropped ones get no gradient."""
    return FixedLayer(lambda inputs: inputs * mask, lambda inputs, outputs, slope: slope * mask)


def after_dropout(layer: Layer, mask: Array) -> Layer:
    return joined(dropout(mask), layer)
