"""Rows that a saved model has never seen, prepared as its training rows were."""

import sys
from collections.abc import Callable

import numpy as np
import pandas as pd

from ..arrays import Array
from ..config.kinds import quoted
from ..datasets import Plane
from ..model import Model
from . import limits
from .cells import number_swaps, to_numbers
from .layout import Table, read_table
from .preparation import FARTHEST, Column, Preparation, finite
from .wording import lines, names


def _tell(sentence: str) -> None:
    print("glassnet: note:", sentence, file=sys.stderr)


def model_inputs(
    model: Model, content: bytes, filename: str, note: Callable[[str], None] = _tell
) -> Array:
    """The inputs for each data row of a file, (rows, inputs). Columns are found by name.

    `note` is told of every line that is skipped and every cell that has to be guessed.
    """
    if model.is_images:
        raise ValueError("this model reads pictures of digits, not tables")
    table = read_table(content, filename)
    notes = list(table.notes)
    if model.config.dataset == "table":
        width = model.network.sizes[0]
        features = Preparation.from_json(model.preparation, width).features
        limits.check(width * len(table.cells), limits.MAX_INPUT_CELLS, "rows × inputs")
        inputs = np.hstack([_column_inputs(table, column, notes.append) for column in features])
    else:
        inputs = _point_inputs(model, table)
    for sentence in notes:  # only now, so that a refusal stands alone
        note(sentence)
    return inputs


def _find(table: Table, name: str) -> str:
    name = table.find(name)
    if name in table.repeated:
        raise ValueError(f"more than one column is called {quoted(name)}: rename the others")
    return name


def _numbers(table: Table, column: Column) -> pd.Series:
    name = _find(table, column.name)
    survey = table.surveys[name]
    if survey.unit not in ("", column.unit):
        learnt = f"in {quoted(column.unit)}" if column.unit else "plain numbers"
        raise ValueError(f"{quoted(name)} is in {quoted(survey.unit)}; the model learnt {learnt}")
    return finite(to_numbers(table.cells[name], number_swaps(name, survey, table.decimal)))


def _column_inputs(table: Table, column: Column, note: Callable[[str], None]) -> Array:
    if not column.values:
        numbers = _numbers(table, column)
        if len(gaps := numbers.index[numbers.isna()]):
            note(
                f"{quoted(column.name)} is empty or infinite on {lines(gaps)}: "
                f"filled with the training median, {column.fill:g}."
            )
        return column.standardise(numbers)
    cells = table.cells[_find(table, column.name)]
    codes = column.codes(cells)
    if len(unknown := cells[codes < 0]):
        note(
            f"In {quoted(column.name)}, the model has no input for {names(unknown.unique(), 4)} "
            f"({lines(unknown.index)}): it goes by the other columns."
        )
    return column.one_hot(codes)


def _point_inputs(model: Model, table: Table) -> Array:
    points = pd.concat([_numbers(table, Column(name, 0)) for name in ("x1", "x2")], axis=1)
    if len(gaps := points.index[~(points.abs() < FARTHEST).all(axis=1)]):
        raise ValueError(f"x1 or x2 is empty or beyond ±{FARTHEST:,.0f} on {lines(gaps)}")
    places = points.to_numpy()
    return Plane(places, places, (0, 0, 0, 0), features=model.config.features).inputs(places)
