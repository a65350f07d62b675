"""Batch normalisation brings each node's sums to mean 0 and standard deviation 1 over a batch.

A learned scale and shift follow, which are its weights and biases (Ioffe and Szegedy, 2015).
Outside training, running averages stand in for a batch's mean and variance. The layer then only
multiplies and adds, so it is folded into the dense layer before it, which leaves a plain network.
"""

from collections.abc import Sequence

import numpy as np

from .arrays import Array
from .layers import DENSE, Layer, dense_backward, dense_forward, dense_gradients
from .network import Entry, Network, retraced

__all__ = ["BATCH_NORM", "folded", "normalised"]

EPSILON = 1e-5  # added to a variance, so that it can be divided by


def standard_scores(sums: Array) -> tuple[Array, Array]:
    """Standardise each node's sums over the batch. Also returns their standard deviation."""
    centred = sums - sums.mean(axis=0)
    deviation = np.sqrt((centred**2).mean(axis=0) + EPSILON)
    return centred / deviation, deviation


def norm_forward(sums: Array, scales: Array, shifts: Array) -> Array:
    return standard_scores(sums)[0] * scales + shifts


def norm_gradients(sums: Array, scales: Array, slope: Array) -> tuple[Array, Array]:
    for_scales = (standard_scores(sums)[0] * slope).sum(axis=0, keepdims=True)
    return for_scales, slope.sum(axis=0, keepdims=True)


def norm_backward(sums: Array, scales: Array, slope: Array) -> Array:
    """Each sum also affects its batch's mean and variance, which gives the two subtracted terms."""
    standard, deviation = standard_scores(sums)
    through = slope - slope.mean(axis=0) - standard * (slope * standard).mean(axis=0)
    return through * (scales / deviation)


def gradients_without_bias(inputs: Array, weights: Array, slope: Array) -> tuple[Array, Array]:
    """Subtracting the mean would cancel a bias, so the dense layer in front learns none."""
    return dense_gradients(inputs, weights, slope)[0], np.zeros_like(slope[:1])


BATCH_NORM = Layer(norm_forward, norm_gradients, norm_backward)
DENSE_WITHOUT_BIAS = Layer(dense_forward, gradients_without_bias, dense_backward)


def running_average(average: Array, sums: Array) -> Array:
    """Move a row of means and a row of variances a tenth of the way to this batch's."""
    batch = np.stack([sums.mean(axis=0), sums.var(axis=0, ddof=int(len(sums) > 1))])
    return 0.9 * average + 0.1 * batch


def fold(weights: Array, scales: Array, shifts: Array, average: Array) -> tuple[Array, Array]:
    """The weights and biases of one dense layer that does the work of both, outside training."""
    mean, variance = average
    factors = scales / np.sqrt(variance + EPSILON)
    return weights * factors, shifts - mean * factors


def insert_norms(weights: list[Array], biases: list[Array], places: list[int]) -> list[Array]:
    """Make room in the lists for scales and shifts, and return the first running averages."""
    averages = []
    for at in places:
        zeros, ones = np.zeros_like(biases[at - 1]), np.ones_like(biases[at - 1])
        weights.insert(at, ones)
        biases.insert(at - 1, zeros)  # the dense layer's biases move along, and become the shifts
        averages.append(np.vstack([zeros, ones]))
    return averages


def set_folded(
    weights: list[Array],
    biases: list[Array],
    places: list[int],
    averages: Sequence[Array],
    edit: tuple[int, int, int, float],
) -> None:
    """Change the lists so that, once they are folded, one weight or bias has a chosen value."""
    layer, source, node, value = edit  # counted from 1; a source of 0 is the bias
    at = [n for n in range(len(weights)) if n not in places][layer - 1]
    if at + 1 in places:
        mean, variance = averages[places.index(at + 1)][:, node - 1]
        factor = weights[at + 1][0, node - 1] / np.sqrt(variance + EPSILON)
        at, value = (at, value / factor) if source else (at + 1, value + mean * factor)
    (weights[at][source - 1] if source else biases[at][0])[node - 1] = value


def normalised(network: Network) -> Network:
    """The network with batch normalisation after each hidden dense layer, ready to train."""
    entries: list[Entry] = []
    for layer in network.layers[:-1]:
        entries += [DENSE_WITHOUT_BIAS, BATCH_NORM] if layer == DENSE else [layer]
    layers, weights, biases = (*entries, network.layers[-1]), [*network.weights], [*network.biases]
    averages = insert_norms(weights, biases, norm_places(layers))
    return Network(tuple(weights), tuple(biases), network.activation, layers, averages=(*averages,))


def averages_after(
    network: Network, values: list[Array], masks: Sequence[Array]
) -> tuple[Array, ...]:
    """The network's running averages, brought up to date by the batch that gave these values."""
    sums = [inputs for layer, inputs, _ in retraced(network, values, masks) if layer == BATCH_NORM]
    return tuple(map(running_average, network.averages, sums))


def folded(network: Network) -> Network:
    """The plain network that makes predictions. Its `unfolded` is this one, to train further."""
    if not network.averages:
        return network
    weights, biases = list(network.weights), list(network.biases)
    for at, average in zip(norm_places(network.layers)[::-1], network.averages[::-1], strict=True):
        scales, shifts = weights.pop(at), biases.pop(at)
        weights[at - 1], biases[at - 1] = fold(weights[at - 1], scales, shifts, average)
    kept = (layer for layer in network.layers if layer != BATCH_NORM)
    layers = tuple(DENSE if layer == DENSE_WITHOUT_BIAS else layer for layer in kept)
    return Network(tuple(weights), tuple(biases), network.activation, layers, unfolded=network)


def unfolded(network: Network) -> Network:
    """The network to train on: the one that was folded, unless this one has been changed since."""
    if network.unfolded:
        was, now = ((*each.weights, *each.biases) for each in (folded(network.unfolded), network))
        if len(was) == len(now) and all(map(np.array_equal, was, now)):
            return network.unfolded
    return normalised(network)


def norm_places(layers: Sequence[Entry]) -> list[int]:
    """Which of an unfolded network's `weights` are scales."""
    weighted = [layer for layer in layers if isinstance(layer, Layer)]
    return [at for at, layer in enumerate(weighted) if layer == BATCH_NORM]
