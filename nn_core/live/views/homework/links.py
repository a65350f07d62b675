"""Reads an assignment from its link, and writes the link again. docs/homework.md has an example."""

from collections.abc import Mapping, Sequence

from nn_core.config.kinds import quoted
from nn_core.homework.assignment import (
    EDITION,
    LONGEST_NAME,
    LONGEST_QUESTION,
    MOST_LESSONS,
    MOST_POINTS,
    Assignment,
)
from nn_core.homework.pencil import number_in
from nn_core.homework.variants import unsuitable
from nn_core.lessons.carried import why_missing
from nn_core.lessons.content import CARRIED, Lesson
from nn_core.live.address.place import query
from nn_core.live.protocol.request import Request
from nn_core.refusal import Refusal

_DAMAGED = "this link is damaged. Copy your teacher's link again"


def listed(request: Request, parameter: str) -> tuple[str, ...]:
    """The lessons that the link's `tasks` name, or its `exercises`."""
    names = tuple(dict.fromkeys(filter(None, request.place.get(parameter).split(","))))
    if len(names) > MOST_LESSONS:
        raise Refusal(f"homework has at most {MOST_LESSONS} lessons and {MOST_LESSONS} exercises")
    return names


def hindrance(lessons: Mapping[str, Lesson], name: str) -> str:
    """Why the lesson of that name cannot be set, or "" if it can."""
    if name in lessons:
        return unsuitable(lessons[name])
    return why_missing(name) if CARRIED.match(name) else "there is no such lesson"


def _points(request: Request, tasks: Sequence[str]) -> tuple[tuple[str, float], ...]:
    """`worth=2,1,3` gives them in the order of the tasks."""
    points = []
    for task, text in zip(tasks, request.place.get("worth").split(","), strict=False):
        value = number_in(text or "1")
        if value is None or not 0 <= value <= MOST_POINTS:
            raise Refusal(_DAMAGED)
        points.append((task, value))
    return tuple(points)


def _written(request: Request, tasks: Sequence[str]) -> tuple[tuple[str, str], ...]:
    """`ask=2:Why?` is a question about the second task."""
    numbered, written = {str(at): task for at, task in enumerate(tasks, 1)}, []
    for text in request.place.own.get("ask", ()):
        at, _, question = text.partition(":")
        if at not in numbered or len(question) > LONGEST_QUESTION:
            raise Refusal(_DAMAGED)
        written.append((numbered[at], question.strip()))
    return tuple(written)


def assignment_of(request: Request) -> Assignment:
    place, lessons = request.place, request.host.lessons()
    names, exercises = listed(request, "tasks"), listed(request, "exercises")
    for name in names:
        if reason := hindrance(lessons, name):
            named = "a lesson in this link" if CARRIED.match(name) else quoted(name)
            raise Refusal(f"{named} cannot be homework here: {reason}. Tell your teacher")
    for name in exercises:
        if name not in request.host.exercises().by_name:
            raise Refusal(f"there is no exercise called {quoted(name)} here. Tell your teacher")
    title, edition = place.get("homework").strip(), place.get("edition")
    assignment = Assignment(
        f"{title} #{edition}" if edition else title,
        tuple(lessons[name].key for name in names),
        place.get("worksheet") == "1",
        exercises,
        has_project=place.get("project") == "1",
        has_numbers=bool(names) and place.get("numbers") == "1",
    )
    if not (title and (tasks := assignment.tasks)):
        raise Refusal("this address names no homework. Open the link that your teacher gave you")
    if len(title) > LONGEST_NAME:
        raise Refusal(f"a homework's title can have at most {LONGEST_NAME} characters")
    if edition and not EDITION.fullmatch(edition):
        raise Refusal("the end of this link is damaged. Copy your teacher's link again")
    points, written = _points(request, tasks), _written(request, tasks)
    return assignment._replace(points=points, written=written).limited()


def link_of(assignment: Assignment, lessons: Sequence[str]) -> str:
    """The reverse of `assignment_of`, given the names by which links know its lessons."""
    tasks, points = assignment.tasks, dict(assignment.points)
    parameters = {
        "homework": [assignment.heading],
        "tasks": [",".join(lessons)],
        "exercises": [",".join(assignment.exercises)],
        "worksheet": ["1"] * assignment.has_worksheet,
        "project": ["1"] * assignment.has_project,
        "numbers": ["1"] * assignment.has_numbers,
        "worth": [",".join(f"{points.get(task, 1):g}" for task in tasks)] * bool(points),
        "ask": [f"{tasks.index(task) + 1}:{question}" for task, question in assignment.written],
        "edition": [assignment.title.removeprefix(assignment.heading).removeprefix(" #")],
    }
    return query({name: values for name, values in parameters.items() if any(values)})
