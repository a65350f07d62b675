"""A network is a list of layers: each multiplies by weights, adds biases and bends the result.

`forward` computes the scores. `backward` is the chain rule, run from the scores to the inputs.
With no hidden layer, the same code is softmax (or linear) regression.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .activations import ACTIVATIONS
from .arrays import Array
from .layers import DENSE, Layer


@dataclass(frozen=True, eq=False)
class Network:
    weights: tuple[Array, ...]  # for each layer, (inputs, outputs)
    biases: tuple[Array, ...]  # for each layer, (1, outputs)
    activation: str = "relu"
    layers: tuple[Layer, ...] = ()  # each layer's kind; left out, all are dense

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of inputs, then the width of each layer."""
        return (self.weights[0].shape[-2], *(layer.shape[-1] for layer in self.weights))

    def with_parameters(self, parameters: Sequence[Array]) -> "Network":
        """The same network with other numbers: every layer's weights, then any new biases."""
        count = len(self.weights)
        weights, biases = tuple(parameters[:count]), tuple(parameters[count:]) or self.biases
        return Network(weights, biases, self.activation, self.layers)

    def copy(self) -> "Network":
        return self.with_parameters([array.copy() for array in (*self.weights, *self.biases)])


class Gradients(NamedTuple):
    """For each layer, how the loss changes with..."""

    weights: list[Array]  # each weight, (inputs, outputs)
    biases: list[Array]  # each bias, (1, outputs)
    sums: list[Array]  # each neuron's weighted sum, (examples, outputs)


def forward(network: Network, inputs: Array) -> list[Array]:
    """Return the inputs, each hidden layer's outputs, and last the scores: (examples, width)."""
    activate, count = ACTIVATIONS[network.activation].apply, len(network.weights)
    values = [inputs]
    for at, layer in enumerate(network.layers or (DENSE,) * count):
        sums = layer.forward(values[at], network.weights[at], network.biases[at])
        values.append(activate(sums) if at < count - 1 else sums)
    return values


def backward(network: Network, values: list[Array], slope: Array) -> Gradients:
    """Carry the loss's slope at the scores (BP1) back to every layer. `values` is `forward`'s."""
    activation_slope, count = ACTIVATIONS[network.activation].slope, len(network.weights)
    layers = network.layers or (DENSE,) * count
    for_weights, for_biases, for_sums = [slope] * count, [slope] * count, [slope] * count
    for at in reversed(range(count)):
        layer, inputs, weights = layers[at], values[at], network.weights[at]
        for_sums[at] = slope
        for_weights[at], for_biases[at] = layer.gradients(inputs, weights, slope)
        if at > 0:
            slope = layer.backward(inputs, weights, slope) * activation_slope(inputs)  # BP2 [back]
    return Gradients(for_weights, for_biases, for_sums)
