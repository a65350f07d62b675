"""Where the table lies in a file: its header and rows, among titles, units, totals and comments."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, pairwise

import pandas as pd

from ..config.kinds import quoted
from . import limits
from .cells import EMPTY_IN_FEATURES, Survey, is_number_like, name_key, survey, tidy, tidy_cells
from .files import HEAD, Format, Record, read_records
from .wording import lines, names

_TOTAL = re.compile(r"(grand )?totals?:?|sum(me)?:?|gesamt:?|mean:?|average:?", re.IGNORECASE)
_CHUNK = 200_000  # cells held as Python strings at a time


@dataclass(frozen=True, eq=False)
class Table:
    """A file's cells, still as text."""

    cells: pd.DataFrame  # indexed by line number
    places: dict[str, int]  # where each column is on a line, counted from 0
    repeated: frozenset[str]  # names that the header has more than once
    skipped: tuple[int, ...]  # lines below the header that are neither empty nor data
    format: Format
    filename: str
    sha256: str
    notes: tuple[str, ...]

    @property
    def columns(self) -> list[str]:
        return list(self.places)

    def find(self, name: str) -> str:
        """The column that a name means, whatever its letter case and spacing."""
        matches = [name] if name in self.places else self._by_key.get(name_key(name), [])
        if not matches:
            raise ValueError(
                f"there is no column {quoted(name)}: the columns are {names(self.columns, 40)}"
            )
        if len(matches) > 1:
            raise ValueError(f"{quoted(name)} could mean any of the columns {names(matches)}")
        return matches[0]

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self.places:
            found.setdefault(name_key(name), []).append(name)
        return found

    @cached_property
    def surveys(self) -> dict[str, Survey]:
        return {name: survey(self.cells[name]) for name in self.places}

    @cached_property
    def decimal(self) -> str:
        """The decimal mark of the columns that show one: "" if none does, "?" if in doubt."""
        marks = {column.decimal for column in self.surveys.values() if column.is_numeric} - {""}
        if self.format.sheet:  # a workbook's true numbers arrive with points, whatever its text has
            return "" if "," in marks else "".join(marks)
        if len(marks) == 1:
            return marks.pop()
        return "?" if marks or self.format.separator == ";" else ""


def read_table(content: bytes, filename: str) -> Table:
    """Read CSV, TSV or xlsx. ValueError names what is wrong, and where."""
    notes: list[str] = []
    found, records = read_records(content, notes)
    head = list(islice(records, HEAD))
    if not head:
        raise ValueError("the file is empty")
    limits.check(max(_reach(cells) for _, cells in head), limits.MAX_COLUMNS, "columns")
    at, first = _find_header([(line, [tidy(cell) for cell in cells]) for line, cells in head])
    header = [unicodedata.normalize("NFC", tidy(cell)) for cell in head[at][1]]
    if above := [line for line, _ in head[:at]]:
        notes.append(f"The header is on line {head[at][0]}: skipped {lines(above)} above it.")
    if units := [line for line, _ in head[at + 1 : first]]:
        notes.append(f"Skipped {lines(units)} below the header: words where the numbers go.")
    if not head[first:]:
        raise ValueError("the table has a header but no rows")

    others: list[int] = []
    if found.sheet:  # a sheet's cells cannot slip into the wrong column, so any length will do
        header += [""] * (max(_reach(cells) for _, cells in head[first:]) - len(header))
    header = header[: limits.MAX_COLUMNS]
    longest = max(len(header), _commonest([len(cells) for _, cells in head[first:]]))
    rows = _data_rows(chain(head[first:], records), header, longest, bool(found.sheet), others)
    cells = _frame(rows, len(header))
    totals = _total_rows(cells)
    if others:
        notes.append(f"Skipped {lines(others)}: a remark or a repeated header, not data.")
    if totals:
        notes.append(f"Skipped {lines(totals)}: a total or an average, not data.")
    cells = cells.drop(totals)
    if cells.empty:
        raise ValueError("the table has a header but no rows")

    places, repeated = _name_columns(header, cells, notes)
    cells = cells[list(places.values())].set_axis(list(places), axis=1)
    digest = hashlib.sha256(content).hexdigest()
    return Table(cells, places, repeated, (*others, *totals), found, filename, digest, tuple(notes))


def _reach(cells: list[str]) -> int:
    """The number of cells up to the last that is not empty."""
    count = len(cells)
    while count and not cells[count - 1].strip():
        count -= 1
    return count


def _commonest(counts: list[int]) -> int:
    return max(Counter(counts).items(), key=lambda pair: pair[::-1])[0]


