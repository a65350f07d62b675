"""The baselines that a run is compared with: guessing, and the best score known for its data.

Where none is known, as for a painting or a table, simple methods are tried on the same rows.
Where a class is rare, every score here is a balanced accuracy, and those methods use class weights.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Amount, Array
from ..datasets import Dataset, Level, accuracy
from ..losses import balanced_weights
from .balance import Balance, balance
from .fitting import Run
from .metrics import balanced_accuracy
from .pausing import piece
from .scoring import Scores, rows_of_each_class, sample

NEIGHBOURS = 5
FEWEST = 10  # test rows; with fewer, only the training score is judged
BASELINE_ROWS = 1000  # the most that a simple method is given


@dataclass(frozen=True)
class Standard:
    scores: Scores  # of the network as trained, with no node switched off
    part: str  # the rows judged: "test", "validation" or "training"
    rows: int
    score: float
    guess: float  # the score of always choosing the commonest training class, or the mean
    level: Level
    slack: float  # how far under par is still fine
    balance: Balance | None = None  # if the accuracies here are balanced ones

    @property
    def effective_rows(self) -> float:
        """The number of rows that decides how reliable the score is."""
        return self.balance.rows if self.balance else self.rows

    @property
    def falls_short(self) -> bool:
        only_guesses = self.score <= self.guess < self.level.par - self.luck
        return only_guesses or self.score < self.level.par - self.slack

    @property
    def luck(self) -> float:
        """How far above guessing chance alone may put a score."""
        variance = (self.guess * (1 - self.guess) or 0.1) / self.effective_rows
        return max(0.01, 1.5 * math.sqrt(variance))


def _vote(data: Dataset, answers: Array, class_weights: Amount = 1.0) -> Array:
    """The commonest class in each row of answers, or their mean value."""
    if not data.classes:
        return answers.mean(axis=1)
    votes = (answers[..., None] == np.arange(len(data.classes))).sum(axis=1)
    return (votes * class_weights).argmax(axis=1)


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


def _sample(x: Array, y: Array, limit: int, balanced: bool) -> tuple[Array, Array]:
    rows = rows_of_each_class(y, limit) if balanced else sample(np.arange(len(y)), limit)
    return x[rows], y[rows]


def _few(data: Dataset, balanced: bool) -> tuple[Array, Array, Array, Array]:
    """A sample of the rows, small enough for a simple method to take milliseconds."""
    limit = BASELINE_ROWS if data.x_train.shape[1] <= 200 else 400
    x, y = _sample(data.x_train, data.y_train, limit, balanced)
    x_test, y_test = _sample(data.x_test, data.y_test, limit, balanced)
    return data.inputs(x), y, data.inputs(x_test), y_test


def _row_weights(data: Dataset, y: Array, balanced: bool) -> Array:
    return np.take(balanced_weights(y, len(data.classes)), y) if balanced else np.ones(len(y))


def _scored(data: Dataset, given: Array, answers: Array, balanced: bool) -> float:
    if balanced:
        return balanced_accuracy(answers, given, len(data.classes))
    return accuracy(given, answers, data.classes)


def _test_score(data: Dataset, scores: Array, answers: Array, balanced: bool) -> float:
    return _scored(data, scores.argmax(axis=1) if data.classes else scores[:, 0], answers, balanced)


def linear_scores(data: Dataset, balanced: bool) -> tuple[Array, Array]:
    """Ridge regression, which needs no training steps: some test rows' scores and their answers."""
    x, y, x_test, y_test = _few(data, balanced)
    targets, counted = data.targets(y, "softmax"), _row_weights(data, y, balanced)
    centre, middle = np.average(x, 0, counted), np.average(targets, 0, counted)
    x, targets = (np.sqrt(counted)[:, None] * each for each in (x - centre, targets - middle))
    ridge = 1e-6 + x.var() * x.shape[1]
    if len(x) < x.shape[1]:  # the same weights, from the smaller of two systems
        weights = x.T @ np.linalg.solve(x @ x.T + ridge * np.eye(len(x)), targets)
    else:
        weights = np.linalg.solve(x.T @ x + ridge * np.eye(x.shape[1]), x.T @ targets)
    return (x_test - centre) @ weights + middle, y_test


