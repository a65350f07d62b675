"""What a network predicts, and how good those predictions are."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ..arrays import Amount, Array
from ..config import Config
from ..datasets import Dataset
from ..losses import LOSSES, ClassWeights, balanced_weights, loss_function, softmax
from ..network import Network, forward
from ..schedules import rates_after
from ..training import class_weights_for
from .pausing import piece

SAMPLE = 500  # rows enough for a picture. As a limit of `score`, it asks for a live figure
RARE = 3  # a class is rare if another has more than this many times its examples
_CHUNK = 250  # rows turned into floats at a time
_CONV_CHUNK = 64  # rows whose maps are held at a time
_SLOW_WEIGHTS = 20_000  # with more, or with filters, scoring is worth pausing


@dataclass(frozen=True)
class Scores:
    """One step's figures. For regression "accuracy" is R². What cannot be measured is NaN."""

    step: int
    train_loss: float  # each loss has any class weights, but no penalty
    test_loss: float
    penalty: float
    train_accuracy: float
    test_accuracy: float
    margin_accuracy: float  # hinge loss only: training examples with a margin of 1 or more
    validation_loss: float = math.nan
    validation_accuracy: float = math.nan

    def __repr__(self) -> str:
        measured = [(name, x) for name, x in vars(self).items() if not math.isnan(x)]
        return f"Scores(step={self.step}{''.join(f', {n}={x:.4g}' for n, x in measured[1:])})"

    def sealed(self) -> "Scores":
        """A copy with the test loss and accuracy hidden."""
        return replace(self, test_loss=math.nan, test_accuracy=math.nan)

    def without_test(self) -> "Scores":
        """With the validation figures in the test figures' place, as in `Dataset.without_test`."""
        return replace(self, test_loss=self.validation_loss, test_accuracy=self.validation_accuracy)


@lru_cache(maxsize=32)
def _chosen(count: int, limit: int) -> Array:
    # At random, not evenly spaced: MNIST alternates between two groups of writers.
    return np.sort(np.random.default_rng(0).choice(count, limit, replace=False))


def sample(rows: Array, limit: int | None = SAMPLE) -> Array:
    """At most `limit` rows, always the same ones."""
    if limit is None or len(rows) <= limit:
        return rows
    return rows.take(_chosen(len(rows), limit), axis=0)


def rare_classes(answers: Array, times: float = RARE) -> Array:
    """The classes that have few of these examples, but some."""
    counts = np.bincount(answers, minlength=1)
    return np.flatnonzero((counts > 0) & (times * counts < counts.max()))


