"""What a network looks for: how its scores change with each input."""

import numpy as np

from ..arrays import Array
from ..datasets import Dataset
from ..network import Network, backward, forward
from .scoring import sample

EXAMPLES_PER_CLASS = 20


def input_gradients(network: Network, inputs: Array, mix: Array) -> Array:
    """For each example, the gradient of its `mix` of the scores, (examples, inputs).

    A row of `mix` that is 1 for one score and 0 for the rest gives that score's gradient.
    """
    return _first_slopes(network, inputs, mix) @ network.weights[0].T


def _first_slopes(network: Network, inputs: Array, mix: Array) -> Array:
    """The same gradient, carried back only as far as the first layer's sums."""
    values = forward(network, inputs)
    values[0] = inputs[:, :0]  # spares `backward` the first weights' gradient, its largest product
    return backward(network, values, mix).sums[0]


def class_examples(data: Dataset) -> list[Array]:
    """A fixed few training inputs of each class; for regression, one such group."""
    x, y = sample(data.x_train, 5000), sample(data.y_train, 5000)
    groups = [np.flatnonzero(y == number) for number in range(len(data.classes))]
    groups = groups or [np.arange(len(y))]
    # A class with no training example borrows the first few of any class.
    groups = [rows if len(rows) else np.arange(len(y)) for rows in groups]
    return [data.inputs(x[rows[:EXAMPLES_PER_CLASS]]) for rows in groups]


def class_images(network: Network, examples: list[Array]) -> Array:
    """Each class's score gradient, averaged over `class_examples`, (classes, inputs).

    With no hidden layer the gradient is the same everywhere, and is exactly the weights.
    """
    counts = [len(group) for group in examples]
    mixes = np.eye(len(examples), dtype=np.float32)
    if network.sizes[-1] < len(examples):
        mixes = np.array([[-1], [1]], dtype=np.float32)  # two classes share one score
    if len(network.weights) == 1:
        return mixes @ network.weights[0].T
    slopes = _first_slopes(network, np.concatenate(examples), mixes.repeat(counts, axis=0))
    means = [part.mean(axis=0) for part in np.split(slopes, np.cumsum(counts)[:-1])]
    return np.stack(means) @ network.weights[0].T
