"""Trains a run in short time slices, and makes a frame (scores and pictures) at each checkpoint.

These functions run in a worker. A `Run` is sent there and back without its data set.
"""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from typing import Any

from nn_core.arrays import Array
from nn_core.config import Config
from nn_core.datasets import Dataset
from nn_core.live.work.scheduler import Job, slice_end, sliced
from nn_core.network import Network, weight_shapes
from nn_core.optimizers import OPTIMIZERS
from nn_core.runs import Run, checkpoints, conclude, record, steps_per_pause, untrained
from nn_core.runs.diagnosis import Finding, clean_bill, diagnose
from nn_core.runs.pausing import Paused, Pieces, attempt
from nn_core.runs.scoring import SAMPLE
from nn_core.training import Snapshot, begin, train

from .pretrained import FILMED, load_film
from .scenes import Scenery, scenery_for

Picture = dict[str, Array]  # a frame's arrays
Scene = tuple[dict[str, Any], dict[str, Array]]
Verdict = Finding | tuple[str, str]


@dataclass(frozen=True)
class Slice:
    """The state of a run after one time slice of training, with the frames made in it."""

    run: Run | None  # None until step 0 has been scored
    ahead: Snapshot  # between checkpoints, this is further on than the run's own
    pieces: Pieces = ()  # of scoring that is unfinished
    pictures: dict[int, Picture] = field(default_factory=dict)  # by the frame's number
    scene: Scene | None = None  # comes with frame 0
    verdict: Verdict | None = None  # comes last


def with_data(run: Run, data: Dataset | None) -> Run:
    return replace(run, data=data)  # type: ignore[arg-type]


@lru_cache(maxsize=4)
def _start(config: Config, scenery: Scenery) -> Network:
    return begin(config, scenery.data).network


def for_a_slice(
    config: Config, data: Dataset, start: Snapshot, stops: list[int], until: float = 0
) -> Iterator[Snapshot]:
    """Train for one time slice. Yields a snapshot at each stop, and often enough to end on time."""
    pause, until = steps_per_pause(config, start.network), until or slice_end()
    last = min(stops[-1], start.step + 50 * pause)
    steps = sorted({*range(start.step + pause, last, pause), last, *(s for s in stops if s < last)})
    snapshots = train(config, data, start=start, stops=steps)
    next(snapshots)  # the start
    for snapshot in snapshots:
        yield snapshot
        if time.perf_counter() > until:
            return


def _frame(config: Config, scenery: Scenery, run: Run | None, now: Snapshot) -> tuple[Run, Picture]:
    """Score the run at its next checkpoint, and make its picture unless it has diverged."""
    if scenery.data.is_images:  # only `ahead` needs the optimizer's memory, which is large
        now = replace(now, memory=())
    run = record(run, now) if run else untrained(config, scenery.data)
    if run.diverged_at is not None:
        return run, {}
    network = run.kept.network
    start = _start(config, scenery) if scenery.data.is_images else network
    return run, scenery.frame(config, network, start)


def film(config: Config, own: Scenery | None, last: Slice | None, frames: int) -> Slice:
    """Train and record frames until the run has `frames` of them, or one time slice is up."""
    scenery = scenery_for(config, own)
    data, pictures, scene, until = scenery.data, {}, None, slice_end()
    config = config if data.classes else config.for_regression()
    last = last or Slice(None, begin(config, data))
    run, ahead, pieces = last.run and with_data(last.run, data), last.ahead, last.pieces
    stops = checkpoints(config, data) if len(data.x_train) else [0]
    wanted = stops[len(run.history) if run else 0 : frames]
    later = for_a_slice(config, data, ahead, wanted, until) if wanted[-1] > ahead.step else ()
    try:
        for ahead in chain([last.ahead], later):
            if ahead.step not in wanted and not ahead.diverged:
                continue
            made = attempt(pieces, until, _frame, config, scenery, run, ahead)
            if isinstance(made, Paused):
                pieces = made.pieces
                break
            (run, picture), pieces = made, ()
            if picture:
                pictures[len(run.history) - 1] = picture
            if not picture or time.perf_counter() > until:
                break
    except FileNotFoundError:  # a browser still lacks some images, but can show the frames so far
        if not pictures:
            raise
    if 0 in pictures:
        scene = scenery.scene(config)
        scene[0].update(stops=stops, sizes=ahead.network.sizes)
    return Slice(run and with_data(run, None), ahead, pieces, pictures, scene)


