"""A network's prediction for a digit, the evidence for it, and its mistakes on a test set."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..model import Model
from ..runs.explanations import input_gradients
from ..runs.scoring import confusion, probabilities


@dataclass(frozen=True, eq=False)
class Reading:
    probabilities: Array  # (classes,)
    winner: int  # the predicted class
    rival: int  # the class with the second highest score
    lead: float  # the winner's score minus the rival's
    evidence: Array  # each input's part in that lead: gradient × input


def read_digit(model: Model, pixels: Array) -> Reading:
    """The prediction for one preprocessed digit, with its evidence against the runner-up.

    With no hidden layer the gradient is the difference of the two classes' weights, so the
    evidence is pixel × weight, and it adds up to the lead, apart from the biases.
    """
    row = pixels.reshape(1, -1)
    scores = model.scores(row)[0].astype(float)
    winner, rival = (int(number) for number in np.argsort(-scores, kind="stable")[:2])
    mix = np.zeros((1, len(scores)))
    mix[0, [winner, rival]] = 1, -1
    inputs = model.inputs(row)
    evidence = (input_gradients(model.network, inputs, mix) * inputs)[0]
    odds = probabilities(scores, model.config.loss)
    return Reading(odds, winner, rival, scores[winner] - scores[rival], evidence)


@dataclass(frozen=True, eq=False)
class Marks:
    """A model's predictions for a whole test set, beside the true classes."""

    truths: Array  # (examples,)
    answers: Array  # the predicted classes
    confidence: Array  # the probability given to each prediction
    matrix: Array  # the confusion matrix: (true class, predicted class)

    def joined(self, more: "Marks") -> "Marks":
        """These predictions, followed by those for a further part of the test set."""
        return Marks(
            np.concatenate([self.truths, more.truths]),
            np.concatenate([self.answers, more.answers]),
            np.concatenate([self.confidence, more.confidence]),
            self.matrix + more.matrix,
        )

    def surest_first(self, cell: tuple[int, int] | None = None) -> Array:
        """The rows in one cell of the confusion matrix, or every mistake, most confident first."""
        if cell:
            rows = np.flatnonzero((self.truths == cell[0]) & (self.answers == cell[1]))
        else:
            rows = np.flatnonzero(self.truths != self.answers)
        return rows[np.argsort(-self.confidence[rows], kind="stable")]


def mark(model: Model, x: Array, y: Array) -> Marks:
    """Predict the class of every example in a test set."""
    scores = np.concatenate([model.scores(part) for part in np.array_split(x, len(x) // 500 + 1)])
    odds = probabilities(scores.astype(float), model.config.loss)
    answers = scores.argmax(axis=1)
    return Marks(y, answers, odds.max(axis=1), confusion(y, answers, len(model.classes)))
