"""The weights that a network has before it has learnt anything.

The "init" setting chooses how they are drawn; docs/settings.md describes each choice.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from .arrays import Array
from .network import Network, weight_shapes


def _layer(init: str, shape: tuple[int, int], role: str, random: Generator) -> tuple[Array, Array]:
    inputs, outputs = shape
    zeros = np.zeros((1, outputs))
    if init == "zeros" or (init == "auto" and role == "only"):
        return np.zeros(shape), zeros  # with no hidden layer there is no tie to break
    if init == "uniform":
        return random.random(shape), random.random(zeros.shape)
    if init == "mixed" and role in ("filters", "hidden"):
        return random.normal(0, 0.5, shape), random.normal(0, 0.5, zeros.shape)
    if init == "mixed":
        return random.random(shape), zeros
    if init == "auto":
        # sqrt(2 / inputs) keeps signals the same size from layer to layer (He et al., 2015).
        # The last layer starts quieter, so that the first guess is close to "no idea".
        # The first filters start faint, so that what they learn is not lost in noise.
        spread = np.sqrt(2 / inputs) * {"filters": 0.25, "hidden": 1, "output": 0.05}[role]
        return random.normal(0, spread, shape), zeros
    return random.normal(0, {"small": 0.01, "large": 2.0}[init], shape), zeros


def new_network(
    sizes: Sequence[int],
    activation: str,
    init: str,
    bias: bool,
    random: Generator,
    convolutions: int = 0,
) -> Network:
    """Make an untrained network. `sizes` is the number of inputs, then each layer's width."""
    hidden = len(sizes) - 2
    roles = ["hidden"] * hidden + ["output" if hidden else "only"]
    if convolutions:
        roles[0] = "filters"
    shapes = zip(weight_shapes(sizes, convolutions), roles, strict=True)
    layers = [_layer(init, shape, role, random) for shape, role in shapes]
    return Network(
        tuple(weights.astype(np.float32) for weights, _ in layers),
        tuple(
            (biases if bias else np.zeros_like(biases)).astype(np.float32) for _, biases in layers
        ),
        activation,
        convolutions=convolutions,
    )
