"""Where the table lies in a file: its rows and columns, among totals, remarks and side notes."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..config.kinds import quoted
from ..refusal import Refusal
from . import limits
from .cells import Survey, is_number_like, is_word, matching, name_key, survey, tidy
from .files import HEAD, Format, Record, read_records
from .header import commonest, find_header, holds_numbers, reach
from .wording import Unsettled, check_choice, lines, names

_TOTAL = re.compile(r"(grand )?totals?:?|sum(me)?:?|gesamt:?|mean:?|average:?", re.IGNORECASE)
_CHUNK = 200_000  # cells held as Python strings at a time


@dataclass(frozen=True, eq=False)
class Table:
    """A file's cells, still as text."""

    cells: pd.DataFrame = field(repr=False)  # indexed by line number
    places: dict[str, int]  # where each column is on a line, counted from 0
    repeated: frozenset[str]  # names that the header has more than once
    skipped: tuple[int, ...]  # lines below the header that are neither empty nor data
    format: Format
    filename: str
    sha256: str
    notes: tuple[str, ...]
    has_header: bool = True  # if not, the columns are called "Column 1" and so on
    sheets: tuple[str, ...] = ()  # a workbook's visible ones; `format.sheet` was read
    chosen_decimal: str = ""  # "point" or "comma", if the user has said which

    @property
    def columns(self) -> list[str]:
        return list(self.places)

    @property
    def width(self) -> int:
        return max(self.places.values()) + 1

    def find_only(self, name: str) -> str:
        """As `find`, but the header must not repeat the name."""
        if (name := self.find(name)) in self.repeated:
            raise Refusal(f"more than one column is called {quoted(name)}: rename the others")
        return name

    def find(self, name: str) -> str:
        """The column that a name means, whatever its case and spacing. "last" is the last."""
        if name in self.places:
            return name
        keys = name_key(name), name_key(name.strip("'"))  # a model may know it with its quotes
        matches = [column for column in self.places if name_key(column) in keys]
        if len(matches) > 1:
            raise Refusal(f"{quoted(name)} could mean any of the columns {names(matches)}")
        if matches or name == "last":
            return (matches or self.columns)[-1]
        problem = f"there is no column {quoted(name)}: the columns are {names(self.columns, 40)}"
        if len(self.sheets) > 1:
            raise Unsettled(f"{problem}; the sheets are {names(self.sheets)}", "sheet")
        if not self.has_header or any(map(is_number_like, self.columns)):
            raise Unsettled(f"{problem}; say whether the table has a header", "header")
        raise Refusal(problem)

    @cached_property
    def surveys(self) -> dict[str, Survey]:
        return {name: survey(name, place, self.cells[name]) for name, place in self.places.items()}

    @cached_property
    def decimal(self) -> str:
        """The decimal mark of the columns that show one: "" if none does, "?" if in doubt."""
        marks = {column.decimal for column in self.surveys.values() if column.is_numeric} - {""}
        if self.format.sheet:
            return "" if "," in marks else "".join(marks)
        if len(marks) == 1:
            return marks.pop()
        return "?" if marks or self.format.separator == ";" else ""

    def settled(self, kinds: Mapping[str, str] | None, decimal: str = "") -> dict[str, Survey]:
        """Each column's `Survey`, updated with the user's choices and the table's decimal mark."""
        mark = {"point": ".", "comma": ","}.get(self.chosen_decimal or decimal, self.decimal)
        told = {self.find(name): kind for name, kind in (kinds or {}).items()}
        found = {}
        for name, column in self.surveys.items():
            check_choice(f"kind of {quoted(name)}", told.get(name, ""), "numbers", "text")
            # A workbook's true numbers arrive with points, whatever its text has.
            usual = "." if self.format.sheet and "," not in column.letters else mark
            found[name] = replace(column, usual_decimal=usual, kind=told.get(name, ""))
        return found


def read_table(
    content: bytes, filename: str, *, header: str = "", decimal: str = "", sheet: str = ""
) -> Table:
    """Read CSV, TSV, ARFF or xlsx. A Refusal names what is wrong, and where.

    `header` ("yes" or "no"), `decimal` ("point" or "comma") and `sheet` overrule the guesses.
    """
    check_choice("header", header, "yes", "no")
    check_choice("decimal mark", decimal, "point", "comma")
    found, sheets, records = read_records(content, sheet)
    notes = [f"Read the sheet {quoted(found.sheet)}, and no other."] if len(sheets) > 1 else []
    head = list(islice(records, HEAD))
    if not head:
        raise Refusal("the file is empty")
    limits.check(max(reach(cells) for _, cells in head), limits.MAX_COLUMNS, "columns")
    if gap := _gap_before_notes([cells for _, cells in head], bool(found.sheet)):
        notes.append(f"Skipped the notes beside the table, from column {gap + 2} on.")
        records = (row for row in chain(head, records) if reach(row[1][:gap]))
        records = ((line, row if any(row[gap : gap + 1]) else row[:gap]) for line, row in records)
        head = list(islice(records, HEAD))
    head = [(line, list(map(tidy, cells))) for line, cells in head]
    at, first = (0, 1) if found.is_arff else find_header(head, header, notes)
    if not head[first:]:
        raise Refusal("the table has a header but no rows")

    labels = [unicodedata.normalize("NFC", cell) for cell in head[at][1]]
    longest = commonest([len(cells) for _, cells in head[first:]])
    widest = max(reach(cells) for _, cells in head[first:])
    if at == first:
        width = widest if found.sheet else min(longest, widest)
        labels = [f"Column {place + 1}" for place in range(width)]
    elif found.sheet:  # a sheet's cells cannot slip into the wrong column, so any length will do
        labels += [""] * (widest - len(labels))
    labels = labels[: limits.MAX_COLUMNS]
    others: list[int] = []
    usual = None if found.sheet else max(len(labels), longest)
    numeric = holds_numbers([cells for _, cells in head[first:] if any(cells[1:])], 0)
    rows = _data_rows(chain(head[first:], records), labels, at < first, usual, numeric, others)
    cells = _frame(rows, len(labels))
    totals = _total_rows(cells)
    if others:
        notes.append(f"Skipped {lines(others)}: a remark or a repeated header, not data.")
    if totals:
        notes.append(f"Skipped {lines(totals)}: a total or an average, not data.")
        cells = cells.iloc[: -len(totals)]
    if cells.empty:
        raise Refusal("the table has a header but no rows")

    places, repeated = _name_columns(labels, cells, notes)
    cells = cells[list(places.values())].set_axis(list(places), axis=1)
    source = found, filename, hashlib.sha256(content).hexdigest(), tuple(notes)
    return Table(cells, places, repeated, (*others, *totals), *source, at < first, sheets, decimal)


