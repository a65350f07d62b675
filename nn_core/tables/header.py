"""Which line names the columns, if any does, among titles and units."""

from collections import Counter
from itertools import pairwise

from .cells import EMPTY_IN_NUMBERS, is_number_like, is_word
from .files import Record
from .wording import lines


def reach(cells: list[str]) -> int:
    """The number of cells up to the last that is not empty."""
    count = len(cells)
    while count and not cells[count - 1].strip():
        count -= 1
    return count


def commonest(counts: list[int]) -> int:
    return max(Counter(counts).items(), key=lambda pair: pair[::-1])[0]


def _filled(cells: list[str], places: list[int]) -> list[str]:
    picked = (cells[place] for place in places if place < len(cells))
    return [cell for cell in picked if cell.lower() not in EMPTY_IN_NUMBERS]


def holds_numbers(rows: list[list[str]], place: int) -> bool:
    votes = [is_number_like(cell) for row in rows[-30:] for cell in _filled(row, [place])]
    return sum(votes) > 0.8 * len(votes)


def find_header(head: list[Record], choice: str, notes: list[str]) -> tuple[int, int]:
    """The positions in `head` of the header and of the first row of data: the same if no header."""
    body = [cells for _, cells in head[len(head) // 2 :]]
    filled = commonest([sum(map(bool, cells)) for cells in body])
    numeric = [place for place in range(max(map(reach, body))) if holds_numbers(body, place)]

    def could_be_header(cells: list[str]) -> bool:
        is_remark = cells[0].startswith("#") and len(cells) < filled
        is_detail = cells[0].endswith(":") and not all(cell.endswith(":") for cell in cells)
        return sum(map(bool, cells)) > filled / 2 and not is_remark and not is_detail

    def is_words(cells: list[str]) -> bool:
        seen = _filled(cells, numeric)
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
    verdict = "" if choice else _judge(header, [cells for _, cells in head[first:]], numeric)
    if choice == "no":  # titles are still skipped, but no row of numbers, however empty
        at = first = next((n for n in range(start) if not any(map(is_word, head[n][1]))), start)
    elif verdict == "data":
        notes.append(f"Line {line} looks like data, not names: the columns are numbered instead.")
        first = at
    elif verdict == "doubtful":
        notes.append(f"Line {line} was read as the header, though it looks like data.")
    if above := [line for line, _ in head[:at]]:
        notes.append(f"The table starts on line {head[at][0]}: skipped {lines(above)} above it.")
    if units := [line for line, _ in head[at + 1 : first]]:
        notes.append(f"Skipped {lines(units)} below the header: words where the numbers go.")
    return at, first


def _judge(cells: list[str], rows: list[list[str]], numeric: list[int]) -> str:
    """Whether a line is "names", "data" or "doubtful", going by the rows below it."""
    labels = _filled(cells, numeric)
    if not all(map(is_number_like, labels)):
        return "names"
    if rows.count(cells) <= len(rows) / 8 + 1:  # a header may be repeated now and then
        rows = [row for row in rows if row != cells]
    values = names = 0  # words that are among their column's values, and above a few other ones
    for place in (place for place, cell in enumerate(cells) if is_word(cell)):
        below = {row[place] for row in rows if place < len(row)}
        values += cells[place] in below
        names += cells[place] not in below and len(below) <= len(rows) / 4
    if not labels:
        return "names" if 2 * values <= len(cells) else "doubtful" if names else "data"
    are_whole = len(labels) > 1 and all(label.isdigit() for label in labels)
    rise = are_whole and all(float(a) < float(b) for a, b in pairwise(labels))  # 2019, 2020, 2021
    return "doubtful" if names > values or (rise and not values) else "data"
