"""The answers that every page needs: its address in standard form, the sliders, a QR code."""

from typing import Any

from ..config import SETTINGS, ceilings
from ..config.controls import SLIDERS, STOPS, number_text
from .place import Place, query
from .request import Answer, Request, Text
from .scheduler import NOW

LONGEST_QR = 1200  # characters; a denser code cannot be read from across a room


def _slider(place: Place, name: str) -> dict[str, Any]:
    setting, config = SETTINGS[name], place.shown
    label, edit = setting.label, name
    if name == "hidden":
        edit, value = "width", max(config.hidden, default=0)
        stops = list[float](range(ceilings.widest(config.dataset) + 1))
        if len(set(config.hidden)) > 1:
            label += f" ({', '.join(map(str, config.hidden))})"
        elif len(config.hidden) > 1:
            label += f" in each of {len(config.hidden)} layers"
    else:
        value = getattr(config, name)
        stops = sorted({*STOPS[name], value})  # a link's value gets a stop of its own
        if "from" in place.marks:
            label += f" from step {place.marks['from']:,}"
    return {
        "label": label,
        "help": setting.help,
        "edit": edit,
        "value": number_text(value),
        "stops": [number_text(stop) for stop in stops],
        # The same for all the addresses from which this slider leads to the same runs.
        "family": place.edited(edit, "1").recipe.key,
    }


async def place(request: Request) -> Answer:
    here = request.place
    return Answer(
        {
            "link": here.link,
            "run": query(here.run_parameters()),
            "own": query(here.own),
            "recipe": query(here.recipe.parameters()),
            "notes": here.notes,
            "sliders": {name: _slider(here, name) for name in SLIDERS},
        }
    )


async def keep(request: Request) -> Answer:
    """The visitor is still here, so their uploads stay."""
    return Answer({"files": [digest for _, digest in request.host.uploads.keep(request.token)]})


def _code(text: str) -> str:
    import segno

    return segno.make(text, error="l", micro=False).png_data_uri(scale=4, border=3)


async def qr(request: Request) -> Answer:
    text = request.get("text", Text(), "")
    if len(text) > LONGEST_QR:
        raise ValueError("with so many points the link is too long for a QR code. Copy it instead")
    return Answer({"picture": await request.host.once(("qr", text), _code, text, patience=NOW)})
