"""The gradient check: whether each slope agrees with finite differences of its own function."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ..activations import ACTIVATIONS
from ..batch_norm import normalised
from ..config import PARTS, Config
from ..datasets import Dataset, class_targets
from ..initialization import new_network
from ..losses import LOSSES
from ..network import backward, forward
from ..optimizers import OPTIMIZERS
from ..refusal import Refusal
from . import slips
from .functions import PartError
from .slips import PartWarning, is_between, one_sided_slopes

_VALUES = np.array([[1.1], [-0.4], [0.3], [-2.2]])  # targets for regression


def _targets(loss: str, is_regression: bool) -> Any:
    return _VALUES if is_regression else class_targets(3, loss)[[2, 0, 1, 2]].astype(float)


@np.errstate(all="ignore")
def _optimizer_mistake(name: str) -> str:
    optimizer, memory = OPTIMIZERS[name], ()
    for step in (1, 2, 3):  # one of these gradients is 0, as those of a dead node are
        direction, memory = optimizer(slips.SUMS, memory, step)  # type: ignore[assignment]
        if not np.isfinite(direction).all():
            place = slips.first_place(~np.isfinite(direction))
            return (
                f"The direction of {name} is {direction[place]} at step {step}, for the gradient "
                f"{slips.SUMS[place]:g}. If it divides, add a tiny number, such as 1e-8, "
                "to what it divides by."
            )
    if np.sum(direction * slips.SUMS) < 0:
        return (
            f"The direction of {name} has the wrong sign: for the gradient {slips.SUMS[0, 0]:g} it "
            f"gives {direction[0, 0]:.4g}. Each step subtracts the direction, so the two signs "
            "should be the same."
        )
    return ""


def mistake_in(kind: str, name: str, is_regression: bool | None = None) -> str:
    """What is wrong with a part that runs, or "". One that cannot run raises `PartError`.

    If the task is not known, a loss function is tried on classes, unless it cannot run on them.
    """
    if kind == "activation":
        return ACTIVATIONS[name].mistake(name)
    if kind == "optimizer":
        return _optimizer_mistake(name)
    try:
        return slips.loss_mistake(name, LOSSES[name], _targets(name, bool(is_regression)))
    except PartError:
        with suppress(PartError):
            if is_regression is None:
                return mistake_in(kind, name, is_regression=True)
        raise


def ready(config: Config, examples: Callable[[Config], Dataset]) -> Config:
    """The config with the latest definitions of its own parts. It warns of any wrong slope."""
    config = config.renewed()
    for kind in PARTS:
        if (name := getattr(config, kind)) not in PARTS[kind].built_in:
            is_regression = kind == "loss" and not examples(config).classes
            if mistake := mistake_in(kind, name, is_regression):
                warnings.warn(f"{mistake} Training goes ahead with it.", PartWarning, stacklevel=3)
    return config


def _by(config: Config) -> str:
    own = dict(getattr(config, "functions", ())).get("dense_backward")
    return f" by {own.name}" if own else ""


@np.errstate(all="ignore")
def _backpropagation_mistake(config: Config, is_regression: bool) -> str:
    """Check a narrow network with the config's layers, from the last layer to the first."""
    random, targets = np.random.default_rng(0), _targets(config.loss, is_regression)
    sizes = (784 if config.conv else 5, *(min(n, 4) for n in config.widths), targets.shape[1])
    network = new_network(sizes, config.activation, "auto", True, random, len(config.conv))
    network = replace(network, layers=config.maths.layers(network.layers))
    network = normalised(network) if config.batch_norm else network
    arrays = [random.normal(0, len(w) ** -0.5, w.shape) for w in network.weights]
    arrays += [random.normal(0, 0.3, b.shape) for b in network.biases]
    network, inputs = network.with_parameters(arrays), random.normal(size=(len(targets), sizes[0]))

    def loss() -> Any:
        return LOSSES[config.loss](forward(network, inputs)[-1], targets)[0]

    values = forward(network, inputs)
    found = backward(network, values, LOSSES[config.loss](values[-1], targets)[1])
    for at in reversed(range(len(network.weights))):
        for what in ("weights", "biases"):
            array, given = getattr(network, what)[at], getattr(found, what)[at]
            for flat in random.permutation(array.size)[:8]:
                place = tuple(map(int, np.unravel_index(flat, array.shape)))
                # A large nudge may pass a later node's corner, and a small one be lost in rounding.
                sides = [one_sided_slopes(loss, array, place, nudge) for nudge in (1e-3, 1e-6)]
                if not any(is_between(given[place], *each) for each in sides):
                    above = sides[-1][1]
                    return (
                        f"Backpropagation{_by(config)} is wrong in layer {at + 1}: the gradient of "
                        f"its {what} is {given[place]:.4g} at {place}, but finite differences give "
                        f"{above:.4g}."
                    )
    return ""


def _config_mistake(config: Config, is_regression: bool) -> str:
    found = [mistake_in(kind, getattr(config, kind), is_regression) for kind in PARTS]
    return " ".join(filter(None, found)) or _backpropagation_mistake(config, is_regression)


def check_gradients(config: Config | Callable[..., Any], data: Dataset | None = None) -> None:
    """Check a config's parts, and then backpropagation through them; or check just one part.

    It returns nothing if all is well. Otherwise it raises a ValueError that names the function,
    the input, what the function gave and what it should give. A table's `data` says whether the
    loss function is for regression.
    """
    if isinstance(config, Config):
        classes = data.classes if data else config.source.classes
        mistake = _config_mistake(config.renewed(), classes == ())
    elif kinds := [kind for kind in PARTS if getattr(config, "part_name", "") in PARTS[kind]]:
        mistake = mistake_in(kinds[0], config.part_name)  # type: ignore[attr-defined]
    else:
        raise Refusal("check_gradients takes a Config, or a function that has been made a part")
    if mistake:
        raise Refusal(mistake)
