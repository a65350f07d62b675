"""Trains the runs of all a slider's values as one stack, for their previews at one step."""

import asyncio
import time
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nn_core.arrays import Array
from nn_core.config import Config
from nn_core.live.work.scheduler import SPARE, Job, slice_end
from nn_core.runs import checkpoints, stacking
from nn_core.runs.scoring import Scores
from nn_core.training import begin

from .frames import Picture
from .live_run import LiveRun
from .scenes import Scenery, scenery_for


class Still(NamedTuple):
    """One run up to a step, or to where it diverged: its scores, and its last picture."""

    history: list[Scores]
    picture: Picture
    diverged_at: int | None


@dataclass(frozen=True)
class _Progress:
    stack: stacking.Stack | None  # None once it is over
    scores: dict[int, Array]  # at each checkpoint so far, a row for each run
    ends: tuple[tuple[int | None, Picture], ...] = ()


@np.errstate(all="ignore")  # overflow is an outcome here
def _slice(
    configs: list[Config], own: Scenery | None, last: _Progress | None, step: int
) -> _Progress:
    until, scenery = slice_end(), scenery_for(configs[0], own)
    data = scenery.data
    if not data.classes:
        configs = [config.for_regression() for config in configs]
    stack = last.stack if last and last.stack else stacking.begin_stack(configs, data)
    scores = dict(last.scores) if last else {0: stacking.live_scores(configs, data, stack.now)}
    stops, later = set(checkpoints(configs[0], data)), stacking.train_stack(configs, data, stack)
    while stack.now.step < step and len(stack.diverged) < len(configs):
        stack = next(later)
        if stack.now.step in stops:
            scores[stack.now.step] = stacking.live_scores(configs, data, stack.now)
        if time.perf_counter() > until:
            return _Progress(stack, scores)
    start, ends = begin(configs[0], data).network, []
    for at, config in enumerate(configs):
        diverged_at, end = stacking.outcome(stack, at)
        ends.append((diverged_at, scenery.frame(config, end.network, start)))
    return _Progress(None, scores, tuple(ends))


class _Stacking(Job):
    last: _Progress | None = None

    @property
    def size(self) -> int:
        if not self.last:
            return 0
        arrays = [*self.last.scores.values()]
        arrays += [array for _, picture in self.last.ends for array in picture.values()]
        if stack := self.last.stack:  # with its last checkpoint, and the optimizer's memory
            arrays += stack.now.network.weights * 2 * (1 + sum(map(len, stack.now.memory[:1])))
        return sum(array.nbytes for array in arrays)

    def take(self, result: _Progress) -> None:
        self.last, self.done = result, result.stack is None

    def stills(self) -> list[Still]:
        assert self.last
        stills = []
        for at, (diverged_at, picture) in enumerate(self.last.ends):
            sound = [step for step in self.last.scores if diverged_at is None or step < diverged_at]
            history = [Scores(step, *self.last.scores[step][at].tolist()) for step in sound]
            stills.append(Still(history, picture, diverged_at))
        return stills


def _stack_count(config: Config, own: Scenery | None, workers: int) -> int:
    """Into how many stacks the runs should go, or 0 if they are better trained one by one."""
    data = scenery_for(config, own).data
    if not len(data.y_train) or not stacking.is_plain(config, data):
        return 0
    if stacking.is_small(config, data):
        return 1  # its time goes on Python, so half the stack would take nearly as long
    return workers if data.is_images and not config.hidden else 0


async def stacked_stills(live: LiveRun, configs: list[Config], step: int) -> list[Still] | float:
    """Each config's run at a checkpoint; or the share that is done, if one reply's time is up.

    If they cannot be stacked, the list is empty.
    """
    shapes = {config.replace(learning_rate=1, l2=0) for config in configs}
    if len(shapes) != 1 or len(set(configs)) == 1:
        return []
    host, table = live.host, live.recipe.table.digest
    workers = min(host.scheduler.lanes[live.lane].size, len(configs))
    about = (_stack_count, configs[-1], live.own, workers)
    count = await host.once((table, live.key, *about[:2]), *about, patience=SPARE, lane=live.lane)

    async def work(group: list[Config]) -> _Stacking:
        job = host.job((table, live.recipe.table, _Stacking, *group, step), _Stacking)

        def call() -> tuple[object, ...] | None:
            return None if job.done else (_slice, group, live.own, job.last, step)

        await host.work(job, call, SPARE, live.lane)
        return job

    ends = [at * len(configs) // max(count, 1) for at in range(count + 1)]
    jobs = await asyncio.gather(*(work(configs[first:last]) for first, last in pairwise(ends)))
    if unfinished := [job.last.stack.now.step for job in jobs if job.last and job.last.stack]:
        return min(unfinished) / max(step, 1)
    return [still for job in jobs for still in job.stills()]
