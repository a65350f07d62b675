"""Briefly trains a wider network on a large table, to see whether the run's own underfits.

The simple baselines see only a sample of such a table, so they may score less than either network.
"""

import math
from dataclasses import replace

from ..config import Config
from ..config.ceilings import widest
from ..datasets import Dataset, Level, accuracy
from ..training import Snapshot, begin, train
from .fitting import Run
from .metrics import balanced_accuracy
from .pausing import piece
from .remedies import Finding
from .scoring import class_scores, scores_for
from .standards import BASELINE_ROWS, Standard

_WHO = "a larger network, in a short trial, gets"
_STEPS, _AT_ONCE = 500, 100  # of the trial, and between its pauses
_BATCH, _EPOCHS = 128, 40
_MOST_WEIGHTS = 60_000  # with more, a trial would take too long


def underfitting(run: Run) -> Finding:
    """The trial's settings, with enough steps to finish."""
    config, nodes = run.config, widest("table")
    hidden = tuple(
        max(each, nodes) for each in (*config.hidden, 0, 0)[: max(len(config.hidden), 2)]
    )
    steps = 1000 * min(math.ceil(_EPOCHS * len(run.data.y_train) / _BATCH / 1000), 10)
    fix = {"hidden": hidden, "optimizer": "adam", "learning_rate": 0.01, "decay": "linear"}
    fix |= {"batch_size": _BATCH, "steps": steps}
    why = "The network is too small, or trained too little, for the pattern in this data."
    advice = f"Train {len(hidden)} layers of {min(hidden)} nodes with Adam"
    return Finding("underfitting", "Underfitting", why, advice, fix)


def _further(config: Config, data: Dataset, start: Snapshot) -> Snapshot:
    *_, last = train(config, data, start=start, stops=[start.step + _AT_ONCE])
    return last


def raised_standard(run: Run, held: Standard) -> Standard | None:
    """The standard at the trial's score, if the run is below that even on its training set."""
    data, missed = run.data, min(max(1 - held.score, 0), 1)
    luck = 1.5 * math.sqrt(missed / held.effective_rows)
    margin = max(0.02 if data.classes else 0.04, missed / 10, luck)
    is_large = len(data.y_train) > BASELINE_ROWS and held.part != "training"
    if (
        data.level
        or data.is_images
        or run.config.has_own_code
        or not (is_large and missed > margin)
    ):
        return None
    config = underfitting(run).apply(run.config).replace(steps=_STEPS)
    snapshot = begin(config, data)
    if sum(layer.size for layer in snapshot.network.weights) > _MOST_WEIGHTS:
        return None
    for _ in range(_STEPS // _AT_ONCE):
        snapshot = piece(_further, config, data, snapshot)
    scores = scores_for(snapshot.network, data, data.x_test)
    given = class_scores(scores).argmax(axis=1) if data.classes else scores[:, 0]
    best = accuracy(given, data.y_test, data.classes)
    if held.balance:
        best = balanced_accuracy(data.y_test, given, len(data.classes))
    if not best > max(held.score + margin, held.scores.train_accuracy, held.level.best - margin):
        return None
    return replace(held, level=Level(best, best, _WHO), slack=min(held.slack, margin))
