"""A hand-in file. It records what was asked too, so that a changed lesson changes no mark.

docs/architecture.md gives the format.
"""

import hashlib
import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, TypeVar

from ..config import SETTINGS, Config, ceilings
from ..config.kinds import quoted
from ..config.table_choice import NO_TABLE, TableChoice
from ..exercises.dealt import Outputs
from ..lessons import numbers
from ..lessons.content import Lesson
from ..lessons.measures import MEASURES, Bounds
from ..lessons.numbers import Dealt, NumberQuestion
from ..refusal import Refusal
from .assignment import (
    LONGEST_QUESTION,
    MOST_LESSONS,
    MOST_POINTS,
    Assignment,
    drawn,
    drawn_share,
    standard_id,
)
from .pencil import LONGEST_ANSWER
from .variants import MOST_TRIES, SEEDS, varying

FORMAT, VERSION = "glassnet-hand-in", 2
MOST_BYTES = 200_000
LONGEST_TEXT = 2000
_NOT_IN_VERSION_1 = {
    "exercises": [],
    "project": False,
    "points": {},
    "questions": {},
    "written": {},
}

Value = TypeVar("Value")


@dataclass(frozen=True)
class Terms:
    """All that a challenge's mark depends on, and none of its wording."""

    start: Config
    varies: str
    controls: tuple[str, ...]
    goal: tuple[tuple[str, Bounds], ...]
    table: TableChoice = field(default=NO_TABLE, repr=False)  # stored stamps digest the repr

    @classmethod
    def of(cls, lesson: Lesson) -> "Terms":
        controls, goal = tuple(sorted(lesson.controls)), tuple(sorted(lesson.goal.items()))
        return cls(lesson.config, varying(lesson) or "", controls, goal, lesson.table)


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
    number: NumberQuestion | None = None
    number_given: str = ""
    carried: str = ""  # the whole lesson, if it came in a link

    @property
    def name(self) -> str:
        """The name by which links know the lesson."""
        return self.carried or self.lesson


@dataclass(frozen=True)
class Program:
    """One coding exercise, as one student did it. Its text is shown, and never run."""

    exercise: str
    title: str
    text: str
    outputs: Outputs  # on the student's own numbers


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
    programs: tuple[Program, ...] = ()
    written: dict[str, str] = field(default_factory=dict)  # answers to the teacher's questions

    def _start_of(self, task: Task) -> Config:
        """Its seed comes from the student's ID, whatever else the file says."""
        seed = drawn(self.assignment, self.student, task.lesson, task.deal)
        return task.terms.start.replace(**{task.terms.varies: seed})

    def run_of(self, task: Task) -> Config:
        return self._start_of(task).replace(**_parsed(task.settings))

    def number_of(self, task: Task) -> Dealt:
        share = drawn_share(self.assignment, self.student, task.lesson)
        return Dealt(task.number or NumberQuestion(), self._start_of(task), share, task.terms.table)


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
        "table": terms.table.parameters(),
        "number": task.number and asdict(task.number) | {"given": task.number_given},
        "carried": task.carried,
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
        "exercises": [asdict(program) for program in hand_in.programs],
        "project": hand_in.assignment.has_project,
        "points": dict(hand_in.assignment.points),
        "questions": dict(hand_in.assignment.written),
        "written": hand_in.written,
    }
    values["checksum"] = _checksum(values)
    content = json.dumps(values, indent=1, ensure_ascii=False).encode() + b"\n"
    if len(content) > MOST_BYTES:
        raise Refusal(f"a hand-in must be under {MOST_BYTES // 1000} kB. Shorten your code or text")
    return content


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


def _are_numbers(values: Iterable[Any]) -> bool:
    return all(type(value) in (int, float) and abs(value) < 1e300 for value in values)


def _list(values: Any, name: str) -> list[Any]:
    if len(listed := _part(values, name, list)) > MOST_LESSONS:
        raise Refusal(f"it has more than {MOST_LESSONS} {name}")
    return listed


