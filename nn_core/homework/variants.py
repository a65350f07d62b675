"""A student's own version of a lesson's challenge: the same goal, from another seed."""

from dataclasses import replace

from ..config import SETTINGS
from ..lessons.content import Lesson
from ..lessons.numbers import Dealt

SEEDS = ("data_seed", "seed")
MOST_TRIES = 500  # seeds that are tried for one student


def varying(lesson: Lesson) -> str | None:
    """Which seed differs between students: the data seed or, for fixed data, the random seed."""
    free = [name for name in SEEDS if name not in lesson.controls]
    return next((name for name in free if SETTINGS[name].applies_to(lesson.config.dataset)), None)


def unsuitable(lesson: Lesson) -> str:
    """Why a lesson cannot be set as homework, or "" if it can."""
    if lesson.solution == lesson.config:
        return "it gives no solution by which to check each student's challenge"
    if lesson.is_carried and lesson.table.table:
        return "its table must first be put in the lessons folder, with the lesson's file"
    if varying(lesson) is None:
        return "it has no random seed that could differ from student to student"
    return ""


def variant(lesson: Lesson, seed: int) -> Lesson:
    """The lesson with another seed. live/views/homework checks that it is still fair."""
    change = {name: seed} if (name := varying(lesson)) else {}
    return replace(
        lesson, config=lesson.config.replace(**change), solution=lesson.solution.replace(**change)
    )


def number_for(lesson: Lesson, seed: int, share: float) -> Dealt:
    """The lesson's number question, for the student who has that seed and that `Dealt.share`."""
    return Dealt(lesson.number, variant(lesson, seed).config, share, lesson.table)
