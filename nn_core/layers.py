"""A layer turns its inputs into weighted sums, and carries a slope back the other way.

Its functions store nothing: whatever they need, they are given. Equations are numbered as in
chapter 2 of Michael Nielsen's "Neural Networks and Deep Learning".
"""

from collections.abc import Callable
from typing import NamedTuple

from .arrays import Array, matmul


def dense_forward(inputs: Array, weights: Array, biases: Array) -> Array:
    """Every node sums every input: (examples, inputs) @ (inputs, nodes) -> (examples, nodes)."""
    sums = matmul(inputs, weights)  # [sums]
    sums += biases  # [sums]
    return sums


def dense_gradients(inputs: Array, weights: Array, slope: Array) -> tuple[Array, Array]:
    """From the loss's slope at the sums, its slope at each weight and at each bias."""
    for_weights = matmul(inputs.mT, slope)  # BP4 [gradients]
    for_biases = slope.sum(axis=-2, keepdims=True)  # BP3 [gradients]
    return for_weights, for_biases


def dense_backward(inputs: Array, weights: Array, slope: Array) -> Array:
    """From the loss's slope at the sums, its slope at each input."""
    return matmul(slope, weights.mT)  # [back]


class Layer(NamedTuple):
    """Any three functions like those above make a kind of layer."""

    forward: Callable[[Array, Array, Array], Array]
    gradients: Callable[[Array, Array, Array], tuple[Array, Array]]
    backward: Callable[[Array, Array, Array], Array]


DENSE = Layer(dense_forward, dense_gradients, dense_backward)
