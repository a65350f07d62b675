"""A finding, and the changes of settings that it may suggest. All stay within the app's limits."""

import math
from dataclasses import dataclass
from textwrap import fill
from typing import Any

import numpy as np

from ..activations import ACTIVATIONS
from ..config import Config
from ..config.ceilings import most_steps
from ..losses import LOSSES
from ..optimizers import OPTIMIZERS
from .fitting import Run
from .standards import Standard, linear_score

RARE_LAMBDA = 0.03  # keeps a network from memorising a table's rare class
ENOUGH_STEPS = 3000

Remedy = tuple[str, dict[str, Any]]  # advice, and the settings to change


@dataclass(frozen=True)
class Finding:
    name: str
    title: str
    evidence: str
    advice: str  # what the fix does, short enough for a button; empty if no setting should help
    fix: dict[str, Any]  # settings to change

    def __repr__(self) -> str:
        fix = ", ".join(f"{name}={value!r}" for name, value in self.fix.items())
        advice = f"\n {self.advice}: {fix}" if fix else ""
        return (
            f"<Finding: {self.title}\n {fill(self.evidence, 100, subsequent_indent=' ')}{advice}>"
        )

    def apply(self, config: Config) -> Config:
        overruled = {"changes": ()} if {"learning_rate", "l2"} & set(self.fix) else {}
        return config.varied(**{"off": (), **overruled, **self.fix})


def found(name: str, evidence: str, advice: str = "", title: str = "", **fix: Any) -> Finding:
    return Finding(name, title or name.replace("_", " ").capitalize(), evidence, advice, fix)


def number(value: float) -> str:
    """A number to two or three significant figures, with no exponent."""
    if value < 0:  # as a user's own loss can be
        return "below minus a trillion" if value <= -1e12 else f"−{number(-value)}"
    if value >= 1e12:
        return "over a trillion"
    if value >= 100:
        return f"{value:,.0f}"
    return np.format_float_positional(value, 3 if value >= 1 else 2, fractional=False, trim="-")


def rounded(value: float) -> float:
    return max(float(f"{value:.1g}"), 1e-12)


def rates_used(config: Config) -> list[float]:
    """Every learning rate that the run uses, in order."""
    later = (rate for step, rate, _ in config.changes if step < config.steps)
    return [config.learning_rate, *later]


def last_lambda(config: Config) -> float:
    """The last lambda that the run uses."""
    return [config.l2, *(l2 for step, _, l2 in config.changes if step < config.steps)][-1]


def shrinks_gradients(config: Config) -> bool:
    """Whether each hidden layer passes back only a part of its gradient, as a sigmoid does."""
    is_shallow = ACTIVATIONS[config.activation].steepest < 0.5
    return is_shallow and bool(config.widths) and not config.is_normalised


def raw_pixel_factor(config: Config) -> int:
    """The factor by which pixel values up to 255, in effect, multiply the learning rate."""
    if config.is_normalised and not config.conv:
        return 1  # the first layer's sums are standardised, whatever their size
    return 255 if OPTIMIZERS[config.optimizer].is_adaptive else 255**2


def sets_own_scale(config: Config) -> str:
    """The name of an own part that decides how large a step is, so that no rate is usual; or ""."""
    owns = [LOSSES[config.loss].own, OPTIMIZERS[config.optimizer].own]
    owns += config.own_pieces.values()
    activation = ACTIVATIONS[config.activation]
    if config.widths and activation.own and not 0.1 < activation.steepest < 3:
        owns.append(activation.own)
    return next((own.name for own in owns if own), "")


def usual_rate(config: Config) -> float:
    images = config.source.kind == "images"
    optimizer = OPTIMIZERS[config.optimizer]
    rate = optimizer.usual_rates[images]
    if not optimizer.is_adaptive:
        rate /= LOSSES[config.loss].steepness[images]
        if shrinks_gradients(config) and config.loss != "squared":
            rate /= max(ACTIVATIONS[config.activation].steepest, 0.01)
    rate *= math.sqrt(min(1, config.batch_size / (50 if images else 10)))
    if config.pixels == "raw":
        rate /= raw_pixel_factor(config)
    return min(rate, 0.5 / config.l2) if config.l2 else rate


