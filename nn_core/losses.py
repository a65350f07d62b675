"""A loss is one number that says how wrong the scores are, averaged over a batch.

Each takes scores and targets, both (examples, outputs), and returns the loss with its slope:
how the loss changes as each score rises. The backward pass starts from that slope.
"""

from collections.abc import Sequence

import numpy as np

from .arrays import Amount, Array

BATCH = (-2, -1)  # the axes of one batch: examples and outputs


def log_softmax(scores: Array) -> Array:
    """Turn each row of scores into the logarithms of probabilities that sum to 1."""
    shifted = scores - scores.max(axis=-1, keepdims=True)  # the same answer, and exp stays finite
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def cross_entropy(scores: Array, targets: Array) -> tuple[Array, Array]:
    """-ln(the probability given to the right class). Targets are 1 for that class, else 0."""
    examples = scores.shape[-2]
    log_probabilities = log_softmax(scores)  # [loss]
    loss = (targets * log_probabilities).sum(axis=BATCH) / -examples  # [loss]
    slope = (np.exp(log_probabilities) - targets) / examples  # [slope]
    return loss, slope


def hinge(scores: Array, targets: Array) -> tuple[Array, Array]:
    """How far each score falls short of a margin of 1 on the right side. Targets are +1 or -1."""
    examples = scores.shape[-2]
    shortfall = np.maximum(1 - targets * scores, 0)  # [loss]
    loss = shortfall.sum(axis=BATCH) / examples  # [loss]
    slope = -targets * (shortfall > 0) / examples  # [slope]
    return loss, slope


def squared_error(scores: Array, targets: Array) -> tuple[Array, Array]:
    """Half the squared distance to the target. The half cancels in the slope."""
    examples = scores.shape[-2]
    errors = scores - targets  # [loss]
    loss = 0.5 * (errors**2).sum(axis=BATCH) / examples  # [loss]
    slope = errors / examples  # [slope]
    return loss, slope


LOSSES = {"softmax": cross_entropy, "hinge": hinge, "squared": squared_error}


def penalty(weights: Sequence[Array], l2: Amount, l1: float) -> Array:
    """The price of large weights: (l2 / 2) Σ w² + l1 Σ |w|. Biases are never charged."""
    total = np.zeros(weights[0].shape[:-2])
    for layer in weights:
        if np.any(l2):
            total += (l2 / 2 * layer**2).sum(axis=BATCH)
        if l1:
            total += l1 * np.abs(layer).sum(axis=BATCH)
    return total


def penalised(
    gradients: list[Array], weights: Sequence[Array], l2: Amount, l1: float
) -> list[Array]:
    """Each layer's gradient with the penalty's slope added: a pull on every weight towards zero."""
    if isinstance(l2, np.ndarray) or l2:
        gradients = [each + l2 * layer for each, layer in zip(gradients, weights, strict=True)]
    if l1:
        gradients = [
            each + l1 * np.sign(layer) for each, layer in zip(gradients, weights, strict=True)
        ]
    return gradients


def add_penalty_slope(gradient: Array, weights: Array, l2: Amount, l1: float) -> None:
    """`penalised` for one layer, changing its gradient in place."""
    gradient[...] = penalised([gradient], [weights], l2, l1)[0]
