"""A few results of a part, by which a model file recognises its function without holding code."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..config import PARTS
from .slips import SCORES, SUMS

Samples = dict[str, list[float]]


def own_names() -> tuple[tuple[str, str], ...]:
    """The kind and the pinned name of every part that is defined and is not built in."""
    return tuple(
        (kind, parts.latest(name))
        for kind, parts in PARTS.items()
        for name in list(parts)
        if name not in parts.built_in
    )


@np.errstate(all="ignore")
def samples(kind: str, name: str, outputs: int) -> Samples:
    """Its results for fixed arguments. Model files hold them, so those must never change."""
    part, sums = PARTS[kind][name], SUMS.astype(np.float32)
    if kind == "activation":
        found = {"outputs": part.apply(sums), "slopes": part.slope_at(sums)}
    elif kind == "loss":
        scores = np.resize(SCORES, (2, outputs)).astype(np.float32)
        loss, slope = part(scores, np.eye(2, outputs, dtype=np.float32))
        found = {"loss": loss, "slopes": slope}
    else:
        first, memory = part(sums, (), 1)
        found = {"directions": [first, part(sums[::-1], memory, 2)[0]]}
    return {what: np.nan_to_num(np.ravel(each)[:30]).tolist() for what, each in found.items()}


def differing(saved: Mapping[str, Any], now: Samples) -> list[str]:
    """Which kinds of result differ by more than rounding. Those that were not saved are skipped."""
    return [
        what
        for what, values in now.items()
        if what in saved and not np.allclose(saved[what], values, rtol=1e-4, atol=1e-5)
    ]
