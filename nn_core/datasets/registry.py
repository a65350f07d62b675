"""Every data set has one entry here. Settings, presets, links and pages all derive from it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Array
from ..refusal import Refusal
from . import fashion, ideals, mnist, one_input, patterns, shapes
from .dataset import FEATURES, Augmentation, Dataset, Level, Panel, Plane
from .distortion import distort, distort_photos, distort_pictures
from .settings import DataSettings
from .splitting import TEST, TRAINING, VALIDATION, validation_count, with_validation

_SPLIT = ("train_share", "validation_share")
_CURVE = (*_SPLIT, "points", "noise", "data_seed", "scaled")
_IMAGES = ("train_size", "pixels", "distortion", "validation_share", "conv")
_PICTURES = ("colour", "distortion", "validation_share", "data_seed", "conv")
_POINTS = (*_SPLIT, "features", "added")
_SURFACE = (*_POINTS, "points", "noise", "data_seed", "removed")
_GENERATED = (*_SURFACE, "stratify", "rare_share")


@dataclass(frozen=True)
class Source:
    label: str
    kind: str  # "points" on a plane, a "curve" of one input, "images", or the visitor's own "table"
    loader: Callable[..., Any] | None  # a pattern, a curve's height, or what makes the images
    defaults: dict[str, Any] = field(default_factory=dict)  # where they are not `Config`'s own
    settings: tuple[str, ...] = _GENERATED  # of the settings that suit only some, its own
    shape: tuple[int, ...] = (2,)  # of one example
    classes: tuple[str, ...] | None = None  # none for regression; None if settings or a file say
    target: str = "class"
    augmentation: Augmentation = distort  # what the "distortion" setting does to a batch
    credit: str = ""
    level: Callable[[DataSettings, Dataset], Level | None] | None = None  # its best score
    panel: Panel | None = None  # for a set too large to score at every frame
    file: Path | None = None  # an image set's arrays
    task: str = ""  # follows "learning to" in the headline, if its kind does not say enough
    is_own: bool = False  # the visitor brings the examples, so no config alone can make them


_DEEP = {"points": 600, "noise": 0.05, "hidden": (16, 16), "optimizer": "adam", "batch_size": 30}


_CONV = {"conv": (8, 16), "hidden": (32,), "distortion": 1.0, "batch_size": 32, "steps": 1000}
_CONV |= {"optimizer": "adam", "learning_rate": 0.005, "decay": "linear"}


def _one_input(label: str, height: one_input.Height, **defaults: Any) -> Source:
    level = partial(one_input.level, height)
    defaults |= {"loss": "squared"}
    return Source(label, "curve", height, defaults, _CURVE, (1,), (), "y", level=level)


REGISTRY = {
    "moons": Source("Moons", "points", patterns.moons, level=partial(ideals.level, ideals.moons)),
    "mnist": Source(
        "MNIST",
        "images",
        None,
        {"hidden": (), "batch_size": 100},
        settings=(*_IMAGES, "styles"),
        shape=(28, 28),
        classes=tuple("0123456789"),
        target="digit",
        credit=mnist.MNIST_CREDIT,
        level=partial(mnist.level, mnist.MEASURED),
        panel=mnist.panel,
        file=mnist.MNIST_FILE,
        task="read handwritten digits",
    ),
    "fashion": Source(
        "Fashion",
        "images",
        None,
        {"hidden": (), "batch_size": 100, "learning_rate": 0.1, "decay": "linear"},
        settings=_IMAGES,
        shape=(28, 28),
        classes=fashion.CLASSES,
        target="item",
        augmentation=distort_photos,
        credit=fashion.CREDIT,
        level=partial(mnist.level, fashion.MEASURED),
        file=fashion.FILE,
        task="recognise ten kinds of clothing",
    ),
    "shapes": Source(
        "Shapes",
        "images",
        shapes.examples,
        _CONV | {"colour": True, "distortion": 0.0, "steps": 300},
        settings=(*_PICTURES, "shortcut"),
        shape=(28, 28),
        classes=shapes.CLASSES,
        target="picture",
        augmentation=distort_pictures,
        task="tell rings from crosses",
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
        settings=_SURFACE,
        classes=(),
        target="value",
        level=partial(ideals.level, ideals.slope),
    ),
    "hills": Source(
        "Hills",
        "points",
        patterns.hills,
        _DEEP | {"loss": "squared", "activation": "tanh", "learning_rate": 0.005},
        settings=_SURFACE,
        classes=(),
        target="value",
        level=partial(ideals.level, ideals.hills),
    ),
    "line": _one_input(
        "Line",
        one_input.line,
        points=100,
        noise=0.3,
        hidden=(),
        learning_rate=0.1,
        batch_size=1024,
        steps=100,
    ),
    "wave": _one_input(
        "Wave",
        one_input.wave,
        points=200,
        noise=0.1,
        activation="tanh",
        optimizer="adam",
        learning_rate=0.02,
        batch_size=50,
    ),
    "painted": Source(
        "Paint",
        "points",
        patterns.nothing,
        {"train_share": 0.8, "hidden": (16,), "learning_rate": 0.1},
        settings=(*_POINTS, "classes", "stratify"),
    ),
    "table": Source(
        "Your table",
        "table",
        None,
        {"train_share": 0.8, "hidden": (16,), "learning_rate": 0.05, "l2": 1e-4, "batch_size": 32},
        settings=(*_SPLIT, "data_seed", "stratify"),
        shape=(),
        task="predict a column of your table",
        is_own=True,
    ),
    "pictures": Source(
        "Your pictures",
        "images",
        None,
        _CONV | {"train_share": 0.8},
        settings=(*_PICTURES, "train_share"),
        shape=(28, 28),
        target="picture",
        augmentation=distort_pictures,
        task="tell your pictures apart",
        is_own=True,
    ),
}


def place_points(config: DataSettings) -> tuple[Array, Array, Array, Array, float]:
    """Every point of a 2-D set, after the config's edits: see `patterns.place`.

    The third array gives each point's part: 0 for test, 1 for training and 2 for validation.
    """
    pattern = REGISTRY[config.dataset].loader
    assert pattern
    points, answers, training, numbers, reach = patterns.place(pattern, config)
    parts = with_validation(training, config, answers) if config.validation_share else training
    return points, answers, parts, numbers, reach


def _points(config: DataSettings, source: Source) -> Dataset:
    points, answers, parts, _, reach = place_points(config)
    training, test, validation = (parts == part for part in (TRAINING, TEST, VALIDATION))
    classes = tuple(map(str, range(config.classes))) if source.classes is None else source.classes
    answers = answers.astype(np.intp if classes else np.float32)
    bounds = (-reach, reach, -reach, reach)
    plane = Plane(
        points[training],
        points[test],
        bounds,
        features=config.features,
        validation=points[validation],
    )
    return Dataset(
        plane.inputs(plane.train),
        answers[training],
        plane.inputs(plane.test),
        answers[test],
        classes=classes,
        input_names=tuple(FEATURES[name][0] for name in config.features),
        plane=plane,
        target_name=source.target,
        x_validation=plane.inputs(plane.validation),
        y_validation=answers[validation],
    )


def _curve(config: DataSettings, source: Source) -> Dataset:
    assert source.loader
    return one_input.examples(source.loader, config)


def _images(config: DataSettings, source: Source) -> Dataset:
    if source.loader:
        return source.loader(config)
    assert source.file
    x_train, y_train, x_test, y_test = mnist.images(source.file, config)
    x_train = x_train.reshape(-1, math.prod(source.shape))
    kept = len(y_train) - validation_count(len(y_train), config)  # the last, so none is copied
    return Dataset(
        x_train[:kept],
        y_train[:kept],
        x_test.reshape(-1, math.prod(source.shape)),
        y_test,
        classes=source.classes or (),
        scale=1 / 255 if config.pixels == "unit" else 1.0,
        target_name=source.target,
        augmentation=source.augmentation,
        panel=source.panel,
        x_validation=x_train[kept:],
        y_validation=y_train[kept:],
    )


def load_dataset(config: DataSettings) -> Dataset:
    """The examples that a config describes."""
    source = REGISTRY[config.dataset]
    if source.kind == "table":
        raise Refusal("the table data set needs a file: give --csv FILE --target COLUMN")
    if source.is_own:
        raise Refusal("the pictures data set needs pictures: give --pictures FOLDER or FILE.zip")
    data = {"images": _images, "points": _points, "curve": _curve}[source.kind](config, source)
    return replace(data, level=source.level and partial(source.level, config))
