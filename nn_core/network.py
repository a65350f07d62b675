"""A network is a list of layers, such as dense, activation, dense.

`forward` is the forward pass, which computes the scores. `backward` is backpropagation: the chain
rule, run from the scores back to the inputs, to find the gradient of every weight and bias.
With no hidden layer, the same code is softmax (or linear) regression.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, Final, NamedTuple

import numpy as np

from .activations import ACTIVATIONS, Activation
from .arrays import Array
from .convolution import CONVOLUTION, WINDOW, pixels_for
from .convolution import weight_shapes as weight_shapes
from .dropout import dropout
from .layers import DENSE, FixedLayer, Layer, joined
from .pooling import POOLING
from .refusal import Refusal

__all__ = ["ACTIVATION", "DROPOUT", "Gradients", "Network", "backward", "forward"]

_UNUSED = np.empty(0)


def forward(network: Network, inputs: Array, masks: Sequence[Array] = ()) -> list[Array]:
    """Return the inputs, each hidden layer's outputs, and last the scores: (examples, width).

    A convolution's outputs are its feature maps before pooling: (examples, filters, height, width).
    Dropout acts only if it is given its `masks`.
    """
    values, at = [inputs], 0
    for layer in with_masks(network.layers, masks) if masks else network.layers:
        if layer is ACTIVATION:
            inputs = ACTIVATIONS[network.activation].apply(inputs)
            values.append(inputs)
        elif isinstance(layer, Layer):  # it has weights
            inputs = layer.forward(inputs, network.weights[at], network.biases[at])
            at += 1
        elif layer is not DROPOUT:  # which does nothing without its mask
            inputs = layer.forward(inputs)
    values.append(inputs)
    return values


def backward(
    network: Network, values: list[Array], slope: Array, masks: Sequence[Array] = ()
) -> Gradients:
    """Backpropagation: carry the loss's gradient at the scores (BP1) back to every layer.

    `slope` is that gradient, and `values` is what `forward` returned.
    """
    at = len(network.weights)
    for_weights, for_biases, for_sums = [slope] * at, [slope] * at, [slope] * at
    for layer, inputs, outputs in reversed(retraced(network, values, masks)):
        if isinstance(layer, Layer):
            at -= 1
            for_sums[at] = slope
            for_weights[at], for_biases[at] = layer.gradients(inputs, network.weights[at], slope)
            if at == 0:
                break  # nothing before the first weights can learn
            slope = layer.backward(inputs, network.weights[at], slope)
        else:
            slope = layer.backward(inputs, outputs, slope)
    return Gradients(for_weights, for_biases, for_sums)


def retraced(
    network: Network, values: list[Array], masks: Sequence[Array] = ()
) -> list[tuple[Working, Array, Array]]:
    """Each layer with its inputs and outputs. Those that `values` lacks are worked out again."""
    layers = with_masks(network.layers, masks) if masks else network.layers
    activation, inputs, at, known = ACTIVATIONS[network.activation], values[0], 0, 1
    found: list[tuple[Working, Array, Array]] = []
    for after, layer in enumerate(layers, 1):
        if layer is ACTIVATION:
            outputs, known = values[known], known + 1
            found.append((activation, inputs, outputs))
        elif layer is DROPOUT:
            continue
        elif isinstance(layer, Layer):
            if after == len(layers):
                outputs = values[-1]
            elif layers[after] is ACTIVATION and not activation.needs_sums:
                outputs = _UNUSED  # nothing reads these sums, which saves a product
            else:
                outputs = layer.forward(inputs, network.weights[at], network.biases[at])
            found.append((layer, inputs, outputs))
            at += 1
        else:
            outputs = layer.forward(inputs)
            found.append((layer, inputs, outputs))
        inputs = outputs
    return found


class Gradients(NamedTuple):
    """For each layer that has weights, how the loss changes with..."""

    weights: list[Array]  # each weight, (inputs, outputs)
    biases: list[Array]  # each bias, (1, outputs)
    sums: list[Array]  # each node's weighted sum, (examples, outputs)

    def __repr__(self) -> str:
        return f"<Gradients of weights {[each.shape for each in self.weights]}, biases and sums>"


class Slot(Enum):
    """A placeholder in the list of layers, which is filled in for each batch."""

    ACTIVATION = "the network's activation function"
    DROPOUT = "dropout with that batch's mask, or nothing outside training"


ACTIVATION: Final = Slot.ACTIVATION
DROPOUT: Final = Slot.DROPOUT
Working = Layer | FixedLayer | Activation
Entry = Working | Slot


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
        kinds = [layer for layer in self.layers if isinstance(layer, Layer)]
        if len(kinds) != len(self.weights):  # none were given, or the weights have been replaced
            if not set(kinds) <= {DENSE, CONVOLUTION}:
                raise Refusal(f"{len(kinds)} layers are listed for {len(self.weights)} weights")
            kinds = []
        if len(kinds) in (0, len(self.layers)):
            whole = usual_layers(len(self.weights), self.convolutions, kinds)
            object.__setattr__(self, "layers", whole)
        object.__setattr__(self, "convolutions", self.layers.count(POOLING))

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(vars(Network(**fields)))  # a pickle may have the short form of `layers`

    def __repr__(self) -> str:
        return f"<Network: weights {[each.shape for each in self.weights]}, {self.activation}>"

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of inputs, then the width of each layer: its nodes, or its filters."""
        widths = [layer.shape[-1] for layer in self.weights]
        inputs, filters = self.weights[self.convolutions].shape[-2], widths[: self.convolutions]
        channels = self.weights[0].shape[-2] // WINDOW**2
        return (channels * pixels_for(inputs, filters) if filters else inputs, *widths)

    def with_parameters(self, parameters: Sequence[Array]) -> Network:
        """The same network with new parameters: every layer's weights, then any new biases."""
        count = len(self.weights)
        weights, biases = tuple(parameters[:count]), tuple(parameters[count:]) or self.biases
        moved = object.__new__(Network)  # every step comes here, so this skips the checks above
        fields = moved.__dict__
        fields.update(self.__dict__)
        fields["weights"], fields["biases"], fields["unfolded"] = weights, biases, None
        return moved

    def copy(self) -> Network:
        weights, biases = ([a.copy() for a in each] for each in (self.weights, self.biases))
        return replace(self, weights=tuple(weights), biases=tuple(biases))


