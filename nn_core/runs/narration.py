"""A sentence on what is happening at one point of a run, which claims only what its scores show."""

import math
from collections.abc import Sequence

import numpy as np

from ..config import Config
from ..config.controls import significant
from ..initialization import INITIALIZATIONS, layer_roles
from .scoring import Scores

OPENING_SHARE = 1 / 6  # of a run's frames, which is time enough to read how it began
LOOK_BACK = 10  # frames: a trend is judged over these, since single batches are noisy
CHANGE = 0.03  # a loss that moves by less than this share of itself has hardly changed


def _figure(loss: float) -> str:
    """Three significant figures, as in the readout beside the sentence."""
    rounded = float(f"{loss:.3g}")
    return f"{rounded:g}" if rounded and not 1e-6 <= abs(rounded) < 1e7 else significant(loss, 3)


def initial_weights(config: Config) -> str:
    """How a run's weights begin, to follow "It began with"."""
    if count := sum(step == 0 for step, *_ in config.hand):
        return f"{count} of its parameters set by hand"
    draw, random = INITIALIZATIONS[config.init].function, np.random.default_rng(0)
    roles = layer_roles(len(config.widths) + 1, len(config.conv))
    is_random = any(draw((2, 2), role, random)[0].any() for role in roles)
    return "random weights" if is_random else "every weight at zero"


def narrate(history: Sequence[Scores], at: int, frames: int, weights: str) -> str:
    """For `history[at]`, in a run of so many `frames` that began with those `weights`."""
    first, now = history[0].train_loss, history[at].train_loss
    if not math.isfinite(first + now):
        return ""
    if at <= frames * OPENING_SHARE:
        begins, was = ("began", "was then") if at else ("begins", "is")
        return (
            f"The network {begins} with {weights}. "
            f"Its loss, which measures how wrong it is, {was} {_figure(first)}."
        )
    if at == frames - 1:
        return f"Training has ended. It took the loss from {_figure(first)} to {_figure(now)}."
    earlier = history[max(at - LOOK_BACK, 0)]
    then, since = earlier.train_loss, f"at step {earlier.step:,}"
    figures = f"from {_figure(then)} {since} to {_figure(now)} now"
    if now < then - CHANGE * abs(then):
        more = "as the steps adjust the weights" if now < first else "but began lower still"
        return f"The training loss has fallen {figures}, {more}."
    if now > then + CHANGE * abs(then):
        return f"The training loss has risen {figures}, so the fit has become worse."
    level = f"The training loss is {_figure(now)}, about what it was {since}."
    return f"{level} It began at {_figure(first)}."
