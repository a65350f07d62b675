"""The field for each of a run's settings, made from the setting's one declaration."""

from collections.abc import Iterable
from dataclasses import replace

from nn_core.config import SETTINGS, Config, ceilings
from nn_core.config.controls import MOST_LAYERS, SLIDERS, STOPS, deepened, filter_choices, stops_for
from nn_core.config.kinds import Choice, Number, Several, Switch

from ..visible_controls import losses_for
from .fields import Field, View, listed


def setting_field(config: Config, name: str, examples: int = 0, short: bool = False) -> Field:
    """`examples` is the number of a table's training rows, which only its file can say.

    A choice's help ends in a sentence on the chosen value. A `short` one is that sentence alone.
    """
    setting, kind = SETTINGS[name], SETTINGS[name].kind
    field = Field("text", name, setting.label, config.text(name), help=setting.help)
    if name in STOPS:
        stops = stops_for(config, name, examples).items()
        return replace(field, kind="stops", options=[(kind.format(v), text) for v, text in stops])
    if name == "conv":
        usual = filter_choices(config).items()
        return replace(field, kind="choice", options=[(kind.format(v), text) for v, text in usual])
    if isinstance(kind, Number):
        return replace(field, kind="number", range=(int(kind.low), int(kind.high)))
    if isinstance(kind, Choice):
        about = kind.helps.get(config.text(name), "")
        help = about if short and about else f"{setting.help} {about}".strip()
        names = losses_for(config) if name == "loss" else kind.labels
        return replace(
            field, kind="choice", options=[(n, kind.labels[n]) for n in names], help=help
        )
    if isinstance(kind, Several) and isinstance(kind.item, Choice):
        return replace(field, kind="several", options=listed(kind.item.labels))
    return replace(field, kind="switch") if isinstance(kind, Switch) else field


def layers_field(config: Config) -> Field:
    """It has the nodes of layers yet to be added too, so that their boxes can show at once."""
    depth = Field(
        "count",
        "depth",
        "Hidden layers",
        str(len(config.hidden)),
        range=(0, MOST_LAYERS),
        help="The network's depth. Each layer combines the patterns that the one before found.",
    )
    limits = 1, ceilings.widest(config.dataset)
    nodes = [
        Field("number", f"nodes_{layer}", f"Nodes in layer {layer}", str(count), range=limits)
        for layer, count in enumerate(deepened(config.hidden, MOST_LAYERS), 1)
    ]
    return Field("layers", "hidden", parts=[depth, *nodes])


def sliders_view(names: Iterable[str], upright: bool = False) -> dict[str, View]:
    """The sliders that act while held, under the name `sliders`, if any of them is named."""
    sliders = [name for name in names if name in SLIDERS]
    view = View("shell/sliders", {"names": sliders, "upright": upright})
    return {"sliders": view} if sliders else {}
