"""A run as the parameters of a link, and back."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from . import SETTINGS, Config, ceilings
from .kinds import Setting, SettingError
from .presets import DEFAULTS, PRESETS, preset

RUN_PARAMETERS = ("preset", *SETTINGS)
_ALWAYS = ("dataset", "hidden", "learning_rate", "l2")


def preset_name(config: Config) -> str | None:
    return next((name for name, known in PRESETS.items() if known == config), None)


def write(config: Config) -> dict[str, str]:
    """The main settings, and any other that is not the data set's default."""
    changed = config.differences(DEFAULTS[config.dataset])
    return {name: config.text(name) for name in dict.fromkeys([*_ALWAYS, *changed])}


def query(parameters: Mapping[str, str]) -> str:
    return urlencode(parameters, safe=",:")


def note(error: SettingError) -> str:
    return f"In this link, {error}. The default is used."


def read_values(
    kinds: Mapping[str, Any], parameters: Mapping[str, str]
) -> tuple[dict[str, Any], list[str]]:
    """Those parameters that have a kind, each read by it, and a note for any that is refused."""
    values, notes = {}, []
    for name in [name for name in kinds if name in parameters]:
        try:
            values[name] = Setting(name, "", "", kinds[name], None).parse(parameters[name])
        except SettingError as error:
            notes.append(note(error))
    return values, notes


def read(parameters: Mapping[str, str]) -> tuple[Config, list[str]]:
    """The run that a link describes, and a note for each value that had to be left out."""
    values, notes = read_values({name: each.kind for name, each in SETTINGS.items()}, parameters)
    base = parameters.get("preset")
    while True:  # each pass that fails drops the one value to blame
        try:
            return ceilings.check(preset(base or values.get("dataset", "moons"), **values)), notes
        except SettingError as error:
            notes.append(note(error))
            if error.setting in values:
                del values[error.setting]
            else:  # the preset is unknown, or does not suit the link's data set
                base = None
