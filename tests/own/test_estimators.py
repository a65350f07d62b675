"""The scikit-learn estimators take own parts, and take them along to other processes."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

import glassnet
from nn_core.estimator import NetworkClassifier, NetworkRegressor
from nn_core.own.slips import PartWarning
from tests.own.examples import OWN, PARTS_FILE, WRONG_SLOPE, define

pytestmark = [pytest.mark.usefixtures("own_parts"), pytest.mark.filterwarnings("error")]
X = np.random.default_rng(0).normal(size=(60, 2))
Y = X[:, 0] > 0


def test_a_fitted_estimator_keeps_its_definition_through_a_pickle():
    functions = {kind: define().names[name] for kind, name in OWN.items()}
    fitted = [clone(NetworkClassifier(steps=60, **each)).fit(X, Y) for each in (OWN, functions)]
    wanted = fitted[0].predict_proba(X)
    define(PARTS_FILE.replace("1.0", "2.0"))
    for each in fitted:
        np.testing.assert_array_equal(pickle.loads(pickle.dumps(each)).predict_proba(X), wanted)
    assert not np.array_equal(fitted[0].fit(X, Y).predict_proba(X), wanted)


def test_a_search_names_a_part_in_workers_that_lack_it():
    @glassnet.activation
    def wavy(sums):
        return np.sin(sums), np.cos(sums)

    define()
    grid = {"activation": ["wavy", wavy, "bent"]}
    scores = [
        GridSearchCV(NetworkRegressor(steps=30, loss="smooth"), grid, cv=2, n_jobs=jobs)
        .fit(X, X[:, 0])
        .cv_results_["mean_test_score"]
        for jobs in (1, 2)
    ]
    np.testing.assert_allclose(*scores)


def test_a_wrong_slope_warns():
    define(WRONG_SLOPE)
    with pytest.warns(PartWarning, match="slope of bent"):
        NetworkClassifier(steps=1, activation="bent").fit(X, Y)


@pytest.mark.parametrize("loss", ["hinge", "sigmoid"])
def test_the_built_in_losses(loss):
    for y in (Y, Y + (X[:, 1] > 0).astype(int)):
        fitted = NetworkClassifier(steps=200, loss=loss).fit(X, y)
        assert fitted.score(X, y) > 0.8
        np.testing.assert_allclose(fitted.predict_proba(X).sum(axis=1), 1)
    with pytest.raises(ValueError, match="must be squared"):
        NetworkRegressor(loss=loss).fit(X, X[:, 0])