def usual_layers(
    count: int, convolutions: int = 0, kinds: Sequence[Entry] = ()
) -> tuple[Entry, ...]:
    """`count` layers with weights. All but the last get an activation; convolutions, pooling."""
    layers: list[Entry] = []
    for at in range(count):
        usual = CONVOLUTION if at < convolutions else DENSE
        layers += [kinds[at] if kinds else usual, ACTIVATION, *[POOLING] * (at < convolutions)]
    return tuple(layers[:-1])


def with_dropout(layers: Sequence[Entry], count: int) -> tuple[Entry, ...]:
    """The list with dropout before each of its last `count` dense layers, and nowhere else."""
    kept: list[Entry] = [layer for layer in layers if layer is not DROPOUT]
    for place in reversed(range(len(kept))):
        follows_weights = place > 0 and isinstance(kept[place - 1], Layer)  # as a norm does
        if isinstance(kept[place], Layer) and not follows_weights and kept.count(DROPOUT) < count:
            kept.insert(place, DROPOUT)
    return tuple(kept)


def with_masks(layers: Sequence[Entry], masks: Sequence[Array]) -> list[Entry]:
    """The list with each dropout given its mask for one batch."""
    if layers.count(DROPOUT) != len(masks):
        layers = with_dropout(layers, len(masks))
    unused = iter(masks)
    return [dropout(next(unused)) if layer is DROPOUT else layer for layer in layers]


def layers_of(network: Network, masks: Sequence[Array] = ()) -> Sequence[Layer]:
    """The layers that have weights, each joined to any pooling and dropout in front of it."""
    found: list[Layer] = []
    for layer in reversed(with_masks(network.layers, masks)):
        if isinstance(layer, Layer):
            found.insert(0, layer)
        elif isinstance(layer, FixedLayer):
            found[0] = joined(layer, found[0])
    return found
