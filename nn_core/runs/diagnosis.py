"""What went wrong in a run, in plain words, with the evidence and a change that should help."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array
from ..config import Config
from ..datasets import Dataset
from ..network import forward
from .fitting import Run
from .scoring import sample

NEIGHBOURS = 5


@dataclass(frozen=True)
class Finding:
    name: str
    title: str
    evidence: str
    advice: str  # what the fix does, short enough for a button
    fix: dict[str, Any]  # settings to change

    def apply(self, config: Config) -> Config:
        overruled = {"changes": ()} if {"learning_rate", "l2"} & set(self.fix) else {}
        return config.replace(**{"off": (), **overruled, **self.fix})


def neighbours_score(data: Dataset) -> float:
    """What is there to be learnt: the score of asking each example's nearest neighbours.

    It tells a network that falls short from data too noisy for anything to do better.
    """
    x, y = data.inputs(sample(data.x_train, 600)), sample(data.y_train, 600)
    if len(x) <= 2 * NEIGHBOURS or not y.var():
        return 0.0
    distances = (x**2).sum(axis=1) - 2 * x @ x.T  # squared, less a constant in each row
    np.fill_diagonal(distances, np.inf)
    votes = y[np.argpartition(distances, NEIGHBOURS, axis=1)[:, :NEIGHBOURS]]
    if not data.classes:
        return float(1 - ((votes.mean(axis=1) - y) ** 2).mean() / y.var())
    return float(((votes == y[:, None]).mean(axis=1) > 0.5).mean())


def _usual_rate(config: Config) -> float:
    rate = {"sgd": 0.1, "momentum": 0.02, "adam": 0.005}[config.optimizer]
    rate /= 5 if config.loss == "squared" else 1
    if config.pixels == "raw":
        rate /= 255 if config.optimizer == "adam" else 255**2
    return min(rate, 0.5 / config.l2) if config.l2 else rate


def _rates(config: Config) -> list[float]:
    return [config.learning_rate, *(rate for _, rate, _ in config.changes)]


def _round(value: float) -> float:
    return max(float(f"{value:.1g}"), 1e-12)


def _lower_rate(config: Config) -> tuple[str, dict[str, Any]]:
    rate = _round(min(max(_rates(config)) / 5, _usual_rate(config)))
    return f"Lower the learning rate to {rate:g}", {"learning_rate": rate}


def _shown(run: Run, accuracy: float) -> str:
    return f"{accuracy:.0%}" if run.data.classes else f"R² {accuracy:.2f}"


def _losses_since(run: Run, share: float) -> Array:
    """The training losses recorded from some share of the way through the run."""
    since = share * run.history[-1].step
    return np.array([scores.train_loss for scores in run.history if scores.step >= since])


def _diverged(run: Run) -> Finding | None:
    first, last = run.history[0].train_loss, run.history[-1].train_loss
    if run.diverged_at is not None:
        title = f"Diverged at step {run.diverged_at:,}"
        evidence = f"The loss went from {first:.3g} to more than a trillion"
    elif last > 10 * max(first, 0.1):
        title, evidence = "Diverged", f"The loss rose from {first:.3g} to {last:.3g}"
    else:
        return None
    evidence += ": each step overshoots, and the next must correct a bigger error."
    return Finding("diverged", title, evidence, *_lower_rate(run.config))


def _identical(run: Run) -> Finding | None:
    first = run.snapshot.network.weights[0]
    if (
        not run.config.hidden
        or first.shape[1] < 2
        or not np.allclose(first, first[:, :1], atol=1e-5)
    ):
        return None
    if run.config.init != "zeros":
        return None
    evidence = (
        f"All {first.shape[1]} nodes of the first layer have the same weights. "
        "They started equal, so every step treats them alike."
    )
    return Finding("identical", "Identical neurons", evidence, "Start at random", {"init": "auto"})


def _dead(run: Run) -> Finding | None:
    if run.config.activation != "relu" or _over_penalised(run):
        return None
    values = forward(run.snapshot.network, run.data.inputs(sample(run.data.x_train, 500)))
    for layer, outputs in enumerate(values[1:-1], 1):
        dead, width = int((outputs.max(axis=0) == 0).sum()), outputs.shape[1]
        if dead >= width / 2:
            evidence = (
                f"{dead} of the {width} nodes in layer {layer} give 0 for every example checked, "
                "so no gradient reaches them."
            )
            rate = _round(min(run.config.learning_rate, _usual_rate(run.config)))
            if max(_rates(run.config)) > 5 * _usual_rate(run.config):
                evidence += " A learning rate this high knocks them out."
            fix = {"activation": "leaky_relu", "learning_rate": rate}
            return Finding("dead", "Dead ReLUs", evidence, f"Use leaky ReLU at rate {rate:g}", fix)
    return None


def _oscillating(run: Run, falls_short: bool) -> Finding | None:
    late = _losses_since(run, 0.25)
    if len(late) < 8 or _rates(run.config)[-1] < 3 * _usual_rate(run.config):
        return None
    # Against the loss of a guess, so that the jitter of a nearly perfect fit raises no alarm.
    guess = np.log(len(run.data.classes)) if run.config.loss == "softmax" else 0.5
    if np.median(np.abs(np.diff(late))) < (0.025 if falls_short else 0.05) * guess:
        return None
    evidence = (
        f"Late in the run the training loss still jumps between {late.min():.2g} and "
        f"{late.max():.2g}: the steps are too big to settle."
    )
    return Finding("oscillating", "Oscillating", evidence, *_lower_rate(run.config))


def _overfitting(run: Run) -> Finding | None:
    final, config = run.final, run.config
    best = min(run.history, key=lambda scores: scores.test_loss)
    rose = run.history[-1].test_loss > 1.1 * best.test_loss + 0.02
    if not (rose and final.train_accuracy - final.test_accuracy > 0.06):
        return None
    evidence = (
        f"It scores {_shown(run, final.train_accuracy)} on training examples but "
        f"{_shown(run, final.test_accuracy)} on new ones, and the test loss has risen since "
        f"step {best.step:,}."
    )
    l2 = _round(min(max(5 * config.l2, 0.01), 1e6))
    return Finding("overfitting", "Overfitting", evidence, f"Raise lambda to {l2:g}", {"l2": l2})


def _over_penalised(run: Run) -> bool:
    size = 255**2 if run.config.pixels == "raw" else 1
    return run.config.l2 / size >= 0.02 or run.config.l1 >= 0.01


def _falling_short(run: Run, possible: float) -> Finding:
    """Why a calm run does badly even on the examples that it learns from."""
    config, usual = run.config, _usual_rate(run.config)
    evidence = (
        f"Training reaches {_shown(run, run.final.train_accuracy)}, but about "
        f"{_shown(run, possible)} is possible on this data. "
    )

    def found(name: str, why: str, advice: str, **fix: Any) -> Finding:
        return Finding(name, name.replace("_", " ").capitalize(), evidence + why, advice, fix)

    wider = (16,) * max(len(config.hidden), 1)
    middle, last = _losses_since(run, 0.45)[[0, -1]]
    if _rates(config)[-1] < usual * min(0.4, 400 / config.steps):
        why, rate = "The steps are too small to get there.", _round(usual)
        return found("too_slow", why, f"Raise the learning rate to {rate:g}", learning_rate=rate)
    if _over_penalised(run):
        why = "The penalty keeps the weights too small."
        return found("underfitting", why, "Remove the penalty", l2=0, l1=0)
    if run.final.step < 200:
        return found("too_slow", "It stopped too early.", "Train for 3,000 steps", steps=3000)
    if not config.hidden or min(config.hidden) < 3:
        why = "The network is too small for this pattern."
        return found("underfitting", why, "Use 16 hidden nodes", hidden=wider)
    if config.activation == "linear":
        why = "Linear layers add up to one straight line."
        return found("underfitting", why, "Use ReLU", activation="relu")
    if max(_rates(config)) > 10 * usual:
        advice, fix = _lower_rate(config)
        return found("stuck", "Big steps threw it somewhere it cannot leave.", advice, **fix)
    if last < 0.9 * middle and config.steps <= 25_000:
        why = "The loss is still falling."
        return found("too_slow", why, "Train four times as long", steps=4 * config.steps)
    why = "The loss has gone flat."
    if min(config.hidden) < 16:
        return found("stuck", why, "Use 16 hidden nodes", hidden=wider)
    if config.optimizer != "adam" or config.init != "auto":
        fix = {"optimizer": "adam", "learning_rate": 0.005, "init": "auto"}
        return found("stuck", why, "Use Adam from a usual start", **fix)
    return found("stuck", why, "Try another start", seed=(config.seed + 1) % 2**32)


@np.errstate(all="ignore")
def diagnose(run: Run) -> Finding | None:
    """The main thing wrong with a finished run, or None. Causes are tried before symptoms."""
    if finding := _diverged(run) or _identical(run):
        return finding
    possible = neighbours_score(run.data)
    # The history, unlike the final figures, takes no notice of neurons switched off.
    falls_short = max(scores.train_accuracy for scores in run.history[-3:]) < possible - 0.05
    finding = (_dead(run) if falls_short else None) or _oscillating(run, falls_short)
    return finding or (_falling_short(run, possible) if falls_short else _overfitting(run))


def clean_bill(run: Run) -> tuple[str, str]:
    """A title and a sentence for a run in which `diagnose` finds nothing."""
    return "No fault found", f"It scores {_shown(run, run.final.train_accuracy)} in training."
