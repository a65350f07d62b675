"""The three classics, replayed through the real training loop and then trained in full."""

import math

import numpy as np
import pytest

from nn_core import Dataset, Network, Snapshot, fit, load_dataset, preset, train
from nn_core.runs.scoring import score
from tests.paths import FIXTURES

RECORDS = FIXTURES / "reference"


def recorded_network(record, when):
    layers = [layer for layer in range(2) if f"w{layer}_{when}" in record]
    weights = [record[f"w{layer}_{when}"].astype(np.float32) for layer in layers]
    biases = [
        record.get(f"b{layer}_{when}", np.zeros(weights[layer].shape[1])).astype(np.float32)[None]
        for layer in layers
    ]
    return Network(tuple(weights), tuple(biases))


@pytest.mark.parametrize("name", ["moons-hinge", "softmax-plain", "softmax-l2"])
def test_replay_ends_at_the_recorded_weights_with_the_recorded_losses(name):
    record = dict(np.load(RECORDS / f"{name}.npz"))
    config = preset(name, steps=len(record["batches"]))
    assert record["batches"].shape[1] == config.batch_size
    if "x" in record:
        x, y = record["x"].astype(np.float32), record["y"]
        data = Dataset(x, y, x, y, classes=("0", "1"))
    else:
        data = load_dataset(config)

    start = Snapshot(0, recorded_network(record, "start"))
    snapshots = list(train(config, data, start=start, batches=iter(record["batches"])))

    losses = [snapshot.loss + snapshot.penalty for snapshot in snapshots[1:]]
    np.testing.assert_allclose(losses, record["losses"], rtol=0, atol=1e-4)
    ours, theirs = snapshots[-1].network, recorded_network(record, "end")
    for got, wanted in zip(ours.weights + ours.biases, theirs.weights + theirs.biases, strict=True):
        assert np.abs(got - wanted).max() <= 1e-4 * np.abs(wanted).max()
    if "x" in record:
        margins = score(config, data, ours, config.steps).margin_accuracy
        assert margins == pytest.approx(record["margin_accuracy_end"])


@pytest.mark.parametrize("name", ["softmax-plain", "softmax-l2"])
def test_softmax_classics_reach_about_91_percent(name):
    assert 0.90 <= fit(preset(name)).final.test_accuracy <= 0.92


def test_softmax_l2_starts_at_ln_10():
    run = fit(preset("softmax-l2", steps=1))
    assert run.history[0].train_loss == pytest.approx(math.log(10), abs=1e-6)
