"""The trained MNIST models that come with the package, so that the Draw page need not train.

Each of FILES is what `glassnet train --preset NAME --save nn_core/data/FILE` writes.
"""

from functools import cache
from pathlib import Path

from ..model import Model, load_model

_FOLDER = Path(__file__).parents[1] / "data"

FILES = {
    "mnist": "mnist-simple.npz",
    "mnist-best": "mnist-best.npz",
    "mnist-conv-best": "mnist-conv-best.npz",
}
TOUCHING = _FOLDER / "mnist-touching.npz"  # written by `python -m scripts.touching`


@cache
def shipped_model(preset: str) -> Model:
    return load_model(_FOLDER / FILES[preset])


@cache
def touching_model() -> Model:
    """The network that tells one digit (class 0) from two digits that touch (class 1)."""
    return load_model(TOUCHING)
