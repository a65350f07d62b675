"""A run's figures when its classes differ in size, so that plain accuracy would mislead."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from .fitting import Run
from .metrics import auc, balanced_accuracy, per_class
from .scoring import RARE, class_scores, rare_classes, rows_of_each_class, sample_size, scores_for

UNEVEN = 1.25  # with class weights, classes that differ by this factor already count as uneven
FEW = 5  # the recall of a class with fewer test examples is mostly luck
SHORTFALL = 0.2  # a class is being missed if its recall is this far below the other classes'


@dataclass(frozen=True)
class Balance:
    """The balanced accuracies, and the test figures of the small class that does worst."""

    train_accuracy: float
    test_accuracy: float
    counts: Array  # of each class in the test set
    label: int
    recall: float
    precision: float
    auc: float  # of this class against the rest
    other_recall: float  # of all the other examples
    train_recall: float

    @property
    def count(self) -> int:
        return int(self.counts[self.label])

    @property
    def missed(self) -> int:
        return round(self.count * (1 - self.recall)) if self.count else 0

    @property
    def is_missed(self) -> bool:
        is_one_slip = self.missed == 1 and self.count > 2
        return self.recall < self.other_recall - SHORTFALL and not is_one_slip

    @property
    def fewest(self) -> int:
        """The test examples of the smallest class that has any."""
        return int(self.counts[self.counts > 0].min())

    @property
    def is_memorised(self) -> bool:
        return self.train_recall > 0.9 and self.train_recall > self.recall + 0.1

    @property
    def rows(self) -> float:
        """How many examples, in equal classes, would give as reliable a score."""
        present = self.counts[self.counts > 0]
        return float(len(present) ** 2 / (1 / present).sum())


def lead_of(scores: Array, label: int) -> Array:
    """How far one class's score is ahead of the best of the others."""
    return scores[:, label] - np.delete(scores, label, axis=1).max(axis=1)


def balance(run: Run) -> Balance | None:
    """The figures of the network as trained; or None if plain accuracy is a fair measure."""
    data, network, classes = run.data, run.kept.network, len(run.data.classes)
    if not classes or (data.level and data.is_images):  # those sets are known to be balanced
        return None
    times = RARE if run.config.class_weights == "none" else UNEVEN
    rare = rare_classes(np.concatenate([data.y_train, data.y_test]), times)
    if not len(rare := np.intersect1d(rare, data.y_train)):
        return None
    rows = rows_of_each_class(data.y_train, sample_size(data))
    known = data.y_train[rows]
    fitted = class_scores(scores_for(network, data, data.x_train[rows])).argmax(axis=1)
    scores = class_scores(scores_for(network, data, data.x_test))
    predicted = scores.argmax(axis=1)
    precision, recall, counts = per_class(data.y_test, predicted, classes)
    rare = rare[counts[rare] >= FEW] if (counts[rare] >= FEW).any() else rare
    excess = counts * (1 - SHORTFALL - np.nan_to_num(recall))  # misses, less the tolerated ones
    label = int(rare[excess[rare].argmax()])
    others = (predicted == data.y_test)[data.y_test != label]
    return Balance(
        balanced_accuracy(known, fitted, classes),
        float(np.nanmean(recall)),
        counts,
        label,
        float(recall[label]),
        float(precision[label]),
        auc(data.y_test == label, lead_of(scores, label)),
        float(others.mean()) if len(others) else 1.0,
        float((fitted[known == label] == label).mean()),
    )
