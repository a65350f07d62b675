"""The tables of a lesson file and the kind of each value. A browser's Python can check them too."""

import math
import sys
from collections.abc import Iterable
from dataclasses import MISSING, asdict, dataclass, field, fields
from types import UnionType
from typing import Annotated, Any, ClassVar, Self, TypeVar, get_args, get_origin

from ..config.kinds import SettingError
from .mistakes import Mistakes, not_known

_WANTED = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}

Texts = Annotated[list[str], "all different"]
End = float  # of a range. A whole number stays one


def only(keys: Iterable[str], allowed: Iterable[str], place: str = "") -> None:
    """Refuse the first key that is not allowed."""
    known = list(allowed)
    for key in keys:
        if key not in known:
            raise SettingError(place + key, not_known(key, known))


@dataclass(kw_only=True)
class Table:
    def check(self) -> None:
        """Raise a SettingError if its values do not go together."""

    # Released names, which follow pydantic's. The first only describes: no value is converted.
    model_config: ClassVar = {"strict": True}

    @classmethod
    def model_validate(cls, values: dict[str, Any]) -> Self:
        return checked_as(cls, values)

    def model_dump(self) -> dict[str, Any]:
        return asdict(self)


SomeTable = TypeVar("SomeTable", bound=Table)


@dataclass(kw_only=True)
class Ends(Table):
    at_least: End = -math.inf
    at_most: End = math.inf

    def check(self) -> None:
        if not self.at_least <= self.at_most:
            raise SettingError("at_least", "must be a number no larger than at_most")


@dataclass(kw_only=True)
class Predict(Table):
    question: str
    options: Texts
    answer: int

    def check(self) -> None:
        if (count := len(self.options)) < 2:
            raise SettingError("options", "needs at least two options")
        if not 1 <= self.answer <= count:
            raise SettingError("answer", f"must be from 1 to {count}, the right option's place")


@dataclass(kw_only=True)
class Running(Table):
    settings: dict[str, Any]
    controls: Texts
    text: str
    tab: str = "network"
    race: bool = False
    paused: bool = False
    depth: bool = False


@dataclass(kw_only=True)
class Explain(Table):
    text: str


@dataclass(kw_only=True)
class Challenge(Table):
    text: str
    hint: str = ""
    goal: dict[str, Ends]
    solution: dict[str, Any] = field(default_factory=dict)


@dataclass(kw_only=True)
class Claimed(Table):
    says: str
    settings: dict[str, Any] = field(default_factory=dict)
    expect: dict[str, Ends]
    seeds: int = 0
    count: Ends | None = None

    def check(self) -> None:
        if self.seeds and self.count is None:
            raise SettingError("count", "is missing")


@dataclass(kw_only=True)
class Number(Table):
    ask: str
    settings: dict[str, Any] = field(default_factory=dict)
    between: list[float] = field(default_factory=list)
    tolerance: float | None = None


@dataclass(kw_only=True)
class OwnTable(Table):
    """A file of data beside the lesson. The other fields are the choices on the Train page."""

    file: str
    target: str
    columns: Texts = field(default_factory=list)
    task: str = ""
    header: str = ""
    decimal: str = ""
    workbook_sheet: str = ""
    as_numbers: Texts = field(default_factory=list)
    as_text: Texts = field(default_factory=list)

    def check(self) -> None:
        if not self.file.strip(".") or not self.file.isprintable() or set(self.file) & set("/\\:"):
            raise SettingError(
                "file", "must be the name of a file beside the lesson, with no folder"
            )


@dataclass(kw_only=True)
class File(Table):
    title: str
    unit: str = ""
    summary: str = ""
    card: str = ""
    plain: bool = False
    intro: str
    picture: str = "data"
    table: OwnTable | None = None
    predict: Predict
    run: Running
    explain: Explain
    challenge: Challenge
    number: Number | None = None
    claims: list[Claimed] = field(default_factory=list)


def _is_a(kind: type, value: Any) -> bool:
    if type(value) is int:
        return kind in (int, float) and abs(value) < (2**63 if kind is int else sys.float_info.max)
    return type(value) is kind


def _value(kind: Any, value: Any, place: str, mistakes: Mistakes) -> Any:
    """The value; or, in place of a mistaken one, an empty one of its kind."""
    outer, inner = get_origin(kind) or kind, get_args(kind)
    if kind is Any or (outer is UnionType and value is None):
        return value
    if outer in (Annotated, UnionType):
        value = _value(inner[0], value, place, mistakes)
        if kind is Texts and len(set(filter(None, value))) < len(list(filter(None, value))):
            mistakes.add(place, "must be a list of different texts, each in quotes")
        return value
    written = dict if issubclass(outer, Table) else outer
    if not _is_a(written, value):
        mistakes.add(place, f"must be {_WANTED[written]}")
        value = written()
    if outer is Ends and not value:
        mistakes.add(place, "needs at_least or at_most")
    if outer is list:
        return [_value(inner[0], v, f"{place}[{at}]", mistakes) for at, v in enumerate(value, 1)]
    if outer is dict:
        return {k: _value(inner[1], v, f"{place}.{k}", mistakes) for k, v in value.items()}
    return read_as(outer, value, mistakes, place) if written is dict else value


def read_as(
    kind: type[SomeTable], values: dict[str, Any], mistakes: Mistakes, place: str = ""
) -> SomeTable:
    """Read as much as can be read, and note every mistake. A mistaken field has its default."""
    known, read = {each.name: each for each in fields(kind)}, {}
    for key in values:
        if key not in known:
            mistakes.add_unknown(place, key, known)
    for name, each in known.items():
        here = f"{place}.{name}".lstrip(".")
        is_needed = each.default is MISSING and each.default_factory is MISSING
        if is_needed and name not in values:
            mistakes.add(here, "is missing")
        if is_needed or name in values:
            value = _value(each.type, values.get(name), here, mistakes)
            if is_needed or mistakes.spare(here):
                read[name] = value
    table = kind(**read)
    with mistakes.noting(place):
        table.check()
    return table


def checked(values: dict[str, Any]) -> File:
    return checked_as(File, values)


def checked_as(kind: type[SomeTable], values: dict[str, Any]) -> SomeTable:
    """Check a file's values. Raises a SettingError that names every field at fault."""
    mistakes = Mistakes()
    table = read_as(kind, values, mistakes)
    mistakes.raise_any()
    return table
