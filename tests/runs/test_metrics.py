"""Precision, recall and the AUC agree with scikit-learn's."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics as reference

from nn_core import fit, preset
from nn_core.runs.metrics import auc, balanced_accuracy, class_report, per_class
from nn_core.runs.scoring import probabilities, scores_for


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@pytest.mark.parametrize("classes", [3, 26])
def test_figures_for_each_class_match_even_where_they_are_undefined(classes):
    random = np.random.default_rng(classes)
    answers = random.integers(1, classes, 300).astype(np.uint8)  # none is of the first class
    predicted = random.integers(0, classes - 1, 300)  # and the last is never predicted
    precision, recall, _, count = reference.precision_recall_fscore_support(
        answers, predicted, labels=range(classes), zero_division=np.nan
    )
    np.testing.assert_allclose(per_class(answers, predicted, classes), [precision, recall, count])
    assert math.isnan(precision[-1]) and math.isnan(recall[0])
    expected = reference.balanced_accuracy_score(answers, predicted)
    assert balanced_accuracy(answers, predicted, classes) == pytest.approx(expected)


@pytest.mark.parametrize("places", [0, 1, 8])
def test_the_auc_matches_with_and_without_ties(places):
    random = np.random.default_rng(0)
    is_positive = random.random(500) < 0.1
    scores = (random.normal(size=500) + is_positive).round(places)
    assert auc(is_positive, scores) == pytest.approx(reference.roc_auc_score(is_positive, scores))


def test_the_auc_needs_both_classes_and_real_scores():
    assert math.isnan(auc(np.ones(3, bool), np.arange(3.0)))
    assert math.isnan(auc(np.zeros(3, bool), np.arange(3.0)))
    assert math.isnan(auc(np.array([True, False]), np.array([np.nan, 1])))


@pytest.mark.parametrize("loss", ["softmax", "sigmoid", "hinge", "squared"])
def test_a_runs_report_is_of_its_test_set(loss):
    run = fit(preset("moons", loss=loss, steps=20, validation_share=0.2))
    data, report = run.data, class_report(run)
    odds = probabilities(scores_for(run.network, data, data.x_test), loss)
    expected = reference.classification_report(data.y_test, odds.argmax(axis=1), output_dict=True)
    for name, figures in report["per_class"].items():
        wanted = [expected[name][key] for key in ("precision", "recall", "support")]
        assert list(figures.values()) == pytest.approx(wanted)
    assert report["auc"] == pytest.approx(reference.roc_auc_score(data.y_test, odds[:, 1]))


def test_with_no_test_rows_every_figure_is_null():
    run = fit(preset("moons", steps=5))
    data = replace(run.data, x_test=run.data.x_test[:0], y_test=run.data.y_test[:0])
    nothing = {"precision": None, "recall": None, "count": 0}
    report = json.loads(json.dumps(class_report(replace(run, data=data)), allow_nan=False))
    assert report == {"per_class": {"0": nothing, "1": nothing}, "auc": None}


def test_regression_has_no_report():
    x = np.linspace(0, 1, 60)[:, None]
    assert class_report(fit(preset("moons", steps=5), x, 2 * x[:, 0])) == {}
