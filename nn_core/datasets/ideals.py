"""The Bayes-optimal predictions for each pattern, made from its true formula and its noise.

Each function gives them for any points. No network can expect to do better.
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Array
from ..chance import random_stream
from . import patterns
from .dataset import BEST_POSSIBLE, Dataset, Level, accuracy
from .settings import DataSettings

Ideal = Callable[[DataSettings, Array], Array]

_TRACED = 150  # places along each class's curve


def _likeliest(points: Array, curves: list[Array], noise: float, rare: float) -> Array:
    """For each point, the curve most likely to have scattered it there (Bayes' rule).

    `rare` is the last curve's share of the points, or 0 if all have equal shares.
    """
    squares = np.stack([(curve**2).sum(axis=1) - 2 * points @ curve.T for curve in curves], axis=1)
    squares -= squares.min(axis=(1, 2), keepdims=True)
    chances = np.exp(-np.minimum(squares / (2 * noise**2 + 1e-9), 50)).sum(axis=2)
    if rare:
        chances[:, -1] *= rare / ((1 - rare) / (len(curves) - 1))
    return chances.argmax(axis=1)


def moons(config: DataSettings, points: Array) -> Array:
    _, _, centre, spread = patterns.unscaled_moons(config, random_stream(config.data_seed, "data"))
    curves = patterns.moon_curves(2 * _TRACED)
    return _likeliest(points * spread + centre, curves, config.noise, config.rare_share)


def circles(config: DataSettings, points: Array) -> Array:
    curves = patterns.circle_curves(2 * _TRACED)
    return _likeliest(points / patterns.OUTER_RADIUS, curves, config.noise, config.rare_share)


def blobs(config: DataSettings, points: Array) -> Array:
    centres = list(patterns.blob_centres(config)[:, None])
    return _likeliest(points, centres, 2 * config.noise, config.rare_share)


def xor(config: DataSettings, points: Array) -> Array:
    if not config.rare_share:
        return points[:, 0] * points[:, 1] < 0
    side = np.linspace(0.3, 2.5, 12)  # a grid stands for each of the four squares
    square = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)
    pairs = [np.concatenate([square * (1, sign), square * (-1, -sign)]) for sign in (1, -1)]
    return _likeliest(points, pairs, 2 * config.noise, config.rare_share)


def spiral(config: DataSettings, points: Array) -> Array:
    along = np.sqrt(np.linspace(0.01, 1, _TRACED))
    arms = [patterns.spiral_arm(along, arm) for arm in (0, 1)]
    return _likeliest(points, arms, config.noise, config.rare_share)


def slope(config: DataSettings, points: Array) -> Array:
    return patterns.slope_height(points)


def hills(config: DataSettings, points: Array) -> Array:
    return patterns.hills_height(points)


def level(ideal: Ideal, config: DataSettings, data: Dataset) -> Level | None:
    """The ideal answers' score on the test points. It is unknown once points are edited."""
    if config.added or config.removed or not data.plane:
        return None
    best = accuracy(ideal(config, data.plane.test), data.y_test, data.classes)
    return Level(best, best, BEST_POSSIBLE)
