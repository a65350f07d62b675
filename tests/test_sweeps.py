"""A stacked run is the run it would be alone."""

import csv
import io

import numpy as np
import pytest

from nn_core import fit, preset, sweep
from nn_core.runs.sweeps import results_csv


@pytest.mark.parametrize(
    ("base", "axes"),
    [
        ({}, {"hidden": [0, 2, 8], "learning_rate": [0.01, 0.2]}),
        ({"optimizer": "momentum", "decay": "cosine"}, {"l2": [0, 0.1], "seed": [0, 1, 2]}),
        ({"optimizer": "adam", "learning_rate": 0.01, "hidden": (3, 3)}, {"hidden": [2, 5]}),
        ({"activation": "sigmoid", "l1": 0.01}, {"hidden": [2, 5], "seed": [3, 4]}),
        ({"dataset": "mnist"}, {"hidden": [0, 4]}),
        ({"dataset": "hills", "loss": "squared"}, {"seed": [0, 1], "hidden": [3, 6]}),
    ],
)
def test_each_cell_ends_where_its_own_run_does(base, axes):
    runs = sweep(preset(steps=60, **base), axes)
    assert len({run.config for run in runs}) == np.prod([len(values) for values in axes.values()])
    for run in runs:
        alone = fit(run.config)
        for ours, wanted in zip(run.network.weights, alone.network.weights, strict=True):
            np.testing.assert_allclose(ours, wanted, atol=1e-4)
        assert run.final.test_loss == pytest.approx(alone.final.test_loss, abs=1e-4)


def test_one_diverging_cell_leaves_the_others_alone():
    runs = sweep(preset("slope", steps=400), {"learning_rate": [0.02, 9]})
    rows = list(csv.DictReader(io.StringIO(results_csv(runs, ["learning_rate"]))))
    assert [row["diverged"] for row in rows] == ["false", "true"]
    assert float(rows[0]["test_accuracy_or_r2"]) > 0.9
    assert rows[1]["test_loss"] == ""


@pytest.mark.parametrize("axes", [{}, {"steps": [1]}, {"seed": range(9)}, {"l2": [-1]}])
def test_a_bad_sweep_is_refused(axes):
    with pytest.raises(ValueError, match=r"sweep|l2"):
        sweep(preset(), axes)
