"""Writes a lesson's values as a TOML file. A browser's Python has no library that does."""

import json
import re
from collections.abc import Iterator
from typing import Any

_LONGEST_INLINE = 80  # a longer table gets a heading of its own


def _escaped(text: str) -> str:
    """JSON's escapes are all TOML's too."""
    return json.dumps(text, ensure_ascii=False)[1:-1].replace("\x7f", "\\u007f")


def _text(text: str) -> str:
    lines = text.split("\n")
    written = "\n".join(map(_escaped, lines))
    return f'"""\n{written}"""' if len(lines) > 1 else f'"{written}"'


def _pair(key: str, value: Any) -> str:
    name = key if re.fullmatch("[A-Za-z0-9_-]+", key) else f'"{_escaped(key)}"'
    return f"{name} = {_value(value)}"


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(_pair(*pair) for pair in value.items())} }}" if value else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    return _text(value) if isinstance(value, str) else json.dumps(value)


def _lines(table: dict[str, Any], path: str) -> Iterator[str]:
    headed = []
    for key, value in table.items():
        is_long = path.count(".") == 1 and len(_value(value)) > _LONGEST_INLINE
        if isinstance(value, dict) and (is_long or not path):
            headed.append((f"[{path}{key}]", key, value))
        elif key == "claims":
            headed += [("[[claims]]", f"{key}.", claim) for claim in value]
        else:
            yield _pair(key, value)
    for heading, key, value in headed:
        yield from ("", heading, *_lines(value, f"{path}{key}."))


def as_toml(values: dict[str, Any]) -> str:
    """`values` must be those of a lesson with no mistakes."""
    return "\n".join([*_lines(values, ""), ""])
