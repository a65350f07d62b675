"""From a file's bytes to its records: each a line number, and the cells on that line as text."""

import csv
import io
import logging
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, tee
from typing import Any

from bs4.dammit import UnicodeDammit

from ..config.kinds import quoted
from ..refusal import Refusal
from . import limits
from .wording import Unsettled, names

Record = tuple[int, list[str]]

HEAD = 200  # records looked at to find the separator, the sheet and the header
SEPARATORS = "\t;,| "  # the first wins a tie: "1,5;2,5" has decimal commas
ARFF_REMARK = r"(?m)^[ \t]*[%@][^\r\n]*"
_ARFF_NAME = r"""(?im)^[ \t]*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))"""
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
    quote: str = '"'
    is_arff: bool = False  # Weka's format: CSV, below a line for each column's name


def read_records(content: bytes, sheet: str) -> tuple[Format, tuple[str, ...], Iterator[Record]]:
    """The file's format, its visible sheets, and its records without the empty ones."""
    limits.check_bytes(len(content))
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal("this is an old .xls or a locked workbook: save it as .xlsx or CSV")
    if content.startswith(b"PK\x03\x04"):
        return _workbook(content, sheet)
    if sheet:
        raise Refusal(f"there is no sheet {quoted(sheet)}: the file is not a workbook")
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text or (text and decoded.contains_replacement_characters):
        raise Refusal("the file has NUL or other bytes that are not text: save it as CSV UTF-8")
    limits.check(max(text.count("\n"), text.count("\r")) - HEAD, limits.MAX_ROWS, "rows")
    header = ["".join(name) for name in re.findall(_ARFF_NAME, text)] if "@" in text else []
    text = re.sub(ARFF_REMARK, "", text) if header else text
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    head = list(islice(filter(str.strip, lines), HEAD))
    lines.seek(0)
    separator = max(SEPARATORS, key=lambda separator: _agreement(head, separator))
    limits.check(text.count(separator) if separator != " " else 0, limits.MAX_CELLS, "cells")
    # Single quotes are quotes only if they enclose a whole cell, in a file with no double ones.
    edge = f"[^{separator}\r\n]"
    in_quotes = f"'(?:(?<!{edge}')|(?<=[{separator}] '))[^'{separator}\r\n]+'(?!{edge})"
    quote = "'" if '"' not in text and (header or re.search(in_quotes, text)) else '"'
    found = Format("", decoded.original_encoding or "utf-8", separator, quote, bool(header))
    return found, (), chain([(0, header)] if header else [], _text_records(lines, found))


def _split(lines: Iterable[str], found: Format, strict: bool = False) -> Any:
    if found.separator == " ":  # any run of spaces and tabs
        lines = (" ".join(line.split()) for line in lines)
    marks: dict[str, Any] = {"delimiter": found.separator, "quotechar": found.quote}
    return csv.reader(lines, skipinitialspace=True, strict=strict, **marks)


def _agreement(head: list[str], separator: str) -> int:
    """How many of the first lines a separator splits into the same number of cells."""
    if separator == " ":  # words have spaces too, so only those between numbers count
        head = [line for line in head if re.search(r"(^|\s)[-+\d.,eE]*\d\s+[-+.]*\d", line)]
    widths: Counter[int] = Counter()
    with suppress(csv.Error):  # reported, with its line, if this separator is chosen
        widths.update(len(row) for row in _split(head, Format(separator=separator)) if len(row) > 1)
    return max(widths.values(), default=0)


def _text_records(lines: Iterable[str], found: Format) -> Iterator[Record]:
    lines, again = tee(lines)
    reader, done = _split(lines, found), 0
    try:
        for cells in reader:
            if len(own := list(islice(again, reader.line_num - done))) > 1:
                list(_split(own, found, strict=True))  # did a quote eat lines?
            done = reader.line_num
            if any(map(str.strip, cells)):
                yield done, cells
    except csv.Error:
        raise Refusal(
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
    except MemoryError:
        raise
    except Exception:  # zipfile, the XML parser and openpyxl each have errors of their own
        raise Refusal(problem) from None


def _workbook(content: bytes, title: str) -> tuple[Format, tuple[str, ...], Iterator[Record]]:
    from openpyxl import load_workbook

    with _refusing(_NO_WORKBOOK):
        unpacked, rows = _sizes(content)
    limits.check(unpacked, limits.MAX_UNPACKED_BYTES, "bytes of workbook, unpacked")
    limits.check(rows - HEAD, limits.MAX_ROWS, "rows")
    with _refusing(_NO_WORKBOOK):
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    sheets = {sheet.title: sheet for sheet in book.worksheets if sheet.sheet_state == "visible"}
    if not sheets:
        raise Refusal("the workbook has no visible sheet")
    if title and title not in sheets:
        problem = f"there is no sheet {quoted(title)}: the sheets are {names(sheets)}"
        raise Unsettled(problem, "sheet")

    def length(title: str) -> tuple[int, int]:  # a list of remarks is no table, however long
        head = list(islice(_sheet_records(sheets[title]), HEAD))
        return sum(sum(map(bool, cells)) > 1 for _, cells in head), len(head)

    title = title or max(list(sheets)[:20], key=length)
    return Format(sheet=title), tuple(sheets), _sheet_records(sheets[title])


def _sheet_records(sheet: Any) -> Iterator[Record]:
    def rows() -> Iterator[tuple[Any, ...]]:
        sheet.reset_dimensions()  # some programs write a wrong size, which would cut it short
        with _refusing(f"the sheet {quoted(sheet.title)} is damaged"):
            yield from sheet.values

    seen = 0
    for line, values in enumerate(rows(), 1):
        seen += len(values) or 1
        limits.check(seen, limits.MAX_CELLS, "cells")
        cells = ["" if value is None else str(value) for value in values]
        if any(map(str.strip, cells)):
            yield line, cells
