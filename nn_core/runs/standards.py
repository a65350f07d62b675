"""The baselines that a run is compared with: guessing, and the best score known for its data.

Where none is known, as for a painting or a table, simple methods are tried on the same rows.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..datasets import Dataset, Level, accuracy
from .fitting import Run
from .scoring import Scores, sample

NEIGHBOURS = 5
FEWEST = 10  # test rows; with fewer, only the training score is judged


@dataclass(frozen=True)
class Standard:
    scores: Scores  # of the network as trained, with no node switched off
    part: str  # the rows judged: "test", "validation" or "training"
    rows: int
    score: float
    guess: float  # the score of always choosing the commonest training class, or the mean
    level: Level
    slack: float  # how far under par is still fine

    @property
    def falls_short(self) -> bool:
        only_guesses = self.score <= self.guess < self.level.par - self.luck
        return only_guesses or self.score < self.level.par - self.slack

    @property
    def luck(self) -> float:
        """How far above guessing chance alone may put a score."""
        return max(0.01, 1.5 * math.sqrt((self.guess * (1 - self.guess) or 0.1) / self.rows))


def _vote(data: Dataset, answers: Array) -> Array:
    """The commonest class in each row of answers, or their mean value."""
    if not data.classes:
        return answers.mean(axis=1)
    return (answers[..., None] == np.arange(len(data.classes))).sum(axis=1).argmax(axis=1)


def _distances(asked: Array, known: Array) -> Array:
    return (known**2).sum(axis=1) - 2 * asked @ known.T  # squared, less a constant in each row


def neighbours_score(data: Dataset) -> float:
    """The leave-one-out score of k-nearest neighbours on the training set."""
    x, y = data.inputs(sample(data.x_train, 600)), sample(data.y_train, 600)
    if len(x) <= 2 * NEIGHBOURS or not y.var():
        return 0.0
    distances = _distances(x, x)
    np.fill_diagonal(distances, np.inf)
    nearest = np.argpartition(distances, NEIGHBOURS, axis=1)[:, :NEIGHBOURS]
    return accuracy(_vote(data, y[nearest]), y, data.classes)


def _few(data: Dataset) -> tuple[Array, Array, Array, Array]:
    """A sample of the rows, small enough for a simple method to take milliseconds."""
    limit = 1000 if data.x_train.shape[1] <= 200 else 400
    arrays = data.x_train, data.y_train, data.x_test, data.y_test
    x, y, x_test, y_test = (sample(array, limit) for array in arrays)
    return data.inputs(x), y, data.inputs(x_test), y_test


def _test_score(data: Dataset, scores: Array, answers: Array) -> float:
    return accuracy(scores.argmax(axis=1) if data.classes else scores[:, 0], answers, data.classes)


def linear_score(data: Dataset) -> float:
    """The test score of ridge regression, which needs no training steps."""
    x, y, x_test, y_test = _few(data)
    targets = data.targets(y, "softmax")
    centre, middle = x.mean(axis=0), targets.mean(axis=0)
    x = (x - centre).astype(float)
    ridge = 1e-6 + x.var() * x.shape[1]
    if len(x) < x.shape[1]:  # the same weights, from the smaller of two systems
        weights = x.T @ np.linalg.solve(x @ x.T + ridge * np.eye(len(x)), targets - middle)
    else:
        weights = np.linalg.solve(x.T @ x + ridge * np.eye(x.shape[1]), x.T @ (targets - middle))
    return _test_score(data, (x_test - centre) @ weights + middle, y_test)


def curved_score(data: Dataset) -> float:
    """The test score of kernel ridge regression: a smooth bump on each training row."""
    x, y, x_test, y_test = _few(data)
    x, targets = sample(x, 600), data.targets(sample(y, 600), "softmax")
    reach, middle = 2 * x.var(axis=0).sum() + 1e-9, targets.mean(axis=0)

    def bumps(rows: Array) -> Array:
        squares = _distances(rows, x) + (rows**2).sum(axis=1, keepdims=True)
        return np.exp(-np.maximum(squares, 0) / reach)

    heights = np.linalg.solve(bumps(x) + 0.05 * np.eye(len(x)), targets - middle)
    return _test_score(data, bumps(x_test) @ heights + middle, y_test)


def nearest_score(data: Dataset) -> float:
    """The best test score of a vote among the nearest 1, 5 or 15 training rows."""
    x, y, x_test, y_test = _few(data)
    distances, votes = _distances(x_test, x), []
    for _ in range(min(3 * NEIGHBOURS, len(x))):
        nearest = distances.argmin(axis=1)
        distances[np.arange(len(nearest)), nearest] = np.inf
        votes.append(y[nearest])
    answers = (_vote(data, np.array(votes[:count]).T) for count in (1, NEIGHBOURS, len(votes)))
    return max(accuracy(each, y_test, data.classes) for each in answers)


def _unhindered(data: Dataset) -> Dataset:
    """2-D data with x₁ and x₂ as its inputs, whichever features the network was given."""
    if not data.plane or data.plane.features == ("x1", "x2"):
        return data
    plane = replace(data.plane, features=("x1", "x2"))
    return replace(data, x_train=plane.inputs(plane.train), x_test=plane.inputs(plane.test))


def _level(data: Dataset) -> Level:
    if len(data.y_test) < FEWEST:
        best, who = neighbours_score(_unhindered(data)), "a nearest-neighbour model gets"
    elif known := data.level and data.level(data):
        return known
    else:
        best, who = max(
            (linear_score(data), "a linear model gets"),
            (curved_score(_unhindered(data)), "a kernel regression model gets"),
            (nearest_score(_unhindered(data)), "a nearest-neighbour model gets"),
        )
    return Level(best, best, who)


def standard(run: Run) -> Standard:
    """Give it `run.without_test()`, so that any validation rows are the ones judged."""
    data = run.data
    kept = [each for each in run.history if each.step == run.kept.step]
    scores = kept[-1] if run.config.off and kept else run.final
    if len(data.y_test) >= FEWEST:
        part, answers, score = data.judged_on, data.y_test, scores.test_accuracy
    else:
        part, answers, score = "training", data.y_train, scores.train_accuracy
    level, rows = _level(data), len(answers)
    missed = min(max(1 - level.par, 0), 1)
    if data.classes:
        guess = float((answers == np.bincount(data.y_train).argmax()).mean())
        usual = 0.03 if rows >= 5000 else 0.05
        chance = math.sqrt(missed * (1 - missed) / rows)
    else:
        guess, usual, chance = 0.0, 0.08, missed * math.sqrt(2 / rows)
    # Where guessing comes close to par, as when one class is rare, small losses matter.
    slack = max(min(usual, (level.par - guess) / 2), min(chance, 0.1), 1.5 / rows, 0.01)
    if data.classes and not data.level:
        # The level is the best of several methods on these very rows, so it had some luck too.
        slack = max(slack, min(2.5 / rows, 0.1))
    return Standard(scores, part, rows, score, guess, level, slack)
