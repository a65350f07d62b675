"""What a lesson can ask about a finished run, for its challenge and its claims."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..runs import Run
from ..runs.scoring import class_scores, scores_for

SHIFT = 3


def _shifted_accuracy(run: Run) -> float:
    moved = np.zeros((len(run.data.x_test), 28, 28), np.uint8)
    moved[:, :, SHIFT:] = run.data.x_test.reshape(-1, 28, 28)[:, :, :-SHIFT]
    scores = scores_for(run.network, run.data, moved.reshape(-1, 784))
    return float((class_scores(scores).argmax(axis=1) == run.data.y_test).mean())


def _border_noise(run: Run) -> float:
    """The spread of the weights on the top row of pixels, where there is almost never ink."""
    return float(run.network.weights[0][:28].std())


@dataclass(frozen=True)
class Measure:
    label: str
    take: Callable[[Run], float]
    style: str = ".3g"
    mnist_only: bool = False


MEASURES = {
    "train_accuracy": Measure("Training accuracy", lambda run: run.final.train_accuracy, ".1%"),
    "test_accuracy": Measure("Test accuracy", lambda run: run.final.test_accuracy, ".1%"),
    "first_loss": Measure("First loss", lambda run: run.history[0].train_loss, ".4g"),
    "train_loss": Measure("Training loss", lambda run: run.final.train_loss),
    "test_loss": Measure("Test loss", lambda run: run.final.test_loss),
    "hidden_nodes": Measure("Hidden nodes", lambda run: sum(run.config.hidden), "g"),
    "learning_rate": Measure("Learning rate", lambda run: run.config.learning_rate, "g"),
    "l2": Measure("Lambda", lambda run: run.config.l2, "g"),
    "border_noise": Measure("Noise on the blank border", _border_noise, ".2g", True),
    "shifted_accuracy": Measure(
        f"Accuracy {SHIFT} pixels off centre", _shifted_accuracy, ".1%", True
    ),
}


@dataclass(frozen=True)
class Bounds:
    at_least: float = -np.inf
    at_most: float = np.inf

    def hold(self, value: float) -> bool:
        return self.at_least <= value <= self.at_most

    def describe(self, style: str) -> str:
        parts = [("at least", self.at_least), ("at most", self.at_most)]
        return " and ".join(f"{word} {end:{style}}" for word, end in parts if np.isfinite(end))


def meets(run: Run, conditions: Mapping[str, Bounds]) -> bool:
    return run.diverged_at is None and all(
        bounds.hold(MEASURES[name].take(run)) for name, bounds in conditions.items()
    )


def check(run: Run, goal: Mapping[str, Bounds]) -> dict[str, Any]:
    """Whether a run meets a goal, with a line for each measure, as the live view shows them."""
    lines = []
    for name, bounds in goal.items() if run.diverged_at is None else ():
        measure = MEASURES[name]
        value = measure.take(run)
        lines.append(
            {
                "label": measure.label,
                "value": f"{value:{measure.style}}",
                "met": bounds.hold(value),
                "needs": bounds.describe(measure.style),
            }
        )
    return {"met": bool(lines) and all(line["met"] for line in lines), "lines": lines}
