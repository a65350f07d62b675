"""What a form is made of. Values are texts, as in links."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

Edits = Mapping[str, str | Sequence[str] | None]  # to the address's parameters; None removes one
Kind = Literal[
    "stops",  # a slider over the options, beside a box in which any value can be typed
    "count",  # a slider over the whole numbers of a range
    "number",  # a box for a whole number in a range
    "layers",  # its parts: a count of layers, then a number for each that there could be
    "text",
    "switch",  # "true" or "false"
    "choice",  # one of the options, from a drop-down list
    "tabs",  # one of the options, which are side by side
    "datasets",  # one of the options, each with its picture. Its parts are their groups
    "several",  # some of the options, with commas between
    "columns",  # some of a table's columns, as a list, since their names can hold commas
    "buttons",
]


@dataclass(frozen=True)
class Button:
    label: str
    edits: Edits
    about: str = ""  # a line under the label


@dataclass(frozen=True)
class Field:
    kind: Kind
    name: str
    label: str = ""
    value: str | list[str] = ""
    options: Sequence[tuple[str, str]] = ()  # each value, and how it reads
    range: tuple[int, int] = (0, 0)
    parts: Sequence["Field"] = ()
    buttons: Sequence[Button] = ()

    help: str = ""  # a line under the field
    tip: str = ""  # shown only when pointed at
    placeholder: str = ""
    unlabelled: bool = False  # the label is only for screen readers
    disabled: bool = False
    closes: bool = False  # using it closes its menu

    parameter: str = ""  # the one that takes a new value, if not the edit set_NAME
    spelling: Mapping[str, str | None] = field(default_factory=dict)  # values written otherwise
    also: Edits = field(default_factory=dict)  # what any new value changes first

    def edits(self, value: str | list[str]) -> Edits:
        """What a new value does to the address."""
        written = self.spelling.get(value, value) if isinstance(value, str) else value or ""
        return {**self.also, self.parameter or f"set_{self.name}": written}


@dataclass(frozen=True)
class View:
    """One of the browser's views: static/PATH.js, with its options."""

    path: str
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Projector:
    """The way into projector mode; or, in it, a word on its keys and the way out."""

    on: bool
    keys: str
    button: Button


def projector(on: bool, keys: str) -> Projector:
    if on:
        return Projector(on, keys, Button("Leave projector", {"projector": None}))
    return Projector(on, "", Button("Projector", {"projector": "1"}))


def listed(labels: Mapping[str, str]) -> list[tuple[str, str]]:
    """Options as pairs, because a JavaScript object would sort keys that look like numbers."""
    return list(labels.items())


def page_tabs(name: str, label: str, labels: Mapping[str, str], value: str, **more: Any) -> Field:
    """The choice between the parts of a page, which is its own parameter `name`."""
    return Field(
        "tabs", name, label, value, listed(labels), unlabelled=True, parameter=name, **more
    )
