"""Compares what a student's function gave with what it should give, and names the usual slips.

Each `..._mistake` function returns sentences that say what is wrong, or "" if nothing is.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..arrays import Array

NUDGE = 1e-3  # large enough for a function that rounds to float32
SUMS = np.array([[2, -1.5, 0.7, -0.5, 0], [1, -1, 0.2, -0.2, 3], [-3, 4.5, -4.5, 8, -8]])
SCORES = np.array([[0.5, -1.2, 2], [-0.3, 0.8, 0.1], [1.6, 0.4, -2.1], [-0.7, -1.9, 0.6]])


class PartWarning(UserWarning):
    """A part of the user's own can be trained, but something about it is probably a mistake."""


def is_close(given: Any, wanted: Any) -> bool:
    same_shape = np.shape(given) == np.shape(wanted)
    return same_shape and bool(np.allclose(given, wanted, rtol=5e-3, atol=1e-3))


def one_sided_slopes(
    value: Callable[[], Any], array: Array, place: Any, nudge: float = NUDGE
) -> tuple[Array, Array]:
    """Finite differences: how fast the value changes just below one number, and just above it."""
    kept, here = array[place], np.array(value(), float)
    array[place] = kept - nudge
    below = (here - value()) / nudge
    array[place] = kept + nudge
    above = (value() - here) / nudge
    array[place] = kept
    return below, above


def is_between(given: Array, below: Array, above: Array) -> Array:
    """At a corner such as ReLU's the two sides differ, and any slope between them will do."""
    slack = 5e-4 + 2e-3 * np.abs(given)
    return (given >= np.minimum(below, above) - slack) & (given <= np.maximum(below, above) + slack)


def first_place(is_wrong: Array) -> tuple[int, ...]:
    return tuple(map(int, np.argwhere(is_wrong)[0]))


def shape_mistake(what: str, given: Any, shape: tuple[int, ...]) -> str:
    if given is ...:
        return f"{what} is still blank: put your code in place of the three dots."
    try:
        found = np.asarray(given)
    except ValueError:
        return f"{what} should be an array, but its rows have different lengths."
    if found.dtype.kind not in "biuf":
        kind = "None: a return may be missing" if given is None else type(given).__name__
        return f"{what} should be {'an array of numbers' if shape else 'a number'}, not {kind}."
    if found.shape == shape:
        return ""
    if not shape:
        return f"{what} should be one number, but has the shape {found.shape}."
    mistake = f"{what} should have the shape {shape}, but "
    mistake += f"it is {found.shape}." if found.shape else "it is one number."
    if found.shape == shape[::-1]:
        return f"{mistake} It is transposed: its rows and columns are the wrong way round."
    return mistake


def usual_slip(given: Array, wanted: Array, examples: int = 0) -> str:
    """Why every number may be wrong by the same factor. `examples` is the size of the batch."""
    factor = np.sum(given * wanted) / (np.sum(wanted * wanted) or 1)
    if abs(factor) < 1e-3 or not is_close(given / factor, wanted):
        return ""
    if is_close(factor, -1):
        return "The sign is wrong: the size is right, but plus and minus are swapped."
    times = f"Yours is {factor:.3g} times what it should be"
    if examples and is_close(factor, examples):
        return f"{times}: divide by the batch size, which is {examples} here."
    if examples and is_close(factor * examples, 1):
        return f"{times}: it is divided by the batch size, {examples}, once too often."
    is_telling = np.size(wanted) > 2 or is_close(factor, 2) or is_close(factor, 0.5)
    return f"{times}, so look for a missing or extra factor." * is_telling  # or it may be chance


def slopes_around(apply: Callable[[Array], Array], sums: Array) -> tuple[Array, Array]:
    here = apply(sums)
    return (here - apply(sums - NUDGE)) / NUDGE, (apply(sums + NUDGE) - here) / NUDGE


@np.errstate(all="ignore")
def activation_mistake(
    name: str, apply: Callable[[Array], Array], slope_at: Callable[[Array], Array], advice: str = ""
) -> str:
    """`advice` is for a slope that is a function of the sums, but was given the outputs."""
    outputs, given = 1.0 * apply(SUMS.copy()), 1.0 * slope_at(SUMS.copy())
    for what, values in (("output", outputs), ("slope", given)):
        if not np.isfinite(values).all():
            place = first_place(~np.isfinite(values))
            return (
                f"The {what} of {name} is {values[place]} at the sum {SUMS[place]:g}. "
                "It must be a finite number at every sum."
            )
    if not is_close(apply(np.where(SUMS > 0, SUMS, 1))[SUMS > 0], outputs[SUMS > 0]):
        return f"Each output of {name} must depend on its own sum alone, with nothing random."
    below, above = slopes_around(apply, SUMS.copy())
    if (is_right := is_between(given, below, above)).all():
        return ""
    smooth, wanted = np.isclose(below, above, 0.05, 0.05), (below + above) / 2
    place = first_place(~is_right)
    slip = usual_slip(given[smooth], wanted[smooth])
    at_outputs, wrong = slopes_around(apply, outputs), ~is_right
    is_exact = is_close(given[wrong], np.mean(at_outputs, axis=0)[wrong])  # not just at a corner
    if not slip and is_exact and is_between(given, *at_outputs).all():
        slip = f"That is the slope at the output, not at the sum. {advice}"
    elif not slip and is_between(slope_at(outputs.copy()), below, above).all():
        slip = "Your formula for the slope needs the outputs, but it is given the sums."
    elif not slip and is_between(outputs, *slopes_around(slope_at, SUMS.copy())).all():
        slip = "The outputs and the slopes seem to be swapped: return the outputs first."
    return (
        f"The slope of {name} is wrong: at the sum {SUMS[place]:g} it gives {given[place]:.4g}, "
        f"but finite differences give {round(wanted[place], 6) + 0:.4g}. {slip}"
    ).strip()


@np.errstate(all="ignore")
def loss_mistake(name: str, function: Callable[..., tuple[Any, Array]], targets: Array) -> str:
    """`targets` has four rows."""
    examples, outputs = targets.shape
    scores = SCORES[:, np.arange(outputs) % 3] + np.arange(outputs) // 3 / 100
    loss, given = function(scores.copy(), targets)
    if not (np.isfinite(loss) and np.isfinite(given).all()):
        return (
            f"{name} gives the loss {loss:.4g} and the slopes {given[0, :3].round(4).tolist()}… "
            f"for the scores {scores[0, :3].tolist()}…, but all must be finite. Scores can be any "
            "numbers, even negative ones: they are not probabilities."
        )
    sides = [
        one_sided_slopes(lambda: function(scores.copy(), targets)[0], scores, place)
        for place in np.ndindex(scores.shape)
    ]
    below, above = np.transpose(sides).reshape(2, *scores.shape)
    if (is_right := is_between(given, below, above)).all():
        return ""
    place, wanted = first_place(~is_right), (below + above) / 2
    slip = usual_slip(given, wanted, examples)
    if outputs > 1 and any(is_close(given / times, wanted) for times in (outputs, scores.size)):
        slip += (
            f" If the loss is a mean of all {scores.size} scores, divide the slope by that too: "
            "the batch size times the number of outputs."
        )
    elif is_close(given * examples, wanted):
        slip += " If the loss is a sum, divide that by the batch size too."
    return (
        f"The slope of {name} is wrong: for the score {scores[place]:g} with the target "
        f"{targets[place]:g}, in a batch of {examples}, it gives {given[place] + 0:.4g}, but "
        f"finite differences give {round(wanted[place], 6) + 0:.4g}. {slip}"
    ).strip()
