"""The Draw page's choice between the pad and the test mistakes."""

from ..place import Place
from .fields import Field, page_tabs

_VIEWS = {"pad": "Draw a digit", "mistakes": "Test mistakes"}


def view_field(place: Place) -> Field:
    view = place.get("view") if place.get("view") in _VIEWS else "pad"
    return page_tabs("view", "View", _VIEWS, view, spelling={"pad": None})
