"""Every data set has one entry here. Settings, presets, links and pages all derive from it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Array
from . import ideals, mnist, patterns
from .arrangement import FEATURES, Augmentation, Dataset, Level, Panel, Plane
from .distortion import distort

if TYPE_CHECKING:
    from ..config import Config

_POINTS = ("train_share", "features", "added")
_GENERATED = (*_POINTS, "points", "noise", "data_seed", "removed")


@dataclass(frozen=True)
class Source:
    label: str
    kind: str  # "points" on a plane, "images", or the visitor's own "table"
    loader: Callable[..., Any] | None  # a pattern of points, or the four arrays of an image set
    defaults: dict[str, Any] = field(default_factory=dict)  # where they are not `Config`'s own
    settings: tuple[str, ...] = _GENERATED  # the data settings that have an effect on it
    shape: tuple[int, ...] = (2,)  # of one example
    classes: tuple[str, ...] | None = None  # none for regression; None if settings or a file say
    target: str = "class"
    augmentation: Augmentation = distort  # what the "distortion" setting does to a batch
    credit: str = ""
    level: Callable[[Config, Dataset], Level | None] | None = None  # what it is known to allow
    panel: Panel | None = None  # for a set too large to score at every frame


_DEEP = {"points": 600, "noise": 0.05, "hidden": (16, 16), "optimizer": "adam", "batch_size": 30}

REGISTRY = {
    "moons": Source("Moons", "points", patterns.moons, level=partial(ideals.level, ideals.moons)),
    "mnist": Source(
        "MNIST",
        "images",
        mnist.digits,
        {"hidden": (), "batch_size": 100},
        settings=("train_size", "pixels", "distortion"),
        shape=(28, 28),
        classes=tuple("0123456789"),
        target="digit",
        credit=mnist.MNIST_CREDIT,
        level=mnist.level,
        panel=mnist.panel,
    ),
    "circles": Source(
        "Circles",
        "points",
        patterns.circles,
        {"noise": 0.08, "learning_rate": 0.1},
        level=partial(ideals.level, ideals.circles),
    ),
    "xor": Source(
        "XOR",
        "points",
        patterns.xor,
        {"noise": 0.05, "learning_rate": 0.1},
        level=partial(ideals.level, ideals.xor),
    ),
    "spiral": Source(
        "Spiral",
        "points",
        patterns.spiral,
        _DEEP | {"learning_rate": 0.01},
        level=partial(ideals.level, ideals.spiral),
    ),
    "blobs": Source(
        "Blobs",
        "points",
        patterns.blobs,
        {"classes": 3, "noise": 0.2, "learning_rate": 0.05},
        settings=(*_GENERATED, "classes"),
        level=partial(ideals.level, ideals.blobs),
    ),
    "slope": Source(
        "Slope",
        "points",
        patterns.slope,
        {"noise": 0.1, "loss": "squared", "learning_rate": 0.05},
        classes=(),
        target="value",
        level=partial(ideals.level, ideals.slope),
    ),
    "hills": Source(
        "Hills",
        "points",
        patterns.hills,
        _DEEP | {"loss": "squared", "activation": "tanh", "learning_rate": 0.005},
        classes=(),
        target="value",
        level=partial(ideals.level, ideals.hills),
    ),
    "painted": Source(
        "Paint",
        "points",
        patterns.nothing,
        {"train_share": 0.8, "hidden": (16,), "learning_rate": 0.1},
        settings=(*_POINTS, "classes"),
    ),
    "table": Source(
        "Your table",
        "table",
        None,
        {"train_share": 0.8, "hidden": (16,), "learning_rate": 0.05, "l2": 1e-4, "batch_size": 32},
        settings=("train_share", "data_seed"),
        shape=(),
    ),
}


def place_points(config: Config) -> tuple[Array, Array, Array, Array, float]:
    """Every point of a 2-D set, after the config's edits: see `patterns.place`."""
    pattern = config.source.loader
    assert pattern
    return patterns.place(pattern, config)


def _points(config: Config, source: Source) -> Dataset:
    points, answers, training, _, reach = place_points(config)
    classes = tuple(map(str, range(config.classes))) if source.classes is None else source.classes
    answers = answers.astype(np.intp if classes else np.float32)
    bounds = (-reach, reach, -reach, reach)
    plane = Plane(points[training], points[~training], bounds, features=config.features)
    return Dataset(
        plane.inputs(plane.train),
        answers[training],
        plane.inputs(plane.test),
        answers[~training],
        classes=classes,
        input_names=tuple(FEATURES[name][0] for name in config.features),
        plane=plane,
        target_name=source.target,
        level=source.level and partial(source.level, config),
    )


def _images(config: Config, source: Source) -> Dataset:
    assert source.loader
    x_train, y_train, x_test, y_test = source.loader(config)
    return Dataset(
        x_train.reshape(-1, math.prod(source.shape)),
        y_train,
        x_test.reshape(-1, math.prod(source.shape)),
        y_test,
        classes=source.classes or (),
        scale=1 / 255 if config.pixels == "unit" else 1.0,
        target_name=source.target,
        augmentation=source.augmentation,
        panel=source.panel,
        level=source.level and partial(source.level, config),
    )


def load_dataset(config: Config) -> Dataset:
    """The examples that a config describes."""
    source = config.source
    if source.kind == "table":
        raise ValueError("the table data set needs a file: give --csv FILE --target COLUMN")
    return (_images if source.kind == "images" else _points)(config, source)
