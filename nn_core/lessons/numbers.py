"""A lesson's number question: in homework, each student reads the answer from their own run.

Every answer is a figure that the player shows. Hand-ins rely on the dealing never changing.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..config import SETTINGS, Config
from ..config.controls import value_text
from ..config.kinds import SettingError
from ..config.table_choice import NO_TABLE, TableChoice
from ..losses import LOSSES
from ..runs import Run
from ..runs.anatomy import examine
from ..runs.metrics import lead_of_second
from ..runs.scoring import best_step, scores_for, weighted_sample

RATES = 5  # in the list from which a student picks
_NEAR_TIE = 0.75  # as in static/train/tabs/mistakes-figures.js, which picks the positive class


@dataclass(frozen=True)
class NumberQuestion:
    """The default suits any lesson: the training loss at a step that differs between students."""

    ask: str = "loss_at_step"
    settings: dict[str, str] = field(default_factory=dict)  # changes to the lesson's own run
    between: list[float] = field(default_factory=list)  # the range of its step, rates or threshold
    tolerance: float | None = None


class Key(NamedTuple):
    """One student's question, and its answer."""

    words: str
    answer: float  # NaN if the run has none, as when it diverges
    tolerance: float
    is_percentage: bool
    settings: dict[str, str]  # those of the run to look at that differ from the lesson's

    def accepts(self, number: float) -> bool:
        forms = (number, 100 * number) if self.is_percentage else (number,)
        return any(abs(form - self.answer) <= self.tolerance + 1e-12 for form in forms)


@dataclass(frozen=True)
class Dealt:
    """A question for one student."""

    question: NumberQuestion
    start: Config  # the lesson's own run, on their seed
    share: float  # from 0 to 1: where their step, rates or threshold lie in the question's range
    table: TableChoice = NO_TABLE

    def _within(self, share: float, digits: int) -> float:
        steps = self.start.steps
        low, high = self.question.between or (max(steps / 100, 1), max(steps / 5, min(steps, 10)))
        return float(f"{low * (high / low) ** share:.{digits}g}")

    @property
    def given(self) -> float:
        return self._within(self.share, 2)

    @property
    def rates(self) -> list[float]:
        """They span half the range, so the answer's place in the list differs too."""
        return [self._within((at / (RATES - 1) + self.share) / 2, 3) for at in range(RATES)]

    @property
    def runs(self) -> list[Config]:
        """The runs that give the answer. The student begins with the first."""
        settings = self.question.settings.items()
        run = self.start.replace(**{name: SETTINGS[name].parse(text) for name, text in settings})
        if self.question.ask == "diverging_rate":
            return [run.replace(learning_rate=rate) for rate in self.rates]
        if self.question.ask == "dead_nodes" and self.question.between:
            return [run.replace(learning_rate=self.given)]
        return [run]

    @property
    def last_step(self) -> int | None:
        """How far the runs must be trained, or None for all the way."""
        return math.ceil(self.given) if self.question.ask == "loss_at_step" else None

    def key(self, readings: Sequence[tuple[str, float]]) -> Key:
        """From what `read` gives for each of the runs."""
        kind, run = KINDS[self.question.ask], self.runs[0]
        words, answer = min(readings, key=lambda reading: reading[1])
        answer = 0.0 if answer == math.inf else answer
        tolerance = kind.tolerance if self.question.tolerance is None else self.question.tolerance
        tolerance *= abs(answer) if kind.is_relative else 1
        settings = {name: run.text(name) for name in run.differences(self.start)}
        words = f"{self._setting_up} {words}"
        return Key(words, answer, tolerance, self.question.ask == "recall_at_threshold", settings)

    @property
    def plain(self) -> "Dealt":
        """The question to ask instead, if this one has no answer for the student."""
        return replace(self, question=NumberQuestion(settings=self.question.settings))

    @property
    def _setting_up(self) -> str:
        """Which run the question is about."""
        run = self.runs[0]
        names = run.differences(self.start)
        names = [name for name in names if len(self.runs) == 1 or name != "learning_rate"]
        changes = [f"{SETTINGS[n].label} to {value_text(n, getattr(run, n))}" for n in names]
        more = f", and set {' and '.join(changes)}" if changes else ""
        return f"Start from the lesson's own settings{more}."


def _loss_at_step(run: Run, dealt: Dealt) -> tuple[str, float]:
    """The step is the first on the timeline from the dealt one, or the last before it diverged."""
    scores = next((each for each in run.history if each.step >= dealt.given), run.history[-1])
    words = (
        f"What is the training loss at step {scores.step:,}? Drag the timeline to that step, or "
        "use the arrow keys."
    )
    return words, scores.train_loss


