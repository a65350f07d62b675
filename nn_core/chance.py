"""Each use of random numbers has its own stream, so changing one leaves the others as they were."""

import numpy as np
from numpy.random import Generator

# A stream's place in this list decides its numbers: append, and never insert.
STREAMS = ("data", "weights", "batches", "distortion", "validation", "dropout", "styles")


def random_stream(seed: int, name: str, turn: int = 0) -> Generator:
    return np.random.default_rng([seed, STREAMS.index(name), turn])
