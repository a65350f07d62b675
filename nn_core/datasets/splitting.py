"""Shuffle rows into a training set and a test set, exactly as `train_test_split` does.

Exported scripts call scikit-learn's, but importing it here would cost a second and 60 MB.
"""

import numpy as np

from ..arrays import Array
from ..chance import random_stream
from .settings import DataSettings

TEST, TRAINING, VALIDATION = 0, 1, 2


def validation_count(rows: int, config: DataSettings) -> int:
    """How many of the training rows are held out for validation: at least one, but never all."""
    if not config.validation_share or rows < 2:
        return 0
    return min(max(round(rows * config.validation_share), 1), rows - 1)


def is_stratified(config: DataSettings) -> bool:
    """Whether each class gives its own share of the validation set. A rare class always does."""
    return bool(config.stratify or config.rare_share)


def held_out(rows: int, config: DataSettings, answers: Array | None = None) -> Array:
    """Which rows are held out. Each gets a random number, so adding a row changes few others.

    `answers` are the rows' classes, which a stratified split needs.
    """
    lots = random_stream(config.data_seed, "validation").random(rows)
    groups = answers if answers is not None and is_stratified(config) else np.zeros(rows)
    held = np.zeros(rows, bool)
    for group in np.unique(groups):
        own = lots[groups == group]
        held[groups == group] = own.argsort().argsort() < validation_count(len(own), config)
    return held


def with_validation(training: Array, config: DataSettings, answers: Array | None = None) -> Array:
    """Each row's set, TEST, TRAINING or VALIDATION, given which rows are not for testing."""
    parts = training.astype(int)
    classes = None if answers is None else answers[training]
    parts[training] += held_out(int(training.sum()), config, classes)
    return parts


def split_order(answers: Array, classes: int, training: int, seed: int) -> Array:
    """The rows' positions, the training ones first. Classes, if any, are split in proportion."""
    random = np.random.RandomState(seed)
    if not classes:
        return np.roll(random.permutation(len(answers)), training)
    sizes = np.bincount(answers.astype(int))
    shares = _shares(sizes, training, random)
    _shares(sizes - shares, len(answers) - training, random)  # the rest, but it may use `random`
    members = [random.permutation(np.flatnonzero(answers == label)) for label in range(classes)]
    parts = zip(*(np.split(rows, [shares[at]]) for at, rows in enumerate(members)), strict=True)
    return np.concatenate([random.permutation(np.concatenate(part)) for part in parts])


def _shares(sizes: Array, count: int, random: np.random.RandomState) -> Array:
    """Share `count` rows among the classes in proportion. Ties are broken at random."""
    remainders, shares = np.modf(sizes / sizes.sum() * count)
    for remainder in np.unique(remainders)[::-1]:
        if missing := int(count - shares.sum()):
            tied = np.flatnonzero(remainders == remainder)
            shares[random.choice(tied, min(len(tied), missing), replace=False)] += 1
    return shares.astype(int)
