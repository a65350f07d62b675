"""Decorators that turn a plain function into a part, which works wherever a built-in one does."""

import inspect
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from ..activations import Activation
from ..config import PARTS
from ..losses import Loss
from ..optimizers import OPTIMIZERS, Optimizer
from ..refusal import Refusal
from . import adapters
from .checking import known_mistake
from .functions import OwnFunction, PartError
from .slips import SUMS, PartWarning, is_close

Function = TypeVar("Function", bound=Callable[..., Any])

# What each kind of function is given.
ARGUMENTS = {
    "activation": ("sums",),
    "loss": ("scores", "targets"),
    "optimizer": ("gradient", "memory", "step"),
    "dense_forward": ("inputs", "weights", "biases"),
    "dense_backward": ("inputs", "weights", "slope"),
    "update": ("weights", "gradient", "rate"),
    "l2_penalty": ("weights", "l2"),
}


def own_function(kind: str, function: Any) -> OwnFunction:
    """The function as the engine holds it, if it takes the arguments of its kind."""
    if not inspect.isfunction(function) or not function.__name__.isidentifier():
        raise Refusal(f"write your {kind} as a function, with def, so that it has a name")
    own = OwnFunction(function)
    try:
        inspect.signature(function).bind(*ARGUMENTS[kind])
    except TypeError:
        heading = f"def {own.name}({', '.join(ARGUMENTS[kind])}):"
        raise own.mistake(
            f"{own.name} takes the wrong arguments. It should begin: {heading}"
        ) from None
    return own


def _activation(own: OwnFunction) -> Activation:
    apply, slope = (partial(adapters.activate, own, which) for which in (0, 1))
    formulas = {"formula": f"{own.name}(z)", "slope_formula": f"{own.name}′(z)"}
    record = Activation(apply, slope, needs_sums=True, own=own, **formulas)  # type: ignore[arg-type]
    with suppress(PartError):  # it may use a name that is defined further down
        far = apply(np.array([-300, -171.0, 171, 300]))
        low, high = sorted(far[::3].round(2).tolist())
        inner, around_zero = apply(SUMS), slope(np.array([-1e-6, 1e-6]))
        levels_off = is_close(far[::3], far[1:3]) and low < high
        is_within = ((inner >= low - 0.01) & (inner <= high + 0.01)).all()
        return replace(
            record,
            limits=(low, high) if levels_off and is_within else None,
            has_corner=not is_close(*around_zero),
            can_die=not (inner[SUMS < 0].any() or slope(SUMS)[SUMS < 0].any()),
        )
    return record


def _loss(own: OwnFunction) -> Loss:
    return Loss(
        partial(adapters.measure, own),
        formula=f"{own.name}(s, t)",
        slope_formula=f"{own.name}′(s, t)",
        wrong=0.0,
        log_odds=None,
        own=own,
    )


def _optimizer(own: OwnFunction) -> Optimizer:
    record = Optimizer(partial(adapters.optimize, own), own=own)
    with suppress(PartError):
        if is_close(record(SUMS, (), 1)[0], record(10 * SUMS, (), 1)[0]):
            return replace(record, is_adaptive=True, usual_rates=OPTIMIZERS["adam"].usual_rates)
    return record


@np.errstate(all="ignore")
def record_of(kind: str, own: OwnFunction, label: str) -> Any:
    """A part's record. What the diagnosis needs to know of it is found by trying it."""
    record: Any = {"activation": _activation, "loss": _loss, "optimizer": _optimizer}[kind](own)
    about = " ".join((inspect.getdoc(own.function) or "").split("\n\n")[0].split())
    return replace(record, label=label, help=about or f"{own.name} is not built into Glassnet.")


def part_name(kind: str, function: str) -> str:
    """Links, lessons and saved models rely on the built-in parts, so none is ever replaced."""
    return f"my_{function}" if function.lower() in PARTS[kind].built_in else function


def _define(kind: str, function: Function) -> Function:
    own = own_function(kind, function)
    name = part_name(kind, own.name)
    PARTS[kind][name] = PARTS[kind].defined[function] = record_of(kind, own, name)
    function.part_name = name  # type: ignore[attr-defined]
    if not own.source:  # a file is checked once all of it has run
        renamed = f'{own.name} is the name of a built-in part, so yours is called "{name}".'
        for note in filter(None, [renamed * (name != own.name), known_mistake(kind, name)]):
            warnings.warn(note, PartWarning, stacklevel=3)
    return function


def activation(function: Function) -> Function:
    """Define an activation function: `(sums) -> outputs, slopes`, the slope at each sum."""
    return _define("activation", function)


def loss(function: Function) -> Function:
    """Define a loss function: `(scores, targets) -> loss, slope`, the slope at each score.

    Both arrays are (examples, outputs). A target is 1 for the right class and 0 for the others,
    or in regression it is the value to predict.
    """
    return _define("loss", function)


def optimizer(function: Function) -> Function:
    """Define an optimizer: `(gradient, memory, step) -> direction, memory`.

    Each step subtracts the learning rate times the direction. The memory is a tuple, which is
    empty at step 1, and each array of weights has its own.
    """
    return _define("optimizer", function)
