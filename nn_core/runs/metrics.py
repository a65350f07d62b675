"""Measures of a classifier that a rare class cannot hide from: precision, recall and the AUC."""

import math
from typing import Any

import numpy as np

from ..arrays import Array
from .fitting import Run
from .scoring import class_scores, confusion, scores_for


@np.errstate(invalid="ignore")
def per_class(answers: Array, predicted: Array, classes: int) -> tuple[Array, Array, Array]:
    """Each class's precision, its recall, and how many examples truly belong to it.

    Precision is the share of the predictions of a class that are right, and is NaN if there are
    none. Recall is the share of a class's examples that are found, and is NaN if there are none.
    """
    matrix = confusion(answers, predicted, classes)
    right, count = matrix.diagonal(), matrix.sum(axis=1)
    return right / matrix.sum(axis=0), right / count, count


def balanced_accuracy(answers: Array, predicted: Array, classes: int) -> float:
    """The mean recall of the classes that are present, so that each counts equally."""
    _, recall, count = per_class(answers, predicted, classes)
    return float(recall[count > 0].mean()) if count.any() else math.nan


def auc(is_positive: Array, scores: Array) -> float:
    """The area under the ROC curve, or NaN unless there are examples of both classes.

    It is the chance that a positive example scores higher than a negative one. A tie counts half.
    """
    is_positive = np.asarray(is_positive, bool)
    positives, negatives = scores[is_positive], np.sort(scores[~is_positive])
    if not len(positives) or not len(negatives) or np.isnan(scores).any():
        return math.nan
    below = np.searchsorted(negatives, positives, "left")
    not_above = np.searchsorted(negatives, positives, "right")
    return float((below + not_above).mean() / 2 / len(negatives))


def lead_of_second(scores: Array) -> Array:
    """How far the second of two classes is ahead. With cross-entropy, this is its log odds."""
    return scores[:, 0] if scores.shape[1] == 1 else scores[:, 1] - scores[:, 0]


@np.errstate(all="ignore")  # a network about to diverge may overflow
def class_report(run: Run) -> dict[str, Any]:
    """Each class's precision, recall and count on the test set and, with two classes, the AUC."""
    data = run.data
    if not data.classes:
        return {}

    def defined(figure: float) -> float | None:
        return None if math.isnan(figure) else float(figure)

    scores = scores_for(run.network, data, data.x_test)
    figures = per_class(data.y_test, class_scores(scores).argmax(axis=1), len(data.classes))
    report: dict[str, Any] = {
        "per_class": {
            name: {"precision": defined(precision), "recall": defined(recall), "count": int(count)}
            for name, precision, recall, count in zip(data.classes, *figures, strict=True)
        }
    }
    if len(data.classes) == 2:
        report["auc"] = defined(auc(data.y_test == 1, lead_of_second(scores)))
    return report
