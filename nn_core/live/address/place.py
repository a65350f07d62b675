"""The page's URL holds what is on screen. This module reads it, and writes it in a standard form.

A control changes nothing itself: it adds an edit, such as `set_l2=0.01`, to the address. Reading
carries the edits out, so an address means the same before and after the browser hears back.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from urllib.parse import parse_qs, urlencode

from nn_core.config import DATA_SETTINGS, SETTINGS, Config, ceilings, links
from nn_core.config.controls import MOST_LAYERS, deepened
from nn_core.config.entries import entered, entered_count, refusal
from nn_core.config.kinds import Choice, Kind, Number, SettingError
from nn_core.config.presets import DEFAULTS, preset
from nn_core.homework.variants import variant
from nn_core.lessons.carried import Library
from nn_core.lessons.content import Lesson
from nn_core.refusal import Refusal
from nn_core.schedules import rates_after

from .recipe import TABLE_PARAMETERS, Parameters, Recipe, TableChoice
from .sweep_choice import SWEEP_EDITS

EDIT = "set_"
MOST_PARAMETERS = 5000
RATES = ("learning_rate", "l2")
# What makes up "the network", which a visitor takes along to another data set.
NETWORK = ("features", *(name for name in SETTINGS if name not in ("dataset", *DATA_SETTINGS)))
_LEFT_BEHIND = {"off", "hand"}  # these belong to one run on one data set
_JUDGING = ("validation_share", "keep")  # these go along to any data set


class _Digest(Choice):
    """The name of an upload."""

    wanted = "the name of an opened file"

    def __init__(self) -> None:
        super().__init__({})

    def check(self, value: Any) -> Any:
        if not (value.isalnum() and len(value) <= 64):
            raise ValueError
        return value


_STEP = Number(0, ceilings.MOST_STEPS, whole=True)
# Marks are what a link says of a run besides its recipe. None of them changes the result.
_MARKS: dict[str, Kind] = {
    "at": _STEP,  # the step at which it is paused
    "from": _STEP,  # the sliders change the run from this step on
    "layers": Number(1, MOST_LAYERS, whole=True),  # before 0 nodes
    "model": _Digest(),  # an opened file, whose weights Draw uses
    "reveal": Number(0, 1, whole=True),  # see `is_sealed`
    "shelved": SETTINGS["added"].kind,  # points of classes taken away
}
_RUN = {*links.RUN_PARAMETERS, *TABLE_PARAMETERS, *_MARKS}


def parse(link: str) -> Parameters:
    if link.count("&") >= MOST_PARAMETERS:
        raise Refusal(f"a link can have at most {MOST_PARAMETERS:,} parameters")
    return parse_qs(link, keep_blank_values=True)


def query(parameters: Parameters) -> str:
    return urlencode(parameters, doseq=True, safe=",:")


def changed(link: str, changes: Mapping[str, str | Sequence[str] | None]) -> str:
    """The link with some parameters changed, and moved to its end. None removes one."""
    kept = {name: values for name, values in parse(link).items() if name not in changes}
    given = {name: value for name, value in changes.items() if value is not None}
    return query(kept | {k: [v] if isinstance(v, str) else list(v) for k, v in given.items()})


@dataclass(frozen=True)
class Place:
    recipe: Recipe
    marks: dict[str, Any] = field(default_factory=dict)
    own: Parameters = field(default_factory=dict)  # the page's own parameters, left as they came
    lesson: Lesson | None = None
    notes: tuple[str, ...] = ()  # about values that were refused

    @property
    def config(self) -> Config:
        return self.recipe.config

    @property
    def defaults(self) -> Config:
        return self.lesson.config if self.lesson else DEFAULTS[self.config.dataset]

    @property
    def shown(self) -> Config:
        """The settings that controls show: with the rates in force at `from`, or else the last."""
        config = self.config
        if not config.changes:
            return config
        step = self.marks.get("from", config.changes[-1][0])
        rate, l2 = rates_after(config.replace(decay="none"), step)
        return config.replace(learning_rate=rate, l2=l2, changes=())

    @property
    def has_own_network(self) -> bool:
        """Whether the network differs from the default one. Training longer does not count."""
        differing = set(self.config.differences(self.defaults)) - {"steps", "keep", *_LEFT_BEHIND}
        return bool(differing & set(NETWORK))

    @property
    def is_sealed(self) -> bool:
        """Whether the test score is hidden: it is with validation, until the visitor reveals it."""
        return self.config.validation_share > 0 and not self.marks.get("reveal")

    def get(self, name: str, default: str = "") -> str:
        """One of the page's own parameters. A lesson has its own defaults for some."""
        usual = self.lesson.looks if self.lesson else {}
        return self.own.get(name, [usual.get(name, default)])[-1]

    def choices(self, kinds: Mapping[str, tuple[Any, Any]]) -> tuple[dict[str, Any], list[str]]:
        """Own parameters, each read by its (kind, default), and a note for any that is refused."""
        given = {name: self.get(name) for name in self.own}
        values, notes = links.read_values({name: kind for name, (kind, _) in kinds.items()}, given)
        return {name: values.get(name, default) for name, (_, default) in kinds.items()}, notes

    def run_parameters(self) -> Parameters:
        """The part of the address that goes along from page to page."""
        marks = {name: [_MARKS[name].format(value)] for name, value in self.marks.items()}
        if self.lesson:
            differing = self.config.differences(self.lesson.config)
            return {f"my_{name}": [self.config.text(name)] for name in differing} | marks
        return self.recipe.parameters() | marks

    @property
    def link(self) -> str:
        first, second = self.run_parameters(), self.own
        return query(second | first if self.lesson else first | second)

    def varied(self, **settings: Any) -> Config:
        """The run with other settings, and with those of its weights set by hand that still fit."""
        config = self.config.varied(**settings)
        if "hand" in settings or (self.lesson and "hand" not in self.lesson.controls):
            return config  # such a lesson's address cannot say which weights are left
        return config.replace(hand=self.config.hand_for(config))

    def opening(self, config: Config, **marks: Any) -> Place:
        """The same page, on another run from its beginning."""
        kept = {name: self.marks.get(name) for name in ("layers", "shelved")}
        marks = (kept if config.dataset == self.config.dataset else {}) | marks
        marks = {name: value for name, value in marks.items() if value}
        recipe = self.recipe.with_config(ceilings.check(config))
        # A threshold suits only the network for which it was chosen.
        own = {name: values for name, values in self.own.items() if name != "threshold"}
        return replace(self, recipe=recipe, marks=marks, own=own)

    def noting(self, *notes: str) -> Place:
        return replace(self, notes=(*self.notes, *notes))

    def edited(self, name: str, *texts: str) -> Place:
        """The place after one edit. If the edit is refused, it is unchanged but for a note."""
        if self.lesson and setting_of(name) not in (*self.lesson.controls, "defaults", "off"):
            return self
        try:
            if name in TABLE_PARAMETERS:
                table = self.recipe.table.updated({name: list(texts)})
                if name == "target":  # which is then no longer a feature
                    table = replace(table, column=tuple(c for c in table.column if c != texts[-1]))
                recipe = Recipe(self.config, table)
                return replace(self, recipe=recipe).opening(self.config.replace(off=(), hand=()))
            if name in _EDITS:
                return _EDITS[name](self, texts[-1])
            if most := ceilings.most(self.config).get(name):
                return _set(self, name, entered_count(name, texts[-1], 1, most))
            if name in SETTINGS:
                return _set(self, name, entered(SETTINGS[name], texts[-1]))
            return self
        except SettingError as error:
            return self.noting(refusal(error))


