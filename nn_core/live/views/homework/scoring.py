"""Marks a pile of hand-ins, by training each student's runs again."""

import asyncio
from contextlib import suppress

from nn_core.homework.assignment import code_task, drawn
from nn_core.homework.collecting import Pile
from nn_core.homework.gradebook import Gradebook, Mark, gradebook
from nn_core.homework.hand_in import HandIn, Program, Task
from nn_core.live.protocol.progress import Progress
from nn_core.live.protocol.request import Answer
from nn_core.live.work.scheduler import SLICES

from .replaying import NotYet, Replayer


async def _mark(replayer: Replayer, hand_in: HandIn, task: Task) -> Mark:
    mark = Mark(False, "")
    if hand_in.is_intact and task.settings:
        run, goal = hand_in.run_of(task), dict(task.terms.goal)
        mark = await replayer.mark(run, goal, task.claims_met, task.terms.table)
    if hand_in.is_intact and task.number:
        number = await replayer.mark_number(hand_in.number_of(task), task.number_given)
        return mark._replace(number=number)
    return mark


async def _mark_program(replayer: Replayer, hand_in: HandIn, program: Program) -> Mark:
    exercise = replayer.host.exercises().by_name.get(program.exercise)
    if exercise is None:
        return Mark(False, "not marked", "not marked, as the exercise is not here. See --lessons")
    seed = drawn(hand_in.assignment, hand_in.student, code_task(program.exercise))
    return await replayer.mark_outputs(exercise, seed, program.outputs)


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
                for program in hand_in.programs:
                    marks[at].append(await _mark_program(replayer, hand_in, program))

    await asyncio.gather(*(take_turns() for _ in range(replayer.host.scheduler.lanes[SLICES].size)))
    done = sum(map(len, marks))
    runs = sum(len(hand_in.tasks) + len(hand_in.programs) for hand_in in hand_ins)
    if done < runs:
        return replayer.progress(done, runs)
    return gradebook(pile, marks, replayer.host.lessons())
