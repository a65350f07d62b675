"""Traces an elementwise NumPy function into a list of operations that other programs can run.

The browser and ONNX get activations and input features this way, so neither has a copy of their
formulas that could fall out of step with the engine. See static/lib/formula.js.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from .arrays import Array

# An operation's NumPy name, then its arguments. Each is a number, or as text the place of an
# earlier value: the function's own arguments come first, then each operation's result.
Formula = list[list[Any]]

# NumPy's name for each operation that can be followed, and ONNX's.
OPERATIONS = {
    "add": "Add",
    "subtract": "Sub",
    "multiply": "Mul",
    "divide": "Div",
    "power": "Pow",
    "maximum": "Max",
    "minimum": "Min",
    "greater": "Greater",
    "less": "Less",
    "where": "Where",
    "negative": "Neg",
    "positive": "Identity",
    "absolute": "Abs",
    "exp": "Exp",
    "log": "Log",
    "sqrt": "Sqrt",
    "tanh": "Tanh",
    "sin": "Sin",
    "cos": "Cos",
}
TABLE_REACH, TABLE_POINTS = 12, 4097  # a table's sums are sinh(-12) to sinh(12), dense near 0


class _Value(NDArrayOperatorsMixin):
    """Stands in for an array, and notes what NumPy is asked to do with it."""

    def __init__(self, place: int, formula: Formula, given: int) -> None:
        self.place, self.formula, self.given = place, formula, given

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        return self.__array_function__(ufunc, (), inputs, options or method != "__call__")

    def __array_function__(self, function: Any, types: Any, inputs: Any, options: Any) -> Any:
        if options or function.__name__ not in OPERATIONS:
            return NotImplemented
        arguments = [str(x.place) if isinstance(x, _Value) else float(x) for x in inputs]
        self.formula.append([function.__name__, *arguments])
        return _Value(self.given + len(self.formula) - 1, self.formula, self.given)

    def __bool__(self) -> bool:
        raise TypeError("an `if` cannot be followed")

    def __array__(self, *arguments: Any, **options: Any) -> Array:
        raise TypeError("it holds no numbers")


def traced(function: Callable[..., Any], given: int = 1) -> Formula | None:
    """The formula of a function of `given` arrays, or None if it needs more than `OPERATIONS`."""
    formula: Formula = []
    try:
        result = function(*(_Value(place, formula, given) for place in range(given)))
        if not formula or result.place != given + len(formula) - 1:
            np.positive(result)  # so that the answer is the last value
    except (TypeError, AttributeError):
        return None
    return formula or None


def for_drawing(function: Callable[[Array], Array]) -> Formula:
    """Its formula if it has one, and otherwise a fine table of its values to interpolate."""
    if formula := traced(function):
        return formula
    sums = np.sinh(np.linspace(-TABLE_REACH, TABLE_REACH, TABLE_POINTS))
    with np.errstate(all="ignore"):
        return [["table", "0", TABLE_REACH, np.nan_to_num(function(sums)).tolist()]]
