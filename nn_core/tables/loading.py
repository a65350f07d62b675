"""From a table to a data set: choose the columns, split the rows, and say what was done."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..arrays import Array
from ..config import Config
from ..config.kinds import quoted
from ..datasets import Dataset
from ..refusal import Refusal
from . import limits
from .assembling import MIN_ROWS as MIN_ROWS
from .assembling import TASKS as TASKS
from .assembling import assembled, note_standardised, split_rows
from .cells import Survey, in_order
from .features import fit_feature, objection
from .layout import Table, read_table
from .preparation import Column, Preparation
from .target import read_target
from .wording import check_choice, names


def load_table(
    content: bytes,
    filename: str,
    target: str,
    config: Config,
    columns: Sequence[str] | None = None,
    task: str = "auto",
    *,
    header: str = "",
    decimal: str = "",
    sheet: str = "",
    kinds: Mapping[str, str] | None = None,
) -> tuple[Dataset, list[str]]:
    """A file as a data set, with sentences that say what was done to its rows and columns.

    `columns` are the features; by default, every column that looks useful. `task` overrules the
    guess of whether a target's numbers are classes or values, and `kinds` that of whether a column
    holds "numbers" or "text". For the rest, see `read_table`. A Refusal names any problem.
    """
    table = read_table(content, filename, header=header, decimal=decimal, sheet=sheet)
    return prepare_table(table, target, config, columns, task, kinds=kinds)


def prepare_table(
    table: Table,
    target: str,
    config: Config,
    columns: Sequence[str] | None = None,
    task: str = "auto",
    *,
    kinds: Mapping[str, str] | None = None,
) -> tuple[Dataset, list[str]]:
    """As `load_table`, for a file that has been read already."""
    check_choice("task", task, *TASKS)
    if len(table.columns) < 2:
        raise Refusal(
            f"the table has only one column, {names(table.columns)}: separate columns with "
            "commas, semicolons or tabs"
        )
    notes, surveys = list(table.notes), table.settled(kinds)
    goal, answers = read_target(surveys[table.find_only(target)], task, notes)
    order, training, first_test = split_rows(answers.to_numpy(), len(goal.values), config, notes)
    rows, y = table.cells.index.get_indexer(answers.index[order]), answers.to_numpy()[order]
    chosen = None if columns is None else list(dict.fromkeys(map(table.find, columns)))
    features = _fit_features(surveys, goal.name, chosen, rows, training, notes)
    recipes = tuple(column for column, _ in features)
    goal = goal if goal.values else goal.scaled_on(y[:training])
    note_standardised((*recipes, goal), notes)
    if commas := [column.name for column in (*recipes, goal) if (",", ".") in column.swaps]:
        notes.append(f"Read decimal commas in {names(commas)}.")
    source = table.filename, table.sha256, table.format, int(table.cells.index[0]), table.skipped
    reading = table.has_header, table.width, table.chosen_decimal
    preparation = Preparation(recipes, goal, *source, first_test, *reading)
    x = np.hstack([column.one_hot(read) if column.values else read for column, read in features])
    data = assembled(preparation, x, y, training, lambda c: surveys[c.name].numbers()[0][rows])
    return data, notes


def _fit_features(
    surveys: dict[str, Survey],
    target: str,
    chosen: list[str] | None,
    rows: Array,
    training: int,
    notes: list[str],
) -> list[tuple[Column, Array]]:
    others = [name for name in surveys if name != target]
    if chosen and target in chosen:
        raise Refusal(f"{quoted(target)} is the target, so it cannot be a feature too")
    if chosen and (rest := [name for name in others if name not in chosen]):
        notes.append(f"Not chosen as features: {names(rest)}.")
    features, inputs, first_note = [], 0, len(notes)
    for name in in_order(others) if chosen is None else chosen:  # moving a column changes nothing
        if chosen is None and (why := objection(surveys[name], surveys[target], len(surveys))):
            notes.append(f"Left out {quoted(name)}: {why}.")
        elif feature := fit_feature(surveys[name], rows, training, notes):
            features.append(feature)
            inputs += len(feature[0].input_names)
            hint = "(a text column makes an input for each value): choose fewer features"
            limits.check(inputs, limits.MAX_INPUTS, f"inputs {hint}")
            limits.check(inputs * len(rows), limits.MAX_INPUT_CELLS, f"rows × inputs {hint}")
    if not features:
        reasons = notes[first_note : first_note + 3]
        raise Refusal(" ".join(["no feature is left to learn from.", *reasons]))
    return features
