"""The gradient check: whether each slope agrees with finite differences of its own function."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..activations import ACTIVATIONS
from ..batch_norm import normalised
from ..config import PARTS, Config
from ..datasets import class_targets
from ..initialization import new_network
from ..losses import LOSSES
from ..network import backward, forward
from ..optimizers import OPTIMIZERS
from ..refusal import Refusal
from . import slips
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


def mistake_in(kind: str, name: str, is_regression: bool = False) -> str:
    """What is wrong with a part that runs, or "". One that cannot run raises `PartError`."""
    if kind == "activation":
        return ACTIVATIONS[name].mistake(name)
    if kind == "loss":
        return slips.loss_mistake(name, LOSSES[name], _targets(name, is_regression))
    return _optimizer_mistake(name)


def mistakes(config: Config) -> list[str]:
    """What is wrong with the parts that a config uses, other than the built-in ones."""
    names = {kind: getattr(config, kind) for kind in PARTS}
    added = {kind: name for kind, name in names.items() if name not in PARTS[kind].built_in}
    is_regression = config.source.classes == ()
    return list(filter(None, (mistake_in(*part, is_regression) for part in added.items())))


def ready(config: Config) -> Config:
    """The config with the latest definitions of its own parts. It warns of any wrong slope."""
    config = config.renewed()
    for mistake in mistakes(config):
        warnings.warn(f"{mistake} Training goes ahead with it.", PartWarning, stacklevel=3)
    return config


def _by(config: Config) -> str:
    own = dict(getattr(config, "functions", ())).get("dense_backward")
    return f" by {own.name}" if own else ""


@np.errstate(all="ignore")
def _backpropagation_mistake(config: Config) -> str:
    """Check a narrow network with the config's layers, from the last layer to the first."""
    random, targets = np.random.default_rng(0), _targets(config.loss, config.source.classes == ())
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


def check_gradients(config: Config | Callable[..., Any]) -> None:
    """Check a config's parts, and then backpropagation through them; or check just one part.

    It returns nothing if all is well. Otherwise it raises a ValueError that names the function,
    the input, what the function gave and what it should give.
    """
    if isinstance(config, Config):
        config, is_regression = config.renewed(), config.source.classes == ()
        found = [mistake_in(kind, getattr(config, kind), is_regression) for kind in PARTS]
        found = found if any(found) else [_backpropagation_mistake(config)]
    else:
        name = getattr(config, "part_name", "")
        found = [mistake_in(kind, name) for kind in PARTS if name in PARTS[kind]]
        if not found:
            raise Refusal("check_gradients takes a Config, or a function that has been made a part")
    if any(found):
        raise Refusal(" ".join(filter(None, found)))
