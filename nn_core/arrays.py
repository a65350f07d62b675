"""The kinds of array that the engine passes around, and their product."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# One number, or one for each run when several runs are stacked on a leading axis.
Amount = float | Array

IN_BROWSER = sys.platform == "emscripten"  # as on a published site


def keep_memory_at_hand() -> None:
    """Keep freed memory in the process, so that training need not request it at every step.

    Linux's allocator keeps up to twice the largest block that it has had back (see `man mallopt`).
    Without this, half of a convolution's step goes on page faults.
    """
    np.empty(16_000_000, np.uint8)


def matmul(left: Array, right: Array) -> Array:
    """`left @ right`. On small matrices `dot` gives the same numbers in half the time.

    That is not so in a browser, where publishing/simd makes `@` the faster.
    """
    is_small = left.size < 2000 and left.ndim == right.ndim == 2
    return left.dot(right) if is_small and not IN_BROWSER else left @ right
