"""A layer turns its inputs into weighted sums, and carries the gradient back the other way.

`slope` is always the gradient of the loss with respect to the layer's outputs.
The functions store nothing: whatever they need, they are given. BP1 to BP4 are the equations of
backpropagation, as numbered in chapter 2 of Michael Nielsen's "Neural Networks and Deep Learning".
A comment such as `# [sums]` marks a line that the Step by step page shows at that stage.
"""

from collections.abc import Callable
from typing import NamedTuple

from .arrays import Array, matmul

__all__ = ["DENSE", "FixedLayer", "Layer"]


def dense_forward(inputs: Array, weights: Array, biases: Array) -> Array:
    """Each node's weighted sum: (examples, inputs) @ (inputs, nodes) -> (examples, nodes)."""
    sums = matmul(inputs, weights)  # [sums]
    sums += biases  # [sums]
    return sums


def dense_gradients(inputs: Array, weights: Array, slope: Array) -> tuple[Array, Array]:
    """Given the loss's gradient at the sums, return the gradients of the weights and biases."""
    for_weights = matmul(inputs.mT, slope)  # BP4 [gradients]
    for_biases = slope.sum(axis=-2, keepdims=True)  # BP3 [gradients]
    return for_weights, for_biases


def dense_backward(inputs: Array, weights: Array, slope: Array) -> Array:
    """Given the loss's gradient at the sums, return its gradient at each input."""
    return matmul(slope, weights.mT)  # [back]


class Layer(NamedTuple):
    """A kind of layer that has weights: any three functions like those of a dense layer."""

    forward: Callable[[Array, Array, Array], Array]
    gradients: Callable[[Array, Array, Array], tuple[Array, Array]]
    backward: Callable[[Array, Array, Array], Array]


class FixedLayer(NamedTuple):
    """A layer with no weights, such as pooling."""

    forward: Callable[[Array], Array]
    backward: Callable[[Array, Array, Array], Array]  # from its inputs, its outputs and the slope


DENSE = Layer(dense_forward, dense_gradients, dense_backward)


def joined(first: FixedLayer, layer: Layer) -> Layer:
    """One layer that does the work of two."""

    def forward(inputs: Array, weights: Array, biases: Array) -> Array:
        return layer.forward(first.forward(inputs), weights, biases)

    def gradients(inputs: Array, weights: Array, slope: Array) -> tuple[Array, Array]:
        return layer.gradients(first.forward(inputs), weights, slope)

    def backward(inputs: Array, weights: Array, slope: Array) -> Array:
        between = first.forward(inputs)
        return first.backward(inputs, between, layer.backward(between, weights, slope))

    return Layer(forward, gradients, backward)
