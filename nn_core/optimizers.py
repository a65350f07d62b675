"""An optimizer turns one array's gradient into the direction in which to move that array.

Each is (gradient, memory, step, kept) -> (direction, new memory). Only momentum uses `kept`.
"""

import numpy as np

from .arrays import Array

Memory = tuple[Array, ...]  # empty before the first step


def gradient_descent(
    gradient: Array, memory: Memory, step: int, kept: float = 0.9
) -> tuple[Array, Memory]:
    """Follow the gradient as it is (Robbins and Monro, 1951)."""
    return gradient, memory


def momentum(gradient: Array, memory: Memory, step: int, kept: float = 0.9) -> tuple[Array, Memory]:
    """Keep a share of the last move, like a ball rolling downhill (Polyak, 1964)."""
    (velocity,) = memory or (np.zeros_like(gradient),)
    velocity = kept * velocity + gradient
    return velocity, (velocity,)


def adam(gradient: Array, memory: Memory, step: int, kept: float = 0.9) -> tuple[Array, Memory]:
    """Divide each weight's average gradient by its usual size (Kingma and Ba, 2015)."""
    mean, square = memory or (np.zeros_like(gradient), np.zeros_like(gradient))
    mean = 0.9 * mean + 0.1 * gradient
    square = 0.999 * square + 0.001 * gradient**2
    correction = (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)  # both averages began at zero
    return correction * mean / (np.sqrt(square) + 1e-8), (mean, square)


OPTIMIZERS = {"sgd": gradient_descent, "momentum": momentum, "adam": adam}
