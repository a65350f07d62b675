"""A whole run in one call: train, score along the way, and keep the result."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from .config import Config
from .dataset import Dataset
from .datasets import load_dataset
from .network import Network
from .scoring import Scores, score, switch_off
from .training import train


@dataclass(frozen=True, eq=False)
class Run:
    config: Config
    data: Dataset
    network: Network  # at the last step of the history
    history: tuple[Scores, ...]  # measured on fixed samples
    final: Scores  # measured on the whole test set
    diverged_at: int | None = None
    seconds: float = 0.0  # training alone, without loading or scoring


def checkpoints(config: Config, data: Dataset) -> list[int]:
    """The steps at which a run is scored and drawn: dense at first, where learning is fastest."""
    count = 144 if data.plane else 72
    steps = {0, config.steps} | {step for step, _, _ in config.changes if step < config.steps}
    step = 0
    for index in range(1, count):
        step = max(step + 1, round(config.steps * (index / count) ** 2))
        steps.add(min(step, config.steps))
    return sorted(steps)


def fit(
    config: Config, data: Dataset | None = None, progress: Callable[[Scores], None] | None = None
) -> Run:
    """Train a network to the end, on the config's own data set unless another is given."""
    data = data or load_dataset(config)
    if not data.classes:
        config = config.replace(loss="squared")
    history: list[Scores] = []
    diverged_at, seconds, resumed = None, 0.0, time.perf_counter()
    for snapshot in train(config, data, stops=checkpoints(config, data)):
        seconds += time.perf_counter() - resumed
        scores = score(config, data, snapshot.network, snapshot.step)
        if history and (snapshot.diverged or not math.isfinite(scores.train_loss)):
            diverged_at = snapshot.step
            break
        network = snapshot.network
        history.append(scores)
        if progress:
            progress(scores)
        resumed = time.perf_counter()
    network = switch_off(network, config.off)
    final = score(config, data, network, history[-1].step, None, None)
    return Run(config, data, network, tuple(history), final, diverged_at, seconds)
