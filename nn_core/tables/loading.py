"""From a table to a data set: choose the columns, split the rows, and say what was done."""

import dataclasses
from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from ..config import Config
from ..config.kinds import quoted
from ..datasets import Dataset, Plane
from . import limits
from .cells import in_order
from .features import fit_feature, objection
from .layout import Table, read_table
from .preparation import Column, Preparation
from .target import read_target
from .wording import counted, names

TASKS = ("auto", "classes", "values")
MIN_ROWS = 4


def load_table(
    content: bytes,
    filename: str,
    target: str,
    config: Config,
    columns: Sequence[str] | None = None,
    task: str = "auto",
) -> tuple[Dataset, list[str]]:
    """A file as a data set, with sentences that say what was done to its rows and columns.

    `columns` are the features; by default, every column that looks useful. `task` overrules the
    guess of whether a target's numbers are classes or values. ValueError names any problem.
    """
    return prepare_table(read_table(content, filename), target, config, columns, task)


def prepare_table(
    table: Table,
    target: str,
    config: Config,
    columns: Sequence[str] | None = None,
    task: str = "auto",
) -> tuple[Dataset, list[str]]:
    """As `load_table`, for a file that has been read already."""
    if task not in TASKS:
        raise ValueError(f"the task must be one of {', '.join(TASKS)}, not {quoted(task)}")
    if len(table.columns) < 2:
        raise ValueError(
            f"the table has only one column, {names(table.columns)}: separate columns with "
            "commas, semicolons or tabs"
        )
    notes = list(table.notes)
    goal, answers = read_target(table, table.find(target), task, notes)
    answers, training = _split(answers, len(goal.values), config, notes)
    features = _fit_features(table, goal.name, columns, answers.index, training, notes)
    x = np.hstack(
        [
            column.one_hot(pd.Index(column.values).get_indexer(read))
            if column.values
            else column.standardise(read)
            for column, read in features
        ]
    )
    if goal.values:
        y = answers.to_numpy(np.intp)
    else:
        scaler = StandardScaler().fit(answers.to_numpy()[:training, None])
        centre, spread = float(scaler.mean_[0]), float(scaler.scale_[0])
        goal = dataclasses.replace(goal, centre=centre, spread=spread)
        y = goal.standardise(answers)[:, 0]

    recipes = tuple(column for column, _ in features)
    if numeric := [column.name for column in (*recipes, goal) if not column.values]:
        notes.append(f"Scaled to mean 0 and spread 1 on the training rows: {names(numeric)}.")
    if commas := [column.name for column in (*recipes, goal) if (",", ".") in column.swaps]:
        notes.append(f"Read decimal commas in {names(commas)}.")
    preparation = Preparation(
        recipes,
        goal,
        table.filename,
        table.sha256,
        table.format,
        int(table.cells.index[0]),
        table.skipped,
        training,
    )
    data = Dataset(
        x[:training],
        y[:training],
        x[training:],
        y[training:],
        classes=goal.values,
        input_names=tuple(name for column in recipes for name in column.input_names),
        plane=_plane(features, training),
        target_name=goal.name,
        target_centre=goal.centre,
        target_spread=goal.spread,
        preparation=preparation.to_json(),
    )
    return data, notes


def _split(
    answers: pd.Series, classes: int, config: Config, notes: list[str]
) -> tuple[pd.Series, int]:
    """The answers with the training rows first, and how many those are."""
    count, least = len(answers), max(classes, 2)
    if count < MIN_ROWS:
        raise ValueError(f"the table has {counted(count, 'usable row')}, and needs {MIN_ROWS}")
    training = min(max(round(count * config.train_share), least), count - least)
    parts = train_test_split(
        answers,
        train_size=training,
        stratify=answers if classes else None,
        random_state=config.data_seed,
    )
    notes.append(
        f"Split {count:,} rows at random: {training:,} to learn from and {count - training:,} to "
        "test on" + (", with each class in proportion." if classes else ".")
    )
    return pd.concat(parts), training


def _fit_features(
    table: Table,
    target: str,
    columns: Sequence[str] | None,
    rows: pd.Index,
    training: int,
    notes: list[str],
) -> list[tuple[Column, pd.Series]]:
    if columns is None:  # by name, so that moving a column in the file changes nothing
        chosen = in_order(name for name in table.columns if name != target)
    else:
        chosen = list(dict.fromkeys(map(table.find, columns)))
        if target in chosen:
            raise ValueError(f"{quoted(target)} is the target, so it cannot be a feature too")
        if rest := [name for name in table.columns if name not in (target, *chosen)]:
            notes.append(f"Not chosen as features: {names(rest)}.")
    features, inputs, first_note = [], 0, len(notes)
    for name in chosen:
        if columns is None and (why := objection(table, name)):
            notes.append(f"Left out {quoted(name)}: {why}.")
        elif feature := fit_feature(table, name, rows, training, notes):
            features.append(feature)
            inputs += len(feature[0].input_names)
            hint = "(a text column makes an input for each value): choose fewer features"
            limits.check(inputs, limits.MAX_INPUTS, f"inputs {hint}")
            limits.check(inputs * len(rows), limits.MAX_INPUT_CELLS, f"rows × inputs {hint}")
    if not features:
        reasons = notes[first_note : first_note + 3]
        raise ValueError(" ".join(["no feature is left to learn from.", *reasons]))
    return features


def _plane(features: list[tuple[Column, pd.Series]], training: int) -> Plane | None:
    if len(features) != 2 or any(column.values for column, _ in features):
        return None
    (across, _), (up, _) = features
    points = np.column_stack([read.fillna(column.fill) for column, read in features])
    low, high = points.min(axis=0), points.max(axis=0)
    (left, bottom), (right, top) = low - (high - low) / 20, high + (high - low) / 20
    return Plane(
        points[:training],
        points[training:],
        (float(left), float(right), float(bottom), float(top)),
        axes=(across.name, up.name),
        centre=(across.centre, up.centre),
        spread=(across.spread, up.spread),
    )
