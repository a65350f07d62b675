"""`glassnet grade`: mark homework by training each student's runs again."""

import argparse
import math
import os
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO

from ..homework.collecting import File, Pile, collect, is_clutter
from ..homework.gradebook import Gradebook, as_csv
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
        help="a folder of your own lessons, to check hand-ins against",
    )
    add("--csv", type=Path, metavar="FILE", help="write the gradebook, a row for each student")


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _files(paths: list[Path], output: Path | None) -> Iterator[File]:
    for given in paths:
        given.stat()  # to refuse a name that is mistyped
        for path in sorted(given.rglob("*")) if given.is_dir() else [given]:
            if path.is_file() and not is_clutter(path.as_posix()) and path != output:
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


async def _marked(pile: Pile, lessons: Mapping[str, Lesson]) -> Gradebook:
    """Mark with the app's own workers, so that the weights are the same as in the app."""
    cores = min(os.cpu_count() or 1, MOST_CORES, 1 + len(pile.entries) // 10)
    scheduler, processes = server_scheduler(cores)
    try:
        book = await mark_all(Replayer(Host(scheduler, lambda: lessons), math.inf), pile)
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
    lessons, unread = all_lessons(arguments.lessons)
    if unread:
        raise Refusal("; ".join(unread))
    pile = collect(_files(arguments.hand_ins, output))
    if not pile.entries:
        named = [f"{file}: {problem}" for file, problem in pile.problems]
        raise Refusal("; ".join(["there is no hand-in to mark", *named[:10]]))
    book = wait_for(_marked(pile, lessons))
    _report(book)
    if output:
        output.write_bytes(as_csv(book))
        print(f"\nWrote {output}")
