"""What a teacher sets. Its link holds all of it, and a student's ID decides the rest."""

import hashlib
import json
import re
import unicodedata
from typing import NamedTuple

LONGEST_NAME = 80  # of a homework, a student or an ID
LONGEST_QUESTION = 200
MOST_LESSONS = 30  # and as many exercises
MOST_POINTS = 1000
EDITION = re.compile("[0-9a-f]{8}")  # random, and new each time that a teacher chooses tasks
WORKSHEET, PROJECT = "worksheet", "project"


def code_task(exercise: str) -> str:
    """An exercise's name among the tasks, where a lesson may have the same one."""
    return f"{exercise}.py"


class Assignment(NamedTuple):
    title: str  # its identity: the heading, then " #" and the edition if its link has one
    lessons: tuple[str, ...]  # each one's `key`
    has_worksheet: bool
    exercises: tuple[str, ...] = ()
    has_project: bool = False
    has_numbers: bool = False  # whether each lesson asks its number question
    points: tuple[tuple[str, float], ...] = ()  # by task, for those that are not worth 1
    written: tuple[tuple[str, str], ...] = ()  # by task, the teacher's own questions

    @property
    def heading(self) -> str:
        """The title that the teacher typed, which all its editions share."""
        return re.sub(f" #{EDITION.pattern}$", "", self.title)

    @property
    def tasks(self) -> tuple[str, ...]:
        """Their names, in the order by which a link numbers them."""
        others = [WORKSHEET] * self.has_worksheet + [PROJECT] * self.has_project
        return (*self.lessons, *map(code_task, self.exercises), *others)

    def worth(self, task: str) -> float:
        return dict(self.points).get(task, 1)

    def limited(self) -> "Assignment":
        """With points and questions only for the tasks that it has, in their order."""
        points, written = dict(self.points), dict(self.written)
        return self._replace(
            points=tuple((task, points[task]) for task in self.tasks if points.get(task, 1) != 1),
            written=tuple((task, written[task]) for task in self.tasks if written.get(task)),
        )


def standard_id(text: str) -> str:
    """The same however it is typed: in capitals or not, and with any spaces."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def drawn(assignment: Assignment, student: str, *purpose: str | int) -> int:
    """A student's own number, below 2³². Hand-ins rely on this never changing."""
    text = json.dumps([assignment.title, standard_id(student), *purpose])
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4])


def drawn_share(assignment: Assignment, student: str, lesson: str) -> float:
    """From 0 to 1: it decides the step, rates or threshold of the student's number question."""
    return drawn(assignment, student, lesson, "number") / 2**32
