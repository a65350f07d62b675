"""Adds a column of marks to a course site's gradebook, and names everyone who needs a look."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

from ..runs.sweeps import as_text_cell
from ..tables.wording import counted, lines
from ..text import one_line
from .assignment import standard_id
from .gradebook import Gradebook
from .roster import Matches, Roster
from .roster_file import Row

NOBODY = "Hand-ins that match nobody"
NO_HAND_IN = "Students with no hand-in"
REPEATED = "IDs on more than one row, left empty"
UNMARKED = "Hand-ins that were not marked, left empty"
ZEROS = "IDs matched by ignoring leading zeros"

_DECIMAL = re.compile(r"-?\d+([.,])\d+ ?%?")
# What the sites add to a title: "Week 1 (52)", "Week 1 [Total Pts: 3] |52", "Quiz: Week 1 (Real)".
_DECORATED = r"(.*:)?{}(\(\w+\)|\[.*\]\|\d+|\|\d+)?"


class Score(NamedTuple):
    student: str
    name: str
    score: float | None  # None if the hand-in was not marked
    out_of: float | None


class Filled(NamedTuple):
    content: bytes
    sentences: list[str]  # what was done
    lists: list[tuple[str, list[str]]]  # each a heading, and the people under it


def scores_of(book: Gradebook) -> tuple[Score, ...]:
    return tuple(
        Score(row["student"], row["name"], None, None)
        if row["score"] == ""
        else Score(row["student"], row["name"], float(row["score"]), float(row["out of"]))
        for row in book.rows
    )


def _decimal_mark(roster: Roster) -> str:
    """The one that the roster's own numbers use, or else a point."""
    cells = (cell for row in roster.file.rows for cell in row.cells)
    marks = Counter(number[1] for number in map(_DECIMAL.fullmatch, cells) if number)
    return "," if marks[","] > marks["."] else "."


def _new_place(roster: Roster) -> int:
    """After the last column; or in Canvas's, after the assignments and before the totals."""
    points = roster.points.cells if roster.points else []
    return points.index("(read only)") if "(read only)" in points else len(roster.columns)


def _heading(roster: Roster, title: str) -> tuple[str, list[str]]:
    """A heading that no column has, with the reasons why it is not simply the title."""
    reasons, wanted = [], as_text_cell(one_line(title).strip())
    if wanted != one_line(title).strip():
        reasons.append("The heading starts with ' so that a spreadsheet sees no formula in it.")
    if (stem := roster.file.storable(wanted)) != wanted:
        reasons.append("The heading has ? for each character that the file's encoding lacks.")

    def holder(heading: str) -> str | None:
        same = re.compile(_DECORATED.format(re.escape(standard_id(heading))))
        return next((name for name in roster.columns if same.fullmatch(standard_id(name))), None)

    if taken := holder(stem):
        reasons.append(f"There was already a column “{taken}”, which is unchanged.")
    headings = chain([stem, f"{stem} (Glassnet)"], (f"{stem} (Glassnet {n})" for n in count(2)))
    return next(heading for heading in headings if not holder(heading)), reasons


def _listed(roster: Roster, row: Row, column: int) -> str:
    name = " ".join(row.cell(at) for at in roster.name_columns if at != column).strip()
    identity = row.cell(column) or f"no ID, line {row.line:,}"
    return f"{name} ({identity})" if name else identity


def _to_look_at(
    roster: Roster, scores: Sequence[Score], found: dict[int, Matches], column: int, total: float
) -> Iterator[tuple[str, str]]:
    """Each a list's heading, and a person for that list."""
    for student, name, score, out_of in scores:
        key, who = standard_id(student), f"{name} ({student})".strip()
        rows = found[column].get(key, [])
        if not rows:
            others = [roster.columns[at] for at in found if key in found[at]]
            yield NOBODY, f"{who}: this ID is in “{others[0]}”" if others else who
        elif len(rows) > 1:
            yield REPEATED, f"{who}: {lines([row.line for row in rows])}"
        elif score is None:
            yield UNMARKED, who
        else:
            if out_of != total:
                yield f"Marks that are not out of {total:g}", f"{who}: {score:g} of {out_of:g}"
            if standard_id(rows[0].cell(column)) != key:
                yield ZEROS, f"{who}: {rows[0].cell(column)} in the gradebook"
    matched = {row.line for rows in found[column].values() for row in rows}
    for row in roster.students:
        if row.line not in matched:
            yield NO_HAND_IN, _listed(roster, row, column)


def with_marks(
    roster: Roster, title: str, scores: Sequence[Score], found: dict[int, Matches], column: int
) -> Filled:
    """`found` is from `candidates`, and `column` from `id_column`."""
    totals = Counter(each.out_of for each in scores if each.out_of is not None)
    total = max(totals, key=lambda each: (totals[each], each), default=0)
    numbers = {}
    for each in scores:
        rows = found[column].get(standard_id(each.student), [])
        if len(rows) == 1 and each.score is not None and each.out_of:
            numbers[rows[0].line] = each.score
    heading, reasons = _heading(roster, title)
    done = (
        f"The new column “{heading}” has marks{f' out of {total:g}' * bool(numbers)} for "
        f"{len(numbers):,} of {counted(len(roster.students), 'student')}, matched by the IDs in "
        f"“{roster.columns[column]}”."
    )
    if totals and not total:
        reasons.append("This homework has no points that Glassnet can mark.")
    if roster.points and total:
        numbers[roster.points.line] = total
    mark = _decimal_mark(roster)
    texts = {line: f"{number:.10g}".replace(".", mark) for line, number in numbers.items()}
    texts[roster.file.header.line] = heading
    lists = defaultdict(list)
    for name, person in _to_look_at(roster, scores, found, column, total):
        lists[name].append(one_line(person))
    content = roster.file.with_column(_new_place(roster), texts)
    return Filled(content, [done, *reasons], list(lists.items()))
