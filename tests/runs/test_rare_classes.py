"""The diagnosis of a rare class, of a large table that underfits, and of pictures."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.diagnosis import balanced_result, trained
from nn_core import diagnose, fit, preset
from nn_core.albums.album import Album, as_dataset
from nn_core.config import ceilings
from nn_core.datasets.splitting import TEST, TRAINING
from nn_core.runs.diagnosis import HEALTHY, clean_bill
from nn_core.runs.metrics import class_report
from nn_core.runs.pausing import Paused, attempt
from nn_core.runs.standards import linear_score
from nn_core.tables import load_table
from tests.paths import FIXTURES

TABLE = preset("table", steps=1500)


def mended(run, finding):
    assert len(finding.evidence) <= 190 and not re.search(r"\bnan\b|\de[+-]", finding.evidence)
    return fit(ceilings.check(finding.apply(run.config)), run.data)


def test_a_missed_class_is_named_and_class_weights_mend_it():
    content = (FIXTURES / "rare-class.csv").read_bytes()
    run = fit(preset("table"), load_table(content, "rare.csv", "result", preset("table"))[0])
    finding, positive = diagnose(run), class_report(run)["per_class"]["positive"]
    missed = round(positive["count"] * (1 - positive["recall"]))
    assert f"misses {missed} of the {positive['count']} test examples of “positive”" in (
        finding.evidence
    )
    assert finding.fix == {"class_weights": "balanced"}
    better = mended(run, finding)
    assert better.final.test_accuracy < run.final.test_accuracy and diagnose(better) is None
    positive, (title, said) = class_report(better)["per_class"]["positive"], clean_bill(better)
    assert title == HEALTHY
    assert (
        f"recall is {positive['recall']:.0%}, and precision is {positive['precision']:.0%}" in said
    )


@pytest.mark.parametrize("table", ["fraud", "10%", "0.3%", "one of four"])
def test_following_the_advice_raises_the_balanced_accuracy(table):
    run = trained(TABLE.replace(data_seed=1), table)
    finding = diagnose(run)
    assert finding.name == "rare_class" and "“rare”" in finding.evidence
    assert balanced_result(mended(run, finding)) > balanced_result(run) + 0.03


def test_a_few_stray_labels_do_not_hide_a_missed_class():
    data = trained(TABLE.replace(data_seed=1, steps=1), "fraud").data
    y_train, y_test = data.y_train.copy(), data.y_test.copy()
    y_train[np.flatnonzero(y_train)[:5]], y_test[np.flatnonzero(y_test)[0]] = 2, 2
    run = fit(TABLE, replace(data, y_train=y_train, y_test=y_test, classes=(*data.classes, "?")))
    finding = diagnose(run)
    assert finding.fix["class_weights"] == "balanced" and "“rare”" in finding.evidence


def test_a_memorised_class_is_given_a_penalty_too():
    runs = [trained(preset("table", data_seed=seed, seed=seed), "small") for seed in (1, 2, 3)]
    assert all(diagnose(run).fix == {"class_weights": "balanced", "l2": 0.03} for run in runs)
    gains = [balanced_result(mended(run, diagnose(run))) - balanced_result(run) for run in runs]
    assert np.mean(gains) > 0.05


@pytest.mark.parametrize("weights", ["none", "balanced"])
def test_a_rare_class_with_no_signal_is_said_to_have_none(weights):
    finding = diagnose(trained(TABLE.replace(class_weights=weights), "no signal"))
    assert (finding.name, finding.fix) == ("no_signal", {})


def test_a_rare_class_that_is_found_needs_no_weights():
    run = trained(TABLE.replace(data_seed=1), "easy")
    assert diagnose(run) is None and clean_bill(run)[0] == HEALTHY


def test_too_few_rare_examples_are_said_to_be_so():
    run = fit(preset("blobs", rare_share=0.01, steps=1500))
    assert diagnose(run) is None
    title, said = clean_bill(run)
    assert title == "Too few rare examples to judge" and "2 test examples of class 2" in said
    kept = run.data.y_test != 2
    data = replace(run.data, x_test=run.data.x_test[kept], y_test=run.data.y_test[kept], plane=None)
    assert "The test set has no example of class 2" in clean_bill(fit(run.config, data))[1]


def test_a_rare_class_is_judged_without_the_hidden_test_set():
    run = trained(TABLE.replace(validation_share=0.3, stratify=True), "2%")
    other = replace(run, data=replace(run.data, y_test=1 - run.data.y_test))
    assert diagnose(run) == diagnose(other) and "19 validation examples" in diagnose(run).evidence


def test_a_baseline_keeps_the_rare_rows_of_a_large_table():
    assert linear_score(trained(TABLE.replace(steps=1), "0.3%").data, balanced=True) > 0.8


def test_a_large_table_that_underfits_is_given_a_network_that_fits():
    run = trained(preset("table"), "letters")
    finding = diagnose(run)
    assert finding.title == "Underfitting" and run.final.test_accuracy < 0.8
    assert mended(run, finding).final.test_accuracy > 0.95
    sliced, pauses = Paused(()), 0
    while isinstance(sliced, Paused):
        sliced, pauses = attempt(sliced.pieces, -math.inf, diagnose, run), pauses + 1
    assert sliced == finding and pauses > 3


@pytest.mark.parametrize("table", ["noisy letters", "noisy line"])
def test_a_large_table_that_noise_limits_gets_no_advice(table):
    assert diagnose(trained(preset("table"), table)) is None


def bars(config, counts, tested, contrast=80):
    """Pictures of a bar that lies across, or down, on noise."""
    random, labels = np.random.default_rng(0), np.repeat([0, 1], counts)
    pixels = random.integers(0, 170, (len(labels), 1, 28, 28)).repeat(3, axis=1)
    pixels[labels == 0, :, 12:16] += contrast
    pixels[labels == 1, :, :, 12:16] += contrast
    parts = np.where(np.arange(len(labels)) % tested, TRAINING, TEST)
    album = Album(("across", "down"), pixels.astype(np.uint8), labels, 0 * labels, parts)
    return as_dataset(album, config)


PICTURES = preset("pictures", conv=(), hidden=(16,), distortion=0, steps=200)


def test_a_test_set_in_doubt_is_never_healthy():
    data = bars(PICTURES, (100, 100), 2)
    assert clean_bill(fit(PICTURES, data))[0] == HEALTHY
    doubted = replace(data, doubt="They are near copies.")
    assert clean_bill(fit(PICTURES, doubted)) == (
        "The test says little",
        "Accuracy is 100% on 100 test examples. They are near copies.",
    )
    untested = replace(doubted, x_test=data.x_test[:0], y_test=data.y_test[:0])
    title, said = clean_bill(fit(PICTURES, untested))
    assert title == "Not tested" and said.endswith("training examples. They are near copies.")


def test_a_rare_class_of_pictures_is_named():
    finding = diagnose(fit(PICTURES, bars(PICTURES, (600, 40), 2, contrast=14)))
    assert finding.name == "rare_class" and "20 test examples of “down”" in finding.evidence


@pytest.mark.parametrize(
    "settings",
    [{"learning_rate": 1e-7}, {"learning_rate": 5}, {"hidden": ()}, {"l2": 5}, {"steps": 1}, {}],
)
def test_advice_on_pictures_suits_pictures(settings):
    config = PICTURES.replace(**settings)
    run = fit(config, bars(config, (60, 60), 2, contrast=10))
    if finding := diagnose(run):
        ceilings.check(finding.apply(config))
        assert not re.search(r"255|digit|128 hidden", finding.evidence + finding.advice)


def test_a_telltale_background_is_named():
    run = fit(preset("shapes", shortcut=1, steps=60))
    finding = diagnose(run)
    assert (finding.title, finding.fix) == ("Shortcut learning", {"shortcut": 0})


def test_large_class_weights_in_small_batches_are_given_a_decaying_rate():
    run = fit(preset(points=2000, rare_share=0.02, noise=0.3, steps=600, class_weights="balanced"))
    finding = diagnose(run)
    assert finding.fix == {"decay": "linear"}
    assert balanced_result(mended(run, finding)) > balanced_result(run)
