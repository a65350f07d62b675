"""The Draw page: the pad, or the test mistakes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..place import Place
from .fields import Field, View, page_tabs

_VIEWS = {"pad": "Draw a digit", "mistakes": "Test mistakes"}
_PURPOSES = {
    "pad": "Draw a digit, and see how neural networks read it.",
    "mistakes": "See where a neural network goes wrong on the MNIST test set: "
    "10,000 unseen digits.",
}


@dataclass(frozen=True)
class DrawForm:
    tabs: Field
    purpose: str  # one line on what the chosen part is for
    main: View


def view_field(place: Place) -> Field:
    view = place.get("view") if place.get("view") in _VIEWS else "pad"
    return page_tabs("view", "View", _VIEWS, view, spelling={"pad": None})


def draw_form(place: Place, pad_options: Mapping[str, Any]) -> DrawForm:
    tabs = view_field(place)
    main = View("draw/draw", pad_options) if tabs.value == "pad" else View("draw/mistakes")
    return DrawForm(tabs, _PURPOSES[str(tabs.value)], main)
