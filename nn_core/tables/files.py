"""From a file's bytes to its records: each a line number, and the cells on that line as text."""

import csv
import io
import logging
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from bs4.dammit import UnicodeDammit

from ..settings import quoted
from . import limits

Record = tuple[int, list[str]]

HEAD = 200  # records looked at to find the separator, the sheet and the header
SEPARATORS = "\t;,|"  # the first wins a tie: "1,5;2,5" has decimal commas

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


def _workbook(content: bytes, notes: list[str]) -> tuple[Format, Iterator[Record]]:
    from openpyxl import load_workbook

    try:
        unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(content)).infolist())
        if unpacked <= limits.MAX_UNPACKED_BYTES:
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    except Exception:  # zipfile, the XML parser and openpyxl each have errors of their own
        raise ValueError("this is not an .xlsx workbook, or it is damaged") from None
    limits.check(unpacked, limits.MAX_UNPACKED_BYTES, "bytes of workbook, unpacked")
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"][:20]
    if not sheets:
        raise ValueError("the workbook has no visible sheet")
    sheet = max(sheets, key=lambda sheet: len(list(islice(_sheet_records(sheet), HEAD))))
    if len(sheets) > 1:
        notes.append(f"Read the sheet {quoted(sheet.title)}, and no other.")
    return Format(sheet=sheet.title), _sheet_records(sheet)


def _sheet_rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some programs write a wrong size, which would cut the table short
    try:
        yield from sheet.values
    except Exception:  # as in _workbook
        raise ValueError(f"the sheet {quoted(sheet.title)} is damaged") from None


def _sheet_records(sheet: Any) -> Iterator[Record]:
    seen = 0
    for line, values in enumerate(_sheet_rows(sheet), 1):
        seen += len(values) or 1
        limits.check(seen, limits.MAX_CELLS, "cells")
        cells = ["" if value is None else str(value) for value in values]
        if any(map(str.strip, cells)):
            yield line, cells
