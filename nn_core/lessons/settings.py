"""A file's settings. Each may be written by its id, or by the name that the screen shows."""

import re
from collections.abc import Mapping
from typing import Any

from ..config import SETTINGS, Config, ceilings
from ..config.kinds import Choice, SettingError, Several
from ..config.presets import PRESET_TITLES, preset
from .mistakes import Mistakes

LABELS = {name: setting.label for name, setting in SETTINGS.items()}
DEPTH = {"depth": "Hidden layers"}  # a control, but no setting
CONTROL_LABELS = LABELS | DEPTH | {"hand": "Weights, by hand"}


def _folded(text: str) -> str:
    return re.sub(r"[\s_-]", "", text).replace("²", "2").casefold()


def id_of(written: str, labels: Mapping[str, str]) -> str:
    """The id that some words stand for, or else the words. A label's brackets may be left out."""
    if written in labels:
        return written
    forms = {name: (name, label, label.partition(" (")[0]) for name, label in labels.items()}
    return next((n for n in forms if _folded(written) in map(_folded, forms[n])), written)


def by_id(
    place: str,
    table: Mapping[str, Any],
    labels: Mapping[str, str],
    mistakes: Mistakes,
    also: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """A table with ids for keys, less the keys that are mistaken. `also` gives second labels."""
    known = {}
    for key, value in table.items():
        if (name := id_of(id_of(key, labels), also or {})) not in labels:
            mistakes.add_unknown(place, key, labels)
        elif name in known:
            mistakes.add(f"{place}.{name}", "is given twice")
        else:
            known[name] = value
    return known


def _parsed(name: str, value: Any) -> Any:
    setting, kind = SETTINGS[name], SETTINGS[name].kind
    if isinstance(kind, Choice) and isinstance(value, str):
        value = id_of(value, kind.labels)
    elif isinstance(kind, Several) and isinstance(kind.item, Choice):
        items = value.split(",") if isinstance(value, str) else value
        if isinstance(items, list):
            value = ",".join(id_of(str(item), kind.item.labels) for item in items)
    return setting.parse(value) if isinstance(value, str) else setting.check(value)


def read_config(
    place: str, settings: Mapping[str, Any], base: Config | None, mistakes: Mistakes
) -> Config:
    """The config that is left when every mistaken setting has been noted and left out."""
    for key in settings:
        if id_of(key, DEPTH) in DEPTH:
            advice = 'give the nodes of each layer instead, such as hidden = "8,8" for two layers'
            mistakes.add(f"{place}.{key}", f"is not a setting; {advice}")
    given = by_id(place, settings, LABELS if base else {"preset": "Preset"} | LABELS, mistakes)
    titles = {name: title for name, (title, _) in PRESET_TITLES.items()}
    start, values = id_of(str(given.pop("preset", "")), titles), {}
    for name, value in given.items():
        with mistakes.noting(place):
            values[name] = _parsed(name, value)
    while True:  # each pass that fails drops the one value to blame
        try:
            if base:
                return ceilings.check(base.replace(**values))
            return ceilings.check(preset(start or values.get("dataset", "moons"), **values))
        except SettingError as error:
            mistakes.add(f"{place}.{error.setting}", error.args[1])
            if error.setting in values:
                del values[error.setting]
            elif start:
                start = ""
            else:
                return base or preset(values.get("dataset", "moons"))


def config_from(place: str, settings: dict[str, Any], base: Config | None = None) -> Config:
    """Settings as TOML values or as a link's texts, on top of `base` if there is one."""
    mistakes = Mistakes()
    config = read_config(place, settings, base, mistakes)
    mistakes.raise_any()
    return config


def written(config: Config, names: list[str]) -> dict[str, Any]:
    """Some of a config's settings, as a file holds them."""
    values = {name: getattr(config, name) for name in names}
    return {n: config.text(n) if isinstance(v, tuple) else v for n, v in values.items()}
