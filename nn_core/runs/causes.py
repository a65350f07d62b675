"""Why a run may do badly. Each cause looks for its own signs, and offers a change of settings.

A cause is given the run, and its config with the fixes of earlier causes already made.
"""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ..activations import ACTIVATIONS
from ..arrays import Array
from ..config import Config
from ..datasets import FEATURES
from ..losses import LOSSES, loss_function
from ..network import backward, forward
from ..own.checking import own_mistakes
from .anatomy import gradient_sizes
from .explanations import silent_nodes
from .fitting import Run
from .remedies import (
    ENOUGH_STEPS,
    RARE_LAMBDA,
    Finding,
    found,
    last_lambda,
    last_resort,
    lower_rate,
    number,
    rates_used,
    raw_pixel_factor,
    rounded,
    sets_own_scale,
    shrinks_gradients,
    usual_rate,
    wider,
)
from .scoring import weighted_sample
from .standards import Standard, linear_score, nearest_score

_CHECKED = 300  # training examples on which nodes and gradients are checked


def _late_losses(run: Run, share: float) -> Array:
    """The training losses recorded after the first `share` of the run's steps."""
    since = share * run.history[-1].step
    return np.array([scores.train_loss for scores in run.history if scores.step >= since])


def _even_loss(run: Run) -> float:
    """The loss of a network whose scores are all 0."""
    _, targets, weights = weighted_sample(run.config, run.data)
    return float(loss_function(run.config.loss, weights)(np.zeros_like(targets), targets)[0])


def _is_under(loss: float, share: float, other: float) -> bool:
    """Whether one loss is under a share of another. A user's own loss may be negative."""
    return loss < (share if other >= 0 else 2 - share) * other


def wrong_slope(run: Run) -> Finding | None:
    """An own part that fails the gradient check. No change of settings would mend that."""
    if not (said := own_mistakes(run.config, len(run.data.classes))):
        return None
    title = "Wrong direction" if list(said) == ["optimizer"] else "Wrong slope"
    return found("wrong_slope", " ".join(said.values()), title=title)


def jumpiness(run: Run) -> float:
    """The median change in the loss late in the run, relative to the loss of a blind guess."""
    late = _late_losses(run, 0.25)
    if len(late) < 8:
        return 0.0
    changes = np.diff(late)
    scale = _even_loss(run)
    if LOSSES[run.config.loss].own:  # which need not be 0 at its best, nor above 0 for a guess
        scale = max(abs(scale), float(np.ptp(_late_losses(run, 0))))
    return float(np.median(np.abs(changes)) * (changes.max() > 0) / (scale + 1e-9))


