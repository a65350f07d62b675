"""A run that is trained only as far as someone is watching it, a slice at a time.

The functions at the top are what a worker does. A `Run` travels to and fro without its data.
"""

import math
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from ..arrays import Array
from ..config import Config
from ..datasets import Dataset
from ..network import Network
from ..runs import Run, checkpoints, conclude, record, step_seconds, steps_per_pause, untrained
from ..runs.diagnosis import Finding, clean_bill, diagnose
from ..runs.scoring import SAMPLE, Scores
from ..training import Snapshot, begin, train
from .films import FILMED, load_film
from .host import REPLY_SECONDS, Host
from .own_table import scenery_of
from .recipe import Recipe
from .scenery import Scenery, scenery_for
from .scheduler import BULK, SLICE_SECONDS, Job

Result = TypeVar("Result")


class Frame(NamedTuple):
    scores: Scores
    arrays: dict[str, Array]


@dataclass(frozen=True)
class _Slice:
    run: Run
    ahead: Snapshot  # between checkpoints, this is further on than the run's own
    frames: list[Frame] = field(default_factory=list)
    scene: tuple[dict[str, Any], dict[str, Array]] | None = None  # from the first slice
    verdict: Finding | tuple[str, str] | None = None  # from the last


def with_data(run: Run, data: Dataset | None) -> Run:
    return replace(run, data=data)  # type: ignore[arg-type]


@lru_cache(maxsize=4)
def _start(config: Config, scenery: Scenery) -> Network:
    return begin(config, scenery.data).network


def for_a_slice(
    config: Config, data: Dataset, start: Snapshot, stops: list[int]
) -> Iterator[Snapshot]:
    """Snapshots at the stops, and often enough between them to end when the slice is up."""
    pause, until = steps_per_pause(config, start.network), time.perf_counter() + SLICE_SECONDS
    last = min(stops[-1], start.step + 50 * pause)
    steps = sorted({*range(start.step + pause, last, pause), last, *(s for s in stops if s < last)})
    snapshots = train(config, data, start=start, stops=steps)
    next(snapshots)  # the start
    for snapshot in snapshots:
        yield snapshot
        if time.perf_counter() > until:
            return


def _film(config: Config, own: Scenery | None, last: _Slice | None, frames: int) -> _Slice:
    """Train on until the run has so many frames, or for one slice."""
    scenery, scene = scenery_for(config, own), None
    data = scenery.data
    run = with_data(last.run, data) if last else untrained(config, data)
    config, ahead = run.config, last.ahead if last else run.snapshot
    start = _start(config, scenery) if last and data.is_images else run.snapshot.network
    stops, made = checkpoints(config, data) if len(data.x_train) else [0], []
    if not last:
        scene = scenery.scene(config)
        scene[0].update(stops=stops, sizes=start.sizes)
        made.append(Frame(run.final, scenery.frame(config, start, start)))
    if wanted := stops[len(run.history) : frames]:
        for ahead in for_a_slice(config, data, ahead, wanted):  # noqa: B020
            if ahead.step in wanted or ahead.diverged:
                run = record(run, ahead)
                if run.diverged_at is not None:
                    break
                made.append(Frame(run.final, scenery.frame(config, run.kept.network, start)))
    return _Slice(with_data(run, None), ahead, made, scene)


def _replay(config: Config) -> _Slice:
    """A whole run at once, from its film."""
    opening = _film(config, None, None, 1)
    run, pictures, verdict = load_film(opening.run, FILMED[config])
    frames = [Frame(*each) for each in zip(run.history, pictures, strict=True)]
    return _Slice(run, run.snapshot, frames, opening.scene, verdict)


def _judge(own: Scenery | None, last: _Slice) -> _Slice:
    run = whole(last.run, own)
    return _Slice(with_data(run, None), last.ahead, verdict=diagnose(run) or clean_bill(run))


def whole(run: Run, own: Scenery | None) -> Run:
    """In a worker: a run with its data, and its figures on every test example."""
    data = scenery_for(run.config, own).data
    return conclude(with_data(run, data), SAMPLE)


def _with_whole(function: Callable[..., Result], run: Run, own: Any, *arguments: Any) -> Result:
    return function(whole(run, own), *arguments)


def _train_to(config: Config, own: Scenery | None, start: Snapshot | None, step: int) -> Snapshot:
    data = scenery_for(config, own).data
    start = start or begin(config, data)
    return [start, *for_a_slice(config, data, start, [step])][-1]


def _bytes(snapshot: Snapshot) -> int:
    return (1 + sum(map(len, snapshot.memory[:1]))) * sum(
        layer.nbytes for layer in snapshot.network.weights
    )


class _Filming(Job):
    last: _Slice | None = None

    def __init__(self) -> None:
        self.frames: list[Frame] = []

    @property
    def size(self) -> int:
        if self.last is None:
            return 0
        frame = 1000 + sum(array.nbytes for array in self.frames[0].arrays.values())
        scene = sum(array.nbytes for array in self.scene[1].values())
        return (
            len(self.frames) * frame
            + scene
            + (3 if self.last.run.best else 2) * _bytes(self.last.ahead)
        )

    def take(self, result: _Slice) -> None:
        self.frames += result.frames
        self.last = _Slice(result.run, result.ahead)
        if result.scene:
            self.scene = result.scene
        if result.verdict:
            self.verdict, self.done = result.verdict, True


