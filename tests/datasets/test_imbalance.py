"""A rare class in a 2-D set, and validation rows in proportion to the classes."""

import numpy as np
import pytest

from nn_core import load_dataset, preset
from nn_core.datasets import ideals
from nn_core.datasets.splitting import held_out
from nn_core.tables.assembling import split_rows

PATTERNS = ["moons", "circles", "xor", "spiral", "blobs"]


@pytest.mark.parametrize("name", PATTERNS)
@pytest.mark.parametrize(
    ("points", "share", "train_share", "rare"),
    [(1000, 0.02, 0.7, (14, 6)), (11, 0.01, 0.5, (1, 1)), (10, 0.2, 0.9, (1, 1))],
)
def test_the_last_class_has_its_share_of_each_set(name, points, share, train_share, rare):
    data = load_dataset(preset(name, points=points, rare_share=share, train_share=train_share))
    last = len(data.classes) - 1
    assert len(data.y_train) + len(data.y_test) == points
    assert ((data.y_train == last).sum(), (data.y_test == last).sum()) == rare


@pytest.mark.parametrize("name", PATTERNS)
def test_the_best_possible_score_allows_for_the_rare_class(name):
    config = preset(name, points=2000, train_share=0.1, rare_share=0.05, noise=0.6)
    data = load_dataset(config)
    assert data.level(data).best >= (data.y_test == 0).mean() - 0.005
    clean = load_dataset(config.replace(noise=0.01))
    assert clean.level(clean).best == 1
    if name != "moons":  # whose scale depends on the share
        even = getattr(ideals, name)(config.replace(rare_share=0), data.plane.test)
        assert data.level(data).best > (even == data.y_test).mean()


@pytest.mark.parametrize("seed", range(5))
def test_a_stratified_validation_set_has_every_class_that_can_spare_a_row(seed):
    answers = np.repeat([0, 1, 2, 3], [100, 20, 2, 1])
    config = preset("table", validation_share=0.2, data_seed=seed)
    held = held_out(len(answers), config.with_new_split(), answers)
    assert np.bincount(answers[held], minlength=4).tolist() == [20, 4, 1, 0]
    assert np.array_equal(held_out(len(answers), config, answers), held_out(len(answers), config))


def test_tables_and_rare_points_are_stratified():
    answers = np.repeat([0, 1], [475, 25])
    config = preset("table", validation_share=0.25, stratify=True)
    order, first, last = split_rows(answers, 2, config, [])
    assert np.bincount(answers[order[first:last]]).tolist() == [95, 5]
    assert split_rows(np.arange(500.0), 0, config, [])[1:] == (300, 400)  # regression
    for seed in range(5):
        data = load_dataset(preset(rare_share=0.05, validation_share=0.2, data_seed=seed))
        assert np.bincount(data.y_validation).tolist() == [38, 2]
