"""An exercise as homework: a function's results on numbers that are one student's own.

The student's browser runs their function, and the marker runs only the exercise's solution.
"""

import random
from collections.abc import Mapping, Sequence

import numpy as np

from ..own.functions import OwnFunction, PartError
from ..refusal import Refusal
from .content import Exercise
from .trials import TRIALS, agrees, attempt, defined

Outputs = dict[str, list[float]]  # by trial and result. Those that are not finite are left out


def _moved(values: object, chance: random.Random) -> object:
    """Each number keeps its sign and rough size, so a trial is no harder than the usual one."""
    if isinstance(values, list):
        return [_moved(each, chance) for each in values]
    assert isinstance(values, int | float)
    return round(values + min(abs(values), 1) * (chance.random() - 0.5), 3)


def outputs(piece: str, own: OwnFunction, seed: int) -> Outputs:
    """Hand-ins rely on the numbers of each trial never changing."""
    found = {}
    for title, usual in TRIALS[piece][1].items():
        chance = random.Random(f"{seed} {title}")
        given = {k: v if k == "targets" else _moved(v, chance) for k, v in usual.items()}
        results = attempt(piece, given, own)
        for name, result in () if isinstance(results, PartError) else results.items():
            if np.isfinite(result).all():
                found[f"{title}: {name}"] = [float(f"{each:.8g}") for each in np.ravel(result)]
    return found


def first_wrong(exercise: Exercise, seed: int, given: Mapping[str, Sequence[float]]) -> str:
    """The name of the first of the solution's outputs that the given ones do not match, or ""."""
    try:
        wanted = outputs(exercise.piece, defined(exercise.solution, exercise.function), seed)
    except Exception as error:
        raise Refusal(f"this exercise's own solution cannot run: {error}") from None
    if not wanted:
        raise Refusal("this exercise's own solution gives no results")
    for name, right in wanted.items():
        theirs = given.get(name, ())
        if len(theirs) != len(right) or not agrees(np.array(theirs), np.array(right)):
            return name
    return ""
