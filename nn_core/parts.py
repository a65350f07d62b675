"""A table of parts by name, such as `LOSSES`."""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from dataclasses import replace
from functools import partial
from typing import Any, Self, TypeVar

Record = TypeVar("Record")


class Pinned(str):
    """The name of a user's own part, tied to one definition of it.

    A run holds such a name, so it keeps the function that it was trained with, and a cache tells
    it from a run of a later definition. Otherwise it is the plain name.
    """

    record: Any
    is_fixed = False  # it was asked for although a later definition exists, so it stays as it is

    def __new__(cls, name: str, record: Any) -> Self:
        pinned = super().__new__(cls, name)
        pinned.record = record
        return pinned

    def __getnewargs__(self) -> tuple[str, Any]:  # type: ignore[override]
        return str(self), self.record

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __eq__(self, other: object) -> bool:
        is_other_code = isinstance(other, Pinned) and other.record.own != self.record.own
        return str(self) == other and not is_other_code

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __repr__(self) -> str:
        return repr(self.record.own)


class Parts(dict[str, Record]):
    """A plain function is wrapped in a record, copied from the part that it replaces, if any."""

    update = MutableMapping.update  # which sets each item in turn

    def __init__(self, kind: type[Record], /, **parts: Record) -> None:
        super().__init__(parts)
        self.kind: Any = kind
        self.built_in = frozenset(parts)
        self.defined: dict[Callable[..., Any], Record] = {}  # every own function, even if replaced

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Parts, self.kind, **self), ()

    def __getitem__(self, name: str) -> Record:
        return name.record if type(name) is Pinned else dict.__getitem__(self, name)

    def __setitem__(self, name: str, part: Any) -> None:
        if not isinstance(part, self.kind):
            old: Any = self.get(name)
            if not callable(part):  # an activation function and its slope, as a pair
                part = self.kind(*part)
            else:
                part = replace(old, function=part) if old else self.kind(part)
        super().__setitem__(name, part)

    def latest(self, name: str) -> str:
        """The name, pinned to its present definition if it is a user's own."""
        record: Any = self.get(name)
        is_fixed = getattr(name, "is_fixed", False)
        return Pinned(name, record) if record and record.own and not is_fixed else name

    def name_of(self, function: Any) -> Any:
        """An own function stands for its name or, if it has since been replaced, for itself."""
        if not (record := self.defined.get(function)):
            return function
        if self.get(function.part_name) is record:
            return function.part_name
        name = Pinned(function.part_name, record)
        name.is_fixed = True
        return name


class Words(Mapping[str, str]):
    """The `label` or `help` of each part in a table, including those that are defined later."""

    def __init__(self, parts: Mapping[str, Any], field: str) -> None:
        self._parts, self._field = parts, field

    def __getitem__(self, name: str) -> str:
        return getattr(self._parts[name], self._field) or name * (self._field == "label")

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._parts))

    def __len__(self) -> int:
        return len(self._parts)
