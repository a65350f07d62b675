"""The registry, and the patterns that released links rely on."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_blobs, make_circles, make_moons

from nn_core import load_dataset, preset
from nn_core.config import SETTINGS
from nn_core.datasets import REGISTRY, patterns
from tests.paths import ROOT

RECIPES = st.integers(10, 500), st.floats(0, 1), st.integers(0, 2**32 - 1), st.integers(2, 5)


@given(*RECIPES)
def test_moons_circles_and_blobs_are_scikit_learns_points(count, noise, seed, classes):
    config = preset("blobs", points=count, noise=noise, classes=classes)
    state = int(np.random.default_rng(seed).integers(2**32))
    moons, moon_labels = make_moons(count, noise=noise, random_state=state)
    training = moons[: round(count / 2)]
    circles, circle_labels = make_circles(count, noise=noise, factor=0.45, random_state=state)
    angles = np.pi / 4 + 2 * np.pi * np.arange(classes) / classes
    centres = 1.8 * np.column_stack([np.cos(angles), np.sin(angles)])
    for pattern, theirs in {
        patterns.moons: ((moons - training.mean(0)) / (training.std(0) + 1e-12), moon_labels),
        patterns.circles: (2.2 * circles, circle_labels),
        patterns.blobs: make_blobs(
            count, centers=centres, cluster_std=2 * noise, random_state=state
        ),
    }.items():
        for ours, wanted in zip(pattern(config, np.random.default_rng(seed)), theirs, strict=True):
            np.testing.assert_array_equal(ours, wanted)


@pytest.mark.parametrize("name", [name for name in REGISTRY if REGISTRY[name].loader])
def test_an_entry_describes_what_it_loads(name):
    source, data = REGISTRY[name], load_dataset(preset(name))
    assert set(source.settings) <= set(SETTINGS)
    assert data.x_train.shape[1] == np.prod(source.shape) * (3 if preset(name).colour else 1)
    assert source.classes in (None, data.classes)
    assert data.is_images == (source.kind == "images")


def test_the_data_sets_know_nothing_of_config():
    files = list((ROOT / "nn_core/datasets").glob("*.py"))
    importing = re.compile(r"from (\.\.|nn_core\.)(config|schedules)")
    assert (
        files and [path.name for path in files if importing.search(path.read_text("utf-8"))] == []
    )
