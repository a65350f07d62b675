"""A table of parts by name, such as `LOSSES`."""

from collections.abc import MutableMapping
from dataclasses import replace
from typing import Any, TypeVar

Record = TypeVar("Record")


class Parts(dict[str, Record]):
    """A plain function that is put in gets a record: that of the part it replaces, if any."""

    update = MutableMapping.update  # type: ignore[assignment]  # which sets each item in turn

    def __setitem__(self, name: str, part: Any) -> None:
        usual: Any = next(iter(self.values()))
        if not isinstance(part, type(usual)):
            old: Any = self.get(name)
            part = replace(old, function=part) if old else type(usual)(part)
        super().__setitem__(name, part)