def setting_of(edit: str) -> str:
    """The name of the setting that an edit changes."""
    return "hidden" if edit in _LAYER_EDITS else edit


def read_place(link: str, lessons: Callable[[], Mapping[str, Lesson]] = dict) -> Place:
    """What an address shows. A value that cannot be used is left out, and named in a note."""
    parameters = parse(link)
    last = {name: values[-1] for name, values in parameters.items()}
    lesson = Library(lessons()).get(last["lesson"]) if "lesson" in last else None
    if lesson:
        # In homework only these parts vary by student: the text describes the lesson's own run.
        with suppress(KeyError, SettingError):
            if last["part"] in ("Challenge", "Number"):
                lesson = variant(lesson, SETTINGS["seed"].parse(last["deal"]))
        place = Place(Recipe(lesson.config, lesson.table), lesson=lesson)
        mine = sorted(
            (*lesson.controls, "off"), key=("keep", "hand").__contains__
        )  # they depend on the rest
        for name in [name for name in mine if f"my_{name}" in last]:
            try:
                config = place.varied(**{name: SETTINGS[name].parse(last[f"my_{name}"])})
                place = place.opening(config)
            except SettingError as error:
                place = place.noting(links.note(error))
    else:
        config, notes = links.read(last)
        recipe = Recipe(config, TableChoice().updated(parameters)).with_config(config)
        place = Place(recipe, notes=tuple(notes))

    marks, notes = links.read_values(_MARKS, last)
    if not 0 < marks.get("from", 0) <= place.config.steps:
        marks.pop("from", None)
    own = {k: v for k, v in parameters.items() if k not in _RUN and not k.startswith((EDIT, "my_"))}
    place = replace(place.noting(*notes), marks=marks, own=own)
    for name, values in parameters.items():
        if name.startswith(EDIT):
            place = place.edited(name.removeprefix(EDIT), *values)
    return place