def replay(config: Config) -> Slice:
    """Load a pretrained run with all its frames, instead of training it."""
    scenery = scenery_for(config, None)
    run, pictures, verdict = load_film(untrained(config, scenery.data), FILMED[config])
    scene = scenery.scene(config)
    scene[0].update(stops=checkpoints(config, scenery.data), sizes=run.network.sizes)
    return Slice(with_data(run, None), run.snapshot, (), dict(enumerate(pictures)), scene, verdict)


def whole(run: Run, own: Scenery | None) -> Run:
    """The run with its data set attached again, and scored on the whole test set."""
    data = scenery_for(run.config, own).data
    return conclude(with_data(run, data), SAMPLE)


def _judged(own: Scenery | None, last: Slice) -> Slice:
    assert last.run
    run, end = whole(last.run, own), replace(last.ahead, memory=())
    return Slice(with_data(run, None), end, verdict=diagnose(run) or clean_bill(run))


def judge(own: Scenery | None, last: Slice) -> Slice:
    """Spend one time slice on a trained run's final scores and its diagnosis."""
    judged = sliced(last.pieces, _judged, own, last)
    return replace(last, pieces=judged.pieces) if isinstance(judged, Paused) else judged


def train_to(config: Config, own: Scenery | None, start: Snapshot | None, step: int) -> Snapshot:
    """Train towards a step for one time slice, without making frames."""
    data = scenery_for(config, own).data
    start = start or begin(config, data)
    return [start, *for_a_slice(config, data, start, [step])][-1]


def _bytes(arrays: Picture) -> int:
    return sum(array.nbytes for array in arrays.values())


class Filming(Job):
    """The job that trains a run: its state, and the pictures that have not been collected yet."""

    last: Slice | None = None
    scene: Scene = ({}, {})

    def __init__(self, config: Config, own: Scenery | None) -> None:
        self.pictures: dict[int, Picture] = {}
        inputs = own.data.x_train.shape[1] if own else math.prod(config.example_shape)
        shapes = weight_shapes((inputs, *config.widths, 10), len(config.conv))
        self._network_bytes = 4 * sum(map(math.prod, shapes)) * (1 + config.is_normalised)
        self._memories = OPTIMIZERS[config.optimizer].memories
        self._kept = 1 + (config.keep == "best")

    @property
    def run(self) -> Run | None:
        return self.last.run if self.last else None

    @property
    def _state_bytes(self) -> int:
        """The most memory that it will need, so that a run which starts has room to finish."""
        return self._network_bytes * (self._kept + (0 if self.done else 1 + self._memories))

    @property
    def size(self) -> int:
        picture = _bytes(next(iter(self.pictures.values()), {}))
        frames = 500 * len(self.run.history) if self.run else 0
        return self._state_bytes + frames + len(self.pictures) * picture + _bytes(self.scene[1])

    def take(self, result: Slice) -> None:
        self.pictures |= result.pictures
        self.last = Slice(result.run, result.ahead, result.pieces)
        self.scene = result.scene or self.scene
        if result.verdict:
            self.verdict, self.done = result.verdict, True


class Reel(Filming):
    """A cache of a run's pictures. If it is dropped, the run is retrained to make them again."""

    @property
    def _state_bytes(self) -> int:
        return super()._state_bytes if self.last else 0

    def collect(self, filming: Filming) -> None:
        """Take the training job's pictures, leaving it a copy of the latest."""
        self.pictures |= filming.pictures
        filming.pictures = dict([*filming.pictures.items()][-1:])


class Training(Job):
    """The job that retrains a run to one step to recover its weights, which frames may not keep."""

    snapshot: Snapshot | None = None

    @property
    def size(self) -> int:
        if not self.snapshot:
            return 0
        copies = 1 + sum(map(len, self.snapshot.memory[:1]))
        return copies * sum(layer.nbytes for layer in self.snapshot.network.weights)

    def take(self, result: Snapshot) -> None:
        self.snapshot = result
