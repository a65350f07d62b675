"""The lessons' words: the list of them, and all that one lesson's screens say."""

from dataclasses import replace

from nn_core.config.kinds import quoted
from nn_core.lessons.content import Lesson
from nn_core.live.address.place import Place
from nn_core.live.address.visible_controls import is_projecting
from nn_core.live.protocol.request import Answer, Request
from nn_core.refusal import Refusal

_CARD = ("name", "title", "question", "unit")
_SHOWN = ("name", "title", "intro", "question", "options", "answer", "picture", "controls")
_PARTS = ("watch", "explain", "challenge", "hint")


def lesson_of(request: Request) -> Lesson:
    if request.place.lesson is None:
        raise Refusal(f"there is no lesson called {quoted(request.place.get('lesson'))}")
    return request.place.lesson


def guess_in(place: Place, lesson: Lesson) -> int | None:
    """None while the question is open. On the projector, 0 goes on without a guess."""
    is_waived = is_projecting(place) and place.get("guess") == "0"
    return 0 if is_waived else lesson.guess(place.get("guess"))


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
