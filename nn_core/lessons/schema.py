"""The tables of a lesson file and the kind of each value, which pydantic checks."""

import math
from collections.abc import Callable, Iterable
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    ValidationError,
    WrapValidator,
    model_validator,
)

from ..config.kinds import SettingError

# pydantic's kinds of error, in an author's words.
_PROBLEMS = {
    "missing": "is missing",
    "string_type": "must be text in quotes",
    "int_type": "must be a whole number",
    "float_type": "must be a number",
    "bool_type": "must be true or false",
    "list_type": "must be a list",
    "dict_type": "must be a table",
    "model_type": "must be a table",
}


def only(keys: Iterable[str], allowed: Iterable[str], place: str = "") -> None:
    """Refuse the first key that is not allowed."""
    known = list(allowed)
    for key in keys:
        if key not in known:
            raise SettingError(place + key, f"is not known here; choose from {', '.join(known)}")


def _different(texts: list[str]) -> list[str]:
    if len(set(texts)) < len(texts):
        raise SettingError("", "must be a list of different texts, each in quotes")
    return texts


def _as_written(value: Any, check: Callable[[Any], float]) -> Any:
    """Check a number without turning a whole number into a float."""
    check(value)
    return value


Texts = Annotated[list[str], AfterValidator(_different)]
End = Annotated[float, WrapValidator(_as_written)]


class Table(BaseModel):
    model_config = ConfigDict(strict=True)

    @model_validator(mode="before")
    @classmethod
    def _has_known_keys(cls, values: Any) -> Any:
        only(values if isinstance(values, dict) else (), cls.model_fields)
        return values


SomeTable = TypeVar("SomeTable", bound=Table)


class Ends(Table):
    at_least: End = -math.inf
    at_most: End = math.inf

    @model_validator(mode="after")
    def _can_hold(self) -> "Ends":
        if not self.model_fields_set:
            raise SettingError("", "needs at_least or at_most")
        if not self.at_least <= self.at_most:
            raise SettingError("at_least", "must be a number no larger than at_most")
        return self


class Predict(Table):
    question: str
    options: Texts
    answer: int

    @model_validator(mode="after")
    def _has_its_answer(self) -> "Predict":
        if (count := len(self.options)) < 2:
            raise SettingError("options", "needs at least two options")
        if not 1 <= self.answer <= count:
            raise SettingError("answer", f"must be from 1 to {count}, the right option's place")
        return self


class Running(Table):
    settings: dict[str, Any]
    controls: Texts
    text: str
    tab: str = "network"
    race: bool = False
    paused: bool = False
    depth: bool = False


class Explain(Table):
    text: str


class Challenge(Table):
    text: str
    hint: str = ""
    goal: dict[str, Ends]
    solution: dict[str, Any] = {}


class Claimed(Table):
    says: str
    settings: dict[str, Any] = {}
    expect: dict[str, Ends]
    seeds: int = 0
    count: Ends | None = None

    @model_validator(mode="after")
    def _counts_its_seeds(self) -> "Claimed":
        if self.seeds and self.count is None:
            raise SettingError("count", _PROBLEMS["missing"])
        return self


class Number(Table):
    ask: str
    settings: dict[str, Any] = {}
    between: list[float] = []
    tolerance: float | None = None


class File(Table):
    title: str
    unit: str = ""
    summary: str = ""
    card: str = ""
    intro: str
    picture: str = "data"
    predict: Predict
    run: Running
    explain: Explain
    challenge: Challenge
    number: Number | None = None
    claims: list[Claimed] = []


def checked(values: dict[str, Any]) -> File:
    return checked_as(File, values)


def checked_as(kind: type[SomeTable], values: dict[str, Any]) -> SomeTable:
    """Check a file's values. Raises a SettingError that names the first field at fault."""
    try:
        return kind.model_validate(values)
    except ValidationError as errors:
        error = errors.errors()[0]
    key, problem = "", _PROBLEMS.get(error["type"], error["msg"])
    if cause := error.get("ctx", {}).get("error"):
        key, problem = cause.args
    steps = [f"[{at + 1}]" if isinstance(at, int) else f".{at}" for at in (*error["loc"], key)]
    raise SettingError("".join(steps).strip("."), problem)
