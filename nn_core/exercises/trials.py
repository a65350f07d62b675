"""Tries a student's function and the solution on the same small numbers, and compares them.

It needs only NumPy, and the exercise notebook holds a copy of it.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..own.adapters import (
    activate,
    dense_backward,
    dense_forward,
    l2_penalty,
    measure,
    optimize,
    update,
)
from ..own.functions import OwnFunction, PartError
from ..own.slips import is_between, slopes_around, usual_slip

Results = dict[str, Array]


def _activation(own: OwnFunction, sums: Array) -> Results:
    outputs, slopes = activate(own, 0, sums), activate(own, 1, sums)
    if not sums.all():  # if 0 is a corner, every slope between its two sides counts as the same
        below, above = slopes_around(lambda near: activate(own, 0, near), sums)
        is_corner = (np.abs(above - below) > 0.01) & is_between(slopes, below, above)
        slopes = np.where(is_corner, np.round(below, 2), slopes)
    return {"outputs": outputs, "slopes": slopes}


def _optimizer(own: OwnFunction, **gradients: Array) -> Results:
    memory: tuple[Array, ...] = ()
    for step, gradient in enumerate(gradients.values(), 1):
        direction, memory = optimize(own, gradient, memory, step)
    return {f"the direction at step {step}": direction}


def _named(function: Callable[..., Any], *names: str) -> Callable[..., Results]:
    def results(own: OwnFunction, **given: Any) -> Results:
        found = function(own, **given)
        return dict(zip(names, found if len(names) > 1 else [found], strict=True))

    return results


_ONE = {"inputs": [[1, 2]], "weights": [[3, -1, 0.5], [2, 4, -2]]}
_BATCH = {"inputs": [[1, 2], [-3, 0.5], [2, -1]], "weights": [[3, -1], [2, 4]]}
_GRADIENTS = [
    (f"gradient {step}", [row])
    for step, row in enumerate([[2, -0.5], [1, 3], [-4, 0.5], [0.2, 0.1], [0.3, -9]], 1)
]

# For each piece: how to call it, and then what it is given in each trial, by the trial's title.
# Hand-ins hold results of these trials (see dealt.py), so none may be changed or added.
TRIALS: dict[str, tuple[Callable[..., Results], dict[str, dict[str, Any]]]] = {
    "activation": (
        _activation,
        {
            "One example": {"sums": [[-2, -0.5, 1.5, 3]]},
            "A batch of three": {"sums": [[0.7, -1.2], [-4, 8], [0.2, -0.1]]},
            "A sum of exactly 0": {"sums": [[0, 2]]},
        },
    ),
    "dense_forward": (
        _named(dense_forward, "sums"),
        {
            "One example": _ONE | {"biases": [[10, 20, 30]]},
            "A batch of three": _BATCH | {"biases": [[0.5, -7]]},
        },
    ),
    "loss": (
        _named(measure, "loss", "slope"),
        {
            "One example": {"scores": [[2, 0.5, -1.5]], "targets": [[0, 1, 0]]},
            "A batch of three": {
                "scores": [[1.5, -0.5], [0.3, 2], [-0.8, -2]],
                "targets": [[1, 0], [1, 0], [0, 1]],
            },
            "Very large scores": {"scores": [[1000, 998, 997]], "targets": [[0, 1, 0]]},
            "A probability that rounds to 0": {"scores": [[900, 0, 898]], "targets": [[0, 0, 1]]},
        },
    ),
    "dense_backward": (
        _named(dense_backward, "for_inputs", "for_weights", "for_biases"),
        {
            "One example": _ONE | {"slope": [[1, -2, 4]]},
            "A batch of three": _BATCH | {"slope": [[1, -2], [0.5, 3], [2, 1]]},
        },
    ),
    "update": (
        _named(update, "the new weights"),
        {
            "A row of biases": {"weights": [[1, -2]], "gradient": [[0.5, 4]], "rate": 0.1},
            "Another learning rate": {
                "weights": [[3, -1], [2, 4]],
                "gradient": [[-2, 0], [1, 6]],
                "rate": 0.5,
            },
        },
    ),
    "optimizer": (
        _optimizer,
        {
            "The first step": dict(_GRADIENTS[:1]),
            "The second step": dict(_GRADIENTS[:2]),
            "The fifth step": dict(_GRADIENTS),
            "A gradient of 0": {"gradient 1": [[0], [2]]},
        },
    ),
    "l2_penalty": (
        _named(l2_penalty, "penalty", "slope"),
        {
            "One layer's weights": {"weights": [[1, -2], [3, 0.5]], "l2": 0.1},
            "Another lambda": {"weights": [[-4, 0, 1.5]], "l2": 3},
        },
    ),
}


# Advice for an error whose text holds these words, if no slip of the exercise gives that error.
_ADVICE = {
    "bitwise_xor": "In Python a power is written with **, and not with ^.",
    "for ^": "In Python a power is written with **, and not with ^.",
    "attribute 'ln'": "The natural logarithm is np.log.",
    "name 'np'": "Begin with the line: import numpy as np",
    "'ellipsis'": "Put your code in place of every three dots.",
    "only integer scalar": "np.max finds the largest of many numbers. np.maximum compares two.",
    "core dimension": "In a matrix product a @ b, a needs as many columns as b has rows.",
    "not aligned": "In a matrix product a @ b, a needs as many columns as b has rows.",
    "be broadcast": "+ and * need shapes that match, place by place. The matrix product is @.",
}


class Check(NamedTuple):
    title: str
    text: str = ""  # what is wrong, if anything is
    wrong: str = ""  # the name of the first result that has the right shape but wrong numbers
    error: PartError | None = None  # the exception, if the function raised one
    advice: str = ""  # about that exception


def _shown(value: Any) -> str:
    if np.ndim(value):
        return f"[{', '.join(map(_shown, value))}]"
    return f"{value + 0:.4g}"


def agrees(one: Array, other: Array) -> bool:
    return bool(np.allclose(one, other, rtol=1e-4, atol=1e-5, equal_nan=True))


@np.errstate(all="ignore")
def attempt(piece: str, given: dict[str, Any], own: OwnFunction) -> Results | PartError:
    call = TRIALS[piece][0]
    try:
        return call(own, **{name: np.array(each, float) for name, each in given.items()})
    except PartError as error:
        return error


def _is_alike(one: Results | PartError, other: Results | PartError, name: str) -> bool:
    """Whether two attempts went wrong in the same way: in the result `name`, or by one error."""
    if isinstance(one, PartError) and isinstance(other, PartError):
        return str(one.__cause__ or one.text) == str(other.__cause__ or other.text)
    return isinstance(one, dict) and isinstance(other, dict) and agrees(one[name], other[name])


def _check(
    piece: str, title: str, own: OwnFunction, wanted: Results, slips: dict[OwnFunction, str]
) -> Check:
    given = TRIALS[piece][1][title]
    yours, name = attempt(piece, given, own), ""
    if isinstance(yours, dict):
        name = next((name for name in wanted if not agrees(yours[name], wanted[name])), "")
        if not name:
            return Check(title)
    known = (
        says for slip, says in slips.items() if _is_alike(yours, attempt(piece, given, slip), name)
    )
    says = next(known, "")
    if isinstance(yours, PartError) and yours.__cause__:
        says = says or next((_ADVICE[words] for words in _ADVICE if words in yours.text), "")
        return Check(
            title, f"Your code stopped at line {yours.line}. {says}".strip(), "", yours, says
        )
    if isinstance(yours, PartError):
        return Check(title, f"{yours.text} {says}".strip())
    examples = len(given.get("inputs", given.get("scores", [])))
    says = says or usual_slip(yours[name], wanted[name], examples)
    inputs = ", ".join(f"{each} = {_shown(value)}" for each, value in given.items())
    found = f"{name} should be {_shown(wanted[name])}, but yours is {_shown(yours[name])}."
    return Check(title, f"{says}\nWith {inputs}, {found}".strip(), name)


def defined(code: str, name: str) -> OwnFunction:
    """The function that a solution, or a slip, defines."""
    names: dict[str, Any] = {}
    exec(code, names)
    return OwnFunction(names[name])


def run_trials(
    piece: str, own: OwnFunction, name: str, solution: str, slips: Sequence[Sequence[str]]
) -> list[Check]:
    """The trials that the function passes, and then the first that it fails, if there is one."""
    right, checks = defined(solution, name), []
    wrong = {defined(code, name): says for code, says in slips}
    for title, given in TRIALS[piece][1].items():
        if isinstance(wanted := attempt(piece, given, right), PartError):
            raise wanted
        if all(np.isfinite(each).all() for each in wanted.values()):  # or it has no right answer
            checks.append(_check(piece, title, own, wanted, wrong))
            if checks[-1].text:
                break
    return checks
