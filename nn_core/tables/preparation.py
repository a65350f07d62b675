"""How a table's raw rows became a network's inputs, kept with a model to prepare more rows alike.

It is stored as JSON, and a model file may come from anywhere, so `from_json` checks every part.
"""

import dataclasses
import json
import math
from dataclasses import dataclass, field
from typing import Any, get_args, get_origin

import numpy as np
import pandas as pd

from ..arrays import Array
from . import limits
from .cells import Swaps, is_empty, value_key
from .files import Format

LARGEST = 1e100  # a larger number counts as infinite: its square must stay finite
FARTHEST = 1e6  # standard deviations; only a row outside the training set can lie further out


@dataclass(frozen=True)
class Column:
    """Text if it has `values`, and otherwise numbers."""

    name: str
    place: int  # on a line of the training file, counted from 0

    unit: str = ""
    swaps: Swaps = ()
    fill: float = 0.0  # what stands in for an empty cell
    centre: float = 0.0
    spread: float = 1.0

    values: tuple[str, ...] = ()  # an input for each; "" is the one for an empty cell
    respelt: dict[str, str] = field(default_factory=dict)  # other spellings in the training file

    @property
    def input_names(self) -> list[str]:
        return [f"{self.name} = {value or '(empty)'}" for value in self.values] or [self.name]

    def standardise(self, numbers: pd.Series) -> Array:
        """(rows, 1)."""
        filled = finite(numbers).fillna(self.fill).to_numpy()[:, None]
        return ((filled - self.centre) / self.spread).clip(-FARTHEST, FARTHEST).astype(np.float32)

    def codes(self, cells: pd.Series) -> Array:
        """Each cell's position in `values`, or -1."""
        known = {value_key(value): code for code, value in enumerate(self.values)}
        which, texts = pd.factorize(cells.mask(is_empty(cells), ""))
        return np.array([known.get(value_key(text), -1) for text in texts.tolist()])[which]

    def one_hot(self, codes: Array) -> Array:
        """(rows, values)."""
        return (codes[:, None] == np.arange(len(self.values))).astype(np.float32)


def finite(numbers: pd.Series) -> pd.Series:
    return numbers.where(np.abs(numbers.to_numpy()) < LARGEST)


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

    def to_json(self) -> dict[str, Any]:
        return json.loads(json.dumps(dataclasses.asdict(self)))

    @staticmethod
    def from_json(stored: Any, inputs: int) -> "Preparation":
        """Read what `to_json` wrote, for a network with so many inputs."""
        if stored is None:
            raise ValueError("the model was trained on arrays, so it knows no table's columns")
        try:
            found: Preparation = _build(Preparation, stored)
            columns = (*found.features, found.target)
            if not (
                sum(len(column.input_names) for column in found.features) == inputs
                and inputs <= limits.MAX_INPUTS
                and all(column.spread > 0 and column.place >= 0 for column in columns)
            ):
                raise TypeError
        except (TypeError, ValueError, KeyError, OverflowError):
            raise ValueError("the model's record of how to prepare a table is damaged") from None
        return found


def _build(kind: Any, value: Any) -> Any:
    """A JSON value as an instance of the annotation `kind`, or TypeError."""
    parts = get_args(kind)
    if dataclasses.is_dataclass(kind) and isinstance(kind, type) and isinstance(value, dict):
        return kind(*(_build(part.type, value[part.name]) for part in dataclasses.fields(kind)))
    if get_origin(kind) is dict and isinstance(value, dict):
        return {_build(parts[0], key): _build(parts[1], item) for key, item in value.items()}
    if get_origin(kind) is tuple and isinstance(value, list):
        kinds = parts[:1] * len(value) if parts[-1] is Ellipsis else parts
        return tuple(_build(*pair) for pair in zip(kinds, value, strict=True))
    if kind is float and type(value) in (int, float) and math.isfinite(value):
        return float(value)
    if kind in (int, str) and type(value) is kind:
        return value
    raise TypeError
