"""A network is a list of layers, such as dense, activation, dense.

`forward` computes the scores. `backward` is the chain rule, run from the scores to the inputs.
With no hidden layer, the same code is softmax (or linear) regression.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, NamedTuple

from .activations import ACTIVATIONS, Activation
from .arrays import Array
from .convolution import CONVOLUTION, pixels_for
from .convolution import weight_shapes as weight_shapes
from .dropout import dropout
from .layers import DENSE, FixedLayer, Layer, joined
from .pooling import POOLING

__all__ = ["ACTIVATION", "DROPOUT", "Gradients", "Network", "backward", "forward"]


def forward(network: Network, inputs: Array, masks: Sequence[Array] = ()) -> Values:
    """Pass a batch through every layer. Dropout acts only if it is given its `masks`."""
    layers, passed, at = network.layers_for_batch(masks), [inputs], 0
    for layer in layers:
        if isinstance(layer, Layer):
            passed.append(layer.forward(passed[-1], network.weights[at], network.biases[at]))
            at += 1
        else:  # it has no weights
            passed.append(layer.forward(passed[-1]))
    return Values(layers, passed)


def backward(
    network: Network, values: list[Array], slope: Array, masks: Sequence[Array] = ()
) -> Gradients:
    """Carry the loss's slope at the scores (BP1) back to every layer. `values` is `forward`'s."""
    if not isinstance(values, Values):  # a plain list lacks what passed between the layers
        values = forward(network, values[0], masks)
    at = len(network.weights)
    for_weights, for_biases, for_sums = [slope] * at, [slope] * at, [slope] * at
    for place in reversed(range(len(values.layers))):
        layer, inputs = values.layers[place], values.passed[place]
        if isinstance(layer, Layer):
            at -= 1
            for_sums[at] = slope
            for_weights[at], for_biases[at] = layer.gradients(inputs, network.weights[at], slope)
            if at == 0:
                break  # nothing before the first weights can learn
            slope = layer.backward(inputs, network.weights[at], slope)
        else:
            slope = layer.backward(inputs, values.passed[place + 1], slope)
    return Gradients(for_weights, for_biases, for_sums)


class Values(list[Array]):
    """A list of the inputs, each hidden layer's outputs, and last the scores: (examples, width).

    A convolution's outputs are its maps before pooling: (examples, filters, height, width).
    """

    def __init__(self, layers: list[Working], passed: list[Array]) -> None:
        self.layers = layers
        self.passed = passed  # what went into each of those layers, and then the scores
        self.append(passed[0])
        for place, layer in enumerate(layers, 1):
            if isinstance(layer, Activation):
                self.append(passed[place])
        self.append(passed[-1])

    def __reduce__(self) -> tuple[type, tuple[list[Array]]]:
        return list, (list(self),)  # a copy is a plain list


class Gradients(NamedTuple):
    """For each layer that has weights, how the loss changes with..."""

    weights: list[Array]  # each weight, (inputs, outputs)
    biases: list[Array]  # each bias, (1, outputs)
    sums: list[Array]  # each neuron's weighted sum, (examples, outputs)


class Slot(Enum):
    """A layer that is filled in for each batch."""

    ACTIVATION = "the network's activation function"
    DROPOUT = "dropout with that batch's mask, or nothing outside training"


ACTIVATION, DROPOUT = Slot.ACTIVATION, Slot.DROPOUT
Entry = Layer | FixedLayer | Slot
Working = Layer | FixedLayer | Activation


@dataclass(frozen=True, eq=False)
class Network:
    """`layers` may list just those that have weights, or be left out if they are the usual ones."""

    weights: tuple[Array, ...]  # for each layer that has them, (inputs, outputs)
    biases: tuple[Array, ...]  # likewise, (1, outputs)
    activation: str = "relu"
    layers: tuple[Entry, ...] = ()
    convolutions: int = 0  # how many there are at the start, each with its pooling
    averages: tuple[Array, ...] = ()  # these two are for batch_norm.py
    unfolded: Network | None = None

    def __post_init__(self) -> None:
        if len(self.layers) <= len(self.weights):
            whole = usual_layers(len(self.weights), self.convolutions, self.layers)
            object.__setattr__(self, "layers", whole)
        elif not self.convolutions and POOLING in self.layers:
            object.__setattr__(self, "convolutions", self.layers.count(POOLING))

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(vars(Network(**fields)))  # a pickle may have the short form of `layers`

    def layers_for_batch(self, masks: Sequence[Array] = ()) -> list[Working]:
        """The layers, with every slot filled in."""
        layers = self.layers
        working: list[Working] = []
        if masks and layers.count(DROPOUT) != len(masks):
            layers = with_dropout(layers, len(masks))
        for layer in layers:
            if layer is ACTIVATION:
                working.append(ACTIVATIONS[self.activation])
            elif layer is DROPOUT:
                working += [dropout(mask) for mask in masks[:1]]
                masks = masks[1:]
            else:
                working.append(layer)  # type: ignore[arg-type]
        return working

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of inputs, then the width of each layer: its nodes, or its filters."""
        widths = [layer.shape[-1] for layer in self.weights]
        inputs, filters = self.weights[self.convolutions].shape[-2], widths[: self.convolutions]
        return (pixels_for(inputs, filters) if filters else inputs, *widths)

    def with_parameters(self, parameters: Sequence[Array]) -> Network:
        """The same network with other numbers: every layer's weights, then any new biases."""
        count = len(self.weights)
        weights, biases = tuple(parameters[:count]), tuple(parameters[count:]) or self.biases
        return Network(
            weights, biases, self.activation, self.layers, self.convolutions, self.averages
        )

    def copy(self) -> Network:
        weights, biases = ([a.copy() for a in each] for each in (self.weights, self.biases))
        return replace(self, weights=tuple(weights), biases=tuple(biases))


def usual_layers(
    count: int, convolutions: int = 0, kinds: Sequence[Entry] = ()
) -> tuple[Entry, ...]:
    """So many layers with weights: an activation after all but the last, and pooling after maps."""
    layers: list[Entry] = []
    for at in range(count):
        usual = CONVOLUTION if at < convolutions else DENSE
        layers += [kinds[at] if kinds else usual, ACTIVATION, *[POOLING] * (at < convolutions)]
    return tuple(layers[:-1])


def with_dropout(layers: Sequence[Entry], count: int) -> tuple[Entry, ...]:
    """The list with dropout in front of so many of its last layers of nodes, and nowhere else."""
    kept: list[Entry] = [layer for layer in layers if layer is not DROPOUT]
    for place in reversed(range(len(kept))):
        begins = isinstance(kept[place], Layer) and not (
            place and isinstance(kept[place - 1], Layer)
        )
        if begins and kept.count(DROPOUT) < count:
            kept.insert(place, DROPOUT)
    return tuple(kept)


def layers_of(network: Network, masks: Sequence[Array] = ()) -> Sequence[Layer]:
    """The layers that have weights, each joined to any pooling and dropout in front of it."""
    found: list[Layer] = []
    for layer in reversed(network.layers_for_batch(masks)):
        if isinstance(layer, Layer):
            found.insert(0, layer)
        elif isinstance(layer, FixedLayer):
            found[0] = joined(layer, found[0])
    return found
