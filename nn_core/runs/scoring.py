"""What a network predicts, and how good those predictions are."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..arrays import Array
from ..config import Config
from ..datasets import Dataset
from ..losses import LOSSES, log_softmax, penalty
from ..network import Network, forward
from ..schedules import rates_after

SAMPLE = 500  # rows scored for a live figure: a whole test set costs as much as dozens of steps
_CHUNK = 250  # rows turned into floats at a time


@dataclass(frozen=True)
class Scores:
    """One step's figures. For regression "accuracy" is R². What cannot be measured is NaN."""

    step: int
    train_loss: float  # both losses leave out the penalty, so that they can be compared
    test_loss: float
    penalty: float
    train_accuracy: float
    test_accuracy: float
    margin_accuracy: float  # hinge loss only: training examples with a margin of 1 or more


@lru_cache(maxsize=32)
def _chosen(count: int, limit: int) -> Array:
    # At random, not evenly spaced: MNIST alternates between two groups of writers.
    return np.sort(np.random.default_rng(0).choice(count, limit, replace=False))


def sample(rows: Array, limit: int | None = SAMPLE) -> Array:
    """At most `limit` rows, always the same ones."""
    if limit is None or len(rows) <= limit:
        return rows
    return rows.take(_chosen(len(rows), limit), axis=0)


def scores_for(network: Network, data: Dataset, x: Array) -> Array:
    """The network's scores for rows of x_train or x_test, (examples, outputs)."""
    chunks = (x[first : first + _CHUNK] for first in range(0, max(len(x), 1), _CHUNK))
    return np.concatenate([forward(network, data.inputs(chunk))[-1] for chunk in chunks])


def class_scores(scores: Array) -> Array:
    """A score for every class. A lone score speaks for the second class and against the first."""
    return np.concatenate([-scores, scores], axis=-1) if scores.shape[-1] == 1 else scores


def probabilities(scores: Array) -> Array:
    """The softmax of the scores. After other losses than softmax, only its order is meaningful."""
    return np.exp(log_softmax(class_scores(scores)))


def confusion(answers: Array, predicted: Array, classes: int) -> Array:
    """How many examples of each true class (row) were given each class (column)."""
    pairs = answers.astype(np.intp) * classes + predicted
    return np.bincount(pairs, minlength=classes**2).reshape(classes, classes)


def switch_off(network: Network, neurons: Iterable[tuple[int, int]]) -> Network:
    """A copy in which nothing listens to the given (layer, node) pairs, counted from 1."""
    network = network.copy()
    for layer, node in neurons:
        network.weights[layer][node - 1] = 0
    return network


def _measure(
    network: Network, data: Dataset, x: Array, y: Array, loss: str
) -> tuple[float, float, float]:
    if len(x) == 0:
        return math.nan, math.nan, math.nan
    scores, targets = scores_for(network, data, x), data.targets(y, loss)
    if data.classes:
        accuracy = (class_scores(scores).argmax(axis=1) == y).mean()
    else:
        accuracy = 1 - ((scores - targets) ** 2).mean() / y.var() if y.var() else math.nan
    margins = (targets * scores >= 1).all(axis=1).mean() if loss == "hinge" else math.nan
    return float(LOSSES[loss](scores, targets)[0]) + 0.0, float(accuracy), float(margins)


@np.errstate(all="ignore")  # a network about to diverge may overflow here first
def score(
    config: Config,
    data: Dataset,
    network: Network,
    step: int,
    train_limit: int | None = SAMPLE,
    test_limit: int | None = SAMPLE,
) -> Scores:
    """Measure a network on a fixed sample of each part of the data; with None, on all of it."""
    train = sample(data.x_train, train_limit), sample(data.y_train, train_limit)
    test = sample(data.x_test, test_limit), sample(data.y_test, test_limit)
    train_loss, train_accuracy, margins = _measure(network, data, *train, config.loss)
    test_loss, test_accuracy, _ = _measure(network, data, *test, config.loss)
    charged = float(penalty(network.weights, rates_after(config, step)[1], config.l1))
    return Scores(step, train_loss, test_loss, charged, train_accuracy, test_accuracy, margins)


def starts_at_chance(first_loss: float, classes: int) -> bool:
    """Whether a softmax loss began at ln(classes), as it does when all classes get even odds."""
    return abs(first_loss - math.log(classes)) < 0.05
