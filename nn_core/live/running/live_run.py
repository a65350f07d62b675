"""A run that is trained only as far as someone is watching. frames.py does the training."""

import asyncio
import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

from nn_core.arrays import Array
from nn_core.live.address.recipe import Recipe
from nn_core.live.work.host import REPLY_SECONDS, Host
from nn_core.live.work.scheduler import BULK, NOW
from nn_core.live.work.underway import Queued
from nn_core.runs import Run, step_seconds
from nn_core.runs.diagnosis import Finding
from nn_core.runs.scoring import Scores
from nn_core.training import Snapshot

from .frames import (
    Filming,
    Reel,
    Slice,
    Training,
    film,
    for_a_slice,
    judge,
    replay,
    train_to,
    whole,
    with_data,
)
from .own_table import scenery_of
from .pretrained import FILMED
from .scenes import Scenery, scenery_for

__all__ = ["Frame", "LiveRun", "for_a_slice", "whole", "with_data"]

Result = TypeVar("Result")


class Frame(NamedTuple):
    scores: Scores
    arrays: dict[str, Array]


def _inspect(
    function: Callable[..., Result], run: Run, own: Any, is_scored: bool, *arguments: Any
) -> Result:
    run = with_data(run, scenery_for(run.config, own).data) if is_scored else whole(run, own)
    return function(run, *arguments)


class LiveRun:
    """One request's handle on a run. All requests with the same recipe share the training."""

    position = 0  # in the queue for memory, if `pictured` was last held up by that

    def __init__(self, host: Host, recipe: Recipe, own: Scenery | None, lane: str) -> None:
        self.host, self.recipe, self.own, self.lane = host, recipe, own, lane
        self._config, self.key = recipe.trained.config, recipe.trained.key
        key = (recipe.table.digest, self.key)
        self._job = host.job(key, partial(Filming, self._config, own))
        self._reel = host.job((*key, "reel"), partial(Reel, self._config, own))
        self._reel.collect(self._job)
        self.is_replayed = host.plays_films and self._config in FILMED

    @classmethod
    async def open(
        cls, host: Host, token: str, recipe: Recipe, patience: float, frames: int = 1
    ) -> "LiveRun":
        """Open a run. It has its first frame, and up to `frames` if one time slice makes them."""
        live = cls(host, recipe, *await scenery_of(host, token, recipe))
        await live._begin(frames, patience)
        return live

    @classmethod
    async def watch(
        cls, host: Host, token: str, recipe: Recipe, frames: int, earlier: str
    ) -> "LiveRun":
        """As `open`, for a player that was showing the run with the key `earlier`.

        The run stays in memory while the player keeps asking, so it never has to start again.
        Raises `Queued` if it must wait for memory.
        """
        live = cls(host, recipe, *await scenery_of(host, token, recipe))
        position = host.watched.hold(live._job, token, (recipe.table.digest, earlier))
        if position and not live._job.done:
            await asyncio.sleep(REPLY_SECONDS)  # the player asks again at once
            raise Queued(position)
        await live._begin(frames, NOW)
        return live

    def adopt(self, finished: Slice) -> None:
        """Take the frames and the diagnosis of a run that was trained elsewhere."""
        self._job.take(finished)

    async def _begin(self, frames: int, patience: float) -> None:
        while not self.count:
            await self.reach(frames, patience, 0)

    @property
    def count(self) -> int:
        """How many frames have been made so far."""
        return len(self._job.run.history) if self._job.run else 0

    @property
    def frames(self) -> list[Frame]:
        """The frames so far. Only the last is sure to have its arrays: see `pictured`."""
        self._reel.collect(self._job)
        history = self.run.history if self.count else ()
        return [Frame(each, self._reel.pictures.get(at, {})) for at, each in enumerate(history)]

    @property
    def scene(self) -> tuple[dict[str, Any], dict[str, Array]]:
        return self._job.scene

    @property
    def stops(self) -> list[int]:
        """The step of every frame that it will have, unless it diverges."""
        return self.scene[0]["stops"]

    @property
    def run(self) -> Run:
        """The run so far, with no node switched off, and without its data set."""
        assert self._job.run
        return self._job.run

    @property
    def is_empty(self) -> bool:
        return not self.scene[0]["rows"][0]

    @property
    def is_trained(self) -> bool:
        """Whether it has all its frames."""
        if not self.count:
            return False
        return self.run.diverged_at is not None or self.count == len(self.stops)

    @property
    def done(self) -> bool:
        """Whether it also has its final scores and its diagnosis."""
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

    def frames_to(self, step: int | None) -> int:
        """How many frames it takes to get to a step, or with None to the end."""
        stops = self.stops
        return len(stops) if step is None else min(bisect_left(stops, step) + 1, len(stops))

    def _filming(self, job: Filming, frames: float) -> tuple[Any, ...]:
        if self.is_replayed:
            return replay, self._config
        return film, self._config, self.own, job.last, int(min(frames, 10**6))

    async def reach(self, frames: float, patience: float, seconds: float = REPLY_SECONDS) -> None:
        """Train until it has so many frames or the time is up. `math.inf` asks for `done`."""

        def call() -> tuple[Any, ...] | None:
            if self.is_trained:
                is_due = frames == math.inf and not self.done
                return (judge, self.own, self._job.last) if is_due else None
            return self._filming(self._job, frames) if self.count < frames else None

        before = self.count
        try:
            await self.host.work(self._job, call, patience, self.lane, seconds)
        except FileNotFoundError:  # a browser still lacks some images, but can show the new frames
            if self.count == before:
                raise
        self._reel.collect(self._job)
        self.host.keep(self._reel)

    async def pictured(
        self, first: int, last: int, patience: float, seconds: float = REPLY_SECONDS
    ) -> list[Frame]:
        """`frames[first:last]` with their arrays, retraining for any lost, until the time is up."""
        reel, wanted = self._reel, range(first, min(last, self.count))

        def call() -> tuple[Any, ...] | None:
            reel.collect(self._job)
            is_due = any(at not in reel.pictures for at in wanted)
            return self._filming(reel, wanted.stop) if is_due else None

        self.position = await self.host.work(reel, call, patience, self.lane, seconds)
        if reel.last and len(reel.pictures) == self.count:  # it has caught up with the run
            reel.last = None
            self.host.awaited.leave(reel.key)
        at_hand = takewhile(reel.pictures.__contains__, wanted)
        return [Frame(self.run.history[at], reel.pictures[at]) for at in at_hand]

    def share_pictured(self, count: int) -> float:
        """The share of the retraining that `pictured` has done towards `count` frames."""
        again = self._reel.last
        return again.ahead.step / max(self.stops[count - 1], 1) if again else 0.0

    async def snapshot_at(self, step: int, patience: float = BULK) -> Snapshot:
        """The network at a step, or as near as one reply's time allows. It may have diverged."""
        if self.run.snapshot.step == step:
            return self.run.snapshot
        job = self.host.job((self.recipe.table.digest, self.key, step), Training)

        def call() -> tuple[Any, ...] | None:
            if job.snapshot and (job.snapshot.step == step or job.snapshot.diverged):
                return None
            return train_to, self.run.config, self.own, job.snapshot, step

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
        key = (self.recipe.table.digest, self.recipe.key, run.snapshot.step, own_name, function)
        return await self.host.once(
            (*key, run.diverged_at, repr(arguments)),
            _inspect,
            function,
            run,
            self.own,
            self._job.done and not run.config.off and run.snapshot is self.run.snapshot,
            *arguments,
            lane=lane or self.lane,
        )
