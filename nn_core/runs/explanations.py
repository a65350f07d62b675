"""What a network looks for: how its scores change with each input."""

import numpy as np

from ..activations import ACTIVATIONS
from ..arrays import Array
from ..batch_norm import fold
from ..datasets import Dataset
from ..network import Network, backward, forward, layers_of
from .pausing import piece
from .scoring import chunks_of, sample

EXAMPLES_PER_CLASS = 20


def input_gradients(network: Network, inputs: Array, mix: Array) -> Array:
    """For each example, the gradient of its `mix` of the scores, (examples, inputs).

    A row of `mix` that is 1 for one score and 0 for the rest gives that score's gradient.
    """
    slopes = _first_slopes(network, inputs, mix)
    return layers_of(network)[0].backward(inputs, network.weights[0], slopes)


def _first_slopes(network: Network, inputs: Array, mix: Array) -> Array:
    """The same gradient, backpropagated only as far as the first layer's weighted sums."""
    values = forward(network, inputs)
    if not (network.convolutions or ACTIVATIONS[network.activation].needs_sums):
        values[0] = inputs[:, :0]  # spares `backward` its largest product, the first gradient
    return backward(network, values, mix).sums[0]


def by_node(outputs: Array) -> Array:
    """A layer's outputs with a column for each node, or each filter (with a row per position)."""
    return np.moveaxis(outputs, 1, -1).reshape(-1, outputs.shape[1])


def silent_nodes(network: Network, inputs: Array) -> list[Array]:
    """For each hidden layer, whether each of its nodes or filters gives 0 for all the inputs."""

    def loudest(chunk: Array) -> list[Array]:
        return [np.abs(by_node(outputs)).max(axis=0) for outputs in forward(network, chunk)[1:-1]]

    pieces = [piece(loudest, chunk) for chunk in chunks_of(network, inputs)]
    return [np.max(layer, axis=0) == 0 for layer in zip(*pieces, strict=True)]


def hides_in_start(start: Network) -> bool:
    """Whether the initial weights would hide what is learned. Those of filters are too small."""
    return not start.convolutions and bool(start.weights[0].any())


def class_rows(data: Dataset) -> list[Array]:
    """A fixed few training rows of each class; for regression, one such group."""
    rows = sample(np.arange(len(data.y_train)), 5000)
    groups = [rows[data.y_train[rows] == number] for number in range(len(data.classes))] or [rows]
    # A class with no training example borrows the first few of any class.
    return [(group if len(group) else rows)[:EXAMPLES_PER_CLASS] for group in groups]


def class_examples(data: Dataset) -> list[Array]:
    """The inputs of `class_rows`."""
    return [data.inputs(data.x_train[rows]) for rows in class_rows(data)]


def learned_weights(
    network: Network, start: Network, examples: list[Array], penalised: bool
) -> tuple[Array, float]:
    """The first layer's weights minus their initial values, and the share of those subtracted.

    Regularisation shrinks the initial values, so subtracting all of them would add noise back.
    What is left of them shows on inputs that are always 0, whose weights only the penalty moves.
    """
    if network.unfolded and start.unfolded:  # folding has scaled each node's weights by a factor
        learned, share = learned_weights(network.unfolded, start.unfolded, examples, penalised)
        scales, shifts = network.unfolded.weights[1], network.unfolded.biases[1]
        return fold(learned, scales, shifts, network.unfolded.averages[0])[0], share
    now, first, share = network.weights[0], start.weights[0], 1.0
    blank = ~np.concatenate(examples).any(axis=0)
    if penalised and blank.any() and first[blank].all():
        share = float(np.clip(np.nan_to_num(np.median(now[blank] / first[blank])), 0, 1))
    return now - share * first, share


def class_images(network: Network, examples: list[Array], first: Array | None = None) -> Array:
    """Each class's score gradient, averaged over `class_examples`, (classes, inputs).

    With no hidden layer the gradient is the same everywhere, and is exactly the weights.
    `first` stands in for the first layer's weights on the way back: see `learned_weights`.
    """
    first = network.weights[0] if first is None else first
    mixes = np.eye(len(examples), dtype=np.float32)
    if network.sizes[-1] < len(examples):
        mixes = np.array([[-1], [1]], dtype=np.float32)  # two classes share one score
    if len(network.weights) == 1:
        return mixes @ first.T
    if network.convolutions:  # a class at a time, since their maps are large and slow
        return np.concatenate(
            [
                piece(_mean_gradients, network, [group], mix[None], first)
                for group, mix in zip(examples, mixes, strict=True)
            ]
        )
    return _mean_gradients(network, examples, mixes, first)


def _mean_gradients(network: Network, groups: list[Array], mixes: Array, first: Array) -> Array:
    """For each group of examples, the mean gradient of its own mix of the scores."""
    inputs, counts = np.concatenate(groups), [len(group) for group in groups]
    slopes = _first_slopes(network, inputs, mixes.repeat(counts, axis=0))
    means = [part.mean(axis=0) for part in np.split(slopes, np.cumsum(counts)[:-1])]
    return layers_of(network)[0].backward(inputs[: len(means)], first, np.stack(means))
