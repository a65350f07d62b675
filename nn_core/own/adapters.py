"""Calls a user's functions as the engine calls its own, and refuses results of the wrong shape.

A user's function is given copies of plain 2-D arrays, so it may change them, and it never meets a
stack of runs. What it returns is converted to the engine's kind of float.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Array
from .functions import OwnFunction
from .slips import shape_mistake


def returned(own: OwnFunction, result: Any, *names: str) -> Sequence[Any]:
    """The things that a function returned, if there is one for each name."""
    if isinstance(result, tuple | list) and len(result) == len(names):
        return result
    count = len(result) if isinstance(result, tuple) else 1
    found = "nothing" if result is None else "one thing" if count == 1 else f"{count} things"
    raise own.mistake(f"{own.name} returns {found}, but it should end: return {', '.join(names)}")


def shaped(own: OwnFunction, what: str, given: Any, shape: tuple[int, ...], like: Array) -> Array:
    if type(given) is not np.ndarray or given.shape != shape or given.dtype.kind not in "biuf":  # noqa: SIM102
        if mistake := shape_mistake(f"The {what} that {own.name} returns", given, shape):
            raise own.mistake(mistake)
    return np.asarray(given, np.promote_types(like.dtype, np.float32))


def each_run(function: Callable[..., Sequence[Array]], *arrays: Array) -> Sequence[Array]:
    """Call a function of 2-D arrays once for each place on any leading axes."""
    if all(array.ndim == 2 for array in arrays):
        return function(*arrays)
    runs = np.broadcast_shapes(*(array.shape[:-2] for array in arrays))
    stacks = [np.broadcast_to(array, runs + array.shape[-2:]) for array in arrays]
    results = [function(*(stack[place] for stack in stacks)) for place in np.ndindex(runs)]
    return [np.reshape(each, runs + each[0].shape) for each in zip(*results, strict=True)]


def activate(own: OwnFunction, which: int, sums: Array) -> Array:
    """The outputs (0) or the slopes (1) of an activation function, for sums of any shape."""
    rows = np.array(sums, ndmin=2)
    rows = rows.reshape(-1, rows.shape[-1])
    given = returned(own, own(rows), "outputs", "slopes")[which]
    if which and isinstance(given, int | float | np.number):  # the same slope everywhere
        given = np.full(rows.shape, given)
    what = ("array of outputs", "array of slopes")[which]
    return shaped(own, what, given, rows.shape, rows).reshape(np.shape(sums))


def _measure(own: OwnFunction, scores: Array, targets: Array) -> tuple[Array, Array]:
    loss, slope = returned(own, own(scores.copy(), targets.copy()), "loss", "slope")
    loss = shaped(own, "loss", loss, (), scores)[()]
    return loss, shaped(own, "slope", slope, scores.shape, scores)


def measure(own: OwnFunction, scores: Array, targets: Array) -> tuple[Array, Array]:
    loss, slope = each_run(partial(_measure, own), scores, targets)
    return loss, slope


def optimize(
    own: OwnFunction, gradient: Array, memory: tuple[Array, ...], step: int
) -> tuple[Array, tuple[Array, ...]]:
    # A snapshot holds the old memory, so that must not change.
    copies = tuple(each.copy() if isinstance(each, np.ndarray) else each for each in memory)
    direction, kept = returned(own, own(gradient.copy(), copies, step), "direction", "memory")
    if not isinstance(kept, tuple | list):
        raise own.mistake(
            f"The memory that {own.name} returns should be a tuple. For one array, write "
            "(velocity,) with its comma. For none, return the memory that it was given."
        )
    return shaped(own, "direction", direction, gradient.shape, gradient), tuple(kept)


def dense_forward(own: OwnFunction, inputs: Array, weights: Array, biases: Array) -> Array:
    def once(*arrays: Array) -> list[Array]:
        shape = len(arrays[0]), arrays[1].shape[1]
        return [shaped(own, "array of sums", own(*map(np.copy, arrays)), shape, weights)]

    return each_run(once, inputs, weights, biases)[0]


def dense_backward(
    own: OwnFunction, inputs: Array, weights: Array, slope: Array
) -> tuple[Array, Array, Array]:
    result = own(inputs.copy(), weights.copy(), slope.copy())
    back, for_weights, for_biases = returned(own, result, "for_inputs", "for_weights", "for_biases")
    if getattr(for_biases, "shape", None) == weights.shape[1:]:  # a plain row will do
        for_biases = for_biases[None]
    return (
        shaped(own, "array for_inputs", back, inputs.shape, weights),
        shaped(own, "array for_weights", for_weights, weights.shape, weights),
        shaped(own, "array for_biases", for_biases, (1, weights.shape[1]), weights),
    )


def update(own: OwnFunction, weights: Array, gradient: Array, rate: Any) -> Array:
    moved = own(weights.copy(), gradient.copy(), float(rate))
    return shaped(own, "array of weights", moved, weights.shape, weights)


def l2_penalty(own: OwnFunction, weights: Array, l2: Any) -> tuple[Array, Array]:
    penalty, slope = returned(own, own(weights.copy(), float(l2)), "penalty", "slope")
    penalty = shaped(own, "penalty", penalty, (), weights)[()]
    return penalty, shaped(own, "slope", slope, weights.shape, weights)
