"""A run that is trained only as far as someone is watching it."""

import hashlib
import math
import time
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from nn_core import Config, Run, diagnose
from nn_core.arrays import Array
from nn_core.runs import checkpoints, conclude, steps_per_pause, unfold, untrained
from nn_core.runs.diagnosis import Finding
from nn_core.runs.scoring import SAMPLE, Scores

from . import gate
from .pictures import Pictures

# A new run is sent with this much to play, if it can be trained in that much CPU time. Someone who
# tries one setting after another then seldom needs a second reply.
OPENING_SECONDS, OPENING_CPU_SECONDS = 6, 0.025


class Frame(NamedTuple):
    scores: Scores
    arrays: dict[str, Array]


class LiveRun:
    """Visitors share these. Only `_step` changes one, and only inside the gate."""

    run: Run
    frames: list[Frame]

    def __init__(
        self, config: Config, pictures: Pictures, shorter: "LiveRun | None" = None
    ) -> None:
        """`shorter` is the same run with fewer steps, to go on from."""
        data = pictures.data
        self.config, self.pictures = config, pictures
        identity = (config, id(data) if config.dataset == "table" else None)
        self.key = hashlib.sha256(repr(identity).encode()).hexdigest()[:16]
        self.opening = OPENING_SECONDS * pictures.pace  # frames
        self.finding: Finding | None = None
        self.done = len(data.x_train) == 0  # nothing is painted yet
        with gate.turn(urgent=True):  # someone has just moved a slider
            self._open(shorter)

    def _open(self, shorter: "LiveRun | None") -> None:
        """Make the first frame, and train for a moment so that there is something to play."""
        config, data = self.config, self.pictures.data
        if shorter:
            self.run = replace(shorter.run, config=shorter.run.config.replace(steps=config.steps))
            self.frames = list(shorter.frames)
        else:
            self.run = untrained(config, data)
            self.frames = [Frame(self.run.final, self.pictures.frame(self.run.network))]
        ahead = [step for step in checkpoints(config, data) if step > self.run.snapshot.step]
        self.stops = [frame.scores.step for frame in self.frames] + ([] if self.done else ahead)
        self._runs = unfold(self.run, steps_per_pause(config, self.run.network))
        until = time.thread_time() + OPENING_CPU_SECONDS
        while not self.done and len(self.frames) < self.opening and time.thread_time() < until:
            self._step()

    @property
    def size(self) -> int:
        """Roughly the bytes that it will hold when finished."""
        frame = 1000 + sum(array.nbytes for array in self.frames[0].arrays.values())
        weights = sum(layer.nbytes for layer in self.run.network.weights)
        return len(self.stops) * frame + 6 * weights + 8 * len(self.run.data.x_train)

    def _step(self) -> None:
        run = next(self._runs, None)
        if run is None:
            self.run = conclude(self.run, SAMPLE)
            self.finding = diagnose(self.run)
            self.done = True
            return
        self.run = run
        if len(run.history) > len(self.frames):
            self.frames.append(Frame(run.final, self.pictures.frame(run.network)))

    def frames_after(
        self, step: int, count: int, seconds: float, left: Callable[[], bool] = lambda: False
    ) -> list[Frame]:
        """Up to `count` frames after `step`, trained until time is up or the asker has `left`."""
        first = bisect_right(self.stops, step)
        last = first + count
        # Whoever asks for the last frame also gets the final figures.
        needed = last if last < len(self.stops) else math.inf
        gate.work(self._step, lambda: self.done or len(self.frames) >= needed or left(), seconds)
        return self.frames[first:last]

    def finish(self) -> Run:
        """Train to the end, taking turns with everyone else."""
        gate.work(self._step, lambda: self.done, math.inf)
        return self.run
