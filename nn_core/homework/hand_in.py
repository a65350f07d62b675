"""A hand-in file. It records what was asked too, so that a changed lesson changes no mark.

docs/architecture.md gives the format.
"""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from ..config import SETTINGS, Config, ceilings
from ..config.kinds import quoted
from ..lessons.content import Lesson
from ..lessons.measures import MEASURES, Bounds
from ..refusal import Refusal
from .assignment import MOST_LESSONS, Assignment, drawn, standard_id
from .pencil import LONGEST_ANSWER
from .variants import MOST_TRIES, SEEDS, varying

FORMAT, VERSION = "glassnet-hand-in", 1
MOST_BYTES = 200_000
LONGEST_TEXT = 2000

Value = TypeVar("Value")


@dataclass(frozen=True)
class Terms:
    """All that a challenge's mark depends on, and none of its wording."""

    start: Config
    varies: str
    controls: tuple[str, ...]
    goal: tuple[tuple[str, Bounds], ...]

    @classmethod
    def of(cls, lesson: Lesson) -> "Terms":
        controls, goal = tuple(sorted(lesson.controls)), tuple(sorted(lesson.goal.items()))
        return cls(lesson.config, varying(lesson) or "", controls, goal)


@dataclass(frozen=True)
class Task:
    """One lesson, as one student did it."""

    lesson: str
    title: str
    terms: Terms
    deal: int  # which of the student's seeds, counted from 0
    guess: str
    guessed_right: bool
    settings: dict[str, str]  # those that the student changed
    claims_met: bool


@dataclass(frozen=True)
class HandIn:
    assignment: Assignment
    student: str
    name: str
    saved: str  # in UTC, so that texts sort by time
    tasks: tuple[Task, ...]
    answers: dict[str, str]
    first_answers: dict[str, str]
    explanation: str
    is_intact: bool = True

    def run_of(self, task: Task) -> Config:
        """Its seed comes from the student's ID, whatever else the file says."""
        seed = drawn(self.assignment, self.student, task.lesson, task.deal)
        return task.terms.start.replace(**{task.terms.varies: seed}, **_parsed(task.settings))


def _parsed(texts: Mapping[str, str]) -> dict[str, Any]:
    return {name: SETTINGS[name].parse(text) for name, text in texts.items()}


def _checksum(values: dict[str, Any]) -> str:
    """Of the content alone: spacing, order and the spelling of numbers make no difference."""
    content = json.loads(json.dumps(values | {"checksum": ""}), parse_int=float)
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _task_values(task: Task) -> dict[str, Any]:
    terms = task.terms
    return {
        "lesson": task.lesson,
        "title": task.title,
        "guess": task.guess,
        "guessed_right": task.guessed_right,
        "settings": task.settings,
        "met": task.claims_met,
        "deal": task.deal,
        "varies": terms.varies,
        "controls": terms.controls,
        "goal": {
            name: {end: value for end, value in vars(bounds).items() if math.isfinite(value)}
            for name, bounds in terms.goal
        },
        "start": {name: terms.start.text(name) for name in SETTINGS},
    }


def written(hand_in: HandIn) -> bytes:
    worksheet = {"answers": hand_in.answers, "first_answers": hand_in.first_answers}
    values = {
        "format": FORMAT,
        "version": VERSION,
        "homework": hand_in.assignment.title,
        "student": hand_in.student,
        "name": hand_in.name,
        "saved": hand_in.saved,
        "explanation": hand_in.explanation,
        "lessons": [_task_values(task) for task in hand_in.tasks],
        "worksheet": worksheet if hand_in.assignment.has_worksheet else None,
    }
    values["checksum"] = _checksum(values)
    return json.dumps(values, indent=1, ensure_ascii=False).encode() + b"\n"


def _part(values: Any, name: str, kind: type[Value]) -> Value:
    value = values.get(name) if isinstance(values, dict) else None
    if type(value) is not kind:
        raise Refusal(f"its {quoted(name)} is missing or of the wrong kind")
    return value


