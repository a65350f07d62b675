"""Retrains a run to recover its weights, which image frames do not keep.

A run is a pure function of its recipe, so retraining gives exactly the same numbers.
"""

import time
from collections.abc import Callable

from nn_core.arrays import Array
from nn_core.config import Config
from nn_core.datasets import Dataset
from nn_core.live.protocol.request import Request
from nn_core.live.work.scheduler import NOW, PLAYBACK, SLICE_SECONDS, Job
from nn_core.refusal import Refusal
from nn_core.runs.scoring import sample
from nn_core.training import Snapshot, begin

from .frames import for_a_slice
from .live_run import LiveRun
from .scenes import Scenery, scenery_for

Record = dict[str, Array]
Measure = Callable[[Config, Dataset, Snapshot], Record]


def training_sample(config: Config, data: Dataset, rows: int) -> tuple[Array, Array]:
    """The inputs and targets of at most so many training examples, always the same ones."""
    x, y = sample(data.x_train, rows), sample(data.y_train, rows)
    return data.inputs(x), data.targets(y, config.loss)


def _retrace(
    config: Config, own: Scenery | None, last: Snapshot | None, stops: list[int], measure: Measure
) -> tuple[Snapshot, dict[int, Record]]:
    data, records = scenery_for(config, own).data, {}
    last, until = last or begin(config, data), time.perf_counter() + SLICE_SECONDS
    for snapshot in for_a_slice(config, data, last, stops) if stops[0] else [last]:
        if snapshot.step in stops and not snapshot.diverged:
            records[snapshot.step] = measure(config, data, snapshot)
        if time.perf_counter() > until:
            break
    return snapshot, records


class Trace(Job):
    """The job that retrains a run and records a measurement of it at each stop, by step."""

    last: Snapshot | None = None

    def __init__(self) -> None:
        self.records: dict[int, Record] = {}

    @property
    def size(self) -> int:
        if self.last is None:
            return 0
        record = sum(200 + array.nbytes for array in self.records[0].values())
        return len(self.records) * record + 3 * sum(w.nbytes for w in self.last.network.weights)

    def take(self, result: tuple[Snapshot, dict[int, Record]]) -> None:
        self.last, records = result
        self.records |= records

    def reached(self, step: int) -> bool:
        """Whether it has got to a step, or never will."""
        return self.last is not None and (self.last.step >= step or self.last.diverged)


async def open_run(request: Request) -> LiveRun:
    live = await LiveRun.open(request.host, request.token, request.place.recipe, NOW)
    if live.is_empty:
        raise Refusal("there are no training points: add at least one")
    return live


def trace_of(live: LiveRun, measure: Measure, config: Config) -> Trace:
    """The job that `retrace` advances, as far as it has got."""
    return live.host.job((live.recipe.table.digest, live.key, measure, config), Trace)


async def retrace(
    live: LiveRun, measure: Measure, stops: list[int], config: Config | None = None
) -> Trace:
    """Measure the run, or a variant of it, at the `stops`, as far as one reply's time allows.

    The stops begin with 0. Those of a later call may go further, but must otherwise be the same.
    """
    config = config or live.run.config
    trace = trace_of(live, measure, config)

    def call() -> tuple[object, ...] | None:
        if trace.reached(stops[-1]):
            return None
        return _retrace, config, live.own, trace.last, stops[len(trace.records) :], measure

    await live.host.work(trace, call, PLAYBACK, live.lane)
    return trace
