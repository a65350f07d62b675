"""A class's marks: a row for each student, and a summary of each question."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..lessons.content import Lesson
from ..runs.sweeps import as_text_cell
from .collecting import EDITED, Entry, Pile
from .hand_in import Task, Terms
from .pencil import COUNT, UNKNOWN_SLIP

MOST_WRONG = 3  # answers listed for a question


class Mark(NamedTuple):
    """The result of one challenge, found by training its run again."""

    met: bool
    figures: str
    note: str = ""


class Summary(NamedTuple):
    question: str
    right: int
    of: int
    wrong: list[tuple[str, int]]  # the commonest answers, each with how many students gave it


@dataclass(frozen=True)
class Gradebook:
    title: str
    rows: list[dict[str, Any]]
    summaries: list[Summary]
    problems: list[tuple[str, str]]  # by file
    notes: list[str]  # about the whole class


Marked = tuple[Entry, Sequence[Mark]]
Row = list[dict[str, Any]]  # its cells by column, in groups


def _settings(task: Task) -> str:
    return ", ".join(f"{name} {text}" for name, text in task.settings.items())


def _row(entry: Entry, marks: Sequence[Mark], notes: list[str]) -> Row:
    """A point for each challenge, and one for the whole worksheet."""
    hand_in = entry.hand_in
    right = sum(one.is_right(hand_in.answers.get(one.key, "")) for one in entry.questions)
    scores: dict[str, Any] = {"score": round(sum(mark.met for mark in marks) + right / COUNT, 2)}
    scores["out of"] = len(hand_in.tasks) + bool(entry.questions)
    details: dict[str, str] = {}
    for task, mark in zip(hand_in.tasks, marks, strict=True):
        scores[f"{task.lesson}: met"] = int(mark.met)
        texts = {"guess": task.guess, "settings": _settings(task), "replay": mark.figures}
        details |= {f"{task.lesson}: {name}": text for name, text in texts.items()}
    if entry.questions:
        scores[f"worksheet: right of {COUNT}"] = right
    return [
        {"student": hand_in.student, "name": hand_in.name},
        scores if hand_in.is_intact else dict.fromkeys(scores, ""),
        {"explanation": hand_in.explanation, "notes": "; ".join(notes)},
        details,
        {"saved": hand_in.saved, "file": entry.file},
    ]


def _aligned(rows: Sequence[Row]) -> list[dict[str, Any]]:
    """With the same columns in every row. A task that a student was not set has empty cells."""
    blank = {name: "" for group in zip(*rows, strict=True) for cells in group for name in cells}
    return [blank | {name: cell for cells in row for name, cell in cells.items()} for row in rows]


def _by_lesson(marked: Sequence[Marked]) -> dict[str, list[tuple[Task, Mark]]]:
    done = defaultdict(list)
    for entry, marks in marked:
        for task, mark in zip(entry.hand_in.tasks, marks, strict=True):
            done[task.lesson].append((task, mark))
    return done


def _summary(question: str, results: Iterable[tuple[bool, Iterable[str]]]) -> Summary:
    """From each student's success, and their wrong answers."""
    listed = list(results)
    counts = Counter(answer for _, wrong in listed for answer in sorted(set(wrong)))
    right = sum(is_right for is_right, _ in listed)
    return Summary(question, right, len(listed), counts.most_common(MOST_WRONG))


def _lesson_summaries(marked: Sequence[Marked]) -> Iterator[Summary]:
    for done in _by_lesson(marked).values():
        title = done[0][0].title
        guesses = [(t.guessed_right, t.guess or "no answer") for t, _ in done]
        tries = [(mark.met, _settings(t) or "nothing changed") for t, mark in done]
        for part, results in (("prediction", guesses), ("challenge", tries)):
            yield _summary(f"{title}: {part}", [(ok, [text] * (not ok)) for ok, text in results])


def _stage_results(entry: Entry) -> dict[str, tuple[bool, list[str]]]:
    """Whether each stage ended right, and the slips made in it, at the first try too."""
    right: dict[str, bool] = {}
    slips = defaultdict(list)
    for one in entry.questions:
        last = entry.hand_in.answers.get(one.key, "")
        right[one.stage] = right.get(one.stage, True) and one.is_right(last)
        for text in (entry.hand_in.first_answers.get(one.key) or last, last):
            if not one.is_right(text):
                slips[one.stage].append(one.slip(text) if text.strip() else "no answer")
    known = {stage: [s for s in slips[stage] if s != UNKNOWN_SLIP] for stage in right}
    return {stage: (right[stage], known[stage] or slips[stage]) for stage in right}


def _worksheet_summaries(marked: Sequence[Marked]) -> Iterator[Summary]:
    results = [_stage_results(entry) for entry, _ in marked if entry.questions]
    for stage in results[0] if results else ():
        yield _summary(f"Worksheet, stage {stage}", [each[stage] for each in results])


def _accepted(
    marked: Sequence[Marked], lessons: Mapping[str, Lesson]
) -> tuple[dict[str, set[Terms]], list[str]]:
    """Each lesson's terms as they are here and as most of the class had them; and any notes."""
    accepted, notes = {}, []
    for name, done in _by_lesson(marked).items():
        counts = Counter(task.terms for task, _ in done)
        here = Terms.of(lessons[name]) if name in lessons else None
        usual = max(counts, key=lambda terms: (counts[terms], terms == here))
        accepted[name] = {usual, here or usual}
        if usual != here:
            cause = "differs from the lesson here" if here else "is not among the lessons here"
            notes.append(
                f"The challenge of {name} {cause}. It is marked as the hand-ins record it."
            )
    return accepted, notes


def gradebook(
    pile: Pile, marks: Sequence[Sequence[Mark]], lessons: Mapping[str, Lesson]
) -> Gradebook:
    everyone = list(zip(pile.entries, marks, strict=True))
    marked = [each for each in everyone if each[0].hand_in.is_intact]
    accepted, general = _accepted(marked, lessons)
    rows, problems = [], list(pile.problems)
    for entry, own in everyone:
        notes = [entry.note] if entry.note and entry.hand_in.is_intact else []
        for task, mark in zip(entry.hand_in.tasks, own, strict=True):
            notes += [f"{task.lesson}: {mark.note}"] * bool(mark.note)
            if entry.hand_in.is_intact and task.terms not in accepted[task.lesson]:
                notes.append(f"{task.lesson}: its challenge is not the one that the class had")
        problems += [(entry.file, note) for note in notes]
        notes += [f"same ID, not marked: {duplicate}" for duplicate in entry.duplicates]
        rows.append(_row(entry, own, notes if entry.hand_in.is_intact else [EDITED]))
    summaries = [*_lesson_summaries(marked), *_worksheet_summaries(marked)]
    title = pile.assignment.heading if pile.assignment else ""
    return Gradebook(title, _aligned(rows), summaries, problems, general)


def as_csv(book: Gradebook) -> bytes:
    """It begins with a byte order mark, so that Excel reads it as UTF-8."""
    file = io.StringIO()
    lines: list[Iterable[Any]] = [
        *(row.keys() for row in book.rows[:1]),
        *(row.values() for row in book.rows),
    ]
    csv.writer(file).writerows(map(as_text_cell, line) for line in lines)
    return file.getvalue().encode("utf-8-sig", "replace")
