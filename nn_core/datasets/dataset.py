"""A data set is examples with their targets, split into a training set and a test set.

Some training rows may be held out for validation: to choose settings by, with the test unseen.
A data set also knows how to present rows to a network: float32 inputs, and target scores.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np

from ..arrays import Array
from ..chance import random_stream
from ..losses import LOSSES
from .distortion import distort
from .settings import DataSettings
from .styles import restyle

# (inputs, strength, chance, answers) -> the inputs, each changed a little
Augmentation = Callable[[Array, float, np.random.Generator, Array], Array]

# ("train" or "test", its number of rows) -> a few rows, and weights that make them stand for all
Panel = Callable[[str, int], tuple[Array, Array]]

# The input features that can be made from a point (x1, x2): name -> (label, formula).
FEATURES: dict[str, tuple[str, Callable[[Array, Array], Array]]] = {
    "x1": ("x₁", lambda x1, x2: x1),
    "x2": ("x₂", lambda x1, x2: x2),
    "x1_squared": ("x₁²", lambda x1, x2: x1**2),
    "x2_squared": ("x₂²", lambda x1, x2: x2**2),
    "x1_x2": ("x₁x₂", lambda x1, x2: x1 * x2),
    "sin_x1": ("sin x₁", lambda x1, x2: np.sin(x1)),
    "sin_x2": ("sin x₂", lambda x1, x2: np.sin(x2)),
}


LEAST_SPREAD = 2  # of 255. A picture that varies less is blank, so its noise is not magnified
BEST_POSSIBLE = "the best possible is about"  # where only the noise limits the score


@dataclass(frozen=True)
class Level:
    """The test score that some examples are known to allow."""

    best: float
    par: float  # what a sound run should come close to, even with a plain network
    who: str  # words to put before `best`, such as "a linear model gets"


@dataclass(frozen=True, eq=False)
class Plane:
    """Where 2-D examples lie, in the units in which they are drawn."""

    train: Array = field(repr=False)  # (examples, 2), row for row with x_train
    test: Array = field(repr=False)
    bounds: tuple[float, float, float, float]  # left, right, bottom, top
    axes: tuple[str, str] = ("x₁", "x₂")
    features: tuple[str, ...] = ("x1", "x2")
    centre: tuple[float, float] = (0.0, 0.0)
    spread: tuple[float, float] = (1.0, 1.0)
    validation: Array = field(default_factory=lambda: np.empty((0, 2)), repr=False)

    def inputs(self, points: Array) -> Array:
        """The network's inputs for any points of the plane."""
        x1, x2 = ((points - self.centre) / self.spread).T
        columns = [FEATURES[name][1](x1, x2) for name in self.features]
        return np.stack(columns, axis=1).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Curve:
    """Where examples with one input lie, in the units in which they are drawn. Their y is as is."""

    train: Array = field(repr=False)  # (examples,): each one's x, row for row with x_train
    test: Array = field(repr=False)
    validation: Array = field(repr=False)
    bounds: tuple[float, float, float, float]  # left, right, bottom, top
    centre: float = 0.0
    spread: float = 1.0
    axes: tuple[str, str] = ("x", "y")

    @property
    def input_name(self) -> str:
        """What the network is given, and so what its weights multiply."""
        if (self.centre, self.spread) == (0, 1):
            return self.axes[0]
        return f"({self.axes[0]} − {self.centre:g}) ÷ {self.spread:g}"

    def inputs(self, x: Array) -> Array:
        """The network's inputs, (examples, 1), for any values of x."""
        return ((x - self.centre) / self.spread).astype(np.float32)[:, None]


