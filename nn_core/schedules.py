"""What each step of a run is given: its examples, its learning rate and its lambda.

All three depend only on the settings and the step's number, so a run can go on from any step.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

import numpy as np
from numpy.random import Generator

from .arrays import Array
from .chance import STREAMS as STREAMS
from .chance import random_stream as random_stream
from .config import Config

Chance = Callable[[int], Generator]  # gives the random numbers for one epoch or step


def shuffled(examples: int, size: int, chance: Chance, done: int = 0) -> Iterator[Array]:
    """Mini-batches of rows, reshuffled for each epoch: one pass through the examples."""
    per_epoch = examples // size  # any rows left over are skipped in this epoch
    for epoch in count(done // per_epoch):
        order = chance(epoch).permutation(examples)[: per_epoch * size]
        yield from order.reshape(per_epoch, size)[max(done - epoch * per_epoch, 0) :]


def in_file_order(examples: int, size: int, chance: Chance, done: int = 0) -> Iterator[Array]:
    for step in count(done):
        yield (np.arange(size) + step * size) % examples


def drawn_afresh(examples: int, size: int, chance: Chance, done: int = 0) -> Iterator[Array]:
    for step in count(done):
        yield chance(step).choice(examples, size, replace=False)


BATCH_ORDERS = {"shuffled": shuffled, "ordered": in_file_order, "random": drawn_afresh}


def draw_batches(config: Config, examples: int, done: int = 0) -> Iterator[Array]:
    """Yield, without end, the rows to learn from at each step after the first `done`."""
    size, chance = min(config.batch_size, examples), partial(random_stream, config.seed, "batches")
    return BATCH_ORDERS[config.batch_order](examples, size, chance, done)


def linear_decay(done: int, steps: int) -> float:
    return 1 - done / steps


def cosine_decay(done: int, steps: int) -> float:
    return (1 + math.cos(math.pi * done / steps)) / 2


DECAYS = {"linear": linear_decay, "cosine": cosine_decay}


def decay_after(config: Config, done: int) -> float:
    """The share of the learning rate that is left after `done` steps. It never falls below 0."""
    if config.decay == "none":
        return 1.0
    return DECAYS[config.decay](min(done, config.steps), config.steps)


def rates_after(config: Config, done: int) -> tuple[float, float]:
    """The learning rate and lambda of the step that follows the first `done`."""
    learning_rate, l2 = config.learning_rate, config.l2
    for step, new_learning_rate, new_l2 in config.changes:
        if step <= done:
            learning_rate, l2 = new_learning_rate, new_l2
    return learning_rate * decay_after(config, done), l2
