"""From a table to a data set: choose the columns, split the rows, and say what was done."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..arrays import Array
from ..config import Config
from ..config.kinds import quoted
from ..datasets import Dataset, Plane
from ..datasets.splitting import held_out, split_order
from ..refusal import Refusal
from . import limits
from .cells import Survey, in_order
from .features import fit_feature, objection
from .layout import Table, read_table
from .preparation import Column, Preparation
from .target import read_target
from .wording import check_choice, counted, names

TASKS = ("auto", "classes", "values")
MIN_ROWS = 4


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
    order, first_test = _split(answers.to_numpy(), len(goal.values), config, notes)
    held = held_out(first_test, config)  # validation rows go last, and set no scale
    order[:first_test] = order[held.argsort(kind="stable")]
    training = first_test - int(held.sum())
    if held.any():
        notes.append(f"Set aside {held.sum():,} of the training rows as a validation set.")
    rows, y = table.cells.index.get_indexer(answers.index[order]), answers.to_numpy()[order]
    chosen = None if columns is None else list(dict.fromkeys(map(table.find, columns)))
    features = _fit_features(surveys, goal.name, chosen, rows, training, notes)
    x = np.hstack([column.one_hot(read) if column.values else read for column, read in features])
    if not goal.values:
        goal = goal.scaled_on(y[:training])
    y = y.astype(np.intp) if goal.values else goal.standardise(y)[:, 0]

    recipes = tuple(column for column, _ in features)
    if numeric := [column.name for column in (*recipes, goal) if not column.values]:
        notes.append(
            "Standardised to mean 0 and standard deviation 1 on the training set: "
            f"{names(numeric)}."
        )
    if commas := [column.name for column in (*recipes, goal) if (",", ".") in column.swaps]:
        notes.append(f"Read decimal commas in {names(commas)}.")
    source = table.filename, table.sha256, table.format, int(table.cells.index[0]), table.skipped
    reading = table.has_header, table.width, table.chosen_decimal
    preparation = Preparation(recipes, goal, *source, first_test, *reading)
    data = Dataset(
        x[:training],
        y[:training],
        x[first_test:],
        y[first_test:],
        classes=goal.values,
        input_names=tuple(name for column in recipes for name in column.input_names),
        plane=_plane(recipes, surveys, rows, training, first_test),
        target_name=goal.name,
        target_centre=goal.centre,
        target_spread=goal.spread,
        preparation=preparation.to_json(),
        x_validation=x[training:first_test],
        y_validation=y[training:first_test],
    )
    return data, notes


def _split(answers: Array, classes: int, config: Config, notes: list[str]) -> tuple[Array, int]:
    """A shuffled order of the rows with the training set first, and the size of that set."""
    count, least = len(answers), max(classes, 2)
    if count < MIN_ROWS:
        raise Refusal(f"the table has {counted(count, 'usable row')}, and needs {MIN_ROWS}")
    training = min(max(round(count * config.train_share), least), count - least)
    notes.append(
        f"Split {count:,} rows at random into a training set of {training:,} and a test set of "
        f"{count - training:,}" + (", with each class in proportion." if classes else ".")
    )
    return split_order(answers, classes, training, config.data_seed), training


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


def _plane(
    features: tuple[Column, ...],
    surveys: dict[str, Survey],
    rows: Array,
    training: int,
    first_test: int,
) -> Plane | None:
    if len(features) != 2 or any(column.values for column in features):
        return None
    across, up = features
    points = np.column_stack([surveys[column.name].numbers()[0][rows] for column in features])
    points = np.where(np.isnan(points), [across.fill, up.fill], points)
    low, high = points.min(axis=0), points.max(axis=0)
    (left, bottom), (right, top) = low - (high - low) / 20, high + (high - low) / 20
    return Plane(
        points[:training],
        points[first_test:],
        (float(left), float(right), float(bottom), float(top)),
        axes=(across.name, up.name),
        centre=(across.centre, up.centre),
        spread=(across.spread, up.spread),
        validation=points[training:first_test],
    )
