"""Data sets with one input, x, and a value to predict, y: a network's answer is then a curve."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array
from ..chance import random_stream
from .dataset import BEST_POSSIBLE, Curve, Dataset, Level, accuracy
from .settings import DataSettings
from .splitting import TEST, TRAINING, VALIDATION, with_validation

WIDTH = 7.0  # x runs from 0 to this
CENTRE, SPREAD = 3.5, 2.0  # about its mean and its standard deviation

Height = Callable[[Array], Array]


def line(x: Array) -> Array:
    return 1 + 0.5 * x


def wave(x: Array) -> Array:
    return np.sin(1.5 * x)


def scaling(config: DataSettings) -> tuple[float, float]:
    """The centre that is subtracted from x, and the spread that x is then divided by."""
    return (CENTRE, SPREAD) if config.scaled else (0.0, 1.0)


def examples(height: Height, config: DataSettings) -> Dataset:
    """Points scattered above and below a true curve."""
    random = random_stream(config.data_seed, "data")
    x = random.uniform(0, WIDTH, config.points)
    y = (height(x) + random.normal(0, config.noise, config.points)).astype(np.float32)
    training = np.arange(config.points) < round(config.points * config.train_share)
    parts = with_validation(training, config)
    train, test, validation = (parts == part for part in (TRAINING, TEST, VALIDATION))
    bottom, top = np.floor(2 * min(y.min(), 0) - 0.4) / 2, np.ceil(2 * y.max() + 0.4) / 2
    bounds = (0.0, WIDTH, float(bottom), float(top))
    curve = Curve(x[train], x[test], x[validation], bounds, *scaling(config))
    return Dataset(
        curve.inputs(curve.train),
        y[train],
        curve.inputs(curve.test),
        y[test],
        input_names=("x",),
        target_name="y",
        curve=curve,
        x_validation=curve.inputs(curve.validation),
        y_validation=y[validation],
    )


def level(height: Height, config: DataSettings, data: Dataset) -> Level:
    """The true curve's score on the test points."""
    assert data.curve
    best = accuracy(height(data.curve.test), data.y_test, ())
    return Level(best, best, BEST_POSSIBLE)