def _find_header(head: list[Record]) -> tuple[int, int]:
    """The positions in `head` of the header and of the first row of data."""
    body = [cells for _, cells in head[len(head) // 2 :]]
    filled = _commonest([sum(map(bool, cells)) for cells in body])
    numeric = [place for place in range(max(map(_reach, body))) if _holds_numbers(body, place)]

    def could_be_header(cells: list[str]) -> bool:
        is_remark = cells[0].startswith("#") and len(cells) < filled
        is_detail = cells[0].endswith(":") and not all(cell.endswith(":") for cell in cells)
        return sum(map(bool, cells)) > filled / 2 and not is_remark and not is_detail

    def is_words(cells: list[str]) -> bool:
        seen = [cell for cell in _pick(cells, numeric) if cell.lower() not in EMPTY_IN_FEATURES]
        if not 2 * len(seen) >= len(numeric) > 0 or any(map(is_number_like, seen)):
            return False
        pairs = (pair for row in body if row != cells for pair in zip(row, cells, strict=False))
        return not any(left == right != "" for left, right in pairs)  # else it is data, mistyped

    def merit(index: int) -> tuple[int, bool]:
        line, cells = head[index]
        words = {cell for cell in cells if cell and not is_number_like(cell)}
        return len(words), head[index + 1][0] == line + 1  # titles have a gap below them

    # Titles, groups of columns and units can each fill a line. Names are the most varied of them.
    start = next((index for index, (_, cells) in enumerate(head) if could_be_header(cells)), 0)
    first = start + 1
    while first < min(len(head) - 1, start + 10) and is_words(head[first][1]):
        first += 1
    at = max(range(start, first), key=merit) if first > start + 1 else start

    line, header = head[at]
    labels, rows = _pick(header, numeric), [cells for _, cells in head[first:]]
    has_numbers = labels and all(map(is_number_like, labels)) and not _are_numbered_names(labels)
    if has_numbers and not any(
        _names_values(name, place, rows) for place, name in enumerate(header)
    ):
        raise ValueError(f"line {line} holds numbers, not column names: add a header line above it")
    return at, first


def _names_values(name: str, place: int, rows: list[list[str]]) -> bool:
    """Whether a word stands above a few repeated values, and is not one of them."""
    values = {row[place] for row in rows if place < len(row)}
    is_word = name.lower() not in EMPTY_IN_FEATURES and not is_number_like(name)
    return is_word and name not in values and len(values) <= len(rows) / 4


def _pick(cells: list[str], places: list[int]) -> list[str]:
    return [cells[place] for place in places if place < len(cells)]


def _holds_numbers(body: list[list[str]], place: int) -> bool:
    cells = [row[place] for row in body[-30:] if place < len(row)]
    votes = [is_number_like(cell) for cell in cells if cell.lower() not in EMPTY_IN_FEATURES]
    return sum(votes) > 0.8 * len(votes)


def _are_numbered_names(labels: list[str]) -> bool:
    """Whether numbers in a header rise as names do: 0, 1, 2 or 2019, 2020, 2021."""
    whole = [(len(label), label) for label in labels if label.isdigit()]
    return len(whole) == len(labels) > 1 and all(left < right for left, right in pairwise(whole))


def _data_rows(
    records: Iterator[Record], header: list[str], longest: int, is_sheet: bool, others: list[int]
) -> Iterator[Record]:
    """The records that are data, as wide as the header. The lines of the rest go in `others`."""
    width, named = len(header), _reach(header)
    for line, cells in records:
        reach = _reach(cells)
        is_remark = reach == 1 and len(cells) == 1 and named > 2
        is_comment = len(cells) < named and cells[0].startswith(("# ", "```"))
        is_header = cells[0].strip() == header[0] and list(map(tidy, cells)) == header
        if is_remark or is_comment or is_header:
            others.append(line)
        elif reach > width or not (is_sheet or named <= len(cells) <= longest):
            cause = "name every column" if is_sheet else "look for a missing or stray separator"
            raise ValueError(
                f"line {line} has {len(cells)} cells, but the header has {named}: {cause}"
            )
        else:
            yield line, cells if len(cells) == width else (cells + [""] * width)[:width]


def _frame(rows: Iterator[Record], width: int) -> pd.DataFrame:
    parts, count = [pd.DataFrame(columns=range(width), dtype="string[pyarrow]")], 0
    while chunk := dict(islice(rows, _CHUNK // width)):
        count += len(chunk)
        limits.check(count, limits.MAX_ROWS, "rows")
        limits.check(count * width, limits.MAX_CELLS, "cells")
        parts.append(pd.DataFrame(list(chunk.values()), list(chunk), dtype="string[pyarrow]"))
    return pd.concat(parts[1:] or parts).apply(tidy_cells)


def _total_rows(cells: pd.DataFrame) -> list[int]:
    """The last lines, if they begin with a word like "Total" that their column has nowhere else."""
    found: list[int] = []
    for line, row in cells.iloc[:-4:-1].iterrows():
        place, label = next((place, cell) for place, cell in row.items() if cell)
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
