"""What a student's browser reports to a room. The reply says nothing about any other student."""

import base64
from collections.abc import Mapping
from typing import Any, TypedDict

from nn_core.config import DATA_SETTINGS, SETTINGS
from nn_core.config.controls import value_text
from nn_core.config.kinds import Number, Switch
from nn_core.lessons.content import Lesson
from nn_core.live.address.place import query, read_place
from nn_core.live.protocol.request import STEP, Answer, Parts, Request, Text, part
from nn_core.live.work.rooms import CODE_LENGTH, LETTERS, LIFE_SECONDS, Picture, Room, Seat, code_of
from nn_core.text import one_line

LONGEST_NAME = 30
SEARCH_SECONDS = 10  # for a room that has never answered: enough for its teacher to report again
MOST_PICTURE_BYTES = 12_000  # 3,000 weights, or ten images
_IN_SCENE = ("dataset", "features", "activation", "loss", "validation_share", *DATA_SETTINGS)
_CHECK, _CLOSED = "Check the link, or scan it again.", "The room has closed."


class _Record:
    """A student's work by lesson, as {lesson: {"guess": 2, "met": true}}."""

    def check(self, value: Any) -> dict[str, dict[str, Any]]:
        if not isinstance(value, dict) or not all(isinstance(v, dict) for v in value.values()):
            raise ValueError
        return value


class _Bytes:
    def check(self, value: Any) -> bytes:
        return base64.b64decode(Text(4 * MOST_PICTURE_BYTES // 3).check(value), validate=True)


class _Asked(Parts):
    room: str = part(Text(), "")
    name: str = part(Text(200), "")
    leaving: bool = part(Switch(), False)
    age: float = part(Number(-(2**53), 2**53), 0)
    is_new: bool = part(Switch(), False)
    work: dict[str, dict[str, Any]] = part(_Record(), {})
    stamp: str | None = part(Text(100))
    link: str = part(Text(), "")
    step: int = part(STEP, 0)
    accuracy: float | None = part(Number(-1e300, 1))
    values: bytes = part(_Bytes(), b"")


class Seated(TypedDict):
    lesson: str
    title: str
    moved: int
    names: bool
    has: str | None


class Unseated(TypedDict, total=False):
    ended: str  # why
    waiting: bool  # for the teacher to open the room again


def _note_work(request: Request, room: Room, seat: Seat, lessons: Mapping[str, Lesson]) -> None:
    """Record a student's work. Only the first guess counts, as the lesson then gives the answer."""
    reported = _Asked(request).work
    # The room's own names, so that no seat holds a copy of a lesson that a link carries.
    for name in [
        name for name in (*lessons, *room.carried) if name in reported and name in lessons
    ]:
        work = reported[name]
        if guess := lessons[name].guess(str(work.get("guess"))):
            seat.guesses.setdefault(name, guess)
        if work.get("met") is True:
            seat.met.add(name)


def _picture(request: Request, room: Room, lessons: Mapping[str, Lesson]) -> Picture | None:
    """A student's network, for the board. The server writes its caption, so no student can."""
    if not (stamp := _Asked(request).stamp):
        return None
    place = read_place(_Asked(request).link, lambda: lessons)
    lesson, config, usual = place.lesson, place.config, lessons.get(room.plan.lesson)
    if not lesson or not usual or (lesson.name, lesson.config) != (usual.name, usual.config):
        return None
    # Before a guess, the run would give the answer away. Homework is no part of the class's work.
    if not lesson.guess(place.get("guess")) or "deal" in place.own:
        return None
    changed = config.differences(lesson.config)
    drawn = [name for name in changed if name in _IN_SCENE]
    backdrop = {f"my_{name}": [config.text(name)] for name in drawn}
    named = {} if lesson.is_carried else {"lesson": [lesson.name]}  # the wall adds a long name
    told = [name for name in lesson.controls if name != "hand"]  # which reads only as a link
    settings = [(SETTINGS[name].label, value_text(name, getattr(config, name))) for name in told]
    facts = {
        "backdrop": query(named | backdrop),
        "hidden": config.hidden,
        "settings": " · ".join(f"{label}: {text}" for label, text in settings),
        "step": _Asked(request).step,
        "accuracy": _Asked(request).accuracy,  # in regression, R²
    }
    values = _Asked(request).values
    room.changes += 1
    return Picture(stamp, room.plan.lesson, facts, values, room.changes)


def _missing(request: Request, code: str) -> Answer[Unseated]:
    """Only its teacher can open a room again, and a mistyped code has no teacher."""
    age = _Asked(request).age
    if _Asked(request).is_new and age > SEARCH_SECONDS:
        return Answer({"ended": f"No room has the code {code}. {_CHECK}"})
    return Answer({"waiting": True} if age < LIFE_SECONDS else {"ended": _CLOSED})


async def report(request: Request) -> Answer[Seated | Unseated]:
    """Take all that a student has done, and say where the teacher wants them.

    A picture comes with its `stamp`, and need not come again while the answer `has` that stamp.
    """
    code, rooms = _Asked(request).room, request.host.rooms
    if len(code) != CODE_LENGTH or not set(code) <= set(LETTERS) or not request.token:
        return Answer({"ended": f"That is not a room's code. {_CHECK}"})
    room = rooms.find(code)
    if room is None:
        return _missing(request, code)
    if room.plan.closed:
        return Answer({"ended": _CLOSED})
    plan, key = room.plan, code_of(f"{code} {request.token}")
    if _Asked(request).leaving:
        room.leave(key)
        return Answer({"ended": "You have left the room."})
    seat = room.seat(key, rooms.clock())
    name = one_line(_Asked(request).name) if plan.names else ""
    seat.name = " ".join(name.split())[:LONGEST_NAME]
    lessons = request.host.lessons()
    _note_work(request, room, seat, lessons)
    seat.picture = _picture(request, room, lessons) or seat.picture
    has = seat.picture.stamp if seat.picture and seat.picture.lesson == plan.lesson else None
    title = lessons[plan.lesson].title if plan.lesson in lessons else ""
    return Answer(
        Seated(lesson=plan.lesson, title=title, moved=plan.moved, names=plan.names, has=has)
    )
