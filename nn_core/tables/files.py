"""From a file's bytes to its records: each a line number, and the cells on that line as text."""

import csv
import io
import logging
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from bs4.dammit import UnicodeDammit

from ..config.kinds import quoted
from . import limits

Record = tuple[int, list[str]]

HEAD = 200  # records looked at to find the separator, the sheet and the header
SEPARATORS = "\t;,|"  # the first wins a tie: "1,5;2,5" has decimal commas
_NO_WORKBOOK = "this is not an .xlsx workbook, or it is damaged"

# openpyxl warns of styles and extensions that it would lose on saving, and nothing is saved here.
warnings.filterwarnings("ignore", module="openpyxl")
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # bad bytes get a message of ours


@dataclass(frozen=True)
class Format:
    """A workbook has a sheet; a text file has an encoding and a separator."""

    sheet: str = ""
    encoding: str = ""
    separator: str = ""


def read_records(content: bytes, notes: list[str]) -> tuple[Format, Iterator[Record]]:
    """The file's format and its records, without the empty ones."""
    limits.check_bytes(len(content))
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("this is an old .xls or a locked workbook: save it as .xlsx or CSV")
    if content.startswith(b"PK\x03\x04"):
        return _workbook(content, notes)
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text or (text and decoded.contains_replacement_characters):
        raise ValueError("the file has NUL or other bytes that are not text: save it as CSV UTF-8")
    limits.check(max(text.count("\n"), text.count("\r")) - HEAD, limits.MAX_ROWS, "rows")
    lines = io.StringIO(text, newline="").readlines()
    head = list(islice(filter(str.strip, lines), HEAD))
    separator = max(SEPARATORS, key=lambda separator: _agreement(head, separator))
    limits.check(text.count(separator), limits.MAX_CELLS, "cells")
    found = Format(encoding=decoded.original_encoding or "utf-8", separator=separator)
    return found, _text_records(lines, separator)


def _split(lines: list[str], separator: str, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _agreement(head: list[str], separator: str) -> int:
    """How many of the first lines a separator splits into the same number of cells."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):  # reported, with its line, if this separator is chosen
        widths.update(len(cells) for cells in _split(head, separator) if len(cells) > 1)
    return max(widths.values(), default=0)


def _text_records(lines: list[str], separator: str) -> Iterator[Record]:
    reader, done = _split(lines, separator), 0
    try:
        for cells in reader:
            if reader.line_num > done + 1:  # a break inside quotes, or a quote that ate lines
                list(_split(lines[done : reader.line_num], separator, strict=True))
            done = reader.line_num
            if any(map(str.strip, cells)):
                yield done, cells
    except csv.Error:
        raise ValueError(
            f"line {done + 1} has a quote that is never closed, or a cell of over "
            f"{csv.field_size_limit():,} characters"
        ) from None


def _sizes(content: bytes) -> tuple[int, int]:
    """A workbook's bytes once unpacked and, if they are few enough, its longest sheet's rows.

    This takes a moment, where reading the cells to find out could take a minute.
    """
    archive = zipfile.ZipFile(io.BytesIO(content))
    entries = archive.infolist()
    if any(entry.compress_type > zipfile.ZIP_DEFLATED for entry in entries):
        raise zipfile.BadZipFile  # no spreadsheet uses the other methods, which have no bound
    unpacked, rows = sum(entry.file_size for entry in entries), 0
    for entry in entries if unpacked <= limits.MAX_UNPACKED_BYTES else ():
        with archive.open(entry) as part:
            blocks = iter(partial(part.read, 2**20), b"")
            rows = max(rows, sum(block.count(b"</row>") for block in blocks))
    return unpacked, rows


@contextmanager
def _refusing(problem: str) -> Iterator[None]:
    try:
        yield
    except Exception:  # zipfile, the XML parser and openpyxl each have errors of their own
        raise ValueError(problem) from None


def _workbook(content: bytes, notes: list[str]) -> tuple[Format, Iterator[Record]]:
    from openpyxl import load_workbook

    with _refusing(_NO_WORKBOOK):
        unpacked, rows = _sizes(content)
    limits.check(unpacked, limits.MAX_UNPACKED_BYTES, "bytes of workbook, unpacked")
    limits.check(rows - HEAD, limits.MAX_ROWS, "rows")
    with _refusing(_NO_WORKBOOK):
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"][:20]
    if not sheets:
        raise ValueError("the workbook has no visible sheet")
    sheet = max(sheets, key=lambda sheet: len(list(islice(_sheet_records(sheet), HEAD))))
    if len(sheets) > 1:
        notes.append(f"Read the sheet {quoted(sheet.title)}, and no other.")
    return Format(sheet=sheet.title), _sheet_records(sheet)


def _sheet_rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some programs write a wrong size, which would cut the table short
    with _refusing(f"the sheet {quoted(sheet.title)} is damaged"):
        yield from sheet.values


def _sheet_records(sheet: Any) -> Iterator[Record]:
    seen = 0
    for line, values in enumerate(_sheet_rows(sheet), 1):
        seen += len(values) or 1
        limits.check(seen, limits.MAX_CELLS, "cells")
        cells = ["" if value is None else str(value) for value in values]
        if any(map(str.strip, cells)):
            yield line, cells
