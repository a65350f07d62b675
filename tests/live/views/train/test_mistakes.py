"""The Mistakes tab's predictions, and the figures that the browser makes of them."""

import json
import subprocess

import numpy as np
import pytest
from sklearn import metrics as reference

from benchmarks.harness import ROOT
from nn_core.datasets import load_dataset
from nn_core.live.address.place import read_place
from nn_core.runs.scoring import class_scores, scores_for, switch_off
from nn_core.training import train
from tests.js.test_javascript import NODE


@pytest.fixture
def predictions(ask):
    def predictions(link, **asked):
        while "share" in (answer := ask(view="predictions", link=link, **asked))[0]:
            pass
        return answer

    return predictions


def scores_at(link, step):
    """The judged rows, their answers, and their scores from a run that is trained here."""
    config = read_place(link).config
    data = load_dataset(config).without_test()
    *_, snapshot = train(config, data, stops=[step])
    network = switch_off(snapshot.network, config.off)
    return data.x_test, data.y_test, scores_for(network, data, data.x_test)


@pytest.mark.parametrize("whole", [0, 1])
@pytest.mark.parametrize(
    "link",
    [
        "steps=40&off=1:2",
        "steps=40&loss=hinge&validation_share=0.2",
        "dataset=blobs&steps=40",
        "dataset=wave&steps=40",
    ],
)
def test_they_are_of_the_step_and_the_nodes_on_screen(predictions, link, whole):
    for step in (7, 0, 40):
        header, arrays = predictions(link, step=step, whole=whole)
        _, answers, scores = scores_at(link, step)
        lead = scores[:, -1] - scores[:, 0] * (scores.shape[1] == 2)
        assert header["step"] == step
        np.testing.assert_array_equal(arrays["answers"], answers)
        expected = scores.argmax(axis=1) if scores.shape[1] > 2 else lead
        np.testing.assert_allclose(arrays["outputs"], expected, atol=1e-5)


def test_a_large_set_is_sampled_until_all_is_asked_for_and_its_worst_images_come(predictions):
    link = "dataset=mnist&hidden=32&steps=20"
    assert len(predictions(link, step=5)[1]["answers"]) == 1000
    arrays, (x, answers, scores) = predictions(link, step=5, whole=1)[1], scores_at(link, 5)
    np.testing.assert_array_equal(arrays["outputs"], class_scores(scores).argmax(axis=1))
    np.testing.assert_array_equal(arrays["images"], x[arrays["worst"]])
    behind = scores.max(axis=1) - scores[np.arange(len(x)), answers]
    np.testing.assert_allclose(behind[arrays["worst"]], np.sort(behind)[::-1][:12], atol=1e-5)


def test_two_classes_of_images_have_the_worst_of_each(predictions):
    arrays = predictions("dataset=shapes&steps=2", whole=1)[1]
    assert np.bincount(arrays["answers"][arrays["worst"]].astype(int)).tolist() == [12, 12]


def test_a_hidden_test_set_is_not_sent(predictions):
    link = "steps=5&validation_share=0.1"
    data = load_dataset(read_place(link).config)
    assert (
        len(predictions(link, whole=1)[1]["answers"]) == len(data.y_validation) < len(data.y_test)
    )


@pytest.mark.parametrize("whole", [0, 1])
def test_a_step_after_divergence_is_refused(predictions, whole):
    header, arrays = predictions("dataset=line&learning_rate=10&steps=500", step=500, whole=whole)
    assert "diverged" in header["problem"] and not arrays


_SCRIPT = """
import { readFileSync } from "node:fs";
import * as figures from "%s";
const { positive, thresholds, ...rows } = JSON.parse(readFileSync(0, "utf8"));
const [answers, leads] = [rows.answers, rows.leads].map((each) => Float32Array.from(each));
const atEach = thresholds.map((threshold) => {
  const cut = (positive ? 1 : -1) * figures.scaleOf({ isProbability: true }).toScore(threshold);
  const counts = figures.confusionOf(answers, leads.map((lead) => lead > cut), 2);
  return { counts: [...counts], classes: figures.perClass(counts, 2) };
});
const rarer = [[10, 90], [90, 10], [48, 52]].map(figures.positiveClass);
const errors = figures.errorsOf(answers, leads);
const curves = figures.curvesOf(answers, leads, positive);
console.log(JSON.stringify({ atEach, rarer, errors, ...curves }));
"""


@pytest.mark.parametrize("positive", [0, 1])
def test_the_browsers_figures_match_scikit_learns(positive):
    random = np.random.default_rng(positive)
    is_positive = random.random(400) < 0.1
    log_odds = (
        np.round(4 * (random.normal(size=400) + 2 * is_positive - 2)) / 4 + 0.125
    )  # with ties
    answers, leads = is_positive == positive, log_odds * (1 if positive else -1)
    thresholds = [0, 0.07, 0.5, 0.8, 1]
    given = {"answers": (1 * answers).tolist(), "leads": leads.tolist(), "positive": positive}
    script = _SCRIPT % (ROOT / "static/train/tabs/mistakes-figures.js").as_uri()
    result = subprocess.run(
        [NODE, "--input-type=module", "-e", script],
        input=json.dumps(given | {"thresholds": thresholds}),
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    found = json.loads(result.stdout)

    def column(records, key):
        return np.array([each[key] for each in records], float)

    for threshold, at in zip(thresholds, found["atEach"], strict=True):
        predicted = (1 / (1 + np.exp(-log_odds)) > threshold) == positive
        assert at["counts"] == reference.confusion_matrix(answers, predicted).ravel().tolist()
        both = reference.precision_recall_fscore_support(answers, predicted, zero_division=np.nan)
        np.testing.assert_allclose(column(at["classes"], "precision"), both[0])
        np.testing.assert_allclose(column(at["classes"], "recall"), both[1])
    false_rate, recall, _ = reference.roc_curve(is_positive, log_odds, drop_intermediate=False)
    precision = reference.precision_recall_curve(is_positive, log_odds)[0][-2::-1]
    np.testing.assert_allclose(column(found["points"], "falseRate"), false_rate)
    np.testing.assert_allclose(column(found["points"], "recall"), recall)
    np.testing.assert_allclose(column(found["points"][1:], "precision"), precision)
    assert found["auc"] == pytest.approx(reference.roc_auc_score(is_positive, log_odds))
    assert found["rarer"] == [0, 1, 1]
    mae = reference.mean_absolute_error(1 * answers, leads)
    rmse = reference.root_mean_squared_error(1 * answers, leads)
    assert found["errors"] == pytest.approx({"mae": mae, "rmse": rmse})


def test_a_recording_answers_from_its_last_step(predictions, host):
    host.plays_films = True
    header, arrays = predictions("preset=mnist-conv", step=5)
    assert header["step"] == read_place("preset=mnist-conv").config.steps
    assert (arrays["answers"] == arrays["outputs"]).mean() > 0.95
