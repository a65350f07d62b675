"""Reads the values that controls send, which may be typed. An error names the control's label."""

import re
from typing import Any

from . import SETTINGS
from .kinds import Number, Setting, SettingError, Several, quoted


def entered(setting: Setting, text: str) -> Any:
    """Parse the value. A number may have commas, between its thousands or as its decimal mark."""
    kind, plain = setting.kind, text
    if isinstance(kind, Number):
        plain = re.sub(r",(?=\d{3}\b)", "", text) if kind.whole else text.replace(",", ".")
    try:
        return setting.parse(plain)
    except SettingError:
        wanted = kind.item.wanted if isinstance(kind, Several) else kind.wanted
        problem = f"must be {wanted}, not {quoted(text)}"
        if isinstance(kind, Several) and kind.least and not text:
            problem = "needs at least one"
        elif isinstance(kind, Several) and text.count(",") >= kind.most:
            problem = f"can hold at most {kind.most:,}"
        raise SettingError(setting.name, problem) from None


def entered_count(name: str, text: str, least: int, most: int) -> int:
    """A whole number within the app's own limits, such as one layer's nodes."""
    return entered(Setting(name, "", "", Number(least, most, whole=True), None), text)


def refusal(error: SettingError) -> str:
    """The message for a refused value. It names the control, not the link's parameter."""
    setting = SETTINGS.get(error.setting)
    if setting is None:
        return f"Not changed: {error}."
    return f"Not changed: “{setting.label}” {error.args[1]}."
