"""The runs behind homework: those that show a challenge to be fair, and those that mark it.

Each verdict is cached, so a request that runs out of time is simply made again.
"""

import math
import time
from collections.abc import Mapping
from itertools import permutations
from statistics import fmean
from typing import Any

from nn_core.arrays import IN_BROWSER
from nn_core.config import Config
from nn_core.config.table_choice import NO_TABLE, TableChoice
from nn_core.exercises.content import Exercise
from nn_core.exercises.dealt import Outputs, first_wrong
from nn_core.homework.assignment import Assignment, drawn
from nn_core.homework.gradebook import Mark
from nn_core.homework.pencil import numbers_in
from nn_core.homework.variants import MOST_TRIES, number_for, variant
from nn_core.lessons.content import Lesson
from nn_core.lessons.measures import MEASURES, Bounds, check
from nn_core.lessons.numbers import Dealt, Key, read
from nn_core.live.address.recipe import Recipe
from nn_core.live.protocol.progress import Progress, unfinished
from nn_core.live.protocol.request import Answer
from nn_core.live.running.live_run import LiveRun
from nn_core.live.work.host import REPLY_SECONDS, Host
from nn_core.live.work.scheduler import BULK
from nn_core.refusal import Refusal
from nn_core.runs import Run

Goal = Mapping[str, Bounds]

MOST_SECONDS = 60 if IN_BROWSER else 30  # for one run, as estimated
FEW_TRIES = 10  # seeds that fail before the lesson itself is suspected
FEW_STUDENTS, COMMON = 6, 0.25  # and the share of pairs of them whose numbers agree
# Another processor adds in another order. In a steady run that moves a figure a little, and in an
# unsteady one as much as a change in the learning rate's sixth digit does.
SHARE_SLACK, RELATIVE_SLACK = 0.005, 0.01
NUDGES = (1e-6, -1e-6, 2e-6, -2e-6, 3e-6, -3e-6)


class NotYet(Exception):
    """The time for this answer is up. What was done is kept."""


class Unusable(Refusal):
    """A run or a lesson cannot be used for homework, however often it is tried."""


def _widened(name: str, bounds: Bounds) -> Bounds:
    low, high = (
        SHARE_SLACK if MEASURES[name].is_share else RELATIVE_SLACK * abs(end)
        for end in (bounds.at_least, bounds.at_most)
    )
    return Bounds(bounds.at_least - low, bounds.at_most + high)


def _judged(run: Run, goal: Goal) -> dict[str, Any]:
    result = check(run, goal)
    figures = ", ".join(f"{line['label']} {line['value']}" for line in result["lines"])
    near = check(run, {name: _widened(name, bounds) for name, bounds in goal.items()})["met"]
    return {"met": result["met"], "near": near, "figures": figures or "Diverged"}


def _nudged(config: Config, nudge: float) -> Config:
    return config.replace(learning_rate=config.learning_rate * (1 + nudge))


