"""One request from a view. It is the browser's word, so every part is checked as it is read."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from nn_core.arrays import Array
from nn_core.config.kinds import Number
from nn_core.live.address.place import Place, read_place
from nn_core.live.work.host import Host
from nn_core.refusal import Refusal

STEP = Number(-1, 1_000_000, whole=True)


class _Kind(Protocol):
    def check(self, value: Any) -> Any: ...


class Text(NamedTuple):
    most: int = 100_000

    def check(self, value: Any) -> str:
        if not isinstance(value, str) or len(value) > self.most:
            raise ValueError
        return value.encode(errors="replace").decode()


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
        except (ValueError, TypeError):
            raise Refusal(f"this request's {name} is not valid: reload the page") from None

    @cached_property
    def place(self) -> Place:
        """What the visitor's address shows."""
        return read_place(self.get("link", Text(), ""), self.host.lessons)

    @cached_property
    def token(self) -> str:
        return self.get("token", Text(64), "")


@dataclass(frozen=True)
class Answer:
    header: dict[str, Any]  # goes as JSON
    arrays: dict[str, Array] = field(default_factory=dict)
