"""A student's homework. Their work is in their browser, and comes with each request."""

import hashlib
import re
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, NotRequired, TypedDict

from nn_core.by_hand.paper import Printed, homework_page
from nn_core.by_hand.problem import pencil_problem
from nn_core.config import Config
from nn_core.config.kinds import Switch
from nn_core.homework import pencil
from nn_core.homework.assignment import (
    LONGEST_NAME,
    code_task,
    drawn,
    drawn_share,
    standard_id,
)
from nn_core.homework.hand_in import (
    LONGEST_TEXT,
    HandIn,
    Program,
    Task,
    Terms,
    checked_outputs,
    written,
)
from nn_core.homework.variants import MOST_TRIES, number_for, variant
from nn_core.lessons.content import Lesson
from nn_core.live.address.place import read_place
from nn_core.live.protocol import sentence
from nn_core.live.protocol.progress import File, Progress, file_answer
from nn_core.live.protocol.request import SOURCE, Answer, Parts, Request, Text, lesson_of, part
from nn_core.live.running.scenes import flat_weights
from nn_core.live.work.scheduler import NOW
from nn_core.live.work.uploads import Gone
from nn_core.refusal import Refusal

from .links import assignment_of, listed
from .replaying import NotYet, Replayer, Unusable
from .setting import LIMITS, choices, plain

__all__ = ["choices", "hand_in", "homework", "number", "stamp_of", "worksheet"]


class _Texts(NamedTuple):
    """Texts by name."""

    longest: int = 50_000

    def check(self, value: Any) -> dict[str, str]:
        if not isinstance(value, dict) or len(value) > 100:
            raise ValueError
        return {Text().check(k): Text(self.longest).check(text) for k, text in value.items()}


class _Programs:
    """By task, the `text` of the student's code, which is never run here, and its `outputs`."""

    def check(self, value: Any) -> dict[str, tuple[str, Any]]:
        return {
            task: (SOURCE.check(dict(each).get("text")), checked_outputs(each))
            for task, each in dict(value).items()
        }


_ANSWERS = _Texts(pencil.LONGEST_ANSWER)


class _Asked(Parts):
    student: str | None = part(Text(LONGEST_NAME))
    name: str = part(Text(LONGEST_NAME), "")
    explanation: str = part(Text(LONGEST_TEXT), "")
    answers: dict[str, str] = part(_ANSWERS, {})
    first_answers: dict[str, str] = part(_ANSWERS, {})
    printed: bool = part(Switch(), False)
    # By lesson.
    deals: dict[str, str] = part(_Texts(), {})
    guesses: dict[str, str] = part(_Texts(), {})
    met: dict[str, str] = part(_Texts(), {})  # the link of a run that met the challenge
    runs: dict[str, str] = part(_Texts(), {})  # the link of the latest
    numbers: dict[str, str] = part(_ANSWERS, {})
    # By task.
    written: dict[str, str] = part(_Texts(LONGEST_TEXT), {})
    programs: dict[str, tuple[str, Any]] = part(_Programs(), {})


class Standing(TypedDict):
    title: str
    lessons: list[dict[str, Any]]
    exercises: list[dict[str, Any]]
    tasks: list[dict[str, Any]]  # all of them in order, each with its `points` and any `question`
    hasNumbers: bool
    limits: dict[str, int]
    worksheet: NotRequired[dict[str, int]]
    isWorking: NotRequired[bool]


class Posed(TypedDict, total=False):
    words: str
    settings: dict[str, str]  # of the run to look at
    isShown: bool  # whether the address has such a run
    isRead: bool  # whether the student's answer is a number
    limits: dict[str, int]
    isWorking: bool


class Sheet(pencil.Attempt):
    limits: dict[str, int]


def _student(request: Request) -> str:
    if not standard_id(student := _Asked(request).student or ""):
        raise Refusal("give your student ID first")
    return student.strip()


def stamp_of(lesson: Lesson, deal: int) -> str:
    """The browser's record of which seed was dealt. It is valid until the challenge changes."""
    challenge = repr((Terms.of(lesson), lesson.solution)) + lesson.table.table
    return f"{deal}:{hashlib.sha256(challenge.encode()).hexdigest()[:8]}"


