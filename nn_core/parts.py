"""A table of parts by name, such as `LOSSES`."""

from collections.abc import MutableMapping
from dataclasses import replace
from typing import Any, TypeVar

Record = TypeVar("Record")


class Parts(dict[str, Record]):
    """A plain function is wrapped in a record, copied from the part that it replaces, if any."""

    update = MutableMapping.update  # which sets each item in turn

    def __init__(self, kind: type[Record], /, **parts: Record) -> None:
        super().__init__(parts)
        self.kind: Any = kind

    def __setitem__(self, name: str, part: Any) -> None:
        if not isinstance(part, self.kind):
            old: Any = self.get(name)
            part = replace(old, function=part) if old else self.kind(part)
        super().__setitem__(name, part)
