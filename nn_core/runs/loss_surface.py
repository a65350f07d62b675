"""The loss surface: the loss over a plane (a `Sheet`) in the space of all weights and biases.

A line has one weight and one bias, so one plane holds them all. For any larger network the plane
is only a slice, along the two directions in which training moved most (its principal components).
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..activations import ACTIVATIONS
from ..arrays import Array
from ..layers import dense_forward
from ..losses import ClassWeights, loss_function, penalty
from ..network import Network, forward


def unflatten(flat: Array, sizes: tuple[int, ...], activation: str) -> Network:
    """A network from each layer's weights and then its biases. Several rows give a stack."""
    ends = np.cumsum([(inputs + 1) * outputs for inputs, outputs in pairwise(sizes)])
    parts = zip(np.split(flat, ends[:-1], axis=-1), sizes[1:], strict=True)
    layers = [part.reshape(*flat.shape[:-1], -1, outputs) for part, outputs in parts]
    weights = tuple(layer[..., :-1, :] for layer in layers)
    return Network(weights, tuple(layer[..., -1:, :] for layer in layers), activation)


def main_directions(path: Array) -> tuple[Array, Array, float]:
    """The sheet through a path's end that lies closest to all its points, (points, parameters).

    Returns its two directions, each point's place on it, and the share of the points' squared
    distances from the end that those places keep (as in Li and others, 2018).
    """
    moves = path - path[-1]
    scaled = moves / (np.abs(moves).max() or 1)  # so that a diverging path's squares stay finite
    spreads, mixes = np.linalg.eigh((scaled @ scaled.T).astype(np.float64))
    found = mixes[:, :-3:-1].T.astype(np.float32) @ scaled
    # A path along one line, or none, leaves a direction free; QR then supplies one at right angles.
    directions = np.linalg.qr(np.pad(found, ((0, 2 - len(found)), (0, 0))).T)[0].T
    directions = directions * np.where(directions @ moves[0] > 0, -1, 1).astype(np.float32)[:, None]
    share = spreads[-2:].sum() / spreads.sum() if spreads.any() else 1.0
    return directions, moves @ directions.T, min(float(share), 1.0)


def best_line(inputs: Array, targets: Array, l2: float, l1: float, bias: bool = True) -> Array:
    """The weight and bias of the line that minimises the squared loss plus the penalty."""
    x, y = inputs[:, 0].astype(np.float64), targets[:, 0].astype(np.float64)
    x0, y0 = (x.mean(), y.mean()) if bias else (0.0, 0.0)  # a point that it must pass through
    pull = ((x - x0) * y).mean()
    weight = np.sign(pull) * max(abs(pull) - l1, 0) / ((np.square(x - x0).mean() + l2) or 1)
    return np.array([weight, y0 - weight * x0])


@dataclass(frozen=True, eq=False)
class Sheet:
    """The place (a, b) on it is the network whose parameters are (1, a, b) @ `basis`."""

    basis: Array  # (3, parameters): the origin and two directions
    sizes: tuple[int, ...]
    activation: str
    # The first layer's sums are linear in its weights, so its product is computed only three times.
    sums: Array  # (3, examples, nodes)
    targets: Array
    class_weights: ClassWeights = ()

    @classmethod
    def through(
        cls,
        basis: Array,
        like: Network,
        inputs: Array,
        targets: Array,
        class_weights: ClassWeights = (),
    ) -> "Sheet":
        basis = basis.astype(np.float32)
        three = unflatten(basis, like.sizes, like.activation)
        layers = zip(three.weights[0], three.biases[0], strict=True)
        sums = np.stack([dense_forward(inputs, weights, biases) for weights, biases in layers])
        return cls(basis, like.sizes, like.activation, sums, targets, class_weights)

    @property
    def cost(self) -> int:
        """About how many multiplications one place takes."""
        later = sum(inputs * outputs for inputs, outputs in pairwise(self.sizes[1:]))
        return len(self.targets) * (later + 30 * sum(self.sizes[1:])) + 10 * self.basis.size

    @np.errstate(all="ignore")
    def heights(self, places: Array, loss: str, l2: float, l1: float) -> Array:
        """The loss plus the penalty at each of some places, (places, 2)."""
        mixes = np.column_stack([np.ones(len(places)), places]).astype(np.float32)
        stack = unflatten(mixes @ self.basis, self.sizes, self.activation)
        scores = np.tensordot(mixes, self.sums, 1)
        if len(self.sizes) > 2:
            rest = Network(stack.weights[1:], stack.biases[1:], self.activation)
            scores = forward(rest, ACTIVATIONS[self.activation].apply(scores))[-1]
        losses, _ = loss_function(loss, self.class_weights)(scores, self.targets)
        return losses + penalty(stack.weights, l2, l1)
