"""A network is a list of layers: each multiplies by weights, adds biases and bends the result.

`forward` computes the scores. `backward` is the chain rule, run from the scores to the inputs.
With no hidden layer, the same code is softmax (or linear) regression.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from .activations import ACTIVATIONS
from .arrays import Array
from .convolution import CONVOLUTION, WINDOW
from .dropout import after_dropout
from .layers import DENSE, Layer
from .pooling import after_pooling
from .refusal import Refusal


@dataclass(frozen=True, eq=False)
class Network:
    weights: tuple[Array, ...]  # for each layer, (inputs, outputs)
    biases: tuple[Array, ...]  # for each layer, (1, outputs)
    activation: str = "relu"
    layers: tuple[Layer, ...] = ()  # each layer's kind; left out, all are dense but for...
    convolutions: int = 0  # so many at the start, each followed by max pooling

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of inputs, then the width of each layer: its nodes, or its filters."""
        widths = [layer.shape[-1] for layer in self.weights]
        inputs = self.weights[self.convolutions].shape[-2]
        if self.convolutions:  # undo `weight_shapes`
            side = math.isqrt(inputs // widths[self.convolutions - 1])
            for _ in range(self.convolutions):
                side = 2 * side + WINDOW - 1
            inputs = side**2
        return (inputs, *widths)

    def with_parameters(self, parameters: Sequence[Array]) -> "Network":
        """The same network with other numbers: every layer's weights, then any new biases."""
        count = len(self.weights)
        weights, biases = tuple(parameters[:count]), tuple(parameters[count:]) or self.biases
        return Network(weights, biases, self.activation, self.layers, self.convolutions)

    def copy(self) -> "Network":
        return self.with_parameters([array.copy() for array in (*self.weights, *self.biases)])


def weight_shapes(sizes: Sequence[int], convolutions: int = 0) -> list[tuple[int, int]]:
    """The shape of each layer's weights, in a network of these `sizes`."""
    shapes, inputs, channels = [], sizes[0], 1
    for filters in sizes[1 : convolutions + 1]:
        shapes.append((WINDOW**2 * channels, filters))
        side = math.isqrt(inputs // channels)
        if channels * side**2 != inputs or side % 2 or side < WINDOW:
            raise Refusal("convolutions need square images whose maps can be halved, as 28×28")
        pooled = (side - WINDOW + 1) // 2  # 28 -> 24 -> 12
        inputs, channels = filters * pooled**2, filters
    return [*shapes, *pairwise([inputs, *sizes[convolutions + 1 :]])]


def layers_of(network: Network, masks: Sequence[Array] = ()) -> Sequence[Layer]:
    """Each layer's kind, with the pooling before it. Dropout's `masks` are for the last layers."""
    count, convolutions = len(network.weights), network.convolutions
    if not convolutions and not masks:
        return network.layers or (DENSE,) * count
    layers = list(network.layers) or [CONVOLUTION] * convolutions + [DENSE] * (count - convolutions)
    for at, mask in enumerate(masks, count - len(masks)):
        layers[at] = after_dropout(layers[at], mask)
    for at in range(1, convolutions + 1):
        layers[at] = after_pooling(layers[at])
    return layers


class Gradients(NamedTuple):
    """For each layer, how the loss changes with..."""

    weights: list[Array]  # each weight, (inputs, outputs)
    biases: list[Array]  # each bias, (1, outputs)
    sums: list[Array]  # each neuron's weighted sum, (examples, outputs)


def forward(network: Network, inputs: Array, masks: Sequence[Array] = ()) -> list[Array]:
    """Return the inputs, each hidden layer's outputs, and last the scores: (examples, width).

    A convolution's outputs are its maps before pooling: (examples, filters, height, width).
    """
    activate, count = ACTIVATIONS[network.activation].apply, len(network.weights)
    values = [inputs]
    for at, layer in enumerate(layers_of(network, masks)):
        sums = layer.forward(values[at], network.weights[at], network.biases[at])
        values.append(activate(sums) if at < count - 1 else sums)
    return values


def backward(
    network: Network, values: list[Array], slope: Array, masks: Sequence[Array] = ()
) -> Gradients:
    """Carry the loss's slope at the scores (BP1) back to every layer. `values` is `forward`'s."""
    activation_slope, count = ACTIVATIONS[network.activation].slope, len(network.weights)
    layers = layers_of(network, masks)
    for_weights, for_biases, for_sums = [slope] * count, [slope] * count, [slope] * count
    for at in reversed(range(count)):
        layer, inputs, weights = layers[at], values[at], network.weights[at]
        for_sums[at] = slope
        for_weights[at], for_biases[at] = layer.gradients(inputs, weights, slope)
        if at > 0:
            slope = layer.backward(inputs, weights, slope) * activation_slope(inputs)  # BP2 [back]
    return Gradients(for_weights, for_biases, for_sums)
