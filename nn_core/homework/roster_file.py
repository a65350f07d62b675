"""A file of separated cells, read so that it can be written again byte for byte.

tables/files.py cannot do this: it keeps only what cells mean, and a browser's Python lacks its
libraries.
"""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from ..refusal import Refusal

MOST_BYTES = 2_000_000
MOST_LINES = 20_000
MOST_COLUMNS = 1000
SEPARATORS = ",;\t:"  # those that Moodle offers. The first wins a tie

_BOM = "\ufeff"
_REMEDY = "export the gradebook as CSV"


class Row(NamedTuple):
    line: int
    written: list[str]  # the cells as they are in the file, with any quotes
    end: str

    def cell(self, column: int) -> str:
        text = self.written[column].strip() if column < len(self.written) else ""
        return text[1:-1].replace('""', '"').strip() if _is_quoted(text) else text

    @property
    def cells(self) -> list[str]:
        return [self.cell(column) for column in range(len(self.written))]


@dataclass(frozen=True)
class RosterFile:
    encoding: str
    start: str  # the byte order mark, if there is one
    separator: str
    rows: list[Row]
    header: Row

    def storable(self, text: str) -> str:
        """With a question mark for each character that the encoding lacks."""
        return text.encode(self.encoding, "replace").decode(self.encoding)

    def with_column(self, column: int, texts: Mapping[int, str]) -> bytes:
        """The file with a new column, whose `texts` are by line. Every other byte is kept."""
        quotes_all = all(map(_is_quoted, self.header.written))
        lines = [self.start]
        for line, written, end in self.rows:
            text = texts.get(line, "")
            is_whole = line > self.header.line and len(written) >= column and written != [""]
            if text or is_whole:
                if quotes_all or '"' in text or self.separator in text:
                    text = '"' + text.replace('"', '""') + '"'
                padding = [""] * (column - len(written))
                written = [*written[:column], *padding, text, *written[column:]]
            lines.append(self.separator.join(written) + end)
        return "".join(lines).encode(self.encoding, "surrogateescape")


def check_size(content: bytes) -> None:
    if len(content) > MOST_BYTES:
        raise Refusal(f"the gradebook must be {MOST_BYTES // 10**6} MB or less")


def _is_quoted(text: str) -> bool:
    return len(text) > 1 and text[0] == text[-1] == '"'


def _encoding(content: bytes) -> str:
    if content.startswith(codecs.BOM_UTF16_LE) or content[1:2] == b"\0":
        return "utf-16-le"
    if content.startswith((codecs.BOM_UTF16_BE, b"\0")):
        return "utf-16-be"
    is_utf_8 = content.decode(errors="ignore").encode() == content
    return "utf-8" if is_utf_8 or content.startswith(codecs.BOM_UTF8) else "cp1252"


def _text(content: bytes, encoding: str) -> str:
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise Refusal(f"this is a workbook or a zip, and not a text file: {_REMEDY}")
    with suppress(UnicodeError):
        text = content.decode(encoding, "strict" if "16" in encoding else "surrogateescape")
        if "\0" not in text and not text.lstrip(_BOM).startswith(("<", "{", "%PDF")):
            return text
    raise Refusal(f"this file is not a table of text: {_REMEDY}")


def _rows(text: str, separator: str) -> Iterator[Row]:
    letter = rf"[^{separator}\r\n]"
    cell = re.compile(rf'( *+"(?:[^"]++|"")*+" *+)(?!{letter})|{letter}*')
    at, line = 0, 1
    while at < len(text):
        start, written = at, list[str]()
        while not written or text.startswith(separator, at):
            found = cell.match(text, at + bool(written))
            assert found  # a cell may be empty
            if not found[1] and found[0].startswith('"') and found[0].count('"') % 2:
                raise Refusal(f"line {line:,} has a quote that is never closed")
            if len(written) == MOST_COLUMNS:
                raise Refusal(f"the gradebook can have at most {MOST_COLUMNS:,} columns")
            written.append(found[0])
            at = found.end()
        end = "\r\n" if text.startswith("\r\n", at) else text[at : at + 1]
        at += len(end)
        yield Row(line, written, end)
        line += _line_ends(text[start:at])


def _line_ends(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def _header(rows: Sequence[Row]) -> Row | None:
    """The first row with two cells filled, since a title may be above it; or else with one."""
    found = (row for least in (2, 1) for row in rows if sum(map(bool, row.cells)) >= least)
    return next(found, None)


def _agreement(text: str, separator: str) -> tuple[int, int]:
    """How many of the first rows a separator splits as it does the header, and into how many."""
    rows: list[Row] = []
    with suppress(Refusal):  # raised again if this separator is chosen
        rows.extend(islice(_rows(text, separator), 50))
    header = _header(rows)
    if header is None or (width := len(header.written)) == 1:
        return 0, 0
    return sum(len(row.written) == width for row in rows), width


def read_file(content: bytes) -> RosterFile:
    check_size(content)
    encoding = _encoding(content)
    whole = _text(content, encoding)
    text = whole.removeprefix(_BOM)
    if _line_ends(text) > MOST_LINES:
        raise Refusal(f"the gradebook can have at most {MOST_LINES:,} lines")
    separator = max(SEPARATORS, key=lambda separator: _agreement(text, separator))
    rows = list(_rows(text, separator))
    if (header := _header(rows)) is None:
        raise Refusal("the gradebook is empty")
    return RosterFile(encoding, _BOM * (text != whole), separator, rows, header)
