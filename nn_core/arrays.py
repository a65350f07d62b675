"""Names for the kinds of array that the engine passes around."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

# One number, or one for each run when several runs are stacked on a leading axis.
Amount = float | Array
