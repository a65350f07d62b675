"""The gradebook that a course site exports: its students, and which column holds their IDs."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from ..config.kinds import quoted
from ..refusal import Refusal
from ..tables.wording import names
from ..text import one_line
from .assignment import standard_id
from .roster_file import RosterFile, Row, read_file

Matches = dict[str, list[Row]]  # by a hand-in's ID, the rows that have it

_NAME = re.compile(r"student|(first|last|given|family|full|sur|fore|vor|nach|student)?name")
# Canvas adds these rows, which are not students.
_POINTS = "pointspossible"
_POSTING = re.compile(r"(muted|manual posting.*)?", re.IGNORECASE)
_TEST_STUDENT = ("student,test", "teststudent")


class Ambiguous(Refusal):
    """More than one column could hold the IDs, and the marks would differ."""


@dataclass(frozen=True)
class Roster:
    file: RosterFile
    students: list[Row]
    points: Row | None  # Canvas's "Points Possible"

    @cached_property
    def columns(self) -> list[str]:
        """Their headings, with a number for any that is empty or repeated."""
        headings = [one_line(cell) for cell in self.file.header.cells]
        counts = Counter(map(standard_id, headings))
        return [
            name if name and counts[standard_id(name)] == 1 else f"{name} (column {at})".strip()
            for at, name in enumerate(headings, 1)
        ]

    @cached_property
    def name_columns(self) -> list[int]:
        named = [at for at, name in enumerate(self.columns) if _NAME.fullmatch(standard_id(name))]
        return named or [0]


def read_roster(content: bytes) -> Roster:
    file = read_file(content)
    below = [row for row in file.rows if row.line > file.header.line]
    points = next((row for row in below if standard_id(row.cell(0)) == _POINTS), None)

    def is_student(row: Row) -> bool:
        is_test = points is not None and standard_id(row.cell(0)) in _TEST_STUDENT
        return not (row is points or is_test or all(map(_POSTING.fullmatch, row.cells)))

    students = list(filter(is_student, below))
    if not students:
        raise Refusal("the gradebook has no students below its header")
    return Roster(file, students, points)


def _without_zeros(ids: Iterable[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for each in filter(str.isdecimal, ids):
        groups[each.lstrip("0")].append(each)
    return groups


def _matches(roster: Roster, column: int, ids: Collection[str]) -> Matches:
    """A spreadsheet drops leading zeros, so they count only if two IDs differ in nothing else."""
    rows = defaultdict(list)
    for row in roster.students:
        if cell := row.cell(column):
            rows[standard_id(cell)].append(row)
    found = {each: rows[each] for each in ids if each in rows}
    listed = _without_zeros(rows)
    for number, typed in _without_zeros(ids).items():
        if len(typed) == len(listed[number]) == 1:
            found[typed[0]] = rows[listed[number][0]]
    return found


def candidates(roster: Roster, ids: Iterable[str]) -> dict[int, Matches]:
    """The matches in each column that has any of the hand-ins' IDs."""
    wanted = set(map(standard_id, ids))
    found = {at: _matches(roster, at, wanted) for at in range(len(roster.columns))}
    for at, heading in enumerate(roster.file.header.cells):
        if found[at] and standard_id(heading) in wanted and re.search(r"[\d@]", heading):
            raise Refusal("the gradebook's first row is a student: it must name the columns")
    if not any(found.values()):
        raise Refusal(
            f"no column of the gradebook has any of the hand-ins' IDs, such as "
            f"{names(sorted(wanted)[:3])}. Check that it is this class's, with the IDs exported"
        )
    return {at: matches for at, matches in found.items() if matches}


def _named(roster: Roster, found: Collection[int], name: str) -> int:
    keys = list(map(standard_id, roster.columns))
    if standard_id(name) not in keys:
        problem = f"the gradebook has no column {quoted(name)}"
    elif (at := keys.index(standard_id(name))) not in found:
        problem = f"the column {quoted(name)} has none of the hand-ins' IDs"
    else:
        return at
    raise Refusal(f"{problem}. There are IDs in {names([roster.columns[at] for at in found])}")


def id_column(roster: Roster, found: dict[int, Matches], chosen: str = "") -> int:
    """The `chosen` column, or else the one that matches the most hand-ins.

    Another could be it if it matches at least half as many, and would give a row another mark.
    """
    if chosen:
        return _named(roster, found, chosen)
    pairs = {
        at: {(each, rows[0].line) for each, rows in matches.items() if len(rows) == 1}
        for at, matches in found.items()
    }
    best = max(pairs, key=lambda at: len(pairs[at]))
    rivals = [at for at, own in pairs.items() if 2 * len(own) >= len(pairs[best])]
    if any(pairs[at] - pairs[best] for at in rivals):
        columns = names([roster.columns[at] for at in rivals])
        raise Ambiguous(f"more than one column could hold the IDs: {columns}")
    return best
