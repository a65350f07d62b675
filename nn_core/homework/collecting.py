"""Picks one hand-in for each student from the uploaded files, and names every file left out."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import PurePosixPath
from statistics import mode
from typing import IO, NamedTuple

from ..refusal import Refusal
from .assignment import Assignment, standard_id
from .hand_in import MOST_BYTES, HandIn, read_hand_in
from .pencil import Question, own_sheet, questions

MOST_FILES = 2000
MOST_INNER_ZIP_BYTES = 2_000_000  # a student's own zip, inside the course site's
EDITED = "edited after it was downloaded, so not marked"
# A receipt is called Week 1_s001_attempt_2027-01-02-09-30-00.txt. A student's own file has more.
_EXPECTED = re.compile(r"glassnet-report.*\.(html|pdf)$|_attempt_\d{4}(-\d\d){5}\.txt$", re.I)

File = tuple[str, Callable[[], IO[bytes]]]  # a name, and what opens it


class Entry(NamedTuple):
    file: str
    hand_in: HandIn
    questions: tuple[Question, ...] = ()  # of the student's own worksheet
    duplicates: tuple[str, ...] = ()  # the other files with this ID, each with the name in it
    note: str = ""  # says so if its homework is not quite the class's


@dataclass(frozen=True)
class Pile:
    assignment: Assignment | None  # the one that most hand-ins are for
    entries: list[Entry]
    problems: list[tuple[str, str]]  # a file, and what is wrong with it


def is_clutter(name: str) -> bool:
    """What operating systems leave in folders and zips."""
    path = PurePosixPath(name)
    return "__MACOSX" in path.parts or path.name.startswith("._") or path.name == ".DS_Store"


def _is_expected(name: str) -> bool:
    """What lies among hand-ins by design: a project's report, or one of Blackboard's receipts."""
    return bool(_EXPECTED.search(PurePosixPath(name).name))


def members(archive: zipfile.ZipFile, prefix: str = "") -> Iterator[File]:
    for member in archive.infolist():
        if not member.is_dir() and not is_clutter(member.filename):
            yield prefix + member.filename, partial(_open_member, archive, member)


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise Refusal("locked with a password")
    # Python unpacks the other kinds with no limit on their size.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal("compressed in an unusual way: unzip it first")
    return archive.open(member)


def _read(files: Iterable[File], depth: int = 0) -> Iterator[tuple[str, HandIn | str | None]]:
    """Each file's hand-in or problem; None for a zip or a receipt, which count as files too."""
    for name, opening in files:
        if _is_expected(name):
            yield name, None
            continue
        ending = PurePosixPath(name).suffix.lower()
        try:
            with ExitStack() as held:
                with _unpacking():
                    file = held.enter_context(opening())
                if ending == ".zip" and depth < 2:
                    yield name, None
                    with _unpacking():
                        archive = zipfile.ZipFile(_inner_zip(file) if depth else file)
                    yield from _read(members(archive, f"{name}/"), depth + 1)
                    continue
                with _unpacking():
                    content = file.read(MOST_BYTES + 1)
            if ending != ".json" and b"{" not in content[:16]:
                raise Refusal("not a Glassnet hand-in")
            yield name, read_hand_in(content)
        except Refusal as error:
            yield name, str(error)


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except (Refusal, MemoryError):
        raise
    except OSError as error:
        raise Refusal(f"damaged: {error.strerror or 'it cannot be read'}") from None
    except Exception:  # a broken zip can raise almost anything
        raise Refusal("damaged: it cannot be unzipped") from None


def _inner_zip(file: IO[bytes]) -> IO[bytes]:
    if len(content := file.read(MOST_INNER_ZIP_BYTES + 1)) > MOST_INNER_ZIP_BYTES:
        raise Refusal(f"too large: a zip in a zip can be {MOST_INNER_ZIP_BYTES // 10**6} MB")
    return io.BytesIO(content)


def _described(assignment: Assignment) -> str:
    return f"for other homework: “{assignment.title}” ({', '.join(assignment.tasks)})"


def _tasks(entry: Entry) -> tuple[str, tuple[str, ...]]:
    """What makes it one homework. Its points and questions may change after it is set."""
    return entry.hand_in.assignment.title, entry.hand_in.assignment.tasks


def _difference(own: Assignment, usual: Assignment) -> str:
    if (own.title, own.tasks) != (usual.title, usual.tasks):
        return f"{_described(own)}, and marked on those tasks"
    return "" if own == usual else "its points or questions differ, so the class's points are used"


def collect(files: Iterable[File]) -> Pile:
    """One hand-in counts for each student: if possible an intact one, for the class's homework.

    Of those it is the latest. Failing that, one for other tasks under the same heading will do.
    """
    read = list(islice(_read(files), MOST_FILES + 1))
    if len(read) > MOST_FILES:
        raise Refusal(f"at most {MOST_FILES:,} files can be marked at once")
    problems = [(name, found) for name, found in read if isinstance(found, str)]
    entries = [Entry(name, found) for name, found in read if isinstance(found, HandIn)]
    if not entries:
        return Pile(None, [], sorted(problems))
    entries.sort(key=lambda entry: (entry.hand_in.is_intact, entry.hand_in.saved), reverse=True)
    usual = mode(map(_tasks, entries))
    entries.sort(key=lambda entry: (not entry.hand_in.is_intact, _tasks(entry) != usual))
    latest_terms: dict[str, Assignment] = {}  # by student
    for entry in filter(lambda each: _tasks(each) == usual, entries):
        latest_terms.setdefault(standard_id(entry.hand_in.student), entry.hand_in.assignment)
    assignment = mode(latest_terms.values())

    kept: dict[str, Entry] = {}
    for entry in entries:
        file, hand_in = entry.file, entry.hand_in
        student, own = standard_id(hand_in.student), hand_in.assignment
        counts = own.heading == assignment.heading and student not in kept
        if counts:
            sheet = questions(own_sheet(own, student)) if own.has_worksheet else ()
            kept[student] = Entry(file, hand_in, sheet, note=_difference(own, assignment))
        if not hand_in.is_intact:
            problems.append((file, EDITED))
        elif not counts and _tasks(entry) != usual:
            problems.append((file, _described(own)))
        elif not counts:
            latest = kept[student]
            problems.append((file, f"duplicate: {hand_in.student} is marked from {latest.file}"))
            duplicates = (*latest.duplicates, f"{file} ({hand_in.name})")
            kept[student] = latest._replace(duplicates=duplicates)
    return Pile(assignment, [kept[student] for student in sorted(kept)], sorted(problems))
