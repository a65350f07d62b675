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
from ..config.maths import BUILT_IN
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


_TASKS = (3, 2, 0, 10)  # the numbers of classes to try a loss function on, if that is not known


def _targets(loss: str, classes: int) -> Any:
    rows = np.array([2, 0, 1, 2]) % (classes or 1)
    return class_targets(classes, loss)[rows].astype(float) if classes else _VALUES


def _likely_classes(loss: str) -> int:
    """A task that the loss function is right for, or else one that it runs on."""
    outcomes = {}
    for classes in _TASKS:
        with suppress(PartError):
            outcomes[classes] = mistake_in("loss", loss, classes)
            if not outcomes[classes]:
                return classes
    return next(iter(outcomes), _TASKS[0])


def classes_in(config: Config, data: Dataset | None = None) -> int | None:
    """How many classes a run has: 0 for regression, and None for own data that is not at hand."""
    if (names := data.classes if data else config.source.classes) is not None:
        return len(names)
    return None if config.source.is_own else config.classes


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


def mistake_in(kind: str, name: str, classes: int | None = None) -> str:
    """What is wrong with a part that runs, or "". One that cannot run raises `PartError`."""
    if kind == "activation":
        return ACTIVATIONS[name].mistake(name)
    if kind == "optimizer":
        return _optimizer_mistake(name)
    classes = _likely_classes(name) if classes is None else classes
    return slips.loss_mistake(name, LOSSES[name], _targets(name, classes))


def known_mistake(kind: str, name: str, classes: int | None = None) -> str:
    """The same, but "" if it cannot run on the check's arrays: it may still run on its own."""
    with suppress(PartError):
        return mistake_in(kind, name, classes)
    return ""


def own_mistakes(config: Config, classes: int | None) -> dict[str, str]:
    """What is wrong with each piece that a run uses and that is not built in, by its kind."""
    kinds = [kind for kind in PARTS if getattr(config, kind) not in PARTS[kind].built_in]
    kinds = [kind for kind in kinds if config.widths or kind != "activation"]
    said = {kind: known_mistake(kind, getattr(config, kind), classes) for kind in kinds}
    if config.maths is not BUILT_IN and not any(said.values()):
        with suppress(PartError):
            said["backpropagation"] = _step_mistake(config, classes)
    return {kind: mistake for kind, mistake in said.items() if mistake}


def ready(config: Config, examples: Callable[[Config], Dataset]) -> Config:
    """The config with the latest definitions of its own parts. It warns of any wrong slope."""
    config = config.renewed()
    data = None if config.loss in LOSSES.built_in else examples(config)
    for mistake in own_mistakes(config, classes_in(config, data)).values():
        warnings.warn(f"{mistake} Training goes ahead with it.", PartWarning, stacklevel=3)
    return config


def _penalty_mistake(config: Config) -> str:
    maths, weights, l2 = config.maths, [slips.SCORES.copy()], 0.5
    (given,) = maths.penalised([np.zeros_like(slips.SCORES)], weights, l2, 0)
    for place in np.ndindex(given.shape):
        sides = one_sided_slopes(lambda: maths.penalty(weights, l2, 0), weights[0], place)
        if not is_between(given[place], *sides):
            return (
                f"The slope of the L2 penalty{_by(config, 'l2_penalty')} is wrong: for the weight "
                f"{slips.SCORES[place]:g} and lambda {l2} it gives {given[place]:.4g}, but finite "
                f"differences give {np.mean(sides):.4g}."
            )
    return ""


def _by(config: Config, piece: str) -> str:
    own = config.own_pieces.get(piece)
    return f" by {own.name}" if own else ""


@np.errstate(all="ignore")
def _backpropagation_mistake(config: Config, classes: int) -> str:
    """Check a narrow network with the config's layers, from the last layer to the first."""
    random, targets = np.random.default_rng(0), _targets(config.loss, classes)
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
                        f"Backpropagation{_by(config, 'dense_backward')} is wrong in layer "
                        f"{at + 1}: the gradient of its {what} is {given[place]:.4g} at {place}, "
                        f"but finite differences give {above:.4g}."
                    )
    return ""


def _step_mistake(config: Config, classes: int | None) -> str:
    classes = _likely_classes(config.loss) if classes is None else classes
    return _backpropagation_mistake(config, classes) or _penalty_mistake(config)


def check_gradients(config: Config | Callable[..., Any], data: Dataset | None = None) -> None:
    """Check a config's parts, and then backpropagation through them; or check just one part.

    It returns nothing if all is well. Otherwise it raises a ValueError that names the function,
    the input, what the function gave and what it should give. A table's `data` says which task
    the loss function must be right for.
    """
    if isinstance(config, Config):
        config, classes = config.renewed(), classes_in(config, data)
        found = [mistake_in(kind, getattr(config, kind), classes) for kind in PARTS]
        mistake = " ".join(filter(None, found)) or _step_mistake(config, classes)
    elif kinds := [kind for kind in PARTS if callable(config) and config in PARTS[kind].defined]:
        mistake = mistake_in(kinds[0], PARTS[kinds[0]].name_of(config))
    else:
        raise Refusal("check_gradients takes a Config, or a function that has been made a part")
    if mistake:
        raise Refusal(mistake)
