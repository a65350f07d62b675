"""An activation bends a neuron's weighted sum. Without one, any network draws a straight line.

Each stands beside its slope, which is written in terms of the neuron's output.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .arrays import Array

LEAK = np.float32(0.1)
_ZERO = np.zeros((), np.float32)  # NumPy would turn a plain 0 into this anew at every step


def relu(sums: Array) -> Array:
    return np.maximum(sums, _ZERO)


def relu_slope(outputs: Array) -> Array:
    return outputs > _ZERO


def leaky_relu(sums: Array) -> Array:
    return np.maximum(sums, LEAK * sums)


def leaky_relu_slope(outputs: Array) -> Array:
    return np.where(outputs > 0, 1, LEAK)


def tanh(sums: Array) -> Array:
    return np.tanh(sums)


def tanh_slope(outputs: Array) -> Array:
    return 1 - outputs**2


def sigmoid(sums: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * sums)  # 1 / (1 + exp(-sums)), in a form that cannot overflow


def sigmoid_slope(outputs: Array) -> Array:
    return outputs * (1 - outputs)


def linear(sums: Array) -> Array:
    return sums


def linear_slope(outputs: Array) -> Array:
    return np.ones_like(outputs)


class Activation(NamedTuple):
    apply: Callable[[Array], Array]
    slope: Callable[[Array], Array]


ACTIVATIONS = {
    "relu": Activation(relu, relu_slope),
    "leaky_relu": Activation(leaky_relu, leaky_relu_slope),
    "tanh": Activation(tanh, tanh_slope),
    "sigmoid": Activation(sigmoid, sigmoid_slope),
    "linear": Activation(linear, linear_slope),
}
