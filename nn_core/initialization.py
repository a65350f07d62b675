"""An initialization draws the weights and biases that a layer has before it has learnt anything.

Each is (shape, role, random) -> (weights, biases). A layer's role is "filters" for the first
convolution, "hidden", "output", or "only" in a network with no hidden layer.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from .arrays import Array
from .network import Network, weight_shapes

__all__ = ["INITIALIZATIONS", "Initialization"]

Shape = tuple[int, int]  # inputs, outputs


def sized_to_fit(shape: Shape, role: str, random: Generator) -> tuple[Array, Array]:
    """sqrt(2 / inputs) keeps signals the same size from layer to layer (He et al., 2015)."""
    # Output weights start smaller, so that the first prediction favours no class. The first filters
    # start small, so that noise does not hide what they learn. A network with no hidden layer has
    # no symmetry to break, so it starts at zero.
    share = {"filters": 0.25, "hidden": 1, "output": 0.05, "only": 0}[role]
    return random.normal(0, np.sqrt(2 / shape[0]) * share, shape), np.zeros((1, shape[1]))


def all_zero(shape: Shape, role: str, random: Generator) -> tuple[Array, Array]:
    return np.zeros(shape), np.zeros((1, shape[1]))


def small_random(shape: Shape, role: str, random: Generator) -> tuple[Array, Array]:
    return random.normal(0, 0.01, shape), np.zeros((1, shape[1]))


def large_random(shape: Shape, role: str, random: Generator) -> tuple[Array, Array]:
    return random.normal(0, 2.0, shape), np.zeros((1, shape[1]))


def uniform(shape: Shape, role: str, random: Generator) -> tuple[Array, Array]:
    return random.random(shape), random.random((1, shape[1]))


def normal_then_uniform(shape: Shape, role: str, random: Generator) -> tuple[Array, Array]:
    if role in ("filters", "hidden"):
        return random.normal(0, 0.5, shape), random.normal(0, 0.5, (1, shape[1]))
    return random.random(shape), np.zeros((1, shape[1]))


@dataclass(frozen=True)
class Initialization:
    """An initialization's record: its function and its words on screen."""

    function: Callable[[Shape, str, Generator], tuple[Array, Array]]
    label: str = ""
    help: str = ""


INITIALIZATIONS = {
    "auto": Initialization(
        sized_to_fit,
        "Automatic (He)",
        "He initialization scales random weights to each layer. With no hidden layer, all are 0.",
    ),
    "zeros": Initialization(
        all_zero,
        "All zero",
        "With all zeros, a layer's hidden nodes get equal gradients and stay identical.",
    ),
    "small": Initialization(
        small_random,
        "Small random",
        "Each weight is drawn from a normal distribution with standard deviation 0.01.",
    ),
    "large": Initialization(
        large_random,
        "Large random",
        "Each weight is drawn from a normal distribution with standard deviation 2.",
    ),
    "uniform": Initialization(
        uniform, "Uniform, 0 to 1", "Every weight and bias is drawn uniformly from 0 to 1."
    ),
    "mixed": Initialization(
        normal_then_uniform,
        "Normal, then uniform",
        "Hidden weights are normal (standard deviation 0.5). Output weights are 0 to 1.",
    ),
}


def layer_roles(count: int, convolutions: int = 0) -> list[str]:
    """The role of each layer, in a network that has `count` layers with weights."""
    if count == 1:
        return ["only"]
    return ["filters" if convolutions else "hidden", *["hidden"] * (count - 2), "output"]


def new_network(
    sizes: Sequence[int],
    activation: str,
    init: str,
    bias: bool,
    random: Generator,
    convolutions: int = 0,
) -> Network:
    """Make an untrained network. `sizes` is the number of inputs, then each layer's width."""
    shapes, roles = weight_shapes(sizes, convolutions), layer_roles(len(sizes) - 1, convolutions)
    draw = INITIALIZATIONS[init].function
    layers = [draw(shape, role, random) for shape, role in zip(shapes, roles, strict=True)]
    return Network(
        tuple(weights.astype(np.float32) for weights, _ in layers),
        tuple(
            (biases if bias else np.zeros_like(biases)).astype(np.float32) for _, biases in layers
        ),
        activation,
        convolutions=convolutions,
    )
