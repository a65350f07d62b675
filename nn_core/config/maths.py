"""The pieces of a training step that no setting chooses, but that a student can write."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..arrays import Array
from ..layers import DENSE, Layer
from ..losses import penalised, penalty
from ..network import Entry


class Maths(NamedTuple):
    """The defaults are the built-in pieces. own/steps.py puts a student's in their places."""

    dense: Layer = DENSE
    update: Callable[..., Array] | None = None  # in place of `weights - rate * gradient`
    penalty: Callable[..., Array] = penalty
    penalised: Callable[..., list[Array]] = penalised

    def layers(self, usual: Sequence[Entry]) -> tuple[Entry, ...]:
        """A list of layers, with this dense layer in place of the built-in one."""
        return tuple(self.dense if layer is DENSE else layer for layer in usual)


BUILT_IN = Maths()
