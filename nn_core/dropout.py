"""Dropout silences some of a layer's inputs, chosen afresh for each example at each step.

No node can then rely on any other, which makes memorising harder (Srivastava et al., 2014).
It acts only in training: a network that is being tested or used hears all its nodes.
"""

import numpy as np
from numpy.random import Generator

from .arrays import Array
from .layers import Layer


def dropout_mask(shape: tuple[int, int], share: float, random: Generator) -> Array:
    """0 for the inputs that are dropped. The rest are made louder, to keep the average the same."""
    return (random.random(shape, np.float32) >= share) / np.float32(1 - share)


def after_dropout(layer: Layer, mask: Array) -> Layer:
    """The same layer for one batch, hearing its inputs through a mask: (examples, inputs)."""

    def forward(inputs: Array, weights: Array, biases: Array) -> Array:
        return layer.forward(inputs * mask, weights, biases)

    def gradients(inputs: Array, weights: Array, slope: Array) -> tuple[Array, Array]:
        return layer.gradients(inputs * mask, weights, slope)

    def backward(inputs: Array, weights: Array, slope: Array) -> Array:
        return layer.backward(inputs * mask, weights, slope) * mask  # the silent get no blame

    return Layer(forward, gradients, backward)
