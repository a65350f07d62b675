"""The lesson that a request is about, and the guess made in it."""

from nn_core.config.kinds import quoted
from nn_core.lessons.content import Lesson
from nn_core.live.address.place import Place
from nn_core.live.address.visible_controls import is_projecting
from nn_core.refusal import Refusal

from .request import Request


def lesson_of(request: Request) -> Lesson:
    if request.place.lesson is None:
        raise Refusal(f"there is no lesson called {quoted(request.place.get('lesson'))}")
    return request.place.lesson


def guess_in(place: Place, lesson: Lesson) -> int | None:
    """None while the question is open. On the projector, 0 goes on without a guess."""
    is_waived = is_projecting(place) and place.get("guess") == "0"
    return 0 if is_waived else lesson.guess(place.get("guess"))
