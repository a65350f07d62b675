"""Traces the outputs of a user's activation function for ONNX, whatever it does for its slope."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from ..own.functions import OwnFunction
from ..tracing import OPERATIONS

# Functions that students often use, in terms of the operations that can be traced.
_REWRITES: dict[str, Callable[..., Any]] = {
    "square": lambda x: x * x,
    "log1p": lambda x: np.log(1 + x),
    "expm1": lambda x: np.exp(x) - 1,
    "logaddexp": lambda x, y: np.maximum(x, y) + np.log(1 + np.exp(-abs(x - y))),
    "clip": lambda x, low, high: np.minimum(np.maximum(x, low), high),
    "greater_equal": lambda x, y: np.where(x < y, 0, 1),
    "less_equal": lambda x, y: np.where(x > y, 0, 1),
}


class _Deferred(NDArrayOperatorsMixin):
    """Stands in for an array. It allows any operation, and fails only if its value is needed."""

    def __init__(self, value: Callable[[], Any]) -> None:
        self._work, self._value = value, None

    def value(self) -> Any:
        self._value = self._work() if self._value is None else self._value
        return self._value

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        return self.__array_function__(ufunc if method == "__call__" else None, (), inputs, options)

    def __array_function__(self, function: Any, types: Any, inputs: Any, options: Any) -> Any:
        def work() -> Any:
            name = function.__name__
            operation = function if name in OPERATIONS else _REWRITES[name]
            return operation(
                *(x.value() if isinstance(x, _Deferred) else x for x in inputs), **options
            )

        if "out" in options:
            raise TypeError("a change in place cannot be followed")
        return _Deferred(work)

    def astype(self, kind: Any) -> "_Deferred":
        return self

    def __bool__(self) -> bool:
        raise TypeError("an `if` cannot be followed")


def outputs_of(own: OwnFunction) -> Callable[[Any], Any]:
    """A function that `traced` can follow, if ONNX has operators for the outputs."""

    def outputs(sums: Any) -> Any:
        with suppress(Exception):
            return own.function(_Deferred(lambda: sums))[0].value()
        raise TypeError

    outputs.__name__ = own.name
    return outputs
