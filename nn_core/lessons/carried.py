"""A lesson that a link carries. Its name is its content, so it goes wherever a name can go.

The name is `.1.`, where 1 is the version, and then the values of a lesson file as JSON, compressed
with zlib and written in URL-safe base64.
"""

import base64
import json
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ..config.kinds import quoted
from ..refusal import Refusal
from . import plain, rules
from .content import CARRIED, Lesson
from .mistakes import Mistakes

VERSION = 1
# Many web hosts refuse an address of over 8,192 characters, and homework's holds the name twice.
LONGEST_LINK = 3500
MOST_BYTES = 20_000  # of JSON
# As in the form. A longer title would push the note on who wrote the lesson off the screen.
LONGEST_TITLE, MOST_OPTIONS = 80, 6
_DAMAGED = "this lesson's link is damaged or was cut short: copy the whole link again"


def pack(values: dict[str, Any]) -> str:
    """The name that carries these values."""
    content = json.dumps(values, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    name = f".{VERSION}.{base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip('=')}"
    if (share := max(len(name) / LONGEST_LINK, len(content) / MOST_BYTES)) > 1:
        raise Refusal(f"this lesson is about {max(share - 1, 0.01):.0%} too long for a link")
    return name


def unpack(name: str) -> dict[str, Any]:
    """The values that a name carries, which are not yet checked."""
    if not (marked := CARRIED.match(name)):
        raise Refusal(f"there is no lesson called {quoted(name)}")
    if int(marked[1]) > VERSION:
        raise Refusal("this lesson's link was made by a newer Glassnet, and needs one to open it")
    if len(name) > LONGEST_LINK:
        raise Refusal(
            f"this lesson is too long: a link carries at most {LONGEST_LINK:,} characters"
        )
    inflater = zlib.decompressobj()
    try:
        packed = base64.urlsafe_b64decode(f"{name[marked.end() :]}==")
        content = inflater.decompress(packed, MOST_BYTES + 1)
        values = json.loads(content) if inflater.eof else None
        json.dumps(values, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError, zlib.error):
        raise Refusal(_DAMAGED) from None
    if len(content) > MOST_BYTES:
        raise Refusal(f"this lesson is too long: a link unpacks to at most {MOST_BYTES:,} bytes")
    if not isinstance(values, dict):
        raise Refusal(_DAMAGED)
    return values


def _read(name: str) -> Lesson:
    values, mistakes = unpack(name), Mistakes()
    # A teacher's preview names the table that they uploaded, which opens for nobody else.
    upload = values.pop("upload", "")
    lesson = rules.read(name, values, plain, mistakes)
    if "table" in values and not (isinstance(upload, str) and upload.isalnum()):
        raise Refusal("a link cannot carry a table: this lesson needs its files")
    try:
        mistakes.raise_any()
    except Refusal as error:
        raise Refusal(f"the lesson in this link cannot be used: {error}") from None
    if not 0 < (length := len(lesson.title.strip())) <= LONGEST_TITLE:
        wanted = f"a title of 1 to {LONGEST_TITLE} characters"
        raise Refusal(f"a lesson in a link needs {wanted}, and this one's has {length:,}")
    if (count := len(lesson.options)) > MOST_OPTIONS:
        wanted = f"at most {MOST_OPTIONS} options"
        raise Refusal(f"a lesson in a link can have {wanted}, and this one has {count:,}")
    return replace(lesson, table=replace(lesson.table, table=upload if "table" in values else ""))


@lru_cache(maxsize=64)
def _opened(name: str) -> Lesson | str:
    try:
        return _read(name)
    except Refusal as error:
        return str(error)


def opened(name: str) -> Lesson | str:
    """The lesson that a name carries, or else why there is none."""
    return _opened(name[: LONGEST_LINK + 1])


def why_missing(name: str) -> str:
    """Why a `Library` has no lesson of that name."""
    return reason if isinstance(reason := opened(name), str) else ""


class Library(Mapping[str, Lesson]):
    """It lists the installed lessons, and also gives any that a name carries."""

    def __init__(self, installed: Mapping[str, Lesson]) -> None:
        self._installed = installed

    def __getitem__(self, name: str) -> Lesson:
        if CARRIED.match(name) and isinstance(lesson := opened(name), Lesson):
            return lesson
        return self._installed[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._installed)

    def __len__(self) -> int:
        return len(self._installed)