def rows_of_each_class(answers: Array, limit: int) -> Array:
    """At most `limit` rows. Up to half are shared equally, so that a rare class is not lost."""
    if len(answers) <= limit:
        return np.arange(len(answers))
    counts = np.bincount(answers)
    least = np.minimum(counts, math.ceil(limit / 2 / len(counts)))
    others = np.cumsum(counts - least)
    taken = least + np.diff(others * max(limit - least.sum(), 0) // others[-1], prepend=0)
    rows = [sample(np.flatnonzero(answers == label), count) for label, count in enumerate(taken)]
    return np.sort(np.concatenate(rows))


def weighted_sample(
    config: Config, data: Dataset, limit: int = SAMPLE
) -> tuple[Array, Array, ClassWeights]:
    """Some training inputs and targets, and class weights that make their loss stand for all."""
    if not class_weights_for(config, data):
        return *data.batch(sample(np.arange(len(data.y_train)), limit), config.loss), ()
    rows = rows_of_each_class(data.y_train, limit)
    return *data.batch(rows, config.loss), balanced_weights(data.y_train[rows], len(data.classes))


def sample_size(data: Dataset) -> int:
    """The most rows of each part behind a live figure: all of MNIST costs hundreds of steps."""
    return 750 if data.is_images or data.x_train.shape[1] > 100 else 3000


def scores_for(network: Network, data: Dataset, x: Array) -> Array:
    """The network's scores for rows of x_train or x_test, (examples, outputs)."""
    return in_chunks(network, x, data.inputs)


def chunks_of(network: Network, x: Array) -> Iterator[Array]:
    """Rows, as many at a time as the network takes in little time and memory."""
    size = _CONV_CHUNK if network.convolutions else _CHUNK
    return (x[first : first + size] for first in range(0, max(len(x), 1), size))


def in_chunks(network: Network, x: Array, inputs: Callable[[Array], Array]) -> Array:
    """The scores of any number of rows, in little memory. `inputs` readies a few of them."""

    def scores(chunk: Array) -> Array:
        return forward(network, inputs(chunk))[-1]

    is_slow = network.convolutions or sum(layer.size for layer in network.weights) > _SLOW_WEIGHTS
    score_one = partial(piece, scores) if is_slow else scores
    return np.concatenate([score_one(chunk) for chunk in chunks_of(network, x)], axis=-2)


def class_scores(scores: Array, loss: str = "softmax") -> Array:
    """A score for every class. A single score counts for the second class and against the first."""
    if scores.shape[-1] > 1:
        return scores
    return np.concatenate([-scores, scores], axis=-1) * ((LOSSES[loss].log_odds or 2) / 2)


def probabilities(scores: Array, loss: str = "softmax") -> Array:
    """Each class's probability. If the loss defines none, a softmax, which only ranks them."""
    if scores.shape[-1] > 1 and (own := LOSSES[loss].probability):
        return own[0](scores)
    return softmax(class_scores(scores, loss))


def confusion(answers: Array, predicted: Array, classes: int) -> Array:
    """The confusion matrix: a row for each true class, and a column for each predicted class."""
    pairs = answers.astype(np.intp) * classes + predicted
    return np.bincount(pairs, minlength=classes**2).reshape(classes, classes)


def switch_off(network: Network, neurons: Iterable[tuple[int, int]]) -> Network:
    """A copy with zero weights out of the given (layer, node) pairs, counted from 1."""
    network = network.copy()
    for layer, node in neurons:
        network.weights[network.convolutions + layer][node - 1] = 0
    return network


def live_rows(data: Dataset, part: str) -> tuple[Array, Array | None]:
    """The rows behind a live figure and, unless all count alike, their weights."""
    count, limit = len(getattr(data, f"y_{part}")), sample_size(data)
    if count <= limit:
        return np.arange(count), None
    if data.panel and part != "validation":
        return data.panel(part, count)
    return _chosen(count, limit), None


def _rows(
    config: Config, data: Dataset, part: str, limit: int | None
) -> tuple[Array, Array, Array | None]:
    """The examples to score, their answers and, unless all count alike, their weights."""
    x, y = getattr(data, f"x_{part}"), getattr(data, f"y_{part}")
    if limit != SAMPLE:
        return sample(x, limit), sample(y, limit), None
    rows, weights = live_rows(data, part)
    # Early stopping reads the validation rows, so a link with neither setting keeps its sample.
    is_free = part != "validation" or config.stratify or config.class_weights != "none"
    if is_free and data.classes and len(rows) < len(y) and len(rare_classes(y)):
        rows = rows_of_each_class(y, len(rows))
        weights = np.bincount(y)[y[rows]] / np.bincount(y[rows])[y[rows]]
    return x.take(rows, axis=0), y.take(rows), weights


def _measure(
    config: Config, data: Dataset, network: Network, part: str, limit: int | None
) -> tuple[Amount, Amount, Amount]:
    loss, (x, y, weights) = config.loss, _rows(config, data, part, limit)
    if len(x) == 0:
        return math.nan, math.nan, math.nan

    def mean(values: Any) -> Amount:
        return np.float64(np.average(values, -1, weights))

    scores, targets = scores_for(network, data, x), data.targets(y, loss)
    class_weights = class_weights_for(config, data)
    if LOSSES[loss].own and weights is None:  # it would have to be called for each row in turn
        losses = loss_function(loss, class_weights)(scores, targets)[0][..., None]
    elif LOSSES[loss].own and weights is not None and not data.panel:
        by_class = np.zeros(len(data.classes))  # the rows of one class all have one weight
        by_class[y] = weights / weights.mean()
        both = tuple((by_class * (class_weights or 1)).tolist())
        losses = np.full(len(y), loss_function(loss, both)(scores, targets)[0])
    else:
        losses, _ = LOSSES[loss](scores[..., None, :], targets[:, None])  # each row as a batch
        losses = losses * np.take(class_weights, y) if class_weights else losses
    if data.classes:
        accuracy = mean(class_scores(scores).argmax(axis=-1) == y)
    else:
        accuracy = 1 - mean((scores[..., 0] - y) ** 2) / float(y.var()) if y.var() else math.nan
    margin = LOSSES[loss].margin
    margins = mean((targets * scores >= margin).all(axis=-1)) if margin else math.nan
    return mean(losses) + 0.0, accuracy, margins


@np.errstate(all="ignore")  # a network about to diverge may overflow here first
def figures(
    config: Config,
    data: Dataset,
    network: Network,
    l2: Amount,
    train_limit: int | None = SAMPLE,
    test_limit: int | None = SAMPLE,
) -> tuple[Amount, ...]:
    """The fields of `Scores` after its step. For stacked runs, each has a number for every run."""
    train_loss, train_accuracy, margins = _measure(config, data, network, "train", train_limit)
    test_loss, test_accuracy, _ = _measure(config, data, network, "test", test_limit)
    charged = config.maths.penalty((network.unfolded or network).weights, l2, config.l1)
    held = _measure(config, data, network, "validation", test_limit)[:2]
    return train_loss, test_loss, charged, train_accuracy, test_accuracy, margins, *held


def score(
    config: Config,
    data: Dataset,
    network: Network,
    step: int,
    train_limit: int | None = SAMPLE,
    test_limit: int | None = SAMPLE,
) -> Scores:
    """Measure a network on at most so many rows of each part of the data; with None, on all.

    The default is a live figure, from `sample_size` rows that stand for the rest.
    """
    l2 = rates_after(config, step)[1]
    return Scores(step, *map(float, figures(config, data, network, l2, train_limit, test_limit)))


def best_step(history: Iterable[Scores]) -> int | None:
    """The first step with the lowest validation loss, if there is validation."""
    measured = [(s.validation_loss, s.step) for s in history if math.isfinite(s.validation_loss)]
    return min(measured)[1] if measured else None


def starts_at_chance(first_loss: float, classes: int) -> bool:
    """Whether a softmax loss began at ln(classes), as it does when all classes get even odds."""
    return abs(first_loss - math.log(classes)) < 0.05
