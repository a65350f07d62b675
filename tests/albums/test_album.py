"""Pictures are split honestly, and a test set that says little is called so."""

from dataclasses import replace

import numpy as np
import pytest

from nn_core import Refusal, preset
from nn_core.albums.album import UNSPLIT, Album, as_dataset
from nn_core.datasets.distortion import distort_pictures
from nn_core.datasets.splitting import TEST, TRAINING

CONFIG = preset("pictures", colour=True)


def album(count, burst=0):
    """Two classes of noise. A picture's first pixel is the number of its burst."""
    pixels = np.random.default_rng(0).integers(256, size=(count, 3, 28, 28), dtype=np.uint8)
    bursts = np.arange(count) // burst + 1 if burst else np.zeros(count, int)
    pixels[:, 0, 0, 0] = bursts
    return Album(("a", "b"), pixels, np.arange(count) * 2 // count, bursts, np.full(count, UNSPLIT))


@pytest.mark.parametrize("seed", range(5))
def test_a_burst_stays_on_one_side_of_every_split(seed):
    data = as_dataset(album(120, 10), CONFIG.replace(data_seed=seed, validation_share=0.2))
    sides = [set(x[:, 0]) for x in (data.x_train, data.x_validation, data.x_test)]
    assert [len(side) for side in sides] == [8, 2, 2]
    assert len(set.union(*sides)) == 12
    assert "20 validation pictures are only 2 different bursts" in data.doubt


def test_validation_is_refused_rather_than_judged_on_the_test_set():
    with pytest.raises(Refusal, match="three bursts"):
        as_dataset(album(40, 10), CONFIG.replace(validation_share=0.2))


def test_each_class_is_split_in_proportion_and_enough_pictures_raise_no_doubt():
    data = as_dataset(replace(album(200), labels=(np.arange(200) < 50).astype(int)), CONFIG)
    assert (np.bincount(data.y_test).tolist(), data.doubt) == ([30, 10], "")
    assert (
        "With only 8 test pictures, each mistake costs 12%" in as_dataset(album(40), CONFIG).doubt
    )


def test_one_burst_for_each_class_gives_no_test_set():
    data = as_dataset(album(40, 20), CONFIG)
    assert (len(data.y_train), len(data.y_test)) == (40, 0)
    assert data.doubt.startswith("There is no test set")


def test_exact_copies_are_kept_together_and_near_copies_are_pointed_out():
    twice = album(200)
    twice.pixels[1::2] = twice.pixels[::2]
    data = as_dataset(twice, CONFIG)
    assert not {row.tobytes() for row in data.x_train} & {row.tobytes() for row in data.x_test}
    twice.pixels[1::2] ^= 1
    assert "are near copies of training pictures" in as_dataset(twice, CONFIG).doubt


def test_a_split_that_the_folders_give_is_kept():
    given = replace(album(40), parts=np.where(np.arange(40) % 2, TEST, TRAINING))
    data = as_dataset(given, CONFIG.replace(data_seed=3))
    assert {row.tobytes() for row in data.x_test} == {row.tobytes() for row in given.pixels[1::2]}
    with pytest.raises(Refusal, match="the class a has no pictures to train on"):
        as_dataset(replace(given, parts=np.repeat([TEST, TRAINING], 20)), CONFIG)


def test_brightness_and_contrast_do_not_reach_the_network():
    data = as_dataset(album(10), CONFIG)
    dim = data.x_train // 4
    assert np.allclose(data.inputs(dim), data.inputs(2 * dim + 100), atol=1e-5)
    assert not data.inputs(np.full((1, 2352), 200, np.uint8)).any()


def test_distortion_moves_a_pictures_channels_together():
    grey = np.random.default_rng(0).random((4, 784), np.float32)
    moved = distort_pictures(grey, 1, np.random.default_rng(1))
    in_colour = distort_pictures(np.hstack([grey, -grey, grey]), 1, np.random.default_rng(1))
    assert np.array_equal(in_colour, np.hstack([moved, -moved, moved]))
    assert np.allclose(distort_pictures(grey, 0, np.random.default_rng(1)), grey)
    assert not np.allclose(moved, grey, atol=0.1)
