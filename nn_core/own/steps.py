"""A run in which a student's functions do the work of each step, down to the dense layer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Amount, Array
from ..config import PARTS, SETTINGS, Config
from ..config.maths import BUILT_IN, Maths
from ..losses import penalised, penalty
from ..parts import Pinned
from ..refusal import Refusal
from . import adapters
from .decorators import ARGUMENTS, own_function, part_name, record_of
from .functions import OwnFunction

__all__ = ["using"]


def _gradients(own: OwnFunction, *arrays: Array) -> tuple[Array, Array]:
    return adapters.dense_backward(own, *arrays)[1:]


def _backward(own: OwnFunction, *arrays: Array) -> Array:
    return adapters.dense_backward(own, *arrays)[0]


def _penalty(own: OwnFunction, weights: Sequence[Array], l2: Amount, l1: float) -> Array:
    amounts = [adapters.l2_penalty(own, layer, l2)[0] for layer in weights if l2]
    return penalty(weights, 0, l1) + np.sum(amounts)


def _penalised(
    own: OwnFunction, gradients: list[Array], weights: Sequence[Array], l2: Amount, l1: float
) -> list[Array]:
    if l2:
        pairs = zip(gradients, weights, strict=True)
        gradients = [each + adapters.l2_penalty(own, layer, l2)[1] for each, layer in pairs]
    return penalised(gradients, weights, 0, l1)


@dataclass(frozen=True, kw_only=True, repr=False)
class OwnConfig(Config):
    """Settings, and the functions that take the places of built-in pieces."""

    functions: tuple[tuple[str, OwnFunction], ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.batch_norm and self.maths.dense != BUILT_IN.dense:
            raise Refusal("batch normalisation needs the built-in dense layer")

    def __repr__(self) -> str:
        named = "".join(f", {kind}={own!r}" for kind, own in self.functions)
        return f"using({_settings(self)!r}{named})"

    def renewed(self) -> Config:
        """Its functions were given outright, so none has a later definition."""
        return self.pinned()

    @property
    def own_pieces(self) -> dict[str, OwnFunction]:
        return dict(self.functions)

    @property
    def maths(self) -> Maths:
        maths, own = BUILT_IN, self.own_pieces
        if function := own.get("dense_forward"):
            dense = maths.dense._replace(forward=partial(adapters.dense_forward, function))
            maths = maths._replace(dense=dense)
        if function := own.get("dense_backward"):
            back = partial(_gradients, function), partial(_backward, function)
            maths = maths._replace(dense=maths.dense._replace(gradients=back[0], backward=back[1]))
        if function := own.get("update"):
            maths = maths._replace(update=partial(adapters.update, function))
        if function := own.get("l2_penalty"):
            pair = partial(_penalty, function), partial(_penalised, function)
            maths = maths._replace(penalty=pair[0], penalised=pair[1])
        return maths


def _settings(config: Config) -> Config:
    return Config(**{name: getattr(config, name) for name in SETTINGS})


def using(config: Config, **functions: Callable[..., Any]) -> Config:
    """The config, trained by plain functions of your own. docs/own-parts.md describes them.

    The keywords are activation, loss, optimizer, dense_forward, dense_backward, update and
    l2_penalty. Nothing is added to the engine's tables.
    """
    if unknown := functions.keys() - ARGUMENTS.keys():
        raise Refusal(f"{min(unknown)} is not one of the pieces: {', '.join(ARGUMENTS)}")
    owns = {kind: own_function(kind, function) for kind, function in functions.items()}
    config = config.renewed()
    settings = {name: getattr(config, name) for name in SETTINGS}
    for kind in PARTS.keys() & owns.keys():
        own = owns.pop(kind)
        settings[kind] = Pinned(part_name(kind, own.name), record_of(kind, own, f"your {own.name}"))
    pieces = config.own_pieces | owns
    return OwnConfig(**settings, functions=tuple(sorted(pieces.items())))