class _Training(Job):
    """Frames hold pictures, not networks, so one step's network is trained anew."""

    snapshot: Snapshot | None = None

    @property
    def size(self) -> int:
        return _bytes(self.snapshot) if self.snapshot else 0

    def take(self, result: Snapshot) -> None:
        self.snapshot = result


class LiveRun:
    """One request's hold on the run of a recipe, which all who ask for that recipe share."""

    def __init__(self, host: Host, recipe: Recipe, own: Scenery | None, lane: str) -> None:
        self.host, self.recipe, self.own, self.lane = host, recipe, own, lane
        self._trained = recipe.trained
        self.key = self._trained.key
        self._job = host.job((recipe.table.table, self.key), _Filming)
        self.frames = self._job.frames
        self.is_replayed = host.plays_films and self._trained.config in FILMED

    @classmethod
    async def open(
        cls, host: Host, token: str, recipe: Recipe, patience: float, frames: int = 1
    ) -> "LiveRun":
        """With its first frame, and up to so many as one slice gives."""
        live = cls(host, recipe, *await scenery_of(host, token, recipe))
        while not live.frames:
            await live.reach(frames, patience, 0)
        return live

    @property
    def scene(self) -> tuple[dict[str, Any], dict[str, Array]]:
        return self._job.scene

    @property
    def stops(self) -> list[int]:
        """The step of every frame that it will have, unless it diverges."""
        return self.scene[0]["stops"]

    @property
    def run(self) -> Run:
        """As far as it has got, with no node off, and without its data."""
        assert self._job.last
        return self._job.last.run

    @property
    def is_empty(self) -> bool:
        return not self.scene[0]["rows"][0]

    @property
    def is_trained(self) -> bool:
        """Whether it has all its frames."""
        if not self.frames:
            return False
        return self.run.diverged_at is not None or len(self.frames) == len(self.stops)

    @property
    def done(self) -> bool:
        """Whether it also has its final figures and its verdict."""
        return self._job.done or self.is_empty

    @property
    def verdict(self) -> Finding | tuple[str, str]:
        return self._job.verdict

    @property
    def step(self) -> int:
        """How far training has got."""
        assert self._job.last
        return self._job.last.ahead.step

    def seconds_for(self, steps: int) -> float:
        """About how long so many steps take on one core."""
        return steps * step_seconds(self.run.config, self.run.snapshot.network)

    def frames_to(self, step: int) -> int:
        """How many frames it takes to get to a step."""
        return min(bisect_left(self.stops, step) + 1, len(self.stops))

    async def reach(self, frames: float, patience: float, seconds: float = REPLY_SECONDS) -> None:
        """Train until it has so many frames or the time is up. `math.inf` asks for `done`."""
        job, config = self._job, self._trained.config

        def call() -> tuple[Any, ...] | None:
            if self.is_trained:
                is_due = frames == math.inf and not self.done
                return (_judge, self.own, job.last) if is_due else None
            if len(self.frames) >= frames:
                return None
            if self.is_replayed:
                return _replay, config
            return _film, config, self.own, job.last, int(min(frames, 10**6))

        await self.host.work(job, call, patience, self.lane, seconds)

    async def snapshot_at(self, step: int, patience: float = BULK) -> Snapshot:
        """The network at a step, or as near as one reply's time allows. It may have diverged."""
        if self.run.snapshot.step == step:
            return self.run.snapshot
        job = self.host.job((self.recipe.table.table, self.key, step), _Training)

        def call() -> tuple[Any, ...] | None:
            if job.snapshot and (job.snapshot.step == step or job.snapshot.diverged):
                return None
            return _train_to, self.run.config, self.own, job.snapshot, step

        await self.host.work(job, call, patience, self.lane)
        assert job.snapshot
        return job.snapshot

    async def inspect(
        self,
        function: Callable[..., Result],
        *arguments: Any,
        snapshot: Snapshot | None = None,
        lane: str | None = None,
    ) -> Result:
        """What `function(run, *arguments)` gives in a worker, shared and cached.

        The run is the trained one, or that up to a `snapshot`. It has its data, the recipe's nodes
        switched off, and figures on every test example. The arguments' repr must tell them apart.
        """
        run = self.run
        run = replace(run, config=run.config.replace(off=self.recipe.config.off))
        if snapshot and snapshot is not run.snapshot:
            history = tuple(scores for scores in run.history if scores.step <= snapshot.step)
            run = replace(run, snapshot=snapshot, history=history, diverged_at=None)
        own_name = self.own and (self.own.data.preparation or {}).get("file")
        key = (self.recipe.table.table, self.recipe.key, run.snapshot.step, own_name, function)
        return await self.host.once(
            (*key, run.diverged_at, repr(arguments)),
            _with_whole,
            function,
            run,
            self.own,
            *arguments,
            lane=lane or self.lane,
        )
