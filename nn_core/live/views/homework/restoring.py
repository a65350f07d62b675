"""Turns a hand-in back into the work that a student's browser keeps."""

import base64
from collections.abc import Mapping
from typing import Any, TypedDict

from nn_core.homework.assignment import code_task, drawn
from nn_core.homework.hand_in import HandIn, Task, Terms, read_hand_in
from nn_core.lessons.content import Lesson
from nn_core.live.address.place import query
from nn_core.live.protocol.request import Answer, Parts, Request, Text, part
from nn_core.refusal import Refusal

from .homework import stamp_of
from .links import link_of
from .setting import plain


class _File:
    def check(self, value: Any) -> bytes:
        return base64.b64decode(Text(400_000).check(value))


class _Asked(Parts):
    file: bytes = part(_File(), b"")


class Restored(TypedDict):
    link: str  # of the homework
    student: str
    name: str
    saved: str
    work: dict[str, Any]  # as static/lib/homework.js keeps it


def _guess(task: Task, lesson: Lesson) -> int:
    """The option with the recorded words. After a rewording, one that is as right or wrong."""
    options = dict(enumerate(map(plain, lesson.options), 1))
    alike = [at for at in options if (at == lesson.answer) == task.guessed_right]
    return next((at for at in alike if options[at] == task.guess), alike[0])


def _lesson_work(hand_in: HandIn, task: Task, lesson: Lesson) -> dict[str, str]:
    is_same = task.terms == Terms.of(lesson)
    work = {
        "deals": stamp_of(lesson, task.deal) if is_same else f"{task.deal}:",
        "seeds": str(drawn(hand_in.assignment, hand_in.student, task.lesson, task.deal)),
        "numbers": task.number_given,
    }
    if task.guess or task.settings:
        guess = str(_guess(task, lesson))
        settings = {f"my_{name}": [text] for name, text in task.settings.items()}
        link = query({"lesson": [lesson.name], "guess": [guess], "part": ["Challenge"]} | settings)
        work |= {"guesses": guess, "links": link, "met": link * task.claims_met}
    return work


def _work(hand_in: HandIn, lessons: Mapping[str, Lesson]) -> dict[str, Any]:
    work: dict[str, Any] = {
        "answers": hand_in.answers,
        "firstAnswers": hand_in.first_answers,
        "written": hand_in.written,
        "explanation": hand_in.explanation,
        "programs": {
            code_task(one.exercise): {"text": one.text, "outputs": one.outputs, "isRestored": True}
            for one in hand_in.programs
            if one.text
        },
    }
    for task in hand_in.tasks:
        if task.name not in lessons:
            raise Refusal(f"its lesson “{task.title}” is not here. Use your teacher's link first")
        for name, text in _lesson_work(hand_in, task, lessons[task.name]).items():
            work.setdefault(name, {})[task.name] = text
    return work


async def restore(request: Request) -> Answer[Restored]:
    """Read a `file`, which comes in base 64."""
    try:
        hand_in = read_hand_in(_Asked(request).file)
    except Refusal as error:
        raise Refusal(f"this file cannot be restored ({error})") from None
    if not hand_in.is_intact:
        raise Refusal("this file was edited after it was downloaded. Use the original")
    return Answer(
        {
            "link": link_of(hand_in.assignment, [task.name for task in hand_in.tasks]),
            "student": hand_in.student,
            "name": hand_in.name,
            "saved": hand_in.saved,
            "work": _work(hand_in, request.host.lessons()),
        }
    )
