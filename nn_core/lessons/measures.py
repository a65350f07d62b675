"""What a lesson can ask about a finished run, for its challenge and its claims."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Array
from ..config.controls import significant
from ..network import Network, forward
from ..runs import Run
from ..runs.anatomy import gradient_sizes
from ..runs.explanations import silent_nodes
from ..runs.metrics import balanced_accuracy, per_class
from ..runs.scoring import class_scores, sample, scores_for, weighted_sample
from ..training import begin

SHIFT = 3


def shifted(digits: Array) -> Array:
    """Shift each digit, given as a row of pixels, `SHIFT` pixels to the right."""
    moved = np.zeros((len(digits), 28, 28), digits.dtype)
    moved[:, :, SHIFT:] = digits.reshape(-1, 28, 28)[:, :, :-SHIFT]
    return moved.reshape(digits.shape)


def _shifted_accuracy(run: Run) -> float:
    data = run.without_test().data
    scores = scores_for(run.network, data, shifted(data.x_test))
    return float((class_scores(scores).argmax(axis=1) == data.y_test).mean())


def _judged(run: Run) -> tuple[Array, Array, int]:
    """The true and the predicted classes of the validation set, or else of the test set."""
    data = run.without_test().data
    scores = class_scores(scores_for(run.network, data, data.x_test))
    return data.y_test, scores.argmax(axis=1), len(data.classes)


def _of_rarest(run: Run, which: int) -> float:
    """The precision (0) or the recall (1) of the class with the fewest training examples."""
    if not run.data.classes:
        return np.nan
    rarest = np.bincount(run.data.y_train, minlength=len(run.data.classes)).argmin()
    return float(per_class(*_judged(run))[which][rarest])


def _border_noise(network: Network) -> float:
    """The spread of the weights on the top row of pixels, where there is almost never ink."""
    return float(network.weights[0][:28].std())


def _dead_nodes(run: Run) -> float:
    silent = silent_nodes(run.network, run.data.inputs(sample(run.data.x_train)))
    return sum(int(layer.sum()) for layer in silent)


def _gradient_ratio(run: Run, network: Network) -> float:
    """How many times larger the last layer's gradient is than the first's."""
    inputs, targets, weights = weighted_sample(run.config, run.data)
    sizes = gradient_sizes(network, forward(network, inputs), targets, run.config.loss, weights)
    return float(sizes[-1] / sizes[0]) if sizes[0] else np.inf


@dataclass(frozen=True)
class Measure:
    label: str
    take: Callable[[Run], float]
    digits: int = 3  # significant digits to show
    is_share: bool = False
    mnist_only: bool = False

    def written(self, value: float, digits: int) -> str:
        if not math.isfinite(value):
            return "infinite" if value == np.inf else "not measured"
        return significant(value * (100 if self.is_share else 1), digits) + "%" * self.is_share

    def for_regression(self) -> "Measure":
        """With no classes, R² takes the place of accuracy."""
        return replace(self, label=self.label.replace("accuracy", "R²"), is_share=False)


MEASURES = {
    "train_accuracy": Measure("Training accuracy", lambda run: run.final.train_accuracy, 3, True),
    "test_accuracy": Measure("Test accuracy", lambda run: run.final.test_accuracy, 3, True),
    "first_loss": Measure("Initial loss", lambda run: run.history[0].train_loss, 4),
    "train_loss": Measure("Training loss", lambda run: run.final.train_loss),
    "test_loss": Measure("Test loss", lambda run: run.final.test_loss),
    "validation_accuracy": Measure(
        "Validation accuracy", lambda run: run.final.validation_accuracy, 3, True
    ),
    "validation_loss": Measure("Validation loss", lambda run: run.final.validation_loss),
    "precision": Measure("Precision of the rare class", lambda run: _of_rarest(run, 0), 3, True),
    "recall": Measure("Recall of the rare class", lambda run: _of_rarest(run, 1), 3, True),
    "balanced_accuracy": Measure(
        "Balanced accuracy",
        lambda run: balanced_accuracy(*_judged(run)) if run.data.classes else np.nan,
        is_share=True,
    ),
    "hidden_nodes": Measure("Hidden nodes", lambda run: sum(run.config.hidden), 4),
    "weights": Measure("Weights", lambda run: sum(w.size for w in run.network.weights), 9),
    "dead_nodes": Measure("Dead nodes", _dead_nodes, 4),
    "gradient_ratio": Measure(
        "Last layer's gradient ÷ first's, at the start",
        lambda run: _gradient_ratio(run, begin(run.config, run.data).network),
    ),
    "last_gradient_ratio": Measure(
        "Last layer's gradient ÷ first's, at the end", lambda run: _gradient_ratio(run, run.network)
    ),
    "largest_input": Measure(
        "Largest input", lambda run: float(run.data.inputs(sample(run.data.x_train)).max())
    ),
    "batch_size": Measure(
        "Batch size", lambda run: min(run.config.batch_size, len(run.data.x_train)), 4
    ),
    "learning_rate": Measure("Learning rate", lambda run: run.config.learning_rate, 6),
    "l2": Measure("Lambda", lambda run: run.config.l2, 6),
    "first_border_noise": Measure(
        "Border noise at the start",
        lambda run: _border_noise(begin(run.config, run.data).network),
        2,
        mnist_only=True,
    ),
    "border_noise": Measure(
        "Border noise at the end", lambda run: _border_noise(run.network), 2, mnist_only=True
    ),
    "shifted_accuracy": Measure(
        f"Accuracy on digits shifted {SHIFT} pixels",
        _shifted_accuracy,
        is_share=True,
        mnist_only=True,
    ),
}


@dataclass(frozen=True)
class Bounds:
    at_least: float = -np.inf
    at_most: float = np.inf

    def hold(self, value: float) -> bool:
        return bool(self.at_least <= value <= self.at_most)


def meets(run: Run, conditions: Mapping[str, Bounds]) -> bool:
    return run.diverged_at is None and all(
        bounds.hold(MEASURES[name].take(run)) for name, bounds in conditions.items()
    )


def _line(run: Run, measure: Measure, bounds: Bounds) -> dict[str, Any]:
    if not run.data.classes:
        measure = measure.for_regression()
    value, digits = measure.take(run), measure.digits
    # A near miss gets more digits, or it would read "0.35, needs at most 0.35".
    while bounds.hold(float(f"{value:.{digits}g}")) != bounds.hold(value):
        digits += 1
    ends = [("at least", bounds.at_least), ("at most", bounds.at_most)]
    if measure.is_share and bounds.at_most > 1:  # no limit at all
        ends.pop()
    needs = [f"{word} {measure.written(end, 10)}" for word, end in ends if math.isfinite(end)]
    return {
        "label": measure.label,
        "value": measure.written(value, digits),
        "met": bounds.hold(value),
        "needs": " and ".join(needs),
    }


def check(run: Run, goal: Mapping[str, Bounds]) -> dict[str, Any]:
    """Whether a run meets a goal, with a line for each measure, as the live view shows them.

    On a run with validation, a goal for the test is judged on validation instead.
    """
    if run.data.judged_on == "validation":
        run = run.without_test()
        goal = {name.replace("test_", "validation_"): bounds for name, bounds in goal.items()}
    if run.diverged_at is not None:
        return {"met": False, "lines": []}
    lines = [_line(run, MEASURES[name], bounds) for name, bounds in goal.items()]
    return {"met": all(line["met"] for line in lines), "lines": lines}
