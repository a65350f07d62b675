"""A network is a list of layers: each multiplies by weights, adds biases and bends the result.

`forward` computes the scores. `backward` is the chain rule, run from the scores to the inputs.
With no hidden layer, the same code is softmax (or linear) regression.
"""

from dataclasses import dataclass
from typing import NamedTuple

from .activations import ACTIVATIONS
from .arrays import Array


@dataclass(frozen=True, eq=False)
class Network:
    """Every array may have one more axis in front, to train several runs at once."""

    weights: tuple[Array, ...]  # for each layer, (inputs, outputs)
    biases: tuple[Array, ...]  # for each layer, (1, outputs)
    activation: str = "relu"

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of inputs, then the width of each layer."""
        return (self.weights[0].shape[-2], *(layer.shape[-1] for layer in self.weights))

    def copy(self) -> "Network":
        weights = tuple(layer.copy() for layer in self.weights)
        biases = tuple(layer.copy() for layer in self.biases)
        return Network(weights, biases, self.activation)


class Gradients(NamedTuple):
    """For each layer, how the loss changes with..."""

    weights: list[Array]  # each weight, (inputs, outputs)
    biases: list[Array]  # each bias, (1, outputs)
    sums: list[Array]  # each neuron's weighted sum, (examples, outputs)


def forward(network: Network, inputs: Array) -> list[Array]:
    """Return the inputs, each hidden layer's outputs, and last the scores: (examples, width)."""
    activate = ACTIVATIONS[network.activation].apply
    values = [inputs]
    for layer, weights in enumerate(network.weights):
        sums = values[-1] @ weights
        sums += network.biases[layer]
        is_hidden = layer < len(network.weights) - 1
        values.append(activate(sums) if is_hidden else sums)
    return values


def backward(network: Network, values: list[Array], slope: Array) -> Gradients:
    """Carry the loss's slope at the scores back through the layers. `values` is from `forward`."""
    activation_slope = ACTIVATIONS[network.activation].slope
    gradients = Gradients([], [], [])
    for layer in reversed(range(len(network.weights))):
        gradients.sums.insert(0, slope)
        gradients.weights.insert(0, values[layer].mT @ slope)
        gradients.biases.insert(0, slope.sum(axis=-2, keepdims=True))
        if layer > 0:
            slope = slope @ network.weights[layer].mT
            slope *= activation_slope(values[layer])
    return gradients
