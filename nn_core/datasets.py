"""The built-in data sets: MNIST from the package, and 2-D patterns made from a recipe."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from numpy.random import Generator

from .arrays import Array
from .config import SURFACES, Config
from .dataset import FEATURES, Dataset, Plane
from .schedules import random_stream

MNIST_FILE = Path(__file__).parent / "data" / "mnist.npz"
MNIST_CREDIT = "MNIST © Yann LeCun and Corinna Cortes, from NIST data, CC BY-SA 3.0"
REACH = 3.0  # 2-D patterns lie within about this distance of the origin, along each axis

Examples = tuple[Array, Array]  # points (examples, 2) and their answers

# scikit-learn takes a second to import and MNIST has no use for it, so each pattern imports it.


def _moons(config: Config, random: Generator) -> Examples:
    from sklearn.datasets import make_moons

    points, labels = make_moons(config.points, noise=config.noise, random_state=_state(random))
    training = points[: _training_count(config)]
    return (points - training.mean(axis=0)) / (training.std(axis=0) + 1e-12), labels


def _circles(config: Config, random: Generator) -> Examples:
    from sklearn.datasets import make_circles

    points, labels = make_circles(
        config.points, noise=config.noise, factor=0.45, random_state=_state(random)
    )
    return 2.2 * points, labels


def _blobs(config: Config, random: Generator) -> Examples:
    from sklearn.datasets import make_blobs

    angles = np.pi / 4 + 2 * np.pi * np.arange(config.classes) / config.classes
    centres = 1.8 * np.column_stack([np.cos(angles), np.sin(angles)])
    points, labels = make_blobs(
        config.points, centers=centres, cluster_std=2 * config.noise, random_state=_state(random)
    )
    return points, labels


def _xor(config: Config, random: Generator) -> Examples:
    shape = (config.points, 2)
    points = random.uniform(0.2, 2.6, shape) * random.choice([-1, 1], shape)
    labels = points[:, 0] * points[:, 1] < 0
    return points + random.normal(0, 2 * config.noise, shape), labels


def _spiral(config: Config, random: Generator) -> Examples:
    labels = np.arange(config.points) % 2
    along = np.sqrt(random.uniform(0.01, 1, config.points))  # evenly spread along each arm
    angles = 3.5 * np.pi * along + np.pi * labels
    points = 2.7 * along[:, None] * np.column_stack([np.sin(angles), np.cos(angles)])
    return points + random.normal(0, config.noise, points.shape), labels


def _slope(config: Config, random: Generator) -> Examples:
    points = random.uniform(-2.8, 2.8, (config.points, 2))
    return points, points.sum(axis=1) / 5 + random.normal(0, config.noise, config.points)


def _hills(config: Config, random: Generator) -> Examples:
    points = random.uniform(-2.8, 2.8, (config.points, 2))
    heights = np.cos(1.5 * points[:, 0]) * np.sin(points[:, 1])
    return points, heights + random.normal(0, config.noise, config.points)


def _painted(config: Config, random: Generator) -> Examples:
    return np.empty((0, 2)), np.empty(0)


_PATTERNS: dict[str, Callable[[Config, Generator], Examples]] = {
    "moons": _moons,
    "circles": _circles,
    "xor": _xor,
    "spiral": _spiral,
    "blobs": _blobs,
    "slope": _slope,
    "hills": _hills,
    "painted": _painted,
}


def _state(random: Generator) -> int:
    return int(random.integers(2**32))


def _training_count(config: Config) -> int:
    return round(config.points * config.train_share)


def place_points(config: Config) -> tuple[Array, Array, Array, Array, float]:
    """Every point left after the edits: (points, answers, is training, numbers, reach).

    Generated points are numbered from 0, as `removed` counts them, and added ones from -1 down.
    The reach, half the side of the square to draw, takes no notice of edits, so it holds still.
    """
    points, answers = _PATTERNS[config.dataset](config, random_stream(config.data_seed, "data"))
    reach = float(np.ceil(np.abs(points).max() * 2.1) / 2) if len(points) else REACH
    numbers = np.setdiff1d(np.arange(len(points)), config.removed).astype(int)
    added = np.reshape(config.added, (-1, 3))
    order = np.arange(len(added))
    share = config.train_share if config.dataset == "painted" else 1
    added_to_training = np.ceil((order + 1) * share) > np.ceil(order * share)
    return (
        np.concatenate([points[numbers], added[:, :2]]),
        np.concatenate([answers[numbers], added[:, 2]]),
        np.concatenate([numbers < _training_count(config), added_to_training]),
        np.concatenate([numbers, -1 - order]),
        reach,
    )


def _planar(config: Config) -> Dataset:
    points, answers, training, _, reach = place_points(config)
    is_surface = config.dataset in SURFACES
    answers = answers.astype(np.float32 if is_surface else np.intp)
    bounds = (-reach, reach, -reach, reach)
    plane = Plane(points[training], points[~training], bounds, features=config.features)
    return Dataset(
        plane.inputs(plane.train),
        answers[training],
        plane.inputs(plane.test),
        answers[~training],
        classes=() if is_surface else tuple(str(number) for number in range(config.classes)),
        input_names=tuple(FEATURES[name][0] for name in config.features),
        plane=plane,
        target_name="value" if is_surface else "class",
    )


@cache
def _mnist_arrays() -> dict[str, Array]:
    with np.load(MNIST_FILE) as file:
        arrays = {name: file[name] for name in file.files}
    for array in arrays.values():
        array.setflags(write=False)  # every run in the process shares them
    return arrays


def _mnist(config: Config) -> Dataset:
    arrays = _mnist_arrays()
    return Dataset(
        arrays["x_train"].reshape(-1, 784)[: config.train_size],
        arrays["y_train"][: config.train_size],
        arrays["x_test"].reshape(-1, 784),
        arrays["y_test"],
        classes=tuple("0123456789"),
        scale=1 / 255 if config.pixels == "unit" else 1.0,
        target_name="digit",
    )


def load_dataset(config: Config) -> Dataset:
    """The examples that a config describes."""
    if config.dataset == "table":
        raise ValueError("the table data set needs a file: give --csv FILE --target COLUMN")
    return _mnist(config) if config.dataset == "mnist" else _planar(config)
