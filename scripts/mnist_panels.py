"""Choose the few weighted digits that stand for all of MNIST in live figures.

python -m scripts.mnist_panels    # about a minute; writes nn_core/data/mnist-panels.npz

Digits on which networks disagree are drawn more often and count for less. The weights are then
tilted until the panel gives many networks' true loss and accuracy (Deville and Särndal, 1992).
"""

import numpy as np

from nn_core import forward, load_dataset, preset, train
from nn_core.arrays import Array
from nn_core.datasets.mnist import PANELS_FILE
from nn_core.losses import LOSSES
from nn_core.runs.scoring import sample_size

TRAIN_SIZES = [750, 1000, 1400, 2000, 3000, 5000, 7000, 10_000, 14_000, 20_000, 30_000, 45_000]
STOPS = [1, 4, 12, 35, 100, 300, 700, 1500, 3000]
ADAM = {"optimizer": "adam", "learning_rate": 0.002}
RECIPES = [
    *({"learning_rate": rate} for rate in (0.005, 0.05, 0.2, 0.2, 0.5, 1)),
    *({"hidden": nodes} for nodes in (4, 8, 16, 16, 32, 32, 64, 64, 128, (32, 32))),
    *({"train_size": size, "hidden": nodes} for size in (300, 2000, 10_000) for nodes in (0, 32)),
    {"l2": 0.01},
    {"l2": 0.2},
    {"loss": "hinge", "learning_rate": 0.05},
    {"init": "uniform"},
    {"hidden": 32, "activation": "sigmoid", "learning_rate": 0.5},
    {"hidden": 32, "activation": "tanh", "l2": 0.002},
    {"hidden": 48, **ADAM},
    ADAM,
]


def outcomes() -> Array:
    """Each digit's loss and hit under each network, in standard units: (digits, figures)."""
    whole = load_dataset(preset("mnist"))
    inputs = whole.inputs(np.concatenate([whole.x_train, whole.x_test]))
    answers = np.concatenate([whole.y_train, whole.y_test])
    columns = []
    for seed, recipe in enumerate(RECIPES, 1000):
        config = preset("mnist", seed=seed, **recipe)
        targets = whole.targets(answers, config.loss)[:, None]
        for snapshot in list(train(config, load_dataset(config), stops=STOPS))[1:]:
            scores = forward(snapshot.network, inputs)[-1]
            columns += [LOSSES[config.loss](scores[:, None], targets)[0]]
            columns += [scores.argmax(axis=1) == answers]
    table = np.array(columns, np.float32).T
    table /= table.std(axis=0)
    table[:, ::2] *= 3  # the losses matter most: their gap is what the curves show
    return table


def draw(table: Array, answers: Array, size: int) -> tuple[Array, Array]:
    """Rows at even intervals through each class's digits, easy to hard, and the weight of each."""
    directions = np.linalg.eigh(table.T @ table)[1][:, -40:]
    surprise = np.linalg.norm(table - table @ directions @ directions.T, axis=1)
    chance = surprise.astype(float)
    for _ in range(200):  # no row can be more than certain
        chance = np.minimum(chance * size / chance.sum(), 1)
    order = np.lexsort((surprise, answers))
    rows = np.sort(order[np.searchsorted(chance[order].cumsum(), np.arange(size) + 0.5)])
    return rows, 1 / chance[rows]


def tilt(errors: Array, weights: Array, ridge: float = 0.7) -> Array:
    """The nearest positive weights under which each column averages about 0, by Newton's method."""
    slopes = np.zeros(errors.shape[1])
    for _ in range(40):
        tilted = weights * np.exp(errors @ slopes)
        tilted /= tilted.sum()
        mean = tilted @ errors
        curvature = (errors.T * tilted) @ errors - np.outer(mean, mean)
        slopes -= np.linalg.solve(curvature + ridge * np.eye(len(mean)), mean + ridge * slopes) / 2
    return tilted


def panel(table: Array, answers: Array, size: int) -> Array:
    if len(table) == size:
        return np.array([np.arange(size), np.ones(size)], np.float32)
    errors = table - table.mean(axis=0)
    rows, weights = draw(errors, answers, size)
    return np.array([rows, tilt(errors[rows].astype(float), weights)], np.float32)


def main() -> None:
    table, data = outcomes(), load_dataset(preset("mnist"))
    count, size = len(data.y_train), sample_size(data)
    panels = {f"test {len(data.y_test)}": panel(table[count:], data.y_test, size)}
    for first in (*TRAIN_SIZES, count):
        panels[f"train {first}"] = panel(table[:first], data.y_train[:first], size)
    np.savez_compressed(PANELS_FILE, allow_pickle=False, **panels)


if __name__ == "__main__":
    main()