def curved_scores(data: Dataset, balanced: bool) -> tuple[Array, Array]:
    """The same for kernel ridge regression: a smooth bump on each training row."""
    x, y, x_test, y_test = _few(data, balanced)
    x, y = _sample(x, y, 600, balanced)
    targets, counted = data.targets(y, "softmax"), _row_weights(data, y, balanced)
    reach, middle = 2 * x.var(axis=0).sum() + 1e-9, np.average(targets, 0, counted)

    def bumps(rows: Array) -> Array:
        squares = _distances(rows, x) + (rows**2).sum(axis=1, keepdims=True)
        return np.exp(-np.maximum(squares, 0) / reach)

    heights = np.linalg.solve(bumps(x) + np.diag(0.05 / counted), targets - middle)
    return bumps(x_test) @ heights + middle, y_test


def linear_score(data: Dataset, balanced: bool = False) -> float:
    return _test_score(data, *linear_scores(data, balanced), balanced)


def curved_score(data: Dataset, balanced: bool = False) -> float:
    return _test_score(data, *curved_scores(data, balanced), balanced)


def nearest_score(data: Dataset, balanced: bool = False) -> float:
    """The best test score of a vote among the nearest 1, 5 or 15 training rows."""
    x, y, x_test, y_test = _few(data, balanced)
    distances, votes = _distances(x_test, x), []
    for _ in range(min(3 * NEIGHBOURS, len(x))):
        nearest = distances.argmin(axis=1)
        distances[np.arange(len(nearest)), nearest] = np.inf
        votes.append(y[nearest])
    weights = np.array(balanced_weights(y, len(data.classes)) if balanced else 1)
    counts = (1, NEIGHBOURS, len(votes))
    answers = (_vote(data, np.array(votes[:count]).T, weights) for count in counts)
    return max(_scored(data, each, y_test, balanced) for each in answers)


def _unhindered(data: Dataset) -> Dataset:
    """2-D data with x₁ and x₂ as its inputs, whichever features the network was given."""
    if not data.plane or data.plane.features == ("x1", "x2"):
        return data
    plane = replace(data.plane, features=("x1", "x2"))
    return replace(data, x_train=plane.inputs(plane.train), x_test=plane.inputs(plane.test))


def _level(data: Dataset, balanced: bool) -> Level:
    if len(data.y_test) < FEWEST:
        best, who = neighbours_score(_unhindered(data)), "a nearest-neighbour model gets"
    elif not balanced and (known := data.level and data.level(data)):
        return known
    else:
        best, who = max(
            (linear_score(data, balanced), "a linear model gets"),
            (curved_score(_unhindered(data), balanced), "a kernel regression model gets"),
            (nearest_score(_unhindered(data), balanced), "a nearest-neighbour model gets"),
        )
    return Level(best, best, who)


def kept_scores(run: Run) -> Scores:
    """The scores of the network as trained, with no node switched off."""
    kept = [each for each in run.history if each.step == run.kept.step]
    return kept[-1] if run.config.off and kept else run.final


def standard(run: Run) -> Standard:
    """Give it `run.without_test()`, so that any validation rows are the ones judged."""
    data, scores = run.data, kept_scores(run)
    figures = balance(run) if len(data.y_test) >= FEWEST else None
    if figures:
        scores = replace(
            scores, train_accuracy=figures.train_accuracy, test_accuracy=figures.test_accuracy
        )
    if len(data.y_test) >= FEWEST:
        part, answers, score = data.judged_on, data.y_test, scores.test_accuracy
    else:
        part, answers, score = "training", data.y_train, scores.train_accuracy
    level, rows = piece(_level, data, bool(figures)), figures.rows if figures else len(answers)
    missed = min(max(1 - level.par, 0), 1)
    if data.classes:
        guess = float((answers == np.bincount(data.y_train).argmax()).mean())
        if figures:
            guess = 1 / np.count_nonzero(figures.counts)
        usual = 0.03 if rows >= 5000 else 0.05
        # A balanced score turns on a few rare rows, so it is allowed twice its standard error.
        chance = math.sqrt(missed * (1 - missed) / rows) * (2 if figures else 1)
    else:
        guess, usual, chance = 0.0, 0.08, missed * math.sqrt(2 / rows)
    # Where guessing comes close to par, small losses matter.
    slack = max(min(usual, (level.par - guess) / 2), min(chance, 0.1), 1.5 / rows, 0.01)
    if data.classes and (figures or not data.level):
        # The level is the best of several methods on these very rows, so it had some luck too.
        slack = max(slack, min(2.5 / rows, 0.1))
    return Standard(scores, part, len(answers), score, guess, level, slack, figures)
