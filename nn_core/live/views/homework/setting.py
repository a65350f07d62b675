"""What a teacher can set, whether it is fair, and its key."""

import html
import re
from typing import Any, TypedDict

from nn_core.config.kinds import Switch
from nn_core.homework.assignment import LONGEST_NAME, LONGEST_QUESTION, MOST_POINTS
from nn_core.homework.hand_in import LONGEST_TEXT
from nn_core.homework.pencil import LONGEST_ANSWER
from nn_core.homework.variants import unsuitable
from nn_core.lessons.content import Lesson
from nn_core.lessons.numbers import KINDS
from nn_core.live.address.place import query
from nn_core.live.protocol.request import Answer, Parts, Request, part

from .links import hindrance, listed
from .replaying import NotYet, Replayer, Unusable

_MISSING = "Unknown lesson"
_COMMON = (
    "many students would get the same number. To choose another run for it, open the lesson in "
    "Make a lesson, and look under Challenge."
)
LIMITS = {
    "name": LONGEST_NAME,
    "text": LONGEST_TEXT,
    "answer": LONGEST_ANSWER,
    "question": LONGEST_QUESTION,
    "points": MOST_POINTS,
}


class _Asked(Parts):
    wants_key: bool = part(Switch(), False)


class Choices(TypedDict, total=False):
    lessons: list[dict[str, Any]]
    exercises: list[dict[str, str]]
    limits: dict[str, int]
    faults: list[str]
    cautions: list[str]  # about number questions
    isWorking: bool
    key: list[dict[str, str]]  # alone, if the request `wantsKey`


def plain(markup: str) -> str:
    return html.unescape(re.sub("<[^>]*>", "", markup))[:LONGEST_TEXT]


def _key(lesson: Lesson) -> dict[str, str]:
    solution, changed = lesson.solution, lesson.solution.differences(lesson.config)
    link = {"lesson": [lesson.name], "guess": [str(lesson.answer)], "part": ["Challenge"]}
    return {
        "title": lesson.title,
        "prediction": plain(lesson.options[lesson.answer - 1]),
        "solution": lesson.solution_in_words,
        "link": query(link | {f"my_{name}": [solution.text(name)] for name in changed}),
        "number": KINDS[lesson.number.ask].summary,
    }


async def _faults(request: Request) -> Choices:
    """Train the lessons that the link has ticked, and report any that cannot be set."""
    replayer, known, faults = Replayer(request.host), request.host.lessons(), []
    cautions = []
    for name in listed(request, "tasks"):
        try:
            if reason := hindrance(known, name):
                raise Unusable(reason)
            await replayer.vet(lesson := known[name])
            if not lesson.is_included and await replayer.has_a_common_number(lesson):
                cautions.append(f"In “{lesson.title}”, {_COMMON}")
        except NotYet:
            return {"isWorking": True}
        except Unusable as error:
            title = known[name].title if name in known else _MISSING
            faults.append(f"“{title}” cannot be set: {error}. Untick it.")
    return {"faults": faults, "cautions": cautions}


def _offered(name: str, lesson: Lesson | None, is_ticked: bool) -> dict[str, Any]:
    """One that is ticked is never left off, so that it can be unticked."""
    return {
        "name": name,
        "title": lesson.title if lesson else _MISSING,
        "leftOff": unsuitable(lesson) if lesson and not is_ticked else "",
        "isImages": bool(lesson and lesson.config.source.kind == "images"),
    }


async def choices(request: Request) -> Answer[Choices]:
    """What a teacher can set, and why any lesson cannot be. Ask while it `isWorking`.

    The lessons include those that the link carries. The key is of those ticked, or else of all.
    """
    known, ticked = request.host.lessons(), listed(request, "tasks")
    if _Asked(request).wants_key:
        return Answer({"key": [_key(known[name]) for name in ticked or known if name in known]})
    names = dict.fromkeys([*known, *ticked])
    lessons = [_offered(name, known.get(name), name in ticked) for name in names]
    found = request.host.exercises().by_name.values()
    exercises = [{"name": each.name, "title": each.title} for each in found]
    offered = Choices(lessons=lessons, exercises=exercises, limits=LIMITS)
    return Answer(offered | await _faults(request))
