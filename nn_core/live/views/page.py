"""The answers that every page needs: its address in standard form, sliders, glossary, QR code."""

from typing import Any, NotRequired, TypedDict

from nn_core.config import SETTINGS, ceilings
from nn_core.config.controls import SLIDERS, STOPS, number_text, stops_for
from nn_core.lessons.glossary import pattern, terms
from nn_core.live.address.place import EDIT, Place, parse, query, read_place, setting_of
from nn_core.live.address.side_effects import side_effects
from nn_core.live.protocol.request import Answer, Parts, Request, Text, part
from nn_core.live.work.scheduler import NOW
from nn_core.refusal import Refusal

LONGEST_QR = 1200  # characters; a denser code cannot be read from across a room


class _Asked(Parts):
    link: str = part(Text(), "")
    moving: str | None = part(Text())  # with `since`, the `series` of the last answer
    since: str = part(Text(), "")
    text: str = part(Text(), "")  # for a QR code


class _Outcome(TypedDict):
    notes: tuple[str, ...]
    notice: str
    undo: str | None
    series: NotRequired[dict[str, str] | None]


class Placed(_Outcome):
    link: str
    run: str
    own: str
    recipe: str
    sliders: dict[str, dict[str, Any]]


class Kept(TypedDict):
    files: list[str]


class Code(TypedDict):
    picture: str  # a data URL


class Glossary(TypedDict):
    terms: list[dict[str, Any]]
    pattern: str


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
        stops = list(stops_for(config, name))
        if "from" in place.marks:
            label += f" from step {place.marks['from']:,}"
        elif value != (first := getattr(place.config, name)):
            label += f" (at first {number_text(first)})"
    return {
        "label": label,
        "help": setting.help,
        "edit": edit,
        "value": number_text(value),
        "stops": [number_text(stop) for stop in stops],
        # The same for all the addresses from which this slider leads to the same runs.
        "family": place.edited(edit, "1").recipe.key,
    }


def _outcome(request: Request) -> _Outcome:
    """`notes` on the link, and a `notice` of its refused edits and their side effects.

    Moves of one slider in a row, as by the arrow keys, are a `series` and count as one edit.
    The browser sends that back with its next request.
    """
    here, asked = request.place, _Asked(request)
    parameters = parse(asked.link)
    edits = [name.removeprefix(EDIT) for name in parameters if name.startswith(EDIT)]
    if not edits:
        return {"notes": here.notes, "notice": "", "undo": None}
    unedited = {name: values for name, values in parameters.items() if not name.startswith(EDIT)}
    before = read_place(query(unedited), request.host.lessons)
    notes, refusals = before.notes, here.notes[len(before.notes) :]
    is_move = len(edits) == 1 and setting_of(edits[0]) in (*SLIDERS, *STOPS) and not refusals
    if is_move and asked.moving == edits[0]:
        before = read_place(f"{asked.since}&{query(here.own)}", request.host.lessons)
    effects, undo = side_effects(before, here, edits), query(before.run_parameters())
    return {
        "notes": notes,
        "notice": " ".join((*refusals, effects)).strip(),
        "undo": undo if effects else None,
        "series": {"moving": edits[0], "since": undo} if is_move and effects else None,
    }


async def place(request: Request) -> Answer[Placed]:
    here = request.place
    return Answer(
        {
            "link": here.link,
            "run": query(here.run_parameters()),
            "own": query(here.own),
            "recipe": query(here.recipe.parameters()),
            "sliders": {name: _slider(here, name) for name in SLIDERS},
            **_outcome(request),
        }
    )


async def keep(request: Request) -> Answer[Kept]:
    """The visitor is still here, so their uploads stay."""
    return Answer({"files": [digest for _, digest in request.host.uploads.keep(request.token)]})


async def glossary(request: Request) -> Answer[Glossary]:
    titles = {name: lesson.title for name, lesson in request.host.lessons().items()}
    listed = [vars(term) | {"lessonTitle": titles.get(term.lesson)} for term in terms()]
    return Answer({"terms": listed, "pattern": pattern()})


def _code(text: str) -> str:
    import segno

    return segno.make(text, error="l", micro=False).png_data_uri(scale=4, border=3)


async def qr(request: Request) -> Answer[Code]:
    text = _Asked(request).text
    if len(text) > LONGEST_QR:
        raise Refusal("this link is too long for a QR code. Copy it instead")
    return Answer({"picture": await request.host.once(("qr", text), _code, text, patience=NOW)})
