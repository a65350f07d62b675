"""The engine as scikit-learn estimators, for pipelines, cross-validation and searches.

Parameters mean what the settings of the same names do in `Config`; `random_state` is the seed.
Like any network these learn best from standardised inputs, so put a `StandardScaler` in front.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .arrays import Array
from .config import Config
from .datasets import Dataset
from .network import forward
from .refusal import Refusal
from .runs.scoring import probabilities
from .training import train

__all__ = ["NetworkClassifier", "NetworkRegressor"]


@dataclass(repr=False, eq=False)
class _NetworkEstimator(BaseEstimator):  # type: ignore[misc]
    hidden: Sequence[int] | int = (16,)
    _: KW_ONLY
    activation: str = "relu"
    init: str = "auto"
    bias: bool = True
    learning_rate: float = 0.01
    l2: float = 1e-4
    l1: float = 0.0
    optimizer: str = "adam"
    decay: str = "none"
    batch_size: int = 32
    steps: int = 1000
    random_state: int | np.random.RandomState | None = 0

    def _train(self, x: Array, y: Array, loss: str, classes: tuple[str, ...] = ()) -> Self:
        settings: dict[str, Any] = self.get_params()
        seed = settings.pop("random_state")
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31 - 1)
        config = Config(dataset="table", loss=loss, seed=seed, **settings)
        *_, last = train(config, Dataset(x, y, x[:0], y[:0], classes), stops=[config.steps])
        if last.diverged or not all(np.isfinite(layer).all() for layer in last.network.weights):
            raise Refusal(
                f"training diverged at step {last.step}: "
                "standardise the inputs or lower learning_rate"
            )
        self.config_, self.network_ = config, last.network
        return self

    def _scores(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "network_")
        return forward(self.network_, validate_data(self, X, reset=False, dtype=np.float64))[-1]


class NetworkClassifier(ClassifierMixin, _NetworkEstimator):  # type: ignore[misc]
    """A network with a softmax output. `fit` sets `classes_`, `config_` and `network_`."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs, labels = validate_data(self, X, y, dtype=np.float32, order="C")
        check_classification_targets(labels)
        self.classes_, numbers = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise Refusal("y has only one class: there is nothing to tell apart")
        return self._train(inputs, numbers, "softmax", tuple(map(str, self.classes_)))

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each example's class probabilities, with a column for each of `classes_`."""
        return probabilities(self._scores(X))

    def predict(self, X: ArrayLike) -> Array:
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]


class NetworkRegressor(RegressorMixin, _NetworkEstimator):  # type: ignore[misc]
    """A network with one output. It learns `y` standardised, and predicts in the units of `y`."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs, values = validate_data(self, X, y, dtype=np.float32, order="C", y_numeric=True)
        values = values.astype(np.float64)
        self.target_centre_, self.target_spread_ = float(values.mean()), float(values.std()) or 1.0
        standardised = (values - self.target_centre_) / self.target_spread_
        return self._train(inputs, standardised.astype(np.float32), "squared")

    def predict(self, X: ArrayLike) -> Array:
        return self._scores(X)[:, 0] * self.target_spread_ + self.target_centre_
