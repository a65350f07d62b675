"""Shuffle rows into a training part and a test part, exactly as `train_test_split` does.

Exported scripts call scikit-learn's, but importing it here would cost a second and 60 MB.
"""

import numpy as np

from ..arrays import Array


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
    """So many rows, shared among classes in proportion. Chance breaks a tie."""
    remainders, shares = np.modf(sizes / sizes.sum() * count)
    for remainder in np.unique(remainders)[::-1]:
        if missing := int(count - shares.sum()):
            tied = np.flatnonzero(remainders == remainder)
            shares[random.choice(tied, min(len(tied), missing), replace=False)] += 1
    return shares.astype(int)
