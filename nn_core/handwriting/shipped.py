"""The trained MNIST models that come with the package, so that the Draw page need not train.

Each is what `glassnet train --preset NAME --save nn_core/data/FILE` writes.
"""

from functools import cache
from pathlib import Path

from ..model import Model, load_model

FILES = {
    "mnist": "mnist-simple.npz",
    "mnist-best": "mnist-best.npz",
    "mnist-conv-best": "mnist-conv-best.npz",
}


@cache
def shipped_model(preset: str) -> Model:
    return load_model(Path(__file__).parents[1] / "data" / FILES[preset])