def _settings(own: Lesson, link: str) -> tuple[Config, dict[str, str]]:
    """A link's run, and its changed settings. Only those that the lesson allows are taken."""
    config = read_place(f"{link}&deal=", lambda: {own.name: own}).config if link else own.config
    changed = [each for each in config.differences(own.config) if each in (*own.controls, "off")]
    run = own.config.replace(**{each: getattr(config, each) for each in changed})
    return run, {each: config.text(each) for each in changed}


async def _deal(request: Request, replayer: Replayer, lesson: Lesson) -> int:
    """Which of the student's seeds they have: the one their browser kept, if it still holds."""
    assignment, student, asked = assignment_of(request), _student(request), _Asked(request)
    if lesson.table.table and not lesson.table_file:  # in a browser's Python
        raise Gone
    stamp, earlier = asked.deals.get(lesson.name, ""), asked.met.get(lesson.name, "")
    deal = {str(at): at for at in range(MOST_TRIES)}.get(stamp.partition(":")[0])
    if deal is not None and stamp != stamp_of(lesson, deal):  # the lesson has been edited since
        own = variant(lesson, drawn(assignment, student, lesson.key, deal))
        config, settings = _settings(own, earlier)
        if not (settings and (await replayer.mark(config, own.goal, False, own.table)).met):
            deal = None
    return await replayer.deal(assignment, student, lesson) if deal is None else deal


async def _task(request: Request, replayer: Replayer, name: str) -> tuple[Task, dict[str, Any]]:
    """One lesson as the student has left it, and what their page says of it."""
    assignment, asked = assignment_of(request), _Asked(request)
    lesson = request.host.lessons()[name]
    guess, earlier, latest, given = (
        texts.get(name, "") for texts in (asked.guesses, asked.met, asked.runs, asked.numbers)
    )
    deal = await _deal(request, replayer, lesson)
    seed = drawn(assignment, _student(request), lesson.key, deal)
    own = variant(lesson, seed)
    for link in (earlier, latest):  # a run that met the challenge counts before any later one
        config, settings = _settings(own, link)
        mark = await replayer.mark(config, own.goal, False, own.table) if settings else None
        if mark and mark.met:
            break
    chosen, is_met = lesson.guess(guess), bool(mark and mark.met)
    words = plain(lesson.options[chosen - 1]) if chosen else ""
    terms, is_right = Terms.of(lesson), chosen == lesson.answer
    task = Task(lesson.key, lesson.title, terms, deal, words, is_right, settings, is_met)
    task = replace(task, carried=name * (name != lesson.key))
    if assignment.has_numbers:
        task = replace(task, number=lesson.number, number_given=given.strip())
    figures = mark and (mark.figures or sentence(mark.note))
    card = {"deal": stamp_of(lesson, deal), "seed": seed, "figures": figures}
    return task, card | {"met": is_met, "run": link, "hasNumber": bool(pencil.numbers_in(given))}


def _program(request: Request, name: str) -> Program:
    text, outputs = _Asked(request).programs.get(code_task(name), ("", {}))
    return Program(name, request.host.exercises().by_name[name].title, text, outputs)


async def _exercise_card(request: Request, replayer: Replayer, name: str) -> dict[str, Any]:
    program, exercise = _program(request, name), request.host.exercises().by_name[name]
    seed = drawn(assignment_of(request), _student(request), code_task(name))
    is_met = program.outputs and (await replayer.mark_outputs(exercise, seed, program.outputs)).met
    return {"seed": seed, "isChecked": bool(program.text), "met": bool(is_met)}


