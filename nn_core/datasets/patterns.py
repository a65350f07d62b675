"""Patterns of points on a plane, each made from a recipe.

Moons, circles and blobs are scikit-learn's, point for point, so they draw from its generator.
"""

from collections.abc import Callable
from functools import wraps

import numpy as np
from numpy.random import Generator, RandomState

from ..arrays import Array
from ..chance import random_stream
from .settings import DataSettings

REACH = 3.0  # 2-D patterns lie within about this distance of the origin, along each axis
OUTER_RADIUS = 2.2  # of the circles

Examples = tuple[Array, Array]  # points (examples, 2) and their answers
Pattern = Callable[[DataSettings, Generator], Examples]


def imbalanced_labels(
    points: int, training: int, classes: int, share: float, random: Generator
) -> Array:
    """The training points' labels, then the test points'. The last class has a `share` of each."""
    rare = max(round(points * share), 2)
    rare_training = min(max(round(rare * training / points), 1), rare - 1)
    parts = []
    for size, count in (training, rare_training), (points - training, rare - rare_training):
        labels = np.arange(size) % (classes - 1)
        labels[:count] = classes - 1
        parts.append(random.permutation(labels))
    return np.concatenate(parts)


def points_for(labels: Array, draw: Callable[[], Examples]) -> Array:
    """A point for each label. The pattern is drawn again until each class has enough points."""
    points, is_empty = np.zeros((len(labels), 2)), np.ones(len(labels), bool)
    while is_empty.any():
        drawn, answers = draw()
        for label in np.unique(labels):
            spare = drawn[answers == label]
            rows = np.flatnonzero(is_empty & (labels == label))[: len(spare)]
            points[rows], is_empty[rows] = spare[: len(rows)], False
    return points


def _with_rare_class(pattern: Pattern) -> Pattern:
    """Makes a pattern obey `rare_share`."""

    @wraps(pattern)
    def draw(config: DataSettings, random: Generator) -> Examples:
        if not config.rare_share:
            return pattern(config, random)
        sizes = config.points, _training_count(config)
        labels = imbalanced_labels(*sizes, config.classes, config.rare_share, random)
        return points_for(labels, lambda: pattern(config, random)), labels

    return draw


def _ring(angles: Array) -> Array:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _shuffled(groups: list[Array], random: RandomState) -> Examples:
    """The groups' points in a random order, each with its group's number."""
    labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    order = random.permutation(len(labels))
    return np.concatenate(groups)[order], labels[order]


def _scattered(curves: list[Array], noise: float, random: Generator) -> Examples:
    state = RandomState(random.integers(2**32))
    points, labels = _shuffled(curves, state)
    return points + state.normal(0, noise, points.shape), labels


def moon_curves(count: int) -> list[Array]:
    upper, lower = (_ring(np.linspace(0, np.pi, half)) for half in (count // 2, (count + 1) // 2))
    return [upper, 1 - lower - (0, 0.5)]


@_with_rare_class
def _moons(config: DataSettings, random: Generator) -> Examples:
    return _scattered(moon_curves(config.points), config.noise, random)


def unscaled_moons(config: DataSettings, random: Generator) -> tuple[Array, Array, Array, Array]:
    """The points and their labels, then the centre and spread of the training points."""
    points, labels = _moons(config, random)
    training = points[: _training_count(config)]
    return points, labels, training.mean(axis=0), training.std(axis=0) + 1e-12


def moons(config: DataSettings, random: Generator) -> Examples:
    points, labels, centre, spread = unscaled_moons(config, random)
    return (points - centre) / spread, labels


def circle_curves(count: int) -> list[Array]:
    halves = count // 2, (count + 1) // 2
    outer, inner = (_ring(np.linspace(0, 2 * np.pi, half, endpoint=False)) for half in halves)
    return [outer, 0.45 * inner]


@_with_rare_class
def circles(config: DataSettings, random: Generator) -> Examples:
    points, labels = _scattered(circle_curves(config.points), config.noise, random)
    return OUTER_RADIUS * points, labels


def blob_centres(config: DataSettings) -> Array:
    return 1.8 * _ring(np.pi / 4 + 2 * np.pi * np.arange(config.classes) / config.classes)


@_with_rare_class
def blobs(config: DataSettings, random: Generator) -> Examples:
    centres = blob_centres(config)
    counts = np.bincount(np.arange(config.points) % config.classes)
    state = RandomState(random.integers(2**32))
    groups = [
        state.normal(centre, 2 * config.noise, (count, 2))
        for centre, count in zip(centres, counts, strict=True)
    ]
    return _shuffled(groups, state)


@_with_rare_class
def xor(config: DataSettings, random: Generator) -> Examples:
    shape = (config.points, 2)
    points = random.uniform(0.2, 2.6, shape) * random.choice([-1, 1], shape)
    labels = points[:, 0] * points[:, 1] < 0
    return points + random.normal(0, 2 * config.noise, shape), labels


def spiral_arm(along: Array, arm: Array | int) -> Array:
    angles = 3.5 * np.pi * along + np.pi * arm
    return 2.7 * along[:, None] * np.column_stack([np.sin(angles), np.cos(angles)])


@_with_rare_class
def spiral(config: DataSettings, random: Generator) -> Examples:
    labels = np.arange(config.points) % 2
    along = np.sqrt(random.uniform(0.01, 1, config.points))  # evenly spread along each arm
    points = spiral_arm(along, labels)
    return points + random.normal(0, config.noise, points.shape), labels


def slope_height(points: Array) -> Array:
    return points.sum(axis=1) / 5


def slope(config: DataSettings, random: Generator) -> Examples:
    points = random.uniform(-2.8, 2.8, (config.points, 2))
    return points, slope_height(points) + random.normal(0, config.noise, config.points)


def hills_height(points: Array) -> Array:
    return np.cos(1.5 * points[:, 0]) * np.sin(points[:, 1])


def hills(config: DataSettings, random: Generator) -> Examples:
    points = random.uniform(-2.8, 2.8, (config.points, 2))
    return points, hills_height(points) + random.normal(0, config.noise, config.points)


def nothing(config: DataSettings, random: Generator) -> Examples:
    return np.empty((0, 2)), np.empty(0)


def _training_count(config: DataSettings) -> int:
    return round(config.points * config.train_share)


def place(pattern: Pattern, config: DataSettings) -> tuple[Array, Array, Array, Array, float]:
    """Every point left after the edits: (points, answers, is training, numbers, reach).

    Generated points are numbered from 0, as `removed` counts them, and added ones from -1 down.
    The reach, half the side of the square to draw, takes no notice of edits, so it holds still.
    """
    points, answers = pattern(config, random_stream(config.data_seed, "data"))
    reach = float(np.ceil(np.abs(points).max() * 2.1) / 2) if len(points) else REACH
    numbers = np.setdiff1d(np.arange(len(points)), config.removed).astype(int)
    added = np.reshape(config.added, (-1, 3))
    order = np.arange(len(added))
    share = config.train_share if pattern is nothing else 1
    added_to_training = np.ceil((order + 1) * share) > np.ceil(order * share)
    return (
        np.concatenate([points[numbers], added[:, :2]]),
        np.concatenate([answers[numbers], added[:, 2]]),
        np.concatenate([numbers < _training_count(config), added_to_training]),
        np.concatenate([numbers, -1 - order]),
        reach,
    )
