"""The lessons' words: the list of them, and all that one lesson's screens say."""

from dataclasses import replace

from ..config.kinds import quoted
from ..lessons.content import Lesson
from .request import Answer, Request

_SHOWN = ("name", "title", "intro", "question", "options", "answer", "picture", "controls")
_PARTS = ("watch", "explain", "challenge", "hint")


def lesson_of(request: Request) -> Lesson:
    if request.place.lesson is None:
        raise ValueError(f"there is no lesson called {quoted(request.place.get('lesson'))}")
    return request.place.lesson


async def contents(request: Request) -> Answer:
    lessons = request.host.lessons().values()
    cards = [{"name": one.name, "title": one.title, "question": one.question} for one in lessons]
    return Answer({"lessons": cards})


async def lesson(request: Request) -> Answer:
    """The lesson of the address. Until it has a `guess`, the student is still to predict."""
    place, shown, names = request.place, lesson_of(request), list(request.host.lessons())
    number = names.index(shown.name) + 1
    return Answer(
        {name: getattr(shown, name) for name in (*_SHOWN, *_PARTS)}
        | {
            "position": number,
            "following": names[number] if number < len(names) else None,
            "guess": shown.guess(place.get("guess")),
            "link": replace(place, marks={}).link,  # with which to take it up again
            "isChanged": place.config != shown.config,
        }
    )
