"""The engine as scikit-learn estimators, for pipelines, cross-validation and searches.

Parameters mean what the settings of the same names do in `Config`; `random_state` is the seed.
Like any network these learn best from standardised inputs, so put a `StandardScaler` in front.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np
from joblib import wrap_non_picklable_objects
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .arrays import Array
from .config import PARTS, Config, suits_regression
from .config.kinds import quoted
from .datasets import Dataset
from .network import forward
from .own.checking import ready
from .own.samples import own_names
from .own.steps import using
from .refusal import Refusal
from .runs.scoring import class_scores, probabilities
from .training import train

__all__ = ["NetworkClassifier", "NetworkRegressor"]

Part = str | Callable[..., Any]  # a name, or a function of your own


@dataclass(repr=False, eq=False)
class _NetworkEstimator(BaseEstimator):  # type: ignore[misc]
    hidden: Sequence[int] | int = (16,)
    _: KW_ONLY
    activation: Part = "relu"
    init: str = "auto"
    bias: bool = True
    learning_rate: float = 0.01
    l2: float = 1e-4
    l1: float = 0.0
    loss: Part = "softmax"
    optimizer: Part = "adam"
    decay: str = "none"
    batch_size: int = 32
    steps: int = 1000
    random_state: int | np.random.RandomState | None = 0

    def _defined(self) -> dict[tuple[str, str], Callable[..., Any]]:
        """The function of each own part, by its kind and name."""
        here = {
            (kind, str(name)): own.function
            for kind, name in own_names()
            if (own := PARTS[kind][name].own)
        }
        process, carried = getattr(self, "_carried", (0, {}))
        return dict(carried | here if process == os.getpid() else here | carried)

    def __getstate__(self) -> Any:
        """Own parts go along as code, since a search may name one only in the worker."""
        state, carried = dict(super().__getstate__()), self._defined()
        if config := state.get("config_"):
            owns = {
                (kind, str(name := getattr(config, kind))): PARTS[kind][name].own for kind in PARTS
            }
            carried = {part: own.function for part, own in owns.items() if own}
        if not carried:
            return {name: value for name, value in state.items() if name != "_carried"}
        state["_carried"] = os.getpid(), carried
        return wrap_non_picklable_objects(state, keep_wrapper=False)

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(dict(state.items()))

    def __sklearn_clone__(self) -> Any:
        clone = super().__sklearn_clone__()
        vars(clone).update({name: vars(self)[name] for name in vars(self).keys() & {"_carried"}})
        return clone

    def _train(self, x: Array, y: Array, classes: tuple[str, ...] = ()) -> Self:
        settings: dict[str, Any] = self.get_params()
        functions = {kind: settings.pop(kind) for kind in PARTS if callable(settings[kind])}
        for (kind, name), function in self._defined().items():
            if settings.get(kind) == name:
                functions[kind] = function
                del settings[kind]
        seed = settings.pop("random_state")
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31 - 1)
        config = Config(dataset="table", seed=seed, **settings)
        data = Dataset(x, y, x[:0], y[:0], classes)
        config = ready(using(config, **functions) if functions else config, lambda _: data)
        if not (classes or suits_regression(config.loss)):
            raise Refusal(f"loss must be squared or one of your own, not {quoted(config.loss)}")
        *_, last = train(config, data, stops=[config.steps])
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


@dataclass(repr=False, eq=False)
class NetworkClassifier(ClassifierMixin, _NetworkEstimator):  # type: ignore[misc]
    """A network with a score for each class. `fit` sets `classes_`, `config_` and `network_`."""

    class_weights: str = field(default="none", kw_only=True)  # or "balanced"

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs, labels = validate_data(self, X, y, dtype=np.float32, order="C")
        check_classification_targets(labels)
        self.classes_, numbers = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise Refusal("y has only one class: there is nothing to tell apart")
        return self._train(inputs, numbers, tuple(map(str, self.classes_)))

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each example's class probabilities, with a column for each of `classes_`."""
        found = probabilities(self._scores(X), self.config_.loss)
        return found / found.sum(axis=1, keepdims=True) if self.config_.loss == "sigmoid" else found

    def predict(self, X: ArrayLike) -> Array:
        best = class_scores(self._scores(X)).argmax(axis=1)
        return self.classes_[best]


@dataclass(repr=False, eq=False)
class NetworkRegressor(RegressorMixin, _NetworkEstimator):  # type: ignore[misc]
    """A network with one output. It learns `y` standardised, and predicts in the units of `y`."""

    loss: Part = field(default="squared", kw_only=True)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs, values = validate_data(self, X, y, dtype=np.float32, order="C", y_numeric=True)
        values = values.astype(np.float64)
        self.target_centre_, self.target_spread_ = float(values.mean()), float(values.std()) or 1.0
        standardised = (values - self.target_centre_) / self.target_spread_
        return self._train(inputs, standardised.astype(np.float32))

    def predict(self, X: ArrayLike) -> Array:
        return self._scores(X)[:, 0] * self.target_spread_ + self.target_centre_
