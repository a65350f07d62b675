"""What each step of a run is given: its examples, its learning rate and its lambda.

All three depend only on the settings and the step's number, so a run can go on from any step.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from .arrays import Array

if TYPE_CHECKING:
    from .config import Config

STREAMS = ("data", "weights", "batches", "distortion", "validation", "dropout", "styles")


def random_stream(seed: int, name: str, turn: int = 0) -> Generator:
    """Each use of chance has its own stream, so that changing one setting changes nothing else."""
    return np.random.default_rng([seed, STREAMS.index(name), turn])


def draw_batches(config: Config, examples: int, done: int = 0) -> Iterator[Array]:
    """Yield, without end, the rows to learn from at each step after the first `done`."""
    size = min(config.batch_size, examples)
    if config.batch_order == "ordered":
        for step in count(done):
            yield (np.arange(size) + step * size) % examples
    elif config.batch_order == "random":
        for step in count(done):
            yield random_stream(config.seed, "batches", step).choice(examples, size, replace=False)
    else:
        per_epoch = examples // size  # the few rows left over sit this epoch out
        first_epoch, skipped = divmod(done, per_epoch)
        for epoch in count(first_epoch):
            order = random_stream(config.seed, "batches", epoch).permutation(examples)
            yield from order[: per_epoch * size].reshape(per_epoch, size)[skipped:]
            skipped = 0


def decay_after(config: Config, done: int) -> float:
    """The share of the learning rate that is left after `done` steps."""
    if config.decay == "linear":
        return 1 - done / config.steps
    if config.decay == "cosine":
        return (1 + math.cos(math.pi * done / config.steps)) / 2
    return 1.0


def rates_after(config: Config, done: int) -> tuple[float, float]:
    """The learning rate and lambda of the step that follows the first `done`."""
    learning_rate, l2 = config.learning_rate, config.l2
    for step, new_learning_rate, new_l2 in config.changes:
        if step <= done:
            learning_rate, l2 = new_learning_rate, new_l2
    return learning_rate * decay_after(config, done), l2
