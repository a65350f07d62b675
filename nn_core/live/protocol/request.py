"""One request from a view. It is the browser's word, so every part is checked as it is read.

A view declares what it reads as `Parts`, and its answer's header as a `TypedDict`. The keys of
both are in camelCase, as JavaScript has them. The exception is a key that is the engine's own name
for a setting or a score, such as `train_loss`. Programs read these keys, so none is ever renamed.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeVar

from nn_core.arrays import Array
from nn_core.config.kinds import Number
from nn_core.lessons.carried import why_missing
from nn_core.lessons.content import Lesson
from nn_core.live.address.place import Place, read_place
from nn_core.live.work.host import Host
from nn_core.refusal import Refusal

if TYPE_CHECKING:
    from nn_core.exercises.student_code import StudentCode

Header = TypeVar("Header", bound=Mapping[str, Any], covariant=True)

STEP = Number(-1, 1_000_000, whole=True)


class _Kind(Protocol):
    def check(self, value: Any) -> Any: ...


class Text(NamedTuple):
    most: int = 100_000

    def check(self, value: Any) -> str:
        if not isinstance(value, str) or len(value) > self.most:
            raise ValueError
        return value.encode(errors="replace").decode()


class _Source(Text):
    def check(self, value: Any) -> str:
        if isinstance(value, str) and len(value) > self.most:
            raise Refusal(f"your code can have at most {self.most:,} characters")
        return super().check(value)


SOURCE = _Source(20_000)


class _Code:
    """The exercise on screen, and the source of each that the run may use, by name."""

    def check(self, value: Any) -> tuple[str, dict[str, str]]:
        given = dict(value)
        sources = dict(given.get("sources", {}))
        return Text().check(given.get("current")), {k: SOURCE.check(v) for k, v in sources.items()}


@dataclass(frozen=True)
class Request:
    parts: dict[str, Any]
    host: Host

    def get(self, name: str, kind: _Kind, default: Any = None) -> Any:
        """A part of the request, or the default if it is left out or null."""
        if self.parts.get(name) is None:
            return default
        try:
            return kind.check(self.parts[name])
        except Refusal:
            raise
        except (ValueError, TypeError):
            raise Refusal(f"this request's {name} is not valid: reload the page") from None

    @cached_property
    def place(self) -> Place:
        """What the visitor's address shows, trained by any `code` that the request has."""
        place = read_place(self.get("link", Text(), ""), self.host.lessons)
        if code := self.get("code", _Code()):
            config = self.student_code.applied(place.config, *code)
            return replace(place, recipe=place.recipe.with_config(config))
        return place

    @property
    def student_code(self) -> "StudentCode":
        if self.host.student_code is None:
            raise Refusal("your code runs only in your browser, and never on the server")
        return self.host.student_code

    @cached_property
    def token(self) -> str:
        return self.get("token", Text(64), "")


def lesson_of(request: Request) -> Lesson:
    if request.place.lesson is None:
        raise Refusal(why_missing(request.place.get("lesson")))
    return request.place.lesson


@dataclass(frozen=True)
class Parts:
    """The parts that one view reads of a request. A subclass declares each with `part`."""

    request: Request


class _Part:
    def __init__(self, kind: _Kind, default: Any) -> None:
        self.kind, self.default = kind, default

    def __set_name__(self, owner: type, name: str) -> None:
        self.key = re.sub("_(.)", lambda letter: letter[1].upper(), name)

    def __get__(self, parts: Parts | None, owner: type) -> Any:
        return parts.request.get(self.key, self.kind, self.default) if parts else self


def part(kind: _Kind, default: Any = None) -> Any:
    """`shown_step: int = part(STEP, 0)` is the request's `shownStep`, or 0 if it has none."""
    return _Part(kind, default)


@dataclass(frozen=True)
class Answer(Generic[Header]):
    header: Header  # goes as JSON
    arrays: dict[str, Array] = field(default_factory=dict)
