"""Marks a pile of hand-ins, by training each student's runs again."""

import asyncio
from contextlib import suppress

from nn_core.homework.collecting import Pile
from nn_core.homework.gradebook import Gradebook, Mark, gradebook
from nn_core.homework.hand_in import HandIn, Task
from nn_core.live.protocol.progress import Progress
from nn_core.live.protocol.request import Answer
from nn_core.live.work.scheduler import SLICES

from .replaying import NotYet, Replayer


async def _mark(replayer: Replayer, hand_in: HandIn, task: Task) -> Mark:
    if not (hand_in.is_intact and task.settings):
        return Mark(False, "")
    return await replayer.mark(hand_in.run_of(task), dict(task.terms.goal), task.claims_met)


async def mark_all(replayer: Replayer, pile: Pile) -> Gradebook | Answer[Progress]:
    """The marks, or the progress so far if time ran out. Each worker trains one run at a time."""
    hand_ins = [entry.hand_in for entry in pile.entries]
    waiting = enumerate(hand_ins)
    marks: list[list[Mark]] = [[] for _ in hand_ins]

    async def take_turns() -> None:
        with suppress(NotYet):
            for at, hand_in in waiting:
                for task in hand_in.tasks:
                    marks[at].append(await _mark(replayer, hand_in, task))

    await asyncio.gather(*(take_turns() for _ in range(replayer.host.scheduler.lanes[SLICES].size)))
    done, runs = sum(map(len, marks)), sum(len(hand_in.tasks) for hand_in in hand_ins)
    if done < runs:
        return replayer.progress(done, runs)
    return gradebook(pile, marks, replayer.host.lessons())
