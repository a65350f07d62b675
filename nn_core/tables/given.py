"""Reads arrays, lists, Series and DataFrames as NumPy columns, without importing pandas."""

from collections.abc import Mapping
from contextlib import suppress
from numbers import Number
from typing import Any

import numpy as np

from ..arrays import Array
from ..config.kinds import quoted
from ..refusal import Refusal


def has_names(x: Any) -> bool:
    """Whether it is a DataFrame, or a dict of columns."""
    return hasattr(x, "columns") or isinstance(x, Mapping)


def is_category(column: Any) -> bool:
    return str(getattr(column, "dtype", "")).lower().startswith("categor")


def as_array(given: Any, name: str) -> Array:
    """With a copy only if need be. Lists that mix numbers with text keep both as they are."""
    given = given.toarray() if hasattr(given, "toarray") else given  # a sparse matrix
    try:
        array = np.asarray(given)
    except ValueError:
        raise Refusal(f"the rows of {name} are not all of the same length") from None
    if not array.ndim:
        kind = type(given).__name__
        raise Refusal(f"{name} must be an array, a list or a DataFrame, not one {kind}")
    if not array.size:
        raise Refusal(f"{name} is empty")
    if array.dtype.kind == "c":
        raise Refusal(f"{name} holds complex numbers, and a network needs real ones")
    is_text = array.dtype.kind == "U" and not isinstance(given, np.ndarray)
    return np.asarray(given, object) if is_text else array


def columns_of(x: Any) -> dict[str, Any]:
    """Each column by its name. Those of an array are called x1, x2 and so on."""
    if has_names(x):
        keys = list(getattr(x, "columns", x))
        if repeated := [key for at, key in enumerate(keys) if key in keys[:at]]:
            raise Refusal(f"more than one column is called {quoted(repeated[0])}: rename them")
        return {str(key): x[key] for key in keys}
    array = as_array(x, "x")
    if array.ndim > 2:
        raise Refusal(f"x must have a row for each example, but its shape is {array.shape}")
    if array.ndim == 1:
        return {str(getattr(x, "name", None) or "x"): x}
    return {f"x{at}": column for at, column in enumerate(array.T, 1)}


def _is_missing(cell: Any) -> bool:
    if isinstance(cell, str):
        return not cell.strip()
    return cell is None or str(cell) in ("nan", "NaN", "<NA>", "NaT")


def cells_of(column: Any, name: str) -> tuple[Array, Array]:
    """A column's cells, and whether each is missing."""
    cells = as_array(column, quoted(name))
    if cells.ndim > 1 or isinstance(cells[0], list | tuple | np.ndarray):
        raise Refusal(f"{quoted(name)} must have one number or one text in each row")
    if cells.dtype.kind in "biuf":
        return cells, np.isnan(cells)
    cells = cells.astype(str) if cells.dtype.kind == "S" else cells
    return cells, np.array([_is_missing(cell) for cell in cells.tolist()])


def texts_of(cells: Array, missing: Array) -> Array:
    """Each cell as text, or "" if it is missing. The numbers 2 and 2.0 read the same."""
    texts = [str(x).removesuffix(".0") if isinstance(x, Number) else str(x) for x in cells.tolist()]
    return np.where(missing, "", np.char.strip(texts))


def numbers_of(cells: Array, missing: Array, name: str, is_needed: bool = False) -> Array | None:
    """The column as float64, with NaN where it is missing; or None if it holds text."""
    numbers = np.full(len(cells), np.nan)
    try:
        numbers[~missing] = cells[~missing].astype(float)
    except (ValueError, TypeError):
        for row in np.flatnonzero(~missing):
            with suppress(ValueError, TypeError):
                numbers[row] = float(cells[row])
        misfits = np.flatnonzero(np.isnan(numbers) & ~missing)
        distinct = len(np.unique(numbers[~np.isnan(numbers)]))
        if not is_needed and (distinct <= 20 or 2 * len(misfits) > (~missing).sum()):
            return None
        raise Refusal(
            f"{quoted(name)} should hold numbers, but has {quoted(cells[misfits[0]])} in row "
            f"{misfits[0]}: correct it, or make it NaN"
        ) from None
    if len(rows := np.flatnonzero(np.abs(numbers) > 1e100)):  # its square must be finite
        problem = f"{quoted(name)} has {numbers[rows[0]]:g} in row {rows[0]}, which is too large"
        raise Refusal(f"{problem}: correct it, or make it NaN")
    return numbers