def blew_up(run: Run) -> bool:
    """Whether the loss overflowed, or ended far above both its start and its middle."""
    first, last = run.history[0].train_loss, run.history[-1].train_loss
    middle = run.history[len(run.history) // 2].train_loss
    return run.diverged_at is not None or last > 10 * max(abs(first), abs(middle), 0.1)


def input_scale(run: Run, config: Config, standard: Standard) -> Finding | None:
    if config.pixels != "raw" or max(rates_used(config)) < 10 * usual_rate(config):
        return None
    if (times := raw_pixel_factor(config)) == 1:
        return None
    why = f"Pixel values up to 255 act like a learning rate {times:,} times as large"
    if run.diverged_at is None:
        why += f". The training loss ends at {number(standard.scores.train_loss)}"
    return found("input_scale", f"{why}.", "Scale pixels to 0–1", "Inputs too large", pixels="unit")


def ravine(run: Run, config: Config, standard: Standard) -> Finding | None:
    if config.scaled:
        return None
    why = "The input x is large and off centre, so the loss is far steeper in one direction "
    why += "than in another."
    return found("ravine", why, "Standardise the input", "Input not standardised", scaled=True)


def diverged(run: Run, config: Config, standard: Standard) -> Finding | None:
    if not blew_up(run) or config.pixels != run.config.pixels:
        return None
    first, last = run.history[0].train_loss, run.history[-1].train_loss
    title = "Diverged"
    if run.diverged_at is not None:
        title, last = f"Diverged at step {run.diverged_at:,}", math.inf
    why = f"The loss went from {number(first)} to {number(last)}. The learning rate is too high: "
    why += "each update overshoots the minimum by more than the one before."
    if config.has_own_code:
        why = f"The loss began at {number(first)}, and " if math.isfinite(first) else "The loss "
        why += "became huge or not a number. " if math.isinf(last) else f"ends at {number(last)}. "
        why += "The learning rate may be too high, or a function of your own may go wrong for "
        why += "some values, as exp does for large ones and log does for 0."
    return lower_rate("diverged", why, config, title)


def identical(run: Run, config: Config, standard: Standard) -> Finding | None:
    first = run.snapshot.network.weights[0]
    if not config.widths or config.init != "zeros":
        return None
    if first.shape[1] > 1 and np.allclose(first, first[:, :1], atol=1e-5):
        kind = "filters" if config.conv else "nodes"
        why = f"All {first.shape[1]} {kind} in layer 1 were initialized to zero, "
        why += "so they get equal gradients and keep equal weights."
        return found("identical", why, "Initialize at random", f"Identical {kind}", init="auto")
    if not first.any():
        why = (
            "The first layer's weights were initialized to zero, and no gradient has reached them."
        )
        return found("zero_start", why, "Initialize at random", "Stuck at zero", init="auto")
    return None


def missing_inputs(run: Run, config: Config, standard: Standard) -> Finding | None:
    plane = run.data.plane
    missing = [name for name in ("x1", "x2") if name not in config.features]
    if not (plane and missing):
        return None
    if (
        standard.part != "training"
        and nearest_score(run.data, bool(standard.balance)) >= standard.level.par - standard.slack
    ):
        return None
    names = " or ".join(plane.axes[name == "x2"] for name in missing)
    advice = f"Add {names.replace(' or ', ' and ')}"
    features = tuple(name for name in FEATURES if name in (*missing, *config.features))
    why = f"The network is not given {names} as an input feature."
    return found("missing_inputs", why, advice, features=features)


def dead(run: Run, config: Config, standard: Standard) -> Finding | None:
    if not ACTIVATIONS[config.activation].can_die or config.init != run.config.init:
        return None
    if config.pixels != run.config.pixels or penalised(run, config, standard) or blew_up(run):
        return None
    inputs, *_ = weighted_sample(run.config, run.data, _CHECKED)
    for layer, nodes in enumerate(silent_nodes(run.snapshot.network, inputs), 1):
        silent, width = int(nodes.sum()), len(nodes)
        if silent >= width / 2:
            kind = "filters" if layer <= len(config.conv) else "nodes"
            why = (
                f"In layer {layer}, {silent} of {width} {kind} output 0 for every example checked, "
            )
            why += "so they get no gradient to learn from."
            title = "Dead nodes" if ACTIVATIONS[config.activation].own else "Dead ReLUs"
            return found("dead", why, "Use leaky ReLU", title, activation="leaky_relu")
    return None


def big_steps(run: Run, config: Config, standard: Standard) -> Finding | None:
    usual, late = usual_rate(config), _late_losses(run, 0.25)
    same_steps = config.pixels == run.config.pixels
    is_own = bool(sets_own_scale(config))
    is_unchanged = rates_used(config) == rates_used(run.config)  # or an earlier fix has lowered it
    is_high = is_unchanged if is_own else rates_used(config)[-1] >= 3 * usual
    if same_steps and is_high and jumpiness(run) >= 0.025:
        why = f"The loss still jumps between {number(late.min())} and {number(late.max())}: "
        why += f"the learning rate {'may be' if is_own else 'is'} too high for it to settle."
        return lower_rate("oscillating", why, config, "Oscillating loss")
    if max(rates_used(config)) >= 8 * usual and not is_own:
        times = max(rates_used(config)) / usual
        why = f"The learning rate is {times:,.0f} times the usual one for these settings."
        return lower_rate("big_steps", why, config, "Learning rate too high")
    return None


def penalised(run: Run, config: Config, standard: Standard) -> Finding | None:
    is_table = not (run.data.is_drawn or run.data.is_images)
    if is_table and standard.balance and last_lambda(config) <= RARE_LAMBDA and not config.l1:
        return None  # or the advice for a memorised class would be undone
    size = 255**2 if config.pixels == "raw" and raw_pixel_factor(config) > 1 else 1
    heavy = last_lambda(config) / size >= 0.02 or config.l1 >= 0.005
    felt = standard.scores.penalty > 0.15 * abs(standard.scores.train_loss)
    is_own = LOSSES[config.loss].own  # then lambda's size says nothing by itself
    if blew_up(run) or not ((heavy and (felt or not is_own)) or (felt and config.init == "auto")):
        return None
    fix = {name: 0.0 for name, value in (("l2", last_lambda(config)), ("l1", config.l1)) if value}
    keeps = "may keep" if is_own else "keeps"
    why = f"The regularisation penalty {keeps} the weights too small to fit the data."
    return Finding("underfitting", "Underfitting", why, "Remove the penalty", fix)


def too_narrow(run: Run, config: Config, standard: Standard) -> Finding | None:
    narrowest = min(config.hidden, default=0)
    if not 0 < narrowest < min(max(4, len(run.data.classes)), 10):
        return None
    why = f"A hidden layer of only {narrowest} node{'s' * (narrowest > 1)} "
    why += "limits the patterns that the network can fit."
    return Finding("underfitting", "Underfitting", why, *wider(config))


def few_filters(run: Run, config: Config, standard: Standard) -> Finding | None:
    if not 0 < (fewest := min(config.conv, default=0)) < 4:
        return None
    why = f"A convolution with only {fewest} filter{'s' * (fewest > 1)} "
    why += "limits the patterns that the network can detect."
    conv = tuple(max(filters, 8) for filters in config.conv)
    return found("underfitting", why, "Use at least 8 filters a layer", conv=conv)


def heavy_dropout(run: Run, config: Config, standard: Standard) -> Finding | None:
    heard = min(config.hidden, default=math.inf) * (1 - config.dropout)
    if blew_up(run) or not (config.widths and config.dropout):
        return None
    if config.dropout <= 0.5 and heard >= 8:
        return None
    why = f"Dropout switches off {config.dropout:.0%} of the hidden nodes at each step, "
    why += "which leaves too few to learn well."
    return found("underfitting", why, "Turn dropout off", dropout=0.0)


def no_bend(run: Run, config: Config, standard: Standard) -> Finding | None:
    data = run.data
    if config.conv or (config.hidden and config.activation != "linear"):  # nor is pooling linear
        return None
    if data.is_images and data.level and config.loss != "squared":
        return None  # par is what a linear network gets
    if (
        standard.part != "training"
        and linear_score(data, bool(standard.balance)) >= standard.level.par - standard.slack / 2
    ):
        return None
    if config.hidden:
        why = "With a linear activation function, the whole network is just a linear model."
        return found("underfitting", why, "Use ReLU", activation="relu")
    advice, fix = wider(config)
    if config.activation in ("linear", "sigmoid") or config.init == "zeros":
        advice, fix = (
            f"{advice}, ReLU and random weights",
            fix | {"activation": "relu", "init": "auto"},
        )
    why = "With no hidden layer, the network is a linear model: just a weighted sum of its inputs."
    return Finding("underfitting", "Underfitting", why, advice, fix)


@np.errstate(all="ignore")
def _fading(run: Run) -> str:
    """Describe a vanishing gradient, with the ratio that the Gradients picture shows, if any."""
    network, (inputs, targets, weights) = run.kept.network, weighted_sample(run.config, run.data)
    sizes = gradient_sizes(network, forward(network, inputs), targets, run.config.loss, weights)
    ratio = sizes[-1] / sizes[0]
    if not ratio >= 2:  # tiny weights shrink the later layers' inputs, and so their gradients too
        return "During backpropagation, little of the gradient reaches the first layers."
    times = f"{float(f'{ratio:.2g}'):,.7g}" if ratio < 1e6 else "over a million"
    return f"The gradient is {times} times smaller at the first layer than at the last."


def vanishing(run: Run, config: Config, standard: Standard) -> Finding | None:
    starts_small = config.init == "small" and not config.is_normalised
    if len(run.config.widths) < 2 or not (shrinks_gradients(config) or starts_small):
        return None
    if max(rates_used(config)) >= 8 * usual_rate(config) or penalised(run, config, standard):
        return None  # those flatten gradients too
    inputs, targets, weights = weighted_sample(run.config, run.data, _CHECKED)
    values = forward(run.snapshot.network, inputs)
    slope = loss_function(config.loss, weights)(values[-1], targets)[1]
    first, *_, last = map(np.linalg.norm, backward(run.snapshot.network, values, slope).sums)
    if not first < last / 20:
        return None
    advice, fix = "Use tanh", {"activation": "tanh"}
    if not shrinks_gradients(config):
        advice, fix = "Use He initialization", {"init": "auto"}
    return Finding("vanishing", "Vanishing gradients", _fading(run), advice, fix)


def deep_sigmoids(run: Run, config: Config, standard: Standard) -> Finding | None:
    """Gradients that will vanish as soon as whatever else is wrong has been fixed."""
    if not shrinks_gradients(config) or len(config.widths) < 3:
        return None
    why = "The activation function's slope is at most "
    why += f"{number(ACTIVATIONS[config.activation].steepest)}, "
    why += f"so each of the {len(config.widths)} hidden layers shrinks the gradient."
    return found("vanishing", why, "Use tanh", "Vanishing gradients", activation="tanh")


def bad_start(run: Run, config: Config, standard: Standard) -> Finding | None:
    first, even = run.history[0].train_loss, _even_loss(run)
    if config.init != "auto" and first > 3 * even > 0:
        why = f"The initial weights gave a loss of {number(first)}, "
        why += f"where all-zero weights would give {number(even)}."
    elif config.init in ("small", "large") and config.widths:
        why = f"The initial weights were very {config.init} for layers of this size."
    else:
        return None
    return found("bad_start", why, "Use He initialization", "Poor initialization", init="auto")


def no_biases(run: Run, config: Config, standard: Standard) -> Finding | None:
    if config.bias or run.data.is_images:
        return None
    why = "Without biases, each node's weighted sum is a line that must pass through the origin."
    if (curve := run.data.curve) and curve.centre:
        why = f"Without biases, each weighted sum must cross zero at x = {curve.centre:g}, "
        why += f"where the input, {curve.input_name}, is 0."
    return found("underfitting", why, "Turn biases on", bias=True)


def small_steps(run: Run, config: Config, standard: Standard) -> Finding | None:
    usual = usual_rate(config)
    if blew_up(run) and config.pixels == run.config.pixels:
        return None
    if sets_own_scale(config) or rates_used(config)[-1] >= usual * min(0.4, 1000 / config.steps):
        return None
    advice = f"Raise the learning rate to {number(rounded(usual))}"
    why = "Each update changes the weights too little for training to finish in time."
    return found("too_slow", why, advice, "Learning rate too low", learning_rate=rounded(usual))


def few_steps(run: Run, config: Config, standard: Standard) -> Finding | None:
    if config.steps >= 200 or blew_up(run):
        return None
    why = f"Training stopped after only {config.steps:,} step{'s' * (config.steps > 1)}."
    advice = f"Train for {ENOUGH_STEPS:,} steps"
    return found("too_slow", why, advice, "Too few steps", steps=ENOUGH_STEPS)


Cause = Callable[[Run, Config, Standard], Finding | None]

# Any one of these is enough to spoil a run, so all that are found are fixed together.
OBSTACLES = (
    input_scale,
    diverged,
    ravine,
    identical,
    missing_inputs,
    vanishing,
    dead,
    big_steps,
    penalised,
    no_bend,
    heavy_dropout,
    too_narrow,
    few_filters,
    deep_sigmoids,
    bad_start,
    no_biases,
    small_steps,
    few_steps,
)


def harmed_by_hand(run: Run) -> Finding | None:
    """A weight set by hand raised the loss, and training has not brought it back down."""
    edited, last = {edit[0] for edit in run.config.hand}, run.history[-1]
    if run.diverged_at is not None or (run.kept is not run.snapshot and not blew_up(run)):
        return None
    for before, after in pairwise(run.history):
        lowest = min(after.train_loss, last.train_loss)
        stays_higher = lowest > before.train_loss + 0.1 * abs(before.train_loss)
        if after.step in edited and stays_higher:
            why = f"A weight set by hand at step {after.step:,} raised the training loss from "
            why += f"{number(before.train_loss)} to {number(after.train_loss)}"
            why += "." if after is last else f", and it ends at {number(last.train_loss)}."
            earlier = tuple(edit for edit in run.config.hand if edit[0] < after.step)
            return found("by_hand", why, "Undo the edit by hand", "Changed by hand", hand=earlier)
    return None


def shortcut(run: Run, standard: Standard) -> Finding | None:
    """The reason for a wide gap in accuracy, if the training backgrounds give the class away."""
    if run.config.shortcut < 0.5 or standard.scores.train_accuracy - standard.score < 0.1:
        return None
    why = "In training the background gives the class away, so the network learnt that."
    return found("shortcut", why, "Use random backgrounds", "Shortcut learning", shortcut=0.0)


def setback(run: Run, standard: Standard) -> Finding | None:
    """A run that ends worse than it was at some earlier step."""
    best = max(run.history, key=lambda scores: scores.train_accuracy)
    last = run.history[-1]
    if not best.train_accuracy - last.train_accuracy > 0.7 * standard.slack:
        return None
    if run.kept is not run.snapshot or not _is_under(best.train_loss, 0.9, last.train_loss):
        return None
    why = f"The training loss was {number(best.train_loss)} at step {best.step:,}, "
    why += f"but ends at {number(last.train_loss)}."
    if run.config.decay == "none":
        return found(
            "oscillating", why, "Use learning rate decay", "Oscillating loss", decay="linear"
        )
    return lower_rate("oscillating", why, run.config, "Oscillating loss")


def stalled(run: Run) -> Finding:
    """A run that scores too low, although no particular cause was found."""
    middle, last = _late_losses(run, 0.45)[[0, -1]]
    why = f"In the second half of the run the loss went from {number(middle)} to {number(last)}."
    is_falling = _is_under(last, 0.9, middle)
    name, title = ("too_slow", "Learning slowly") if is_falling else ("stuck", "Stuck")
    if own := sets_own_scale(run.config):
        why += f" The best learning rate depends on {own}, so try a sweep of learning rates."
        is_known = not LOSSES[run.config.loss].own  # or a small share of the loss may be a lot
        return found(name, why, title=title if is_known else "Low score")
    return Finding(name, title, why, *last_resort(run.config))
