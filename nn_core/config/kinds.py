"""The kinds of value that a setting can hold: how each is checked, read from text and written."""

import numbers
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..parts import Parts, Words
from ..refusal import Refusal


class SettingError(Refusal):
    """A value that a setting cannot take. `setting` is that setting's name."""

    def __init__(self, setting: str, problem: str) -> None:
        super().__init__(setting, problem)
        self.setting = setting

    def __str__(self) -> str:
        return " ".join(self.args)


def quoted(value: object) -> str:
    """A user's value, short enough to repeat in a one-line message."""
    text = str(value)
    return repr(text if len(text) <= 40 else text[:40] + "…")


@dataclass(frozen=True)
class Number:
    low: float
    high: float
    whole: bool = False

    @property
    def wanted(self) -> str:
        if self.whole:
            return f"a whole number from {self.low:,} to {self.high:,}"
        return f"a number from {self.low:g} to {self.high:g}"

    def check(self, value: Any) -> Any:
        kind = numbers.Integral if self.whole else numbers.Real
        if isinstance(value, bool) or not isinstance(value, kind):
            raise ValueError
        number = int(value) if isinstance(value, numbers.Integral) else float(value)
        if not self.low <= number <= self.high:
            raise ValueError
        return number if self.whole else number + 0.0

    def parse(self, text: str) -> Any:
        return int(text) if self.whole else float(text)

    def format(self, value: Any) -> str:
        return repr(value).removesuffix(".0")


@dataclass(frozen=True)
class Choice:
    labels: Mapping[str, str]  # value -> what people are shown
    helps: Mapping[str, str] = field(default_factory=dict)  # value -> a sentence about it
    parts: Parts[Any] | None = None  # the table that the values name, if they do

    @classmethod
    def of(cls, parts: Mapping[str, Any]) -> "Choice":
        """Among some of the engine's parts, such as `ACTIVATIONS`."""
        table = parts if isinstance(parts, Parts) else None
        return cls(Words(parts, "label"), Words(parts, "help"), table)

    @property
    def wanted(self) -> str:
        return "one of " + ", ".join(self.labels)

    def check(self, value: Any) -> Any:
        value = self.parts.name_of(value) if self.parts and callable(value) else value
        if not isinstance(value, str) or value not in self.labels:
            raise ValueError
        return value

    def parse(self, text: str) -> Any:
        return text.strip() if text.strip() in self.labels else text.strip().lower()

    def format(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class Switch:
    wanted = "true or false"

    def check(self, value: Any) -> Any:
        if not isinstance(value, bool):
            raise ValueError
        return value

    def parse(self, text: str) -> Any:
        return {"true": True, "1": True, "false": False, "0": False}.get(text.strip().lower())

    def format(self, value: Any) -> str:
        return "true" if value else "false"


@dataclass(frozen=True)
class Record:
    """A few named numbers, written with colons between them."""

    parts: dict[str, Number]

    @property
    def wanted(self) -> str:
        ranges = "; ".join(f"{name} {kind.wanted}" for name, kind in self.parts.items())
        return f"{':'.join(self.parts)} ({ranges})"

    def check(self, value: Any) -> Any:
        return tuple(
            kind.check(part) for kind, part in zip(self.parts.values(), value, strict=True)
        )

    def parse(self, text: str) -> Any:
        pairs = zip(self.parts.values(), text.split(":"), strict=True)
        return tuple(kind.parse(part) for kind, part in pairs)

    def format(self, value: Any) -> str:
        pairs = zip(self.parts.values(), value, strict=True)
        return ":".join(kind.format(part) for kind, part in pairs)


@dataclass(frozen=True)
class Several:
    """A list, written with commas. `none` is the text for an empty one."""

    item: Number | Choice | Record
    most: int
    least: int = 0
    none: str = ""

    @property
    def wanted(self) -> str:
        empty = f"{self.none}, or " if self.none else ""
        return f"{empty}up to {self.most:,} values with commas between, each {self.item.wanted}"

    def check(self, value: Any) -> Any:
        if isinstance(value, numbers.Integral):
            value = (value,) if value else ()
        if isinstance(value, str) or not self.least <= len(value) <= self.most:
            raise ValueError
        return tuple(self.item.check(item) for item in value)

    def parse(self, text: str) -> Any:
        if text.strip() == self.none:
            return ()
        return tuple(self.item.parse(item) for item in text.split(",", self.most))

    def format(self, value: Any) -> str:
        return ",".join(self.item.format(item) for item in value) or self.none


Kind = Number | Choice | Switch | Several


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    help: str
    kind: Kind
    datasets: tuple[str, ...] | None  # those on which it has any effect; None for all

    def applies_to(self, dataset: str) -> bool:
        return self.datasets is None or dataset in self.datasets

    def check(self, value: Any) -> Any:
        """Return the value in its standard form, or raise SettingError."""
        try:
            return self.kind.check(value)
        except (ValueError, TypeError):
            raise self._refusal(value) from None

    def parse(self, text: str) -> Any:
        """Read the value from a flag or a link, or raise SettingError."""
        try:
            return self.kind.check(self.kind.parse(text))
        except (ValueError, TypeError):
            raise self._refusal(text) from None

    def _refusal(self, value: object) -> SettingError:
        if callable(value) and self.name in ("activation", "loss", "optimizer"):
            problem = f"can be a function of your own only if @glassnet.{self.name} is above it"
            return SettingError(self.name, problem)
        return SettingError(self.name, f"must be {self.kind.wanted}, not {quoted(value)}")