async def homework(request: Request) -> Answer[Standing]:
    """The tasks and, given a `student`, their progress. Ask again while it `isWorking`."""
    assignment, lessons = assignment_of(request), request.host.lessons()
    cards: list[dict[str, Any]] = [
        {"name": name, "title": lessons[name].title, "card": lessons[name].card}
        for name in listed(request, "tasks")
    ]
    exercises = request.host.exercises().by_name if assignment.exercises else {}
    questions = dict(assignment.written)
    header: Standing = {
        "title": assignment.heading,
        "lessons": cards,
        "exercises": [{"name": n, "title": exercises[n].title} for n in assignment.exercises],
        "tasks": [
            {"name": task, "points": assignment.worth(task), "question": questions.get(task, "")}
            for task in assignment.tasks
        ],
        "hasNumbers": assignment.has_numbers,
        "limits": LIMITS,
    }
    if _Asked(request).student is None:
        return Answer(header)
    if assignment.has_worksheet:
        right = (await _attempt(request)).header["right"]
        header["worksheet"] = {"right": len(right), "of": pencil.COUNT}
    replayer = Replayer(request.host)
    for card in header["exercises"]:
        card |= await _exercise_card(request, replayer, card["name"])
    for card in cards:
        try:
            card |= (await _task(request, replayer, card["name"]))[1]
        except NotYet:
            header["isWorking"] = True
            break
        except Gone:
            raise  # so that the server is asked instead
        except Unusable as error:
            card["leftOut"] = f"This lesson cannot be homework: {error}. Hand in without it."
        except Refusal as error:
            card["problem"] = sentence(error)
    return Answer(header)


async def number(request: Request) -> Answer[Posed]:
    """The number question of the lesson on screen, but never its answer. Ask while `isWorking`."""
    assignment, student = assignment_of(request), _student(request)
    lesson, replayer = request.host.lessons()[lesson_of(request).name], Replayer(request.host)
    try:
        seed = drawn(assignment, student, lesson.key, await _deal(request, replayer, lesson))
        dealt = number_for(lesson, seed, drawn_share(assignment, student, lesson.key))
        key = await replayer.key(dealt)
    except NotYet:
        return Answer({"isWorking": True})
    given = _Asked(request).numbers.get(lesson.name, "")
    return Answer(
        {
            "words": key.words,
            "settings": key.settings,
            "isShown": any(request.place.config == run for run in dealt.runs),
            "isRead": bool(pencil.numbers_in(given)),
            "limits": LIMITS,
        }
    )


def _sheet(sheet: int, answers: tuple[tuple[str, str], ...]) -> Answer[Sheet]:
    weights = flat_weights(pencil_problem(sheet).network).astype("float32")
    return Answer(
        {**pencil.as_far_as(sheet, dict(answers)), "limits": LIMITS}, {"weights": weights}
    )


async def _attempt(request: Request) -> Answer[Sheet]:
    sheet = pencil.own_sheet(assignment_of(request), _student(request))
    answers = tuple(sorted(_Asked(request).answers.items()))
    return await request.host.once(
        ("own sheet", sheet, answers), _sheet, sheet, answers, patience=NOW
    )


async def worksheet(request: Request) -> Answer[Printed | Sheet]:
    """The student's own sheet, and which of their `answers` are right; or a page, if `printed`."""
    if not _Asked(request).printed:
        return await _attempt(request)
    assignment, student = assignment_of(request), _student(request)
    person = ", ".join(filter(None, (_Asked(request).name.strip(), f"ID {student}")))
    arguments = pencil.own_sheet(assignment, student), f"{assignment.heading}: {person}"
    page = await request.host.once(("own page", *arguments), homework_page, *arguments)
    return Answer({"page": page})


async def hand_in(request: Request) -> Answer[File | Progress]:
    assignment, student = assignment_of(request), _student(request)
    replayer, tasks = Replayer(request.host), []
    try:
        for name in listed(request, "tasks"):
            with suppress(Unusable):
                tasks.append((await _task(request, replayer, name))[0])
    except NotYet:
        return replayer.progress(len(tasks), len(assignment.lessons))
    answers = _Asked(request).written
    work = HandIn(
        assignment,
        student,
        _Asked(request).name.strip(),
        time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime()),
        tuple(tasks),
        _Asked(request).answers,
        _Asked(request).first_answers,
        _Asked(request).explanation.strip(),
        programs=tuple(_program(request, name) for name in assignment.exercises),
        written={task: answers.get(task, "").strip() for task, _ in assignment.written},
    )
    return file_answer(
        re.sub(r"\W+", "-", f"{assignment.heading} {student}") + ".json", written(work)
    )
