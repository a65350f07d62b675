"""The part of a script that loads 28×28 pictures, and the file that it loads them from."""

import io

import numpy as np

from ..config import Config
from ..datasets.dataset import Dataset, standardised
from ..model import Model
from .code import Code, write_finder
from .copying import copy_function


def pictures_name(config: Config) -> str:
    return "your-pictures.npz" if config.source.is_own else f"{config.dataset}-pictures.npz"


def pictures_file(data: Dataset) -> bytes:
    """The small copies, already split."""
    names = [f"{side}_{part}" for part in ("train", "validation", "test") for side in "xy"]
    content = io.BytesIO()
    np.savez_compressed(content, **{name: getattr(data, name) for name in names})
    return content.getvalue()


def write_pictures(code: Code, model: Model) -> None:
    config = model.config
    write_finder(code, pictures_name(config), "It comes with this script.")
    code.listing("CLASSES = ", model.classes)
    copy_function(code, standardised)
    layout = ": its red pixels, then its green, then its blue" * config.colour
    code.add(f"arrays = np.load(path)  # a row for each 28 x 28 picture{layout}")
    for part in ("train", *["validation"] * bool(config.validation_share), "test"):
        code.add(f'x_{part}, y_{part} = standardised(arrays["x_{part}"]), arrays["y_{part}"]')