@dataclass(frozen=True, eq=False)
class Dataset:
    x_train: Array  # (examples, inputs): float32, or uint8 pixels
    y_train: Array  # (examples,): class numbers, or float32 values to predict
    x_test: Array
    y_test: Array
    classes: tuple[str, ...] = ()  # none for regression
    input_names: tuple[str, ...] = ()  # none for pixels
    scale: float = 1.0  # inputs are multiplied by this on their way in
    plane: Plane | None = None
    target_name: str = ""
    target_centre: float = 0.0  # for regression, y * target_spread + target_centre is in real units
    target_spread: float = 1.0
    preparation: dict[str, Any] | None = None  # how a table's raw rows became inputs, as JSON
    augmentation: Augmentation = distort
    panel: Panel | None = None
    level: Callable[[Dataset], Level | None] | None = None  # built-in sets know theirs
    curve: Curve | None = None
    x_validation: Array = field(default_factory=lambda: np.empty((0, 0), np.float32))
    y_validation: Array = field(default_factory=lambda: np.empty(0, np.intp))
    # These three are for a caller's arrays: see tables/arrays.py.
    labels: tuple[Any, ...] = ()  # the classes as they were given, such as True or 7
    pixel_range: tuple[float, float] = (0, 255)  # the values that became 0 and 255
    notes: tuple[str, ...] = ()  # what was done to the rows and columns
    # These three are for pictures: see albums/album.py.
    channels: int = 1  # or 3: a row then holds the red pixels, then the green, then the blue
    is_standardised: bool = False  # each picture gets mean 0 and standard deviation 1 on its way in
    doubt: str = ""  # why the score on the rows that are judged cannot be trusted, if so

    def __repr__(self) -> str:
        counts = {"training": self.y_train, "validation": self.y_validation, "test": self.y_test}
        examples = ", ".join(f"{len(y):,} {part}" for part, y in counts.items() if len(y))
        inputs = math.prod(self.x_train.shape[1:])
        names = ", ".join(map(str, self.classes[:10])) + ", …" * (len(self.classes) > 10)
        target = f"{len(self.classes)} classes: {names}" if self.classes else "a value to predict"
        width = f"{inputs:,} {'pixel' if self.is_images else 'input'}{'s' * (inputs > 1)}"
        return f"<Dataset: {examples or 'no'} examples; {width}; {target}>"

    @property
    def is_drawn(self) -> bool:
        """Whether it has so few inputs that a picture can show the answer to every one."""
        return bool(self.plane or self.curve)

    @property
    def judged_on(self) -> str:
        """The set on which settings are judged: validation if there is any, or else test."""
        return "validation" if len(self.y_validation) else "test"

    def without_test(self) -> Dataset:
        """A copy with any validation set in place of the test set, which then cannot leak."""
        if self.judged_on == "test":
            return self
        return replace(
            self,
            x_test=self.x_validation,
            y_test=self.y_validation,
            plane=self.plane and replace(self.plane, test=self.plane.validation),
            curve=self.curve and replace(self.curve, test=self.curve.validation),
            panel=None,
        )

    @property
    def is_images(self) -> bool:
        return bool(self.x_train.dtype == np.uint8)

    @property
    def image_shape(self) -> tuple[int, ...]:
        """The height and width of an example, if they are square images; in colour, after a 3."""
        side = math.isqrt(self.x_train.shape[1] // self.channels)
        shape = (side, side) if self.channels == 1 else (self.channels, side, side)
        return shape if self.is_images and math.prod(shape) == self.x_train.shape[1] else ()

    def outputs(self, loss: str) -> int:
        """How many scores a network needs."""
        return class_targets(len(self.classes), loss).shape[1] if self.classes else 1

    def inputs(self, x: Array) -> Array:
        """Rows of x_train or x_test, as the network takes them."""
        if self.is_standardised:
            return standardised(x)
        if self.scale == 1:
            return np.asarray(x, np.float32)
        inputs = x.astype(np.float32)
        inputs *= self.scale
        return inputs

    def targets(self, y: Array, loss: str) -> Array:
        """The scores that would be right for the answers `y`."""
        if not self.classes:
            return y[..., None]
        return class_targets(len(self.classes), loss).take(y, axis=0)

    def batch(self, rows: Array, loss: str) -> tuple[Array, Array]:
        """The inputs and targets of some training rows."""
        x, y = self.x_train.take(rows, axis=0), self.y_train.take(rows)
        return self.inputs(x), self.targets(y, loss)

    def training_batch(self, rows: Array, config: DataSettings, step: int) -> tuple[Array, Array]:
        """One step's mini-batch, after any data augmentation."""
        inputs, targets = self.batch(rows, config.loss)
        if config.distortion or config.styles:
            inputs = self._augmented(inputs, self.y_train[rows], config, step)
        return inputs, targets

    def _augmented(self, inputs: Array, labels: Array, config: DataSettings, step: int) -> Array:
        if config.styles:
            random = random_stream(config.seed, "styles", step)
            inputs, labels = restyle(inputs, labels, config.styles, random)
        if config.distortion:
            random = random_stream(config.seed, "distortion", step)
            inputs = self.augmentation(inputs, config.distortion, random, labels)
        return inputs


def standardised(pictures: Array) -> Array:
    """Each row of pixels with mean 0 and standard deviation 1.

    Photos differ in brightness and contrast, which would otherwise hide what is in them.
    """
    inputs = pictures.astype(np.float32)
    inputs -= inputs.mean(axis=-1, keepdims=True)
    return inputs / np.maximum(inputs.std(axis=-1, keepdims=True), LEAST_SPREAD)


@cache
def _targets(classes: int, wrong: float, shares_a_score: bool) -> Array:
    rows = np.where(np.eye(classes), 1, wrong).astype(np.float32)
    return rows[:, 1:].copy() if classes == 2 and shares_a_score else rows


def class_targets(classes: int, loss: str) -> Array:
    """A row of targets for each class: 1 for the class itself, and 0 or -1 for the others."""
    record = LOSSES[loss]
    return _targets(classes, record.wrong, bool(record.log_odds))


def accuracy(given: Array, answers: Array, classes: tuple[str, ...]) -> float:
    """The share of predictions that are right or, with no classes, R²."""
    if classes:
        return float((given == answers).mean())
    return float(1 - ((given - answers) ** 2).mean() / answers.var()) if answers.var() else math.nan
