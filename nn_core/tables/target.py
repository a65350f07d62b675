"""The target column: whether it calls for classification or regression, and which rows have one."""

import pandas as pd

from ..config.kinds import quoted
from ..refusal import Refusal
from . import limits
from .assembling import MAX_NUMBERED_CLASSES, are_values
from .cells import EMPTY, Survey, common_spellings, in_order, is_empty, respell
from .layout import Table
from .preparation import Column, number_column
from .wording import counted, joined, lines, names, whereabouts


def read_target(survey: Survey, task: str, notes: list[str]) -> tuple[Column, pd.Series]:
    """The target's `Column`, and for each line that has a target, its class number or its value."""
    name, cells = survey.name, survey.cells
    if task == "values" and not (survey.is_numeric or survey.is_mixed):
        raise Refusal(f"{quoted(name)} holds text, so it has no numbers to predict by regression")

    are_names = survey.unit.isalpha() and task != "values" and survey.distinct <= 10  # 1a, 2a
    if (are_names and not survey.kind) or not (survey.is_numeric or survey.is_mixed):
        filled = cells[~is_empty(cells, EMPTY)]
        _note_unanswered(survey, filled, notes)
        if filled.nunique() > 20 * limits.MAX_CLASSES:
            raise _too_many_classes(name, filled.nunique())
        spellings = common_spellings(filled)
        note_spellings(name, spellings, notes)
        return _classes(survey, spellings, in_order(set(spellings.values())), notes)

    column, read = number_column(survey)
    numbers = pd.Series(read, cells.index).dropna() + 0.0  # -0 is 0
    _note_unanswered(survey, numbers, notes)
    distinct = numbers.nunique()
    if are_values(numbers.to_numpy(), task):
        notes.append(f"{quoted(name)} has {distinct:,} different numbers, so this is regression.")
        return column, numbers
    if distinct > limits.MAX_CLASSES:
        raise _too_many_classes(name, distinct)
    labels = {number: repr(number).removesuffix(".0") for number in sorted(set(numbers))}
    firsts = cells[numbers.index].drop_duplicates()
    spellings = dict(zip(firsts, numbers[firsts.index].map(labels), strict=True))
    return _classes(survey, spellings, list(labels.values()), notes)


def note_spellings(name: str, spellings: dict[str, str], notes: list[str]) -> None:
    merged = [
        f"{quoted(text)} as {quoted(usual)}" for text, usual in spellings.items() if text != usual
    ]
    if merged:
        notes.append(f"In {quoted(name)}, read {joined(merged, 5)}.")


def _note_unanswered(survey: Survey, answered: pd.Series, notes: list[str]) -> None:
    name = survey.name
    if answered.empty:
        raise Refusal(f"the target {quoted(name)} is empty on every row")
    if len(lacking := survey.cells.drop(answered.index)):
        rows = counted(len(lacking), "row")
        notes.append(f"Left out {rows} with no {quoted(name)} ({whereabouts(lacking)}).")


def _too_many_classes(name: str, count: int) -> Refusal:
    return Refusal(
        f"{quoted(name)} has {count:,} different values, and the limit is "
        f"{limits.MAX_CLASSES} classes: choose another target"
    )


def _classes(
    survey: Survey, spellings: dict[str, str], found: list[str], notes: list[str]
) -> tuple[Column, pd.Series]:
    name, labels = survey.name, respell(survey.cells, spellings).loc[lambda label: label != ""]
    sizes = labels.value_counts()
    classes = [label for label in found if sizes[label] > 1]
    if len(found) == 1:
        raise Refusal(
            f"{quoted(name)} has only one class, {quoted(found[0])}: there is nothing to tell apart"
        )
    if len(classes) > limits.MAX_CLASSES:
        raise _too_many_classes(name, len(found))
    if len(classes) < 2 or 2 * len(classes) < len(found) - 2:
        raise Refusal(
            f"{len(found) - len(classes)} of the {len(found)} classes of {quoted(name)} have only "
            "one row, and a class needs two: one for the training set and one for the test set"
        )
    if len(lone := labels[~labels.isin(classes)]):
        notes.append(
            f"Left out {names(lone.tolist())} ({lines(lone.index)}): a class with one row "
            "cannot be in both the training set and the test set."
        )
    notes.append(f"{quoted(name)} has {len(classes)} classes: {names(classes)}.")
    respelt = {text: label for text, label in spellings.items() if text != label}
    column = Column(name, survey.place, values=tuple(classes), respelt=respelt)
    return column, labels.drop(lone.index).map({label: i for i, label in enumerate(classes)})


def suggest_target(table: Table) -> str:
    """The likeliest target: a column named as one, else classes at either end, else the last."""
    for name in table.columns:
        if name.lower() in ("target", "label", "class"):
            return name
    for name in (table.columns[-1], table.columns[0]):
        survey = table.surveys[name]
        most = min(MAX_NUMBERED_CLASSES, survey.is_filled.sum() / 3)
        if not survey.is_numeric and 2 <= survey.distinct <= most:
            return name
    return table.columns[-1]
