"""Homework's answers. The student's work is in their browser, and comes with each request."""

import hashlib
import html
import re
import time
from contextlib import suppress
from typing import Any, NamedTuple, NotRequired, TypedDict

from nn_core.by_hand.paper import Printed, homework_page
from nn_core.by_hand.problem import pencil_problem
from nn_core.config import Config
from nn_core.config.kinds import Switch, quoted
from nn_core.homework import pencil
from nn_core.homework.assignment import (
    EDITION,
    LONGEST_NAME,
    MOST_LESSONS,
    Assignment,
    drawn,
    standard_id,
)
from nn_core.homework.hand_in import LONGEST_TEXT, HandIn, Task, Terms, written
from nn_core.homework.variants import MOST_TRIES, unsuitable, variant
from nn_core.lessons.content import Lesson
from nn_core.live.address.place import read_place
from nn_core.live.protocol import sentence
from nn_core.live.protocol.progress import File, Progress, file_answer
from nn_core.live.protocol.request import Answer, Parts, Request, Text, part
from nn_core.live.running.scenes import flat_weights
from nn_core.live.work.scheduler import NOW
from nn_core.refusal import Refusal

from .replaying import NotYet, Replayer, Unusable

_LIMITS = {"name": LONGEST_NAME, "text": LONGEST_TEXT, "answer": pencil.LONGEST_ANSWER}


class _Texts(NamedTuple):
    """Texts by name."""

    longest: int = 20_000

    def check(self, value: Any) -> dict[str, str]:
        if not isinstance(value, dict) or len(value) > 100:
            raise ValueError
        return {Text(200).check(k): Text(self.longest).check(text) for k, text in value.items()}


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


class Choices(TypedDict, total=False):
    lessons: list[dict[str, Any]]
    limits: dict[str, int]
    faults: list[str]
    isWorking: bool


class Standing(TypedDict):
    title: str
    lessons: list[dict[str, Any]]
    limits: dict[str, int]
    worksheet: NotRequired[dict[str, int]]
    isWorking: NotRequired[bool]


class Sheet(pencil.Attempt):
    limits: dict[str, int]


def _names(request: Request) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, request.place.get("tasks").split(","))))


async def _faults(request: Request) -> Choices:
    """Train the lessons that the link has ticked, and report any whose challenge is unfair."""
    replayer, lessons, faults = Replayer(request.host), request.host.lessons(), []
    for name in _names(request):
        try:
            if name in lessons and not unsuitable(lessons[name]):
                await replayer.vet(lessons[name])
        except NotYet:
            return {"isWorking": True}
        except Unusable as error:
            faults.append(f"“{lessons[name].title}” cannot be set: {error}. Untick it.")
    return {"faults": faults}


async def choices(request: Request) -> Answer[Choices]:
    """The lessons that a teacher can set, and why any other cannot be. Ask while it `isWorking`."""
    lessons = [
        {"name": one.name, "title": one.title, "leftOff": unsuitable(one)}
        | {"isImages": one.config.source.kind == "images"}
        for one in request.host.lessons().values()
    ]
    return Answer(Choices(lessons=lessons, limits=_LIMITS) | await _faults(request))


def _assignment(request: Request) -> Assignment:
    place, lessons, names = request.place, request.host.lessons(), _names(request)
    title, has_worksheet = place.get("homework").strip(), place.get("worksheet") == "1"
    if not title or not (names or has_worksheet):
        raise Refusal("this address names no homework. Open the link that your teacher gave you")
    if len(title) > LONGEST_NAME or len(names) > MOST_LESSONS:
        raise Refusal(f"homework has at most {MOST_LESSONS} lessons, and a short title")
    for name in names:
        if reason := unsuitable(lessons[name]) if name in lessons else "there is no such lesson":
            raise Refusal(f"{quoted(name)} cannot be homework here: {reason}. Tell your teacher")
    if (edition := place.get("edition")) and not EDITION.fullmatch(edition):
        raise Refusal("the end of this link is damaged. Copy your teacher's link again")
    return Assignment(f"{title} #{edition}" if edition else title, names, has_worksheet)


def _student(request: Request) -> str:
    if not standard_id(student := _Asked(request).student or ""):
        raise Refusal("give your student ID first")
    return student.strip()


def _stamp(lesson: Lesson, deal: int) -> str:
    """The browser's record of which seed was dealt. It is valid until the challenge changes."""
    challenge = repr((Terms.of(lesson), lesson.solution))
    return f"{deal}:{hashlib.sha256(challenge.encode()).hexdigest()[:8]}"


def _plain(markup: str) -> str:
    return html.unescape(re.sub("<[^>]*>", "", markup))[:LONGEST_TEXT]


def _settings(own: Lesson, link: str) -> tuple[Config, dict[str, str]]:
    """A link's run, and its changed settings. Only those that the lesson allows are taken."""
    config = read_place(f"{link}&deal=", lambda: {own.name: own}).config if link else own.config
    changed = [each for each in config.differences(own.config) if each in (*own.controls, "off")]
    run = own.config.replace(**{each: getattr(config, each) for each in changed})
    return run, {each: config.text(each) for each in changed}