class Replayer:
    """For one answer. Its methods raise `NotYet` once its seconds have gone."""

    def __init__(self, host: Host, seconds: float = REPLY_SECONDS) -> None:
        self.host, self._until, self._has_worked = host, time.monotonic() + seconds, False
        self._latest_seconds = 0.0

    def _take_time(self) -> None:
        if self._has_worked and time.monotonic() > self._until:
            raise NotYet
        self._has_worked = True

    def progress(self, done: int, runs: int) -> Answer[Progress]:
        """For a file that is not ready. The runs to come are taken to be as long as the latest."""
        return unfinished(done / runs, (runs - done) * self._latest_seconds)

    async def _trained(
        self, config: Config, table: TableChoice, step: int | None = None
    ) -> LiveRun:
        """Trained as far as a step, or else to its end."""
        if table.table and all(
            table.table != one.table.table for one in self.host.lessons().values()
        ):
            raise Unusable("its table is not among the lessons here, or has been changed")
        live = await LiveRun.open(self.host, "", Recipe(config, table), BULK)
        self._latest_seconds = live.seconds_for(config.steps)
        if live.is_empty or self._latest_seconds > MOST_SECONDS:
            raise Unusable("this run has no points, or is too long to train again")
        while not live.is_trained and live.count < live.frames_to(step):
            self._take_time()
            await live.reach(live.frames_to(step), BULK)
        return live

    async def verdict(
        self, config: Config, goal: Goal, table: TableChoice = NO_TABLE
    ) -> dict[str, Any]:
        """Whether a run has `met` a goal or is `near` it, and its `figures`."""
        key = ("verdict", config, table, *sorted(goal.items()))
        if key not in self.host.cache:
            live = await self._trained(config, table)
            self.host.cache[key] = await live.inspect(_judged, goal)
        return self.host.cache[key]

    async def vet(self, lesson: Lesson) -> None:
        """Raise `Unusable` unless the lesson's challenge is a fair one on its own seed."""
        if not (await self.verdict(lesson.solution, lesson.goal, lesson.table))["met"]:
            raise Unusable("its solution does not meet its challenge")
        if (await self.verdict(lesson.config, lesson.goal, lesson.table))["met"]:
            raise Unusable("its starting settings already meet its challenge")

    async def deal(self, assignment: Assignment, student: str, lesson: Lesson) -> int:
        """The first of a student's seeds on which the solution works and the starting run fails."""
        for deal in range(MOST_TRIES):
            if deal == FEW_TRIES:
                await self.vet(lesson)
            own = variant(lesson, drawn(assignment, student, lesson.key, deal))
            is_solvable = (await self.verdict(own.solution, own.goal, own.table))["met"]
            if is_solvable and not (await self.verdict(own.config, own.goal, own.table))["near"]:
                return deal
        raise Unusable(f"none of {MOST_TRIES} seeds gave a fair challenge")

    async def mark(
        self, config: Config, goal: Goal, claims_met: bool, table: TableChoice = NO_TABLE
    ) -> Mark:
        """Mark by training again. A student's claim counts only if rounding explains a miss."""
        try:
            verdict = await self.verdict(config, goal, table)
            if verdict["met"] or not claims_met:
                return Mark(verdict["met"], verdict["figures"])
            if verdict["near"] or await self._is_met_when_nudged(config, goal, table):
                return Mark(True, verdict["figures"], "met only with the allowance for rounding")
        except Refusal as error:
            return Mark(False, "", f"not replayed: {error}")
        return Mark(
            False, verdict["figures"], "it says the challenge was met, but the replay fails"
        )

    async def _is_met_when_nudged(self, config: Config, goal: Goal, table: TableChoice) -> bool:
        for nudge in NUDGES:
            if (await self.verdict(_nudged(config, nudge), goal, table))["met"]:
                return True
        return False

    async def key(self, dealt: Dealt, nudge: float = 0) -> Key:
        """A student's number question, with its answer."""
        readings = []
        for config in dealt.runs:
            name = ("reading", config, nudge, repr(dealt))
            if name not in self.host.cache:
                live = await self._trained(_nudged(config, nudge), dealt.table, dealt.last_step)
                self.host.cache[name] = await live.inspect(read, dealt)
            readings.append(self.host.cache[name])
        key = dealt.key(readings)
        is_lacking = math.isnan(key.answer) and dealt.plain != dealt
        return await self.key(dealt.plain, nudge) if is_lacking else key

    async def has_a_common_number(self, lesson: Lesson) -> bool:
        """Whether, among a few students, one's number often passes for another."""
        deals = (number_for(lesson, n, (n + 0.5) / FEW_STUDENTS) for n in range(FEW_STUDENTS))
        keys = [await self.key(dealt) for dealt in deals]
        return fmean(one.accepts(other.answer) for one, other in permutations(keys, 2)) > COMMON

    async def mark_number(self, dealt: Dealt, text: str) -> Mark:
        try:
            wanted, given = f"{(await self.key(dealt)).answer:.4g}", numbers_in(text)
            for nudge in (0, *NUDGES) if given else ():
                if any(map((await self.key(dealt, nudge)).accepts, given)):
                    note = "its number is right only with the allowance for rounding"
                    return Mark(True, wanted, note * bool(nudge))
        except Refusal as error:
            return Mark(False, "", f"its number was not checked: {error}")
        return Mark(False, wanted)

    async def mark_outputs(self, exercise: Exercise, seed: int, outputs: Outputs) -> Mark:
        """Only the exercise's own solution is run."""
        key = ("first wrong", repr(exercise), seed, repr(outputs))
        try:
            wrong = await self.host.once(key, first_wrong, exercise, seed, outputs)
        except Refusal as error:
            return Mark(False, "not marked", f"not marked: {error}")
        return Mark(not wrong, wrong if outputs else "no results")
