"""The scikit-learn estimators keep scikit-learn's contract, and train as the engine does."""

import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from nn_core import fit, load_dataset, preset
from nn_core.estimator import NetworkClassifier, NetworkRegressor


@pytest.mark.parametrize("kind", [NetworkClassifier, NetworkRegressor])
def test_scikit_learns_own_checks_pass(kind):
    results = check_estimator(kind(steps=150), on_fail=None, on_skip=None)
    assert len(results) > 40
    assert [result for result in results if result["status"] == "failed"] == []


def test_a_search_over_a_pipeline_runs_in_other_processes():
    x, y = make_moons(300, noise=0.1, random_state=0)
    pipeline = make_pipeline(StandardScaler(), NetworkClassifier(steps=400))
    search = GridSearchCV(pipeline, {"networkclassifier__hidden": [0, (16,)]}, cv=3, n_jobs=2)
    search.fit(1000 * x, np.array(["down", "up"])[y])
    assert search.best_params_ == {"networkclassifier__hidden": (16,)}
    assert search.best_score_ > 0.95
    assert list(search.classes_) == ["down", "up"]


def test_the_classifier_ends_at_the_engines_weights():
    config = preset("moons", steps=100, seed=3)
    data = load_dataset(config)
    names = ("hidden", "learning_rate", "l2", "optimizer", "batch_size", "steps")
    estimator = NetworkClassifier(random_state=3, **{name: getattr(config, name) for name in names})
    ours = estimator.fit(data.x_train, data.y_train).network_
    for layer, expected in zip(ours.weights, fit(config).network.weights, strict=True):
        np.testing.assert_array_equal(layer, expected)


def test_the_regressor_answers_in_the_targets_units():
    x = np.linspace(-1, 1, 100)[:, None]
    regressor = NetworkRegressor(hidden=0).fit(x, 250_000 + 40_000 * x[:, 0])
    assert regressor.predict([[0.5]]) == pytest.approx(270_000, rel=0.005)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"optimizer": "sgd", "learning_rate": 1e6}, "diverged at step"),
        ({"activation": "swish"}, "activation must be one of"),
    ],
)
def test_a_failed_fit_names_its_cause(settings, message):
    with pytest.raises(ValueError, match=message):
        NetworkRegressor(**settings).fit(*make_moons(50, random_state=0))
