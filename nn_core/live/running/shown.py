"""How much of a run an address shows."""

from nn_core.arrays import Array
from nn_core.datasets.splitting import TEST
from nn_core.live.address.place import Place


def is_raw(place: Place) -> bool:
    """Whether to show raw weights. That is the default in a lesson with no hidden layer."""
    usual = "raw" if place.lesson and not place.config.hidden else "learned"
    return place.get("weights", usual) == "raw"


def without_test_points(arrays: dict[str, Array]) -> dict[str, Array]:
    """A scene's arrays without the test points, for while the test set is hidden."""
    if "points" not in arrays:
        return arrays
    return arrays | {"points": arrays["points"][arrays["points"][:, 3] != TEST]}
