"""The lessons' words: the list of them, and all that one lesson's screens say."""

from dataclasses import replace

from nn_core.live.protocol.lesson import guess_in, lesson_of
from nn_core.live.protocol.request import Answer, Request

__all__ = ["contents", "guess_in", "lesson", "lesson_of"]

_CARD = ("name", "title", "question", "unit")
_SHOWN = ("name", "title", "intro", "question", "options", "answer", "picture", "controls")
_PARTS = ("watch", "explain", "challenge", "hint")


async def contents(request: Request) -> Answer:
    lessons = request.host.lessons().values()
    cards = [{name: getattr(one, name) for name in _CARD} for one in lessons]
    return Answer({"lessons": cards})


async def lesson(request: Request) -> Answer:
    """The lesson of the address. Until it has a `guess`, the student is still to predict."""
    place, shown, names = request.place, lesson_of(request), list(request.host.lessons())
    number = names.index(shown.name) + 1
    return Answer(
        {name: getattr(shown, name) for name in (*_SHOWN, *_PARTS)}
        | {
            "position": number,
            "preceding": names[number - 2] if number > 1 else None,
            "following": names[number] if number < len(names) else None,
            "guess": guess_in(place, shown),
            "link": replace(place, marks={}).link,  # with which to take it up again
            "isChanged": place.config != shown.config,
        }
    )