def _text(values: Any, name: str, most: int = LONGEST_TEXT) -> str:
    if len(text := _part(values, name, str)) > most:
        raise Refusal(f"its {quoted(name)} is longer than {most:,} characters")
    return text.encode(errors="replace").decode()


def _texts(values: Any, name: str, most: int = MOST_BYTES) -> dict[str, str]:
    return {key: _text(values[name], key, most) for key in _part(values, name, dict)}


def _bounds(goal: Any, name: str) -> Bounds:
    ends = _part(goal, name, dict)
    are_numbers = all(type(end) in (int, float) and abs(end) < 1e300 for end in ends.values())
    if not (are_numbers and set(ends) <= set(vars(Bounds()))):
        raise Refusal(f"its goal for {quoted(name)} is not a range")
    return Bounds(**ends)


def _task(values: Any) -> Task:
    start, settings = _texts(values, "start"), _texts(values, "settings")
    goal, controls = _part(values, "goal", dict), sorted(map(str, _part(values, "controls", list)))
    if unknown := ({*start, *settings} - set(SETTINGS)) | (set(goal) - set(MEASURES)):
        raise Refusal(f"it names {quoted(min(unknown))}, which this Glassnet does not know")
    varies, deal = _text(values, "varies"), _part(values, "deal", int)
    if varies not in SEEDS or not 0 <= deal < MOST_TRIES or not goal:
        raise Refusal("it has a challenge that Glassnet could not have set")
    if fixed := set(settings) - ({*controls, "off"} - {varies}):
        raise Refusal(f"it changes {min(fixed)}, which its lesson does not allow")
    bounds = tuple((name, _bounds(goal, name)) for name in sorted(goal))
    return Task(
        _text(values, "lesson"),
        _text(values, "title"),
        Terms(Config(**_parsed(start)), varies, tuple(controls), bounds),
        deal,
        _text(values, "guess"),
        _part(values, "guessed_right", bool),
        settings,
        _part(values, "met", bool),
    )


def _hand_in(values: dict[str, Any]) -> HandIn:
    if len(listed := _part(values, "lessons", list)) > MOST_LESSONS:
        raise Refusal(f"it has more than {MOST_LESSONS} lessons")
    tasks, sheet = tuple(map(_task, listed)), values.get("worksheet")
    hand_in = HandIn(
        Assignment(_text(values, "homework"), tuple(t.lesson for t in tasks), sheet is not None),
        _text(values, "student"),
        _text(values, "name"),
        _text(values, "saved"),
        tasks,
        {} if sheet is None else _texts(sheet, "answers", LONGEST_ANSWER),
        {} if sheet is None else _texts(sheet, "first_answers", LONGEST_ANSWER),
        _text(values, "explanation"),
        values.get("checksum") == _checksum(values),
    )
    if not standard_id(hand_in.student):
        raise Refusal("it has no student ID")
    for task in tasks:
        if ceilings.check(hand_in.run_of(task)).source.is_own:
            raise Refusal("it has a run on a table or on pictures that it does not hold")
    return hand_in


def read_hand_in(content: bytes) -> HandIn:
    """Or a Refusal that says what is wrong with the file."""
    if len(content) > MOST_BYTES:
        raise Refusal(f"too large: a hand-in is under {MOST_BYTES // 1000} kB")
    try:
        values = json.loads(content)
    except (ValueError, RecursionError):
        raise Refusal("damaged: it cannot be read as JSON") from None
    if not isinstance(values, dict) or values.get("format") != FORMAT:
        raise Refusal("not a Glassnet hand-in")
    if (version := values.get("version")) != VERSION:
        raise Refusal(f"its version is {quoted(version)}, and this Glassnet reads {VERSION}")
    try:
        return _hand_in(values)
    except RecursionError:
        raise Refusal("damaged or edited: it is nested too deeply") from None
    except Refusal as error:
        raise Refusal(f"damaged or edited: {error}") from None