def _gap_before_notes(rows: list[list[str]], is_sheet: bool) -> int:
    """The place of an empty column with only a few filled cells beyond it, or 0."""
    filled = Counter(place for row in rows for place, cell in enumerate(row) if cell.strip())
    table = [place for place, count in filled.items() if count >= len(rows) / 4] or [0]
    gap = next((place for place in range(max(table), max(filled)) if place not in filled), 0)
    return gap if is_sheet or gap < commonest(list(map(len, rows))) else 0


def _data_rows(
    records: Iterator[Record],
    header: list[str],
    has_header: bool,
    most: int | None,
    numeric: bool,
    others: list[int],
) -> Iterator[Record]:
    """The records that are data, as wide as the header. The lines of the rest go in `others`.

    A line of text has at `most` so many cells. `numeric` says that the first column holds numbers.
    """
    width, named = len(header), reach(header)
    for line, cells in records:
        end, lead = reach(cells), cells[0].strip()
        is_alone = len(cells) == 1 and named > 2
        is_remark = end == 1 < named and (is_alone or (numeric and is_word(lead)))
        is_comment = len(cells) < named and lead.startswith(("# ", "```"))
        if is_remark or is_comment or (lead == header[0] and list(map(tidy, cells)) == header):
            others.append(line)
        elif end > width or (most and not named <= len(cells) <= most):
            top = "header" if has_header else "first row"
            cause = "look for a missing or stray separator" if most else "name every column"
            raise Refusal(f"line {line} has {len(cells)} cells, but the {top} has {named}: {cause}")
        else:
            yield line, cells if len(cells) == width else (cells + [""] * width)[:width]


def _frame(rows: Iterator[Record], width: int) -> pd.DataFrame:
    index: list[int] = []
    parts: list[list[pa.Array]] = [[] for _ in range(width)]
    while chunk := dict(islice(rows, _CHUNK // width)):
        index += chunk
        limits.check(len(index), limits.MAX_ROWS, "rows")
        limits.check(len(index) * width, limits.MAX_CELLS, "cells")
        texts = pa.array(list(chain.from_iterable(chunk.values())), pa.large_string())
        odd = ~matching(texts, "[!-~]*")
        tidied = pa.array(list(map(tidy, texts.filter(odd).to_pylist())), pa.large_string())
        by_column = np.arange(len(texts)).reshape(-1, width).T.ravel()
        texts = pc.replace_with_mask(texts, odd, tidied).take(by_column)
        for place, part in enumerate(parts):
            part.append(texts.slice(place * len(chunk), len(chunk)))
    columns = (pd.arrays.ArrowStringArray(pa.chunked_array(p, pa.large_string())) for p in parts)
    return pd.DataFrame(dict(enumerate(columns)), np.array(index, int), copy=False)


def _total_rows(cells: pd.DataFrame) -> list[int]:
    """The last lines, if they begin with a word like "Total" that their column has nowhere else."""
    found: list[int] = []
    for line in cells.index[:-4:-1]:
        place, label = next((place, cell) for place in cells if (cell := cells.at[line, place]))
        if len(cells) < 5 or not _TOTAL.fullmatch(label) or (cells[place] == label).sum() > 1:
            break
        found.insert(0, line)
    return found


def _name_columns(
    header: list[str], cells: pd.DataFrame, notes: list[str]
) -> tuple[dict[str, int], frozenset[str]]:
    places: dict[str, int] = {}
    repeated, taken = set(), set(header)
    for place, name in enumerate(header):
        if not name and (cells[place] == "").all():
            continue
        if not name or name in places:
            repeated.add(name)
            why = f"repeats the name {quoted(name)}" if name else "has no name"
            name = f"{name or 'Unnamed'} ({place + 1})"
            while name in taken:
                name += "'"
            notes.append(f"Column {place + 1} {why}: it is called {quoted(name)} here.")
        places[name] = place
    return places, frozenset(repeated)