def lower_rate(name: str, evidence: str, config: Config, title: str = "") -> Finding:
    highest = max(rates_used(config))
    rate = rounded(highest / 10 if sets_own_scale(config) else min(highest / 5, usual_rate(config)))
    advice = f"Lower the learning rate to {number(rate)}"
    return found(name, evidence, advice, title, learning_rate=rate)


def wider(config: Config) -> Remedy:
    """Layers wide enough for the data set, and no fewer than its own defaults have."""
    width = 64 if config.source.kind == "images" else 16
    depth = len(config.source.defaults.get("hidden", ())) or 1
    hidden = tuple(max(nodes, width) for nodes in config.hidden)
    hidden += (width,) * (depth - len(hidden))
    if len(hidden) == 1:
        return f"Use {hidden[0]} hidden nodes", {"hidden": hidden}
    return f"Use {len(hidden)} layers of {min(hidden)} nodes", {"hidden": hidden}


def last_resort(config: Config) -> Remedy:
    """A change that is still worth trying when no particular cause was found."""
    if config.steps < ENOUGH_STEPS / 4:
        return f"Train for {ENOUGH_STEPS:,} steps", {"steps": ENOUGH_STEPS}
    if config.distortion > max(0.5, config.source.defaults.get("distortion", 0)):
        return "Turn distortion off", {"distortion": 0.0}
    if config.widths:
        if shrinks_gradients(config):
            return "Use tanh", {"activation": "tanh"}
        if min(config.hidden, default=8) < 8:
            return wider(config)
        if config.init != "auto":
            return "Use He initialization", {"init": "auto"}
    if config.batch_size < (20 if config.is_normalised else 5):
        return "Use a batch size of 30", {"batch_size": 30}
    if config.widths and not OPTIMIZERS[config.optimizer].is_adaptive and config.pixels == "unit":
        rate = rounded(usual_rate(config.replace(optimizer="adam")))
        return "Use Adam", {"optimizer": "adam", "learning_rate": rate}
    if config.hidden and wider(config)[1]["hidden"] != config.hidden:
        return wider(config)
    if 4 * config.steps <= most_steps(config):
        return "Train four times as long", {"steps": 4 * config.steps}
    return "", {}


def for_memorised_class(run: Run) -> Remedy:
    """Class weights alone change little once the few training examples of a class are all right."""
    config, fix = run.config, {"class_weights": "balanced"}
    if config.rare_share and config.points < 2000 and not config.removed:
        also = "class weights and " * (config.class_weights == "none")
        return f"Use {also}2,000 points", fix | {"points": 2000}
    if run.data.is_drawn or run.data.is_images or last_lambda(config) >= 0.01:
        return ("Use class weights", fix) if config.class_weights == "none" else ("", {})
    if config.class_weights == "none":
        return f"Use class weights and a lambda of {RARE_LAMBDA}", fix | {"l2": RARE_LAMBDA}
    return f"Raise lambda to {RARE_LAMBDA}", {"l2": RARE_LAMBDA}


def against_overfitting(run: Run, standard: Standard) -> Remedy:
    """Suggest regularisation if the network has fitted noise, or else more training examples."""
    config, data = run.config, run.data
    best = max(scores.test_accuracy for scores in run.history)
    fitted_noise = standard.scores.train_accuracy > standard.level.best + 0.03
    lost_ground = best - standard.score > 0.04 and best > standard.level.par - standard.slack
    if data.level and data.is_images:
        size = min(10 * config.train_size, Config.train_size)
        if size > config.train_size:
            return f"Train on {size:,} {data.target_name}s", {"train_size": size}
    if data.is_standardised and config.distortion < 0.5 and config.source.kind == "images":
        return "Turn distortion on", {"distortion": 1.0}
    if fitted_noise and lost_ground and not standard.balance and last_lambda(config) < 0.005:
        return "Raise lambda to 0.01", {"l2": 0.01}
    if (data.is_drawn or data.preparation) and config.train_share < 0.5:
        return "Train on half of the examples", {"train_share": 0.5}
    if data.level and data.is_drawn and config.points <= 1000 and not config.removed:
        points = min(max(5 * config.points, 400), 2000)
        return f"Use {points:,} points", {"points": points}
    if standard.balance:
        return for_memorised_class(run)
    simpler_is_better = linear_score(data) > standard.score + standard.slack
    if simpler_is_better and last_lambda(config) < 0.03:
        return "Raise lambda to 0.05", {"l2": 0.05}
    return "", {}
