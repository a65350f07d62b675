"""Live figures agree with those of the whole sets."""

import numpy as np
import pytest

from nn_core import Dataset, fit, load_dataset, preset, train
from nn_core.datasets import mnist
from nn_core.losses import LOSSES
from nn_core.runs.scoring import sample, sample_size, score, scores_for


@pytest.mark.parametrize(
    "settings", [{}, {"hidden": 20}, {"train_size": 900}, {"train_size": 12_345, "hidden": 10}]
)
def test_live_mnist_figures_follow_the_full_ones(settings):
    config = preset("mnist", seed=7, **settings)
    data = load_dataset(config)
    for snapshot in list(train(config, data, stops=[5, 60, 400, 1500]))[1:]:
        live = score(config, data, snapshot.network, 0)
        full = score(config, data, snapshot.network, 0, None, None)
        for part in ("train", "test"):
            loss, hits = f"{part}_loss", f"{part}_accuracy"
            assert getattr(live, loss) == pytest.approx(getattr(full, loss), rel=0.06, abs=0.01)
            assert getattr(live, hits) == pytest.approx(getattr(full, hits), abs=0.02)
        gap = full.test_loss - full.train_loss
        assert abs(gap) < 0.01 or gap * (live.test_loss - live.train_loss) > 0


@pytest.mark.parametrize("count", [751, 999, 1000, 59_999, 60_000])
def test_a_panel_holds_only_digits_that_the_run_learns_from(count):
    rows, weights = mnist.panel("train", count)
    assert len(set(rows)) == len(weights) == sample_size(load_dataset(preset("mnist")))
    assert count / 1.7 < rows.max() < count
    assert weights.min() > 0


def test_points_on_a_plane_are_all_scored():
    run = fit(preset(points=2000, train_share=0.9, steps=20))
    assert run.history[-1] == run.final


@pytest.mark.parametrize("loss", LOSSES)
def test_a_large_table_is_sampled_and_any_other_limit_is_kept_to(loss):
    x = np.random.default_rng(0).normal(size=(9000, 3)).astype(np.float32)
    y = (x[:, 0] > x[:, 1] ** 2).astype(int)
    run = fit(preset("table", loss=loss, steps=5), Dataset(x, y, x[:50], y[:50], ("no", "yes")))
    few = score(run.config, run.data, run.network, 5, 40)
    for scores, limit in ((run.history[-1], sample_size(run.data)), (few, 40)):
        given = scores_for(run.network, run.data, sample(x, limit))
        expected, _ = LOSSES[loss](given, run.data.targets(sample(y, limit), loss))
        assert scores.train_loss == pytest.approx(expected, rel=1e-5)
