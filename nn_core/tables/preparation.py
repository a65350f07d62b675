"""How a table's raw rows became a network's inputs, kept with a model to prepare more rows alike.

It is stored as JSON, and a model file may come from anywhere, so `from_json` checks every part.
"""

import dataclasses
import json
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from pydantic import Field, FiniteFloat, NonNegativeInt, TypeAdapter

from ..arrays import Array
from ..refusal import Refusal
from . import limits
from .files import Format

if TYPE_CHECKING:  # arrays.py uses this module, and must not load pandas
    import pandas as pd

    from .cells import Survey

FARTHEST = 1e6  # standard deviations; only a row outside the training set can lie further out


@dataclass(frozen=True)
class Column:
    """How one column is encoded: one-hot if it has `values`, and otherwise standardised."""

    name: str
    place: NonNegativeInt  # on a line of the training file, counted from 0

    unit: str = ""
    swaps: tuple[tuple[str, str], ...] = ()
    fill: FiniteFloat = 0.0  # what stands in for an empty cell
    centre: FiniteFloat = 0.0
    spread: Annotated[FiniteFloat, Field(gt=0)] = 1.0

    values: tuple[str, ...] = ()  # an input for each; "" is the one for an empty cell
    respelt: dict[str, str] = field(default_factory=dict)  # other spellings in the training file
    is_lenient: bool = False  # the user said that it holds numbers, so any other cell is empty
    keeps_none: bool = False  # "none" and the like are values; an older model took them for empty

    @property
    def input_names(self) -> list[str]:
        return [f"{self.name} = {value or '(empty)'}" for value in self.values] or [self.name]

    def scaled_on(self, numbers: Array) -> "Column":
        """A copy with these numbers' mean and standard deviation, exactly StandardScaler's."""
        count, centre, tiny = len(numbers), numbers.mean(), np.finfo(float).eps
        offsets = numbers - centre
        variance = ((offsets**2).sum() - offsets.sum() ** 2 / count) / count
        is_constant = variance <= count * tiny * variance + (count * centre * tiny) ** 2
        spread = 1.0 if is_constant else float(np.sqrt(variance))
        return dataclasses.replace(self, centre=float(centre), spread=spread)

    def standardise(self, numbers: Array) -> Array:
        """Fill the gaps, subtract the mean and divide by the standard deviation: (rows, 1)."""
        filled = np.where(np.isnan(numbers), self.fill, numbers)[:, None]
        return ((filled - self.centre) / self.spread).clip(-FARTHEST, FARTHEST).astype(np.float32)

    def codes(self, cells: "pd.Series") -> Array:
        """Each cell's position in `values`, or -1."""
        from .cells import EMPTY, EMPTY_IN_NUMBERS, is_empty, value_key

        known = {value_key(value): code for code, value in enumerate(self.values)}
        empty = is_empty(cells, EMPTY if self.keeps_none else EMPTY_IN_NUMBERS)
        which, texts = cells.mask(empty, "").factorize()
        return np.array([known.get(value_key(text), -1) for text in texts.tolist()])[which]

    def one_hot(self, codes: Array) -> Array:
        """One-hot encode the codes: (rows, values), with 1 at each row's value, else 0."""
        return (codes[:, None] == np.arange(len(self.values))).astype(np.float32)


def number_column(survey: "Survey") -> tuple[Column, Array]:
    """A `Column` for numbers, with no mean or standard deviation yet, and the numbers."""
    from .cells import to_numbers

    numbers, swaps = survey.numbers()
    misfits = survey.cells[survey.is_misfit] if survey.kind else None
    # An exported script would take these for numbers.
    blanks = [] if misfits is None else misfits[~np.isnan(to_numbers(misfits, swaps))]
    column = Column(survey.name, survey.place, survey.unit, swaps, is_lenient=bool(survey.kind))
    return dataclasses.replace(column, respelt=dict.fromkeys(blanks, "")), numbers


@dataclass(frozen=True)
class Preparation:
    """New rows need only `features`. The rest lets an exported script read the training file."""

    features: tuple[Column, ...]
    target: Column
    file: str
    sha256: str
    format: Format
    first_line: int
    skipped: tuple[int, ...]
    training_rows: int
    has_header: bool = True
    width: NonNegativeInt = 0  # cells on a line of the training file; 0 in the first release
    decimal: str = ""  # "point" or "comma", if the user said which

    def to_json(self) -> dict[str, Any]:
        return json.loads(json.dumps(dataclasses.asdict(self)))

    @staticmethod
    def from_json(stored: Any, inputs: int) -> "Preparation":
        """Read what `to_json` wrote, for a network with so many inputs."""
        if stored is None:
            raise Refusal(
                "the model was trained on arrays, so it has no column names to read a table by"
            )
        with suppress(ValueError):
            found = TypeAdapter(Preparation).validate_python(stored)
            count = sum(len(column.input_names) for column in found.features)
            if count == inputs <= limits.MAX_INPUTS:
                return found
        raise Refusal("the model's record of how to prepare a table is damaged")
