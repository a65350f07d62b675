"""The pages' controls as data, for the published site, which has no Streamlit to draw them.

A field is drawn by its `kind`: see static/site/fields.js. Values are texts, as in links.
"""

from collections.abc import Iterable
from typing import Any

from nn_core.config import SETTINGS, Config, ceilings
from nn_core.config.controls import (
    GROUPS,
    MOST_LAYERS,
    SLIDERS,
    STOPS,
    deepened,
    filter_choices,
    stops_for,
)
from nn_core.config.kinds import Choice, Number, Several, Switch, quoted
from nn_core.config.presets import PRESETS
from nn_core.datasets import REGISTRY
from nn_core.live.address.place import query
from nn_core.live.address.visible_controls import (
    CHOICES,
    CONTROLS,
    LOOKS,
    ON_PROJECTOR,
    WATCHING,
    chosen,
    has_control,
    offer,
    to_share,
)
from nn_core.live.protocol.request import Answer, Request
from nn_core.live.views.lessons.lessons import guess_in
from nn_core.live.views.train.saving import FILES

Field = dict[str, Any]

OFFERED = {name: source.label for name, source in REGISTRY.items() if source.kind != "table"}


def _field(config: Config, name: str) -> Field:
    setting, kind = SETTINGS[name], SETTINGS[name].kind
    field: Field = {"name": name, "label": setting.label, "help": setting.help, "kind": "text"}
    if name in STOPS:
        options = [(kind.format(stop), text) for stop, text in stops_for(config, name).items()]
        field |= {"kind": "stops", "options": options}
    elif name == "conv":
        options = [(kind.format(each), label) for each, label in filter_choices(config).items()]
        field |= {"kind": "choice", "options": options}
    elif isinstance(kind, Number):
        field |= {"kind": "number", "range": (kind.low, kind.high)}
    elif isinstance(kind, Choice):
        field |= {"kind": "choice", "options": list(kind.labels.items())}
    elif isinstance(kind, Several) and isinstance(kind.item, Choice):
        field |= {"kind": "several", "options": list(kind.item.labels.items())}
    elif isinstance(kind, Switch):
        field |= {"kind": "switch"}
    return field | {"value": config.text(name)}


def _layers(config: Config) -> Field:
    """Its value has the nodes of layers yet to be added too, so their boxes can show at once."""
    return {
        "name": "hidden",
        "kind": "layers",
        "label": "Hidden layers",
        "help": "Each layer builds on the shapes of the last.",
        "labels": [f"Nodes in layer {layer + 1}" for layer in range(MOST_LAYERS)],
        "range": (1, ceilings.widest(config.dataset)),
        "value": {"depth": len(config.hidden), "nodes": deepened(config.hidden, MOST_LAYERS)},
    }


def _buttons(name: str, edits: Iterable[tuple[str, dict[str, Any]]], **more: Any) -> Field:
    return {"name": name, "kind": "buttons", "options": list(edits), **more}


def _data_buttons(config: Config) -> Field:
    edits: dict[str, dict[str, Any]] = {}
    if has_control(config, "data_seed"):
        edits["Regenerate"] = {"set_data_seed": (config.data_seed + 1) % 2**32}
    if config.added or config.removed:
        edits["Clear my edits"] = {"set_added": "", "set_removed": ""}
    return _buttons("data", edits.items())


def _menus(config: Config) -> dict[str, list[Field]]:
    menus = {
        group: [_field(config, name) for name in names if has_control(config, name)]
        for group, names in GROUPS.items()
    }
    menus["Network"].insert(0, _layers(config))
    if has_control(config, "conv"):
        menus["Network"].insert(0, _field(config, "conv"))
    menus["Data"].append(_data_buttons(config))
    presets = ((name, {"set_preset": name}) for name in PRESETS)
    help = "A preset sets the data, the network and its training all at once."
    return menus | {"Presets": [_buttons("preset", presets, help=help, closes=True)]}


async def train_page(request: Request) -> Answer:
    place = request.place
    offered = offer(place)
    choices = [
        {
            "name": name,
            "label": label,
            "kind": "several",
            "options": list(among.items()),
            "value": ",".join(chosen(place, name, among)[0]),
            "none": "none" if among is CONTROLS else None,
        }
        for name, label, among in CHOICES
    ]
    return Answer(
        offered._asdict()
        | {
            "dataset": place.config.dataset,
            "datasets": list(OFFERED.items()),
            "sliders": [name for name in SLIDERS if name in offered.shown],
            "keepable": list(ON_PROJECTOR.items()),
            "menus": _menus(place.shown),
            "share": {"link": query(to_share(place)), "looks": LOOKS, "choices": choices},
            "files": {"page": FILES["page"][0]},
        }
    )


async def lessons_page(request: Request) -> Answer:
    """The views that the address calls for, with their options."""
    place, lesson = request.place, request.place.lesson
    if lesson is None:
        name = place.get("lesson")
        notes = [f"There is no lesson called {quoted(name)}."] if name else []
        return Answer({"views": {"lessons": {}}, "notes": notes})
    if guess_in(place, lesson) is None:
        return Answer({"views": {"predict": {}}, "notes": []})
    sliders = [name for name in lesson.controls if name in SLIDERS]
    views = {"guide": {}, "sliders": {"names": sliders}, "player": WATCHING}
    in_views = (*SLIDERS, "hand")
    fields = [_field(place.shown, name) for name in lesson.controls if name not in in_views]
    return Answer({"views": views, "fields": fields, "notes": []})