def _set(place: Place, name: str, value: Any) -> Place:
    config, marks = place.config, place.marks
    if name in RATES and "from" in marks:
        return _branch(place, name, value)
    if name in ("off", "hand"):  # the run so far stays, and so does the visitor's place in it
        if name == "hand" and value:  # or an earlier step might be kept, without the edit
            config = config.replace(keep="last")
        recipe = place.recipe.with_config(config.replace(**{name: value}))
        return replace(
            place, recipe=recipe, marks={k: v for k, v in marks.items() if k != "reveal"}
        )
    if name == "keep":  # only the end differs
        return place.opening(config.replace(keep=value), at=config.steps)
    if name == "steps":
        return place.opening(config.replace(steps=value))
    if name in RATES:  # for the whole run, while the other rate keeps its schedule
        return place.opening(config.replace(**{name: value}, changes=_changes(config, name, value)))
    if name == "hidden":
        depth = len(config.hidden) or marks.get("layers", 1)
        layers = depth if depth > 1 and not value else None
        return place.opening(place.varied(hidden=value, off=()), layers=layers)
    if name == "classes":
        points = (*config.added, *marks.get("shelved", ()))
        added = [point for point in points if point[2] < value]
        shelved = tuple(point for point in points if point[2] >= value)
        return place.opening(place.varied(classes=value, added=added), shelved=shelved)
    stale = {"removed": ()} if name in ("points", "data_seed", "rare_share") else {}
    varied = place.varied(**{name: value}, **stale)
    if name == "validation_share" and not place.lesson and not (value and config.validation_share):
        varied = varied.with_new_split()
    return place.opening(varied)


def _changes(config: Config, name: str, value: float) -> list[tuple[float, ...]]:
    """The mid-run changes that are left when one of the rates has one value throughout."""
    changes, now = [], {each: getattr(config, each) for each in RATES} | {name: value}
    for step, *pair in config.changes:
        before, now = now, dict(zip(RATES, pair, strict=True)) | {name: value}
        if now != before:
            changes.append((step, *now.values()))
    return changes


