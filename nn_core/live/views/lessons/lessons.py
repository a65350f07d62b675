"""The lessons' texts: the list of lessons, and everything on one lesson's screens."""

from dataclasses import replace
from typing import TypedDict, cast

from nn_core.live.address.visible_controls import guess_in
from nn_core.live.protocol.request import Answer, Request, lesson_of

_CARD = ("name", "title", "question", "unit", "summary", "card")


class Contents(TypedDict):
    lessons: list[dict[str, str]]


class _Words(TypedDict):
    """The fields of a `Lesson` that are sent as they are."""

    name: str
    title: str
    intro: str
    question: str
    options: list[str]
    answer: int
    picture: str
    controls: list[str]
    watch: str
    explain: str
    challenge: str
    hint: str


class Screens(_Words):
    position: int  # 0 for a lesson that the link carries
    preceding: str | None
    following: str | None
    guess: int | None
    link: str  # the parameters with which to resume it
    isChanged: bool
    isPaused: bool


async def contents(request: Request) -> Answer[Contents]:
    lessons = request.host.lessons().values()
    cards = [{name: getattr(one, name) for name in _CARD} for one in lessons]
    return Answer({"lessons": cards})


async def lesson(request: Request) -> Answer[Screens]:
    """The lesson that the address names. `guess` is None until the student has predicted."""
    place, shown, names = request.place, lesson_of(request), list(request.host.lessons())
    number = 0 if shown.is_carried else names.index(shown.name) + 1
    words = cast(_Words, {name: getattr(shown, name) for name in _Words.__annotations__})
    return Answer(
        {
            **words,
            "position": number,
            "preceding": names[number - 2] if number > 1 else None,
            "following": names[number] if 0 < number < len(names) else None,
            "guess": guess_in(place, shown),
            "link": replace(place, marks={}).link,
            "isChanged": place.config != shown.config,
            "isPaused": shown.is_paused,
        }
    )
