"""The kinds of array that the engine passes around, and their product."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

# One number, or one for each run when several runs are stacked on a leading axis.
Amount = float | Array


def matmul(left: Array, right: Array) -> Array:
    """`left @ right`. On small matrices `dot` gives the same numbers in half the time."""
    is_small = left.size < 2000 and left.ndim == right.ndim == 2
    return left.dot(right) if is_small else left @ right