def _branch(place: Place, name: str, value: float) -> Place:
    """Change one rate from the marked step on. The other keeps its own schedule."""
    config, start = place.config, place.marks["from"]
    rates = {step: dict(zip(RATES, pair, strict=True)) for step, *pair in config.changes}
    rates[start] = {each: getattr(place.shown, each) for each in RATES}
    changes = [
        (step, *(pair | {name: value} if step >= start else pair).values())
        for step, pair in rates.items()
    ]
    steps = config.steps
    if start > 0.9 * steps and config.decay == "none":  # leave room to see the effect
        steps = min(2 * steps, ceilings.most_steps(config))
    return place.opening(config.replace(changes=changes, steps=steps), **{"from": start})


def _width(place: Place, text: str) -> Place:
    depth = len(place.config.hidden) or place.marks.get("layers", 1)
    nodes = entered_count("hidden", text, 0, ceilings.widest(place.config.dataset))
    return _set(place, "hidden", (nodes,) * depth if nodes else ())


def _depth(place: Place, text: str) -> Place:
    depth = entered_count("depth", text, 0, MOST_LAYERS)
    return _set(place, "hidden", deepened(place.config.hidden, depth))


def _nodes(layer: int, place: Place, text: str) -> Place:
    hidden = list(deepened(place.config.hidden, max(layer, len(place.config.hidden))))
    hidden[layer - 1] = entered_count("hidden", text, 1, ceilings.widest(place.config.dataset))
    return _set(place, "hidden", tuple(hidden))


def _dataset(place: Place, text: str) -> Place:
    """Another data set's defaults. Between 2-D sets, a network of the visitor's own goes along.

    Not so between the line and the wave: one is there for having no hidden layer, and the other
    for needing one.
    """
    old, new = place.config, DEFAULTS[SETTINGS["dataset"].parse(text)]
    new = new.replace(**{name: getattr(old, name) for name in _JUDGING}).with_new_split()
    if place.has_own_network and old.source.kind == new.source.kind == "points":
        kept = {name: getattr(old, name) for name in set(NETWORK) - _LEFT_BEHIND}
        if (old.source.classes == ()) != (new.source.classes == ()):  # they need other losses
            del kept["loss"]
        new = new.replace(**kept)
    return place.opening(new)


def _defaults(place: Place, _: str) -> Place:
    """The data set's own network, on the data as it is; or a lesson's own settings."""
    network = {name: getattr(place.defaults, name) for name in NETWORK}
    config = place.defaults if place.lesson else place.config.replace(**network)
    opened = place.opening(config, layers=None)
    is_paused = place.lesson and place.lesson.is_paused
    return replace(opened, marks=opened.marks | {"at": 0}) if is_paused else opened


def _earlier(place: Place, link: str) -> Place:
    """Bring back an earlier address's painting, pictures, or table and its columns."""
    earlier = read_place(changed(link, {f"{EDIT}earlier": None}))
    if earlier.config.dataset != place.config.dataset:
        return place
    place = replace(place, recipe=Recipe(place.config, earlier.recipe.table))
    kept = {name: getattr(earlier.config, name) for name in ("added", "classes", "colour")}
    config = place.config.varied(**kept)
    return place.opening(config, shelved=earlier.marks.get("shelved"))


_Edits = dict[str, Callable[[Place, str], Place]]
# Each changes one thing about the layers, so none undoes another that is still unanswered.
_LAYER_EDITS: _Edits = {
    "width": _width,
    "depth": _depth,
    **{f"nodes_{layer}": partial(_nodes, layer) for layer in range(1, MOST_LAYERS + 1)},
}
_EDITS: _Edits = {
    **_LAYER_EDITS,
    **SWEEP_EDITS,
    "dataset": _dataset,
    "preset": lambda place, name: place.opening(preset(name), layers=None, shelved=None),
    "defaults": _defaults,
    "earlier": _earlier,
}
