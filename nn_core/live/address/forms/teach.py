"""The teacher's page. `?part=` says which of its parts is shown."""

from dataclasses import dataclass

from ..place import Place
from ..visible_controls import WATCHING
from .fields import Field, View, page_tabs

_PARTS = {
    "set": "Set homework",
    "grade": "Mark hand-ins",
    "board": "Live board",
    "make": "Make a lesson",
}


@dataclass(frozen=True)
class TeachForm:
    parts: Field
    views: dict[str, View]  # by part


def teach_form(place: Place, on_site: bool = False) -> TeachForm:
    """The published site has no live board, and its gradebook asks for the files itself."""
    part = place.get("part") if place.get("part") in _PARTS else "set"
    advice = "For a class, put the site on a web host and set the homework there."
    views = {
        "set": View("homework/assign", {"advice": advice} if on_site else {}),
        "grade": View("homework/gradebook", {"picker": on_site}),
        **({} if on_site else {"board": View("board/board")}),
        "make": View("lessons/maker", {"player": WATCHING, "onSite": on_site}),
    }
    return TeachForm(page_tabs("part", "For teachers", _PARTS, part), views)
