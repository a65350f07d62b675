"""`glassnet grade`: mark homework by training each student's runs again."""

import argparse
import math
import os
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO

from ..exercises.reading import all_exercises
from ..homework.collecting import File, Pile, collect, is_clutter
from ..homework.gradebook import Gradebook, as_csv
from ..homework.roster import Ambiguous, Matches, Roster, candidates, id_column, read_roster
from ..homework.roster_file import MOST_BYTES
from ..homework.roster_marks import Filled, scores_of, with_marks
from ..lessons.content import Lesson
from ..lessons.reading import all_lessons
from ..live import Host
from ..live.views.homework.replaying import Replayer
from ..live.views.homework.scoring import mark_all
from ..live.work.workers import server_scheduler
from ..publishing.blocking import wait_for
from ..refusal import Refusal
from ..text import one_line

MOST_CORES = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "hand_ins",
        type=Path,
        nargs="+",
        metavar="HAND_INS",
        help="students' hand-ins: files, folders or zips",
    )
    add(
        "--lessons",
        type=Path,
        metavar="DIR",
        help="a folder of your own lessons and exercises, to check hand-ins against",
    )
    add(
        "--roster",
        type=Path,
        metavar="FILE",
        help="the gradebook that your course site exports, to add a column of marks to",
    )
    add(
        "--id-column",
        default="",
        metavar="NAME",
        help="the roster's column of student IDs, if more than one could be it",
    )
    add(
        "--csv",
        type=Path,
        metavar="OUT",
        help="write the marks: a row for each student, or the roster with one column added",
    )


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _is_among(path: Path, others: list[Path | None]) -> bool:
    return path.exists() and any(each and each.exists() and path.samefile(each) for each in others)


def _files(paths: list[Path], skipped: list[Path | None]) -> Iterator[File]:
    for given in paths:
        given.stat()  # to refuse a name that is mistyped
        for path in sorted(given.rglob("*")) if given.is_dir() else [given]:
            if path.is_file() and not is_clutter(path.as_posix()) and not _is_among(path, skipped):
                yield str(path), partial(_open, path)


def _say(line: str) -> None:
    """Print a line without any control characters that a student's text may hold."""
    print(one_line(line))


def _report(book: Gradebook) -> None:
    _say(f"{book.title}: {len(book.rows):,} student{'s' * (len(book.rows) != 1)}")
    for row in book.rows:
        score = "not marked" if row["score"] == "" else f"{row['score']:g} of {row['out of']}"
        _say(f"  {score:<11} {row['student']}  {row['name']}")
    print("\nQuestions, with their common wrong answers")
    for question, right, of, wrong in book.summaries:
        _say(f"  {question}: {right:,} of {of:,} right")
        for answer, students in wrong:
            _say(f"      {students:,} × {answer}")
    if book.problems or book.notes:
        print("\nTo look at")
    for line in [*book.notes, *map(": ".join, book.problems)]:
        _say(f"  {line}")


def _report_roster(filled: Filled) -> None:
    print()
    for sentence in filled.sentences:
        _say(sentence)
    for heading, people in filled.lists:
        print(f"\n{heading}")
        for person in people:
            _say(f"  {person}")


def _roster(path: Path) -> Roster:
    with path.open("rb") as file:
        try:
            return read_roster(file.read(MOST_BYTES + 1))
        except Refusal as error:
            raise Refusal(f"--roster {path}: {error}") from None


def _matched(roster: Roster, pile: Pile, chosen: str) -> tuple[dict[int, Matches], int]:
    found = candidates(roster, (entry.hand_in.student for entry in pile.entries))
    try:
        return found, id_column(roster, found, chosen)
    except Ambiguous as error:
        raise Refusal(f"{error}. Choose one with --id-column") from None


async def _marked(pile: Pile, lessons: Mapping[str, Lesson], folder: Path | None) -> Gradebook:
    """Mark with the app's own workers, so that the weights are the same as in the app."""
    cores = min(os.cpu_count() or 1, MOST_CORES, 1 + len(pile.entries) // 10)
    scheduler, processes = server_scheduler(cores)
    host = Host(scheduler, lambda: lessons)
    host.exercises = partial(all_exercises, folder)
    try:
        book = await mark_all(Replayer(host, math.inf), pile)
    finally:
        for process in processes:
            process.stop()
    assert isinstance(book, Gradebook)
    return book


def run(arguments: argparse.Namespace) -> None:
    output = arguments.csv
    if arguments.lessons and not any(arguments.lessons.glob("*.toml")):
        raise Refusal(f"--lessons: there is no folder of .toml files at {arguments.lessons}")
    if output and (output.suffix.lower() in (".json", ".zip") or output.is_dir()):
        raise Refusal(f"--csv: name a file to write, such as marks.csv, not {output}")
    if output and not output.parent.is_dir():
        raise Refusal(f"--csv: there is no folder {output.parent}")
    if output and _is_among(output, [arguments.roster]):
        raise Refusal(f"--csv: {output} is the roster itself. Name a new file, such as marks.csv")
    if arguments.id_column and not arguments.roster:
        raise Refusal("--id-column names a column of the roster, so it needs --roster")
    roster = _roster(arguments.roster) if arguments.roster else None
    lessons, unread = all_lessons(arguments.lessons)
    if unread:
        raise Refusal("; ".join(unread))
    pile = collect(_files(arguments.hand_ins, [output, arguments.roster]))
    if not pile.entries:
        named = [f"{file}: {problem}" for file, problem in pile.problems]
        raise Refusal("; ".join(["there is no hand-in to mark", *named[:10]]))
    matched = _matched(roster, pile, arguments.id_column) if roster else None  # before slow work
    book = wait_for(_marked(pile, lessons, arguments.lessons))
    _report(book)
    filled = None
    if roster and matched:
        filled = with_marks(roster, book.title, scores_of(book), *matched)
        _report_roster(filled)
    if output:
        output.write_bytes(filled.content if filled else as_csv(book))
        print(f"\nWrote {output}")
    elif filled:
        print("\nNo file was written. Add --csv OUT to save the roster with its new column.")