def _diverging_rate(run: Run, dealt: Dealt) -> tuple[str, float]:
    rates = ", ".join(value_text("learning_rate", rate) for rate in dealt.rates)
    words = (
        f"What is the smallest of these learning rates that diverges: {rates}? Here that means "
        "that the training loss ends higher than it began. Type each rate into the box beside "
        "the slider, and answer 0 if none diverges."
    )
    first, last = run.history[0].train_loss, run.history[-1].train_loss
    return words, run.config.learning_rate if run.diverged_at or last > first else math.inf


def _dead_nodes(run: Run, _: Dealt) -> tuple[str, float]:
    words = (
        "When the run ends, how many hidden nodes are dead, in all the layers together? Open "
        "Layers and then Outputs, which counts each layer's dead nodes."
    )
    inputs, targets, weights = weighted_sample(run.config, run.data)
    dead = examine(run.kept.network, inputs, targets, run.config.loss, weights)["stuck"].sum()
    return words, math.nan if run.diverged_at else float(dead)


def _best_step(run: Run, _: Dealt) -> tuple[str, float]:
    words = (
        "At which step is the validation loss lowest? The loss curve marks it when the run ends."
    )
    step = best_step(run.history)
    return words, math.nan if run.diverged_at or step is None else float(step)


def _recall_at_threshold(run: Run, dealt: Dealt) -> tuple[str, float]:
    data = run.without_test().data
    if run.diverged_at or len(data.classes) != 2:
        return "", math.nan
    first, second = np.bincount(data.y_train, minlength=2)
    positive, threshold = int(first >= _NEAR_TIE * second), round(dealt.given, 2)
    words = (
        f"When the run ends, what is the recall of the positive class at threshold {threshold:g}, "
        "as a percentage? Open Mistakes, and move the threshold's slider to that value."
    )
    leads = lead_of_second(scores_for(run.network, data, data.x_test))[data.y_test == positive]
    found = (leads if positive else -leads) > math.log(threshold / (1 - threshold))
    return words, 100 * float(found.mean()) if len(found) else math.nan


class _Kind(NamedTuple):
    summary: str  # for the teacher's key
    read: Callable[[Run, Dealt], tuple[str, float]]
    tolerance: float
    is_relative: bool = False  # whether the tolerance is a share of the answer


KINDS = {
    "loss_at_step": _Kind("the training loss at a step of their own", _loss_at_step, 0.006, True),
    "diverging_rate": _Kind(
        "the smallest of their five learning rates that diverges", _diverging_rate, 0.001, True
    ),
    "dead_nodes": _Kind("how many nodes are dead", _dead_nodes, 0),
    "best_step": _Kind("the step with the lowest validation loss", _best_step, 0),
    "recall_at_threshold": _Kind(
        "the recall at a threshold of their own", _recall_at_threshold, 0.5
    ),
}


def read(run: Run, dealt: Dealt) -> tuple[str, float]:
    """The question's words, and what one of its runs gives."""
    return KINDS[dealt.question.ask].read(run, dealt)


def _need(question: NumberQuestion, config: Config, controls: Sequence[str]) -> str:
    """What the question needs that the lesson lacks, or ""."""
    ask, between = question.ask, question.between
    deals_rate = ask == "diverging_rate" or (ask == "dead_nodes" and between)
    needs = {
        "number.between": ask in ("diverging_rate", "recall_at_threshold") and not between,
        "learning_rate in run.controls": deals_rate and "learning_rate" not in controls,
        "hidden nodes with ReLU": ask == "dead_nodes"
        and not (config.hidden and config.activation == "relu" and not config.conv),
        "a validation_share": ask == "best_step" and not config.validation_share,
        "a loss function that gives probabilities": ask == "recall_at_threshold"
        and not LOSSES[config.loss].probability,
    }
    return next((need for need, is_lacking in needs.items() if is_lacking), "")


def checked(question: NumberQuestion, config: Config, controls: Sequence[str]) -> NumberQuestion:
    """Raise a SettingError unless the question can be asked of a run with that config."""
    if question.ask not in KINDS:
        raise SettingError("number.ask", f"can name only {', '.join(KINDS)}")
    if need := _need(question, config, controls):
        raise SettingError("number.ask", f"needs {need}")
    least, most = {
        "loss_at_step": (1, config.steps),
        "recall_at_threshold": (0.01, 0.99),
    }.get(question.ask, (1e-5, 10))
    ends = question.between
    if ends and not (len(ends) == 2 and least <= ends[0] <= ends[1] <= most):
        problem = f"must be two numbers from {least:g} to {most:g}, with the smaller first"
        raise SettingError("number.between", problem)
    if not 0 <= (question.tolerance or 0) < math.inf:
        raise SettingError("number.tolerance", "must be 0 or more")
    return question