def checked_outputs(values: Any) -> Outputs:
    """The `outputs` of a program, from a file or from a browser."""
    outputs = _part(values, "outputs", dict)
    if not all(_are_numbers(_part(outputs, name, list)) for name in outputs):
        raise Refusal("its code's outputs are not numbers")
    return outputs


def _program(values: Any) -> Program:
    name, title = _text(values, "exercise"), _text(values, "title")
    return Program(name, title, _text(values, "text", MOST_BYTES), checked_outputs(values))


def _number(values: Any, terms: Terms) -> NumberQuestion:
    settings, between = _texts(values, "settings"), _part(values, "between", list)
    tolerance = values.get("tolerance")
    allowed = set(terms.controls) & set(SETTINGS) - {terms.varies}
    if not (set(settings) <= allowed and _are_numbers([*between, tolerance or 0])):
        raise Refusal("it has a question that Glassnet could not have set")
    question = NumberQuestion(_text(values, "ask"), settings, between, tolerance)
    config = ceilings.check(terms.start.replace(**_parsed(settings)))
    return numbers.checked(question, config, terms.controls)


def _bounds(goal: Any, name: str) -> Bounds:
    ends = _part(goal, name, dict)
    if not (_are_numbers(ends.values()) and set(ends) <= set(vars(Bounds()))):
        raise Refusal(f"its goal for {quoted(name)} is not a range")
    return Bounds(**ends)


def _table(values: dict[str, Any]) -> TableChoice:
    chosen = _part({"table": {}} | values, "table", dict)
    if not all(_part(chosen, name, list) for name in chosen):
        raise Refusal("its table is not described")
    return NO_TABLE.updated({name: list(map(str, texts)) for name, texts in chosen.items()})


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
    terms = Terms(Config(**_parsed(start)), varies, tuple(controls), bounds, _table(values))
    number = values.get("number")
    return Task(
        _text(values, "lesson"),
        _text(values, "title"),
        terms,
        deal,
        _text(values, "guess"),
        _part(values, "guessed_right", bool),
        settings,
        _part(values, "met", bool),
        _number(number, terms) if number else None,
        _text(number, "given", LONGEST_ANSWER) if number else "",
        _text({"carried": ""} | values, "carried", MOST_BYTES),
    )


def _hand_in(given: dict[str, Any]) -> HandIn:
    values = _NOT_IN_VERSION_1 | given
    tasks, sheet = tuple(map(_task, _list(values, "lessons"))), values.get("worksheet")
    programs = tuple(map(_program, _list(values, "exercises")))
    points = _part(values, "points", dict)
    if not _are_numbers(points.values()) or any(not 0 <= p <= MOST_POINTS for p in points.values()):
        raise Refusal(f"its points are not numbers from 0 to {MOST_POINTS:,}")
    assignment = Assignment(
        _text(values, "homework"),
        tuple(task.lesson for task in tasks),
        sheet is not None,
        tuple(program.exercise for program in programs),
        _part(values, "project", bool),
        any(task.number for task in tasks),
        tuple(points.items()),
        tuple(_texts(values, "questions", LONGEST_QUESTION).items()),
    )
    hand_in = HandIn(
        assignment.limited(),
        _text(values, "student"),
        _text(values, "name"),
        _text(values, "saved"),
        tasks,
        {} if sheet is None else _texts(sheet, "answers", LONGEST_ANSWER),
        {} if sheet is None else _texts(sheet, "first_answers", LONGEST_ANSWER),
        _text(values, "explanation"),
        values.get("checksum") == _checksum(given),
        programs,
        _texts(values, "written", LONGEST_TEXT),
    )
    if not standard_id(hand_in.student):
        raise Refusal("it has no student ID")
    for task in tasks:
        run = ceilings.check(hand_in.run_of(task))
        if run.source.is_own and not (run.dataset == "table" and task.terms.table.table):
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
    if (version := values.get("version")) not in (1, VERSION):
        raise Refusal(f"its version is {quoted(version)}, and this Glassnet reads 1 and {VERSION}")
    try:
        return _hand_in(values)
    except RecursionError:
        raise Refusal("damaged or edited: it is nested too deeply") from None
    except Refusal as error:
        raise Refusal(f"damaged or edited: {error}") from None
