"""MNIST's handwritten digits, which come with the package."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array

if TYPE_CHECKING:
    from ..config import Config

MNIST_FILE = Path(__file__).parents[1] / "data" / "mnist.npz"
MNIST_CREDIT = "MNIST © Yann LeCun and Corinna Cortes, from NIST data, CC BY-SA 3.0"


@cache
def _arrays() -> dict[str, Array]:
    with np.load(MNIST_FILE) as file:
        arrays = {name: file[name] for name in file.files}
    for array in arrays.values():
        array.setflags(write=False)  # every run in the process shares them
    return arrays


def digits(config: Config) -> tuple[Array, Array, Array, Array]:
    """The training images and their labels, then the test images and theirs."""
    arrays, size = _arrays(), config.train_size
    return arrays["x_train"][:size], arrays["y_train"][:size], arrays["x_test"], arrays["y_test"]
