"""MNIST's handwritten digits, which come with the package. Fashion-MNIST is read the same way."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import numpy as np

from ..arrays import IN_BROWSER, Array
from .arriving import arriving_arrays
from .dataset import Dataset, Level
from .settings import DataSettings

MNIST_FILE = Path(__file__).parents[1] / "data" / "mnist.npz"
PANELS_FILE = MNIST_FILE.with_name("mnist-panels.npz")  # made by scripts/mnist_panels.py
MNIST_CREDIT = "MNIST © Yann LeCun and Corinna Cortes, from NIST data, CC BY-SA 3.0"
SHARED_FOLDER = "GLASSNET_SHARED_FOLDER"  # the variable that a server sets for its workers

# Training digits, then the test accuracy with no hidden layer and with 128 nodes.
# `python -m benchmarks.diagnosis --levels` prints them.
MEASURED = [
    (10, 0.404, 0.404),
    (20, 0.559, 0.559),
    (50, 0.638, 0.648),
    (100, 0.679, 0.683),
    (200, 0.752, 0.763),
    (500, 0.835, 0.84),
    (1000, 0.857, 0.876),
    (2000, 0.881, 0.902),
    (5000, 0.9, 0.937),
    (10_000, 0.909, 0.953),
    (20_000, 0.919, 0.969),
    (60_000, 0.922, 0.973),
]


def _mapped(path: Path, folder: Path) -> dict[str, Array]:
    """The arrays as views of files in a folder. Processes that map one file share its memory."""
    arrays = {}
    with ZipFile(path) as archive, TemporaryDirectory(dir=folder) as scratch:
        for name in archive.namelist():
            shared = folder / f"{path.stem}-{name}"
            if not shared.exists():
                fresh = Path(archive.extract(name, scratch))
                if not shared.exists():  # another process may have been quicker
                    fresh.replace(shared)
            arrays[Path(name).stem] = np.asarray(np.load(shared, mmap_mode="r"))
    return arrays


@cache
def _arrays(path: Path) -> dict[str, Array]:
    if IN_BROWSER:
        return arriving_arrays(path)
    if folder := os.environ.get(SHARED_FOLDER):
        with suppress(OSError):  # the folder may be full, or cleared away
            return _mapped(path, Path(folder))
    with np.load(path) as file:
        arrays = {name: file[name] for name in file.files}
    for array in arrays.values():
        array.setflags(write=False)  # every run in the process shares them
    return arrays


def images(path: Path, config: DataSettings) -> tuple[Array, Array, Array, Array]:
    """The training images and their labels, then the test images and theirs."""
    arrays, size = _arrays(path), config.train_size
    return arrays["x_train"][:size], arrays["y_train"][:size], arrays["x_test"], arrays["y_test"]


@cache
def panel(part: str, count: int) -> tuple[Array, Array]:
    """Rows and weights that stand for the first `count` digits of "train" or "test".

    The file has a panel for each of a ladder of counts. The largest that fits is used.
    """
    with np.load(PANELS_FILE) as file:
        counts = [int(name.split()[1]) for name in file.files if name.startswith(part)]
        rows, weights = file[f"{part} {max(each for each in counts if each <= count)}"]
    return rows.astype(np.intp), weights


def level(measured: list[tuple[int, float, float]], config: DataSettings, data: Dataset) -> Level:
    """The accuracy that this many training images allow, interpolated between measured sizes."""
    sizes, plain, hidden = np.array(measured).T
    at = np.log(len(data.y_train))
    best, par = (float(np.interp(at, np.log(sizes), scores)) for scores in (hidden, plain))
    if config.widths:  # hidden layers should beat a linear model
        par += 0.4 * (best - par)
    return Level(round(best, 2), par, "128 hidden nodes can reach about")
