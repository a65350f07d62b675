"""Rows that a saved model has never seen, prepared as its training rows were."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..config.kinds import quoted
from ..datasets import Plane, load_dataset
from ..model import Model
from ..refusal import Refusal
from . import limits
from .cells import Survey
from .files import Format
from .layout import Table, read_table
from .preparation import FARTHEST, Column, Preparation
from .wording import Unsettled, lines, names

_POINTS = Preparation(
    (Column("x1", 0), Column("x2", 1)), Column("label", 2), "", "", Format(), 0, (), 0, width=3
)
_CURVE = replace(_POINTS, features=(Column("x", 0),), target=Column("y", 1), width=2)


def _tell(sentence: str) -> None:
    print("glassnet: note:", sentence, file=sys.stderr)


def model_inputs(
    model: Model,
    content: bytes,
    filename: str,
    note: Callable[[str], None] = _tell,
    *,
    header: str = "",
    decimal: str = "",
    sheet: str = "",
    kinds: Mapping[str, str] | None = None,
) -> Array:
    """The inputs for each data row of a file, (rows, inputs). The keywords are `load_table`'s.

    `note` is told of every line that is skipped and every cell that has to be filled in.
    """
    if model.is_images:
        raise Refusal("this model reads pictures, not tables")
    if model.own_data:
        raise Refusal(
            "the model was trained on arrays, so it has no column names to read a table by"
        )
    size, is_table = model.network.sizes[0], model.config.dataset == "table"
    curve = load_dataset(model.config).curve if model.config.source.kind == "curve" else None
    built_in = _CURVE if curve else _POINTS
    learnt = Preparation.from_json(model.preparation, size) if is_table else built_in
    header = header or ("yes" if learnt.has_header else "no")
    table = read_table(content, filename, header=header, decimal=decimal, sheet=sheet)
    limits.check(size * len(table.cells), limits.MAX_INPUT_CELLS, "rows × inputs")
    is_alike = table.format.separator == learnt.format.separator and table.decimal in ("", "?")
    surveys, notes = table.settled(kinds, learnt.decimal if is_alike else ""), list(table.notes)
    pairs = [(column, surveys[_find(table, column, learnt)]) for column in learnt.features]
    if is_table:
        inputs = np.hstack([_column_inputs(*pair, notes.append) for pair in pairs])
    else:
        points = np.column_stack([_numbers(*pair) for pair in pairs])
        if len(gaps := table.cells.index[~(np.abs(points) < FARTHEST).all(axis=1)]):
            which = "x" if curve else "x1 or x2"
            raise Refusal(f"{which} is empty or beyond ±{FARTHEST:,.0f} on {lines(gaps)}")
        plane = Plane(points, points, (0, 0, 0, 0), features=model.config.features)
        inputs = curve.inputs(points[:, 0]) if curve else plane.inputs(points)
    for sentence in notes:  # only now, so that a refusal stands alone
        note(sentence)
    return inputs


def _find(table: Table, column: Column, learnt: Preparation) -> str:
    """A column by its name or, with no header, by its place. The target may have been cut out."""
    if table.has_header or not learnt.width:
        return table.find_only(column.name)
    if table.width not in (learnt.width, learnt.width - 1):
        problem = f"with no header, a line needs {learnt.width} cells, or one fewer with no target"
        raise Unsettled(f"{problem}, and these have {table.width}", "header")
    has_moved = table.width < learnt.width and column.place > learnt.target.place
    return table.find(f"Column {column.place - has_moved + 1}")


def _numbers(column: Column, survey: Survey) -> Array:
    if survey.unit not in ("", column.unit):
        learnt = f"in {quoted(column.unit)}" if column.unit else "plain numbers"
        problem = f"{quoted(survey.name)} is in {quoted(survey.unit)}; it was {learnt} in training"
        raise Refusal(problem)
    return replace(survey, kind="numbers" if column.is_lenient else survey.kind).numbers()[0]


def _column_inputs(column: Column, survey: Survey, note: Callable[[str], None]) -> Array:
    cells = survey.cells
    if not column.values:
        numbers = _numbers(column, survey)
        if len(gaps := cells.index[np.isnan(numbers)]):
            note(
                f"{quoted(column.name)} has no usable number on {lines(gaps)}: "
                f"filled with the training median, {column.fill:,g}."
            )
        return column.standardise(numbers)
    codes = column.codes(cells)
    if len(unknown := cells[codes < 0]):
        note(
            f"In {quoted(column.name)}, the model has no input for {names(unknown.unique(), 4)} "
            f"({lines(unknown.index)}): its prediction uses the other columns."
        )
    return column.one_hot(codes)