async def _task(request: Request, replayer: Replayer, name: str) -> tuple[Task, dict[str, Any]]:
    """One lesson as the student has left it, and what their page says of it."""
    assignment, student = _assignment(request), _student(request)
    lesson = request.host.lessons()[name]
    asked = _Asked(request)
    stamp, guess, earlier, latest = (
        texts.get(name, "") for texts in (asked.deals, asked.guesses, asked.met, asked.runs)
    )
    deal = {str(at): at for at in range(MOST_TRIES)}.get(stamp.partition(":")[0])
    if deal is not None and stamp != _stamp(lesson, deal):  # the lesson has been edited since
        own = variant(lesson, drawn(assignment, student, name, deal))
        config, settings = _settings(own, earlier)
        if not (settings and (await replayer.mark(config, own.goal, False)).met):
            deal = None
    if deal is None:
        deal = await replayer.deal(assignment, student, lesson)
    seed = drawn(assignment, student, name, deal)
    own = variant(lesson, seed)
    for link in (earlier, latest):  # a run that met the challenge counts before any later one
        config, settings = _settings(own, link)
        mark = await replayer.mark(config, own.goal, False) if settings else None
        if mark and mark.met:
            break
    chosen, is_met = lesson.guess(guess), bool(mark and mark.met)
    words = _plain(lesson.options[chosen - 1]) if chosen else ""
    terms, is_right = Terms.of(lesson), chosen == lesson.answer
    task = Task(name, lesson.title, terms, deal, words, is_right, settings, is_met)
    figures = mark and (mark.figures or sentence(mark.note))
    card = {"deal": _stamp(lesson, deal), "seed": seed, "figures": figures}
    return task, card | {"met": is_met, "run": link}


async def homework(request: Request) -> Answer[Standing]:
    """The tasks and, given a `student`, their progress. Ask again while it `isWorking`."""
    assignment, lessons = _assignment(request), request.host.lessons()
    cards: list[dict[str, Any]] = [
        {"name": name, "title": lessons[name].title, "card": lessons[name].card}
        for name in assignment.lessons
    ]
    header: Standing = {"title": assignment.heading, "lessons": cards, "limits": _LIMITS}
    if _Asked(request).student is None:
        return Answer(header)
    if assignment.has_worksheet:
        right = (await _attempt(request)).header["right"]
        header["worksheet"] = {"right": len(right), "of": pencil.COUNT}
    replayer = Replayer(request.host)
    for card in cards:
        try:
            card |= (await _task(request, replayer, card["name"]))[1]
        except NotYet:
            header["isWorking"] = True
            break
        except Unusable as error:
            card["leftOut"] = f"This lesson cannot be homework: {error}. Hand in without it."
        except Refusal as error:
            card["problem"] = sentence(error)
    return Answer(header)


def _sheet(sheet: int, answers: tuple[tuple[str, str], ...]) -> Answer[Sheet]:
    weights = flat_weights(pencil_problem(sheet).network).astype("float32")
    return Answer(
        {**pencil.as_far_as(sheet, dict(answers)), "limits": _LIMITS}, {"weights": weights}
    )


async def _attempt(request: Request) -> Answer[Sheet]:
    sheet = pencil.own_sheet(_assignment(request), _student(request))
    answers = tuple(sorted(_Asked(request).answers.items()))
    return await request.host.once(
        ("own sheet", sheet, answers), _sheet, sheet, answers, patience=NOW
    )


async def worksheet(request: Request) -> Answer[Printed | Sheet]:
    """The student's own sheet, and which of their `answers` are right; or a page, if `printed`."""
    if not _Asked(request).printed:
        return await _attempt(request)
    assignment, student = _assignment(request), _student(request)
    person = ", ".join(filter(None, (_Asked(request).name.strip(), f"ID {student}")))
    arguments = pencil.own_sheet(assignment, student), f"{assignment.heading}: {person}"
    page = await request.host.once(("own page", *arguments), homework_page, *arguments)
    return Answer({"page": page})


async def hand_in(request: Request) -> Answer[File | Progress]:
    assignment, student = _assignment(request), _student(request)
    replayer, tasks = Replayer(request.host), []
    try:
        for name in assignment.lessons:
            with suppress(Unusable):
                tasks.append((await _task(request, replayer, name))[0])
    except NotYet:
        return replayer.progress(len(tasks), len(assignment.lessons))
    work = HandIn(
        assignment,
        student,
        _Asked(request).name.strip(),
        time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime()),
        tuple(tasks),
        _Asked(request).answers,
        _Asked(request).first_answers,
        _Asked(request).explanation.strip(),
    )
    return file_answer(
        re.sub(r"\W+", "-", f"{assignment.heading} {student}") + ".json", written(work)
    )
