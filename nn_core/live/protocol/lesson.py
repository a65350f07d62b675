"""The lesson that a request is about."""

from nn_core.config.kinds import quoted
from nn_core.lessons.content import Lesson
from nn_core.refusal import Refusal

from .request import Request


def lesson_of(request: Request) -> Lesson:
    if request.place.lesson is None:
        raise Refusal(f"there is no lesson called {quoted(request.place.get('lesson'))}")
    return request.place.lesson
