"""A class's marks: a row for each student, and a summary of each question."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import mode
from typing import Any, NamedTuple

from ..lessons.content import Lesson
from ..runs.sweeps import as_text_cell
from .assignment import WORKSHEET, Assignment, code_task
from .collecting import EDITED, Entry, Pile
from .hand_in import HandIn, Program, Task, Terms
from .pencil import COUNT, UNKNOWN_SLIP

MOST_WRONG = 3  # answers listed for a question


class Mark(NamedTuple):
    """The result of a challenge, of a number question or of a program."""

    met: bool
    figures: str  # what training again gave, or a program's first wrong output
    note: str = ""
    number: "Mark | None" = None  # of a challenge's lesson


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


Marked = tuple[Entry, Sequence[Mark]]  # a mark for each lesson, and then for each program
Row = list[dict[str, Any]]  # its cells by column, in groups


def _settings(task: Task) -> str:
    return ", ".join(f"{name} {text}" for name, text in task.settings.items())


def _lessons(hand_in: HandIn, marks: Sequence[Mark]) -> Iterable[tuple[Task, Mark]]:
    return zip(hand_in.tasks, marks, strict=False)


def _programs(hand_in: HandIn, marks: Sequence[Mark]) -> Iterable[tuple[Program, Mark]]:
    return zip(hand_in.programs, marks[len(hand_in.tasks) :], strict=True)


def _row(entry: Entry, marks: Sequence[Mark], usual: Assignment, notes: list[str]) -> Row:
    """The class's `usual` assignment decides the points, since a student can edit their link."""
    hand_in = entry.hand_in
    asks_numbers = usual.has_numbers and usual.title == hand_in.assignment.title
    shares: dict[str, float] = {}  # of each task's points
    parts: dict[str, int] = {}
    details: dict[str, str] = {}
    for task, mark in _lessons(hand_in, marks):
        results = {"met": mark.met}
        texts = {"guess": task.guess, "settings": _settings(task), "replay": mark.figures}
        if number := mark.number or (Mark(False, "") if asks_numbers else None):
            results["number right"] = number.met
            texts |= {"number given": task.number_given, "number wanted": number.figures}
        shares[task.lesson] = sum(results.values()) / len(results)
        parts |= {f"{task.lesson}: {name}": int(result) for name, result in results.items()}
        details |= {f"{task.lesson}: {name}": text for name, text in texts.items()}
    for program, mark in _programs(hand_in, marks):
        name = code_task(program.exercise)
        shares[name] = parts[f"{name}: passed"] = int(mark.met)
        details |= {f"{name}: fault": mark.figures, f"{name}: code": program.text}
    if entry.questions:
        right = sum(one.is_right(hand_in.answers.get(one.key, "")) for one in entry.questions)
        shares[WORKSHEET], parts[f"{WORKSHEET}: right of {COUNT}"] = right / COUNT, right
    score = sum(usual.worth(task) * share for task, share in shares.items())
    total = round(float(sum(map(usual.worth, shares))), 2)
    scores = {"score": round(float(score), 2), "out of": int(total) if total % 1 == 0 else total}
    scores |= parts
    asked = dict(hand_in.assignment.written)
    written = {f"{task}: written answer": hand_in.written.get(task, "") for task in asked}
    return [
        {"student": hand_in.student, "name": hand_in.name},
        scores if hand_in.is_intact else dict.fromkeys(scores, ""),
        written,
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
        for task, mark in _lessons(entry.hand_in, marks):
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
        numbers = [
            (mark.number.met, "another number" if t.number_given.strip() else "no answer")
            for t, mark in done
            if mark.number
        ]
        for part, results in (("prediction", guesses), ("challenge", tries), ("number", numbers)):
            if results:
                yield _summary(f"{title}: {part}", [(ok, [t] * (not ok)) for ok, t in results])


def _program_summaries(marked: Sequence[Marked]) -> Iterator[Summary]:
    results = defaultdict(list)
    for entry, marks in marked:
        for program, mark in _programs(entry.hand_in, marks):
            results[program.title].append((mark.met, [mark.figures] * (not mark.met)))
    return (_summary(f"{title}: code", each) for title, each in results.items())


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
        lesson = lessons.get(done[0][0].name)
        here = Terms.of(lesson) if lesson and lesson.key == name else None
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
    usual_numbers = {
        name: mode([repr(task.number) for task, _ in done if task.number] or [""])
        for name, done in _by_lesson(marked).items()
    }
    rows, problems = [], list(pile.problems)
    for entry, own in everyone:
        notes = [entry.note] if entry.note and entry.hand_in.is_intact else []
        for task, mark in _lessons(entry.hand_in, own):
            notes += [f"{task.lesson}: {m.note}" for m in (mark, mark.number) if m and m.note]
            if entry.hand_in.is_intact and task.terms not in accepted[task.lesson]:
                notes.append(f"{task.lesson}: its challenge is not the one that the class had")
            if mark.number and repr(task.number) != usual_numbers[task.lesson]:
                notes.append(f"{task.lesson}: its number question is not the class's")
        programs = _programs(entry.hand_in, own)
        notes += [f"{code_task(one.exercise)}: {m.note}" for one, m in programs if m.note]
        problems += [(entry.file, note) for note in notes]
        notes += [f"same ID, not marked: {duplicate}" for duplicate in entry.duplicates]
        usual = pile.assignment or entry.hand_in.assignment
        rows.append(_row(entry, own, usual, notes if entry.hand_in.is_intact else [EDITED]))
    kinds = (_lesson_summaries, _program_summaries, _worksheet_summaries)
    summaries = [summary for kind in kinds for summary in kind(marked)]
    if pile.assignment and pile.assignment.has_project:
        general.append("The scores leave out the project, which you mark from its report.")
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
