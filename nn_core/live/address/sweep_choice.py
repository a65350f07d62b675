"""The sweep that an address names, and the edits that change it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from nn_core.config import PARTS, Config, ceilings
from nn_core.config.controls import STOPS
from nn_core.config.kinds import Choice, Number, Switch
from nn_core.own.samples import own_names
from nn_core.refusal import Refusal
from nn_core.runs.sweeps import AXES, MOST_REPEATS, grid, parse_axes

if TYPE_CHECKING:
    from .place import Place

NOTHING = "none"  # the rows of a sweep that varies one setting
USUAL_AXES = ("hidden", "learning_rate")
_USUAL_VALUES = {
    "l2": "0,0.0001,0.001,0.01,0.1",
    "l1": "0,0.0001,0.001,0.01,0.1",
    "seed": "0,1,2,3,4",
    "data_seed": "0,1,2,3,4",
    "activation": "relu,tanh,sigmoid,linear,gelu,sine",
    "depth": "0,1,2,4,6",
    "batch_size": "1,10,30,100,1024",
    "steps": "30,100,300,1000,3000",
    "momentum": "0,0.5,0.9,0.99",
    "validation_share": "0.1,0.2,0.3,0.5",
    "features": "x1 x2,x1_x2,x1_squared x2_squared,sin_x1 sin_x2",
}


def usual_values(config: Config, name: str) -> str:
    """What a setting is swept over until the visitor says otherwise: values that suit the run."""
    own = [str(part) for kind, part in own_names() if kind == name] if name in PARTS else []
    return _usual_values(config, name, *own)


@lru_cache(maxsize=256)
def _usual_values(config: Config, name: str, *own: str) -> str:
    """The user's own parts come first, so that they are not the ones left out."""
    texts = list(dict.fromkeys([*own, *_values_for(config, name).split(",")]))
    suited = [text for text in texts if _suits(config, name, text)] or texts
    return ",".join(suited[: ceilings.MOST_SWEEP_VALUES])


def _suits(config: Config, name: str, text: str) -> bool:
    try:
        return all(map(ceilings.check, grid(config, parse_axes([f"{name}={text}"]))))
    except Refusal:
        return False


def _values_for(config: Config, name: str) -> str:
    if name == "hidden":
        return "0,8,16,32,64" if config.source.kind == "images" else "1,2,4,8,16"
    if name == "learning_rate":
        rates = [config.learning_rate * times for times in (0.01, 0.1, 1, 5, 25)]
        texts = [f"{rate:.3g}" for rate in rates]
        texts[2] = config.text(name)
        return ",".join(texts)
    kind = AXES[name].kind
    if name in _USUAL_VALUES:
        return _USUAL_VALUES[name]
    if isinstance(kind, Choice):
        return ",".join(list(kind.labels)[: ceilings.MOST_SWEEP_VALUES])
    if name in STOPS:
        return ",".join(map(kind.format, STOPS[name][:: -(-len(STOPS[name]) // 5)]))
    return "true,false" if isinstance(kind, Switch) else config.text(name).replace(",", " ")


class Method(NamedTuple):
    """How each cell is scored: whether on a validation set, and over how many random seeds."""

    validates: bool
    repeats: int


def method(place: Place) -> Method:
    """A new sweep uses a validation set. One that a link names does so only if the link says so."""
    kinds = {
        "validate": (Switch(), "sweep" not in place.own),
        "repeats": (Number(1, MOST_REPEATS, whole=True), 1),
    }
    chosen, _ = place.choices(kinds)
    varies_seed = any(text.startswith("seed=") for text in sweep_texts(place))
    validates = chosen["validate"] or place.config.validation_share > 0
    return Method(validates, 1 if varies_seed else chosen["repeats"])


def sweep_texts(place: Place) -> list[str]:
    """What the address sweeps, rows first, each as NAME=A,B,C."""
    usual = [f"{name}={usual_values(place.config, name)}" for name in USUAL_AXES]
    return place.own.get("sweep", usual)


def swept(place: Place) -> dict[str, str]:
    """The one or two settings that are swept, rows first, each with its values as typed."""
    parts = (text.partition("=") for text in sweep_texts(place))
    given = {name.replace("-", "_"): values for name, _, values in parts}
    names = [name for name in given if name in AXES][:2] or USUAL_AXES
    return {name: given.get(name, usual_values(place.config, name)) for name in names}


def sides(place: Place) -> dict[str, str]:
    """The setting that varies down the rows, and the one that varies across the columns."""
    return dict(zip(("rows", "columns"), [NOTHING, *swept(place)][-2:], strict=True))


def _sweeping(place: Place, axes: Mapping[str, str]) -> Place:
    """The address that names this sweep, is no longer stopped, and scores cells as before."""
    own = {name: value for name, value in place.own.items() if name not in ("stopped", "validate")}
    own["sweep"] = [f"{name}={values}" for name, values in axes.items()]
    return replace(place, own=own | ({"validate": ["1"]} if method(place).validates else {}))


def _side(side: str, place: Place, name: str) -> Place:
    names = [each for each in (sides(place) | {side: name}).values() if each in AXES]
    usual = {each: usual_values(place.config, each) for each in names}
    return _sweeping(place, {each: (usual | swept(place))[each] for each in names} or swept(place))


def _values(name: str, place: Place, values: str) -> Place:
    axes = swept(place)
    return _sweeping(place, axes | {name: values}) if name in axes else place


# Each changes one thing about the sweep, so none undoes another that is still unanswered.
SWEEP_EDITS: dict[str, Callable[[Place, str], Place]] = {
    "sweep": lambda place, _: _sweeping(place, swept(place)),
    **{f"sweep_{side}": partial(_side, side) for side in ("rows", "columns")},
    **{f"sweep_of_{name}": partial(_values, name) for name in AXES},
}
