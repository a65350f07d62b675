"""A trained network's predictions for new arrays, in the units and labels of its training data."""

import warnings
from typing import Any

import numpy as np

from ..arrays import Array
from ..config.kinds import quoted
from ..datasets import Dataset
from ..network import Network
from ..refusal import Refusal
from ..runs.scoring import class_scores, scores_for
from .arrays import encoded
from .given import as_array, cells_of, columns_of, has_names, numbers_of, texts_of
from .pixels import as_pixels
from .preparation import Column, Preparation
from .wording import counted, names


@np.errstate(all="ignore")
def predictions(network: Network, data: Dataset, x: Any) -> Array:
    scores = scores_for(network, data, _rows(data, x))
    if not np.isfinite(scores).all():
        raise Refusal("the network's scores overflow: its weights or inputs are too large")
    if not data.classes:
        return scores[:, 0].astype(float) * data.target_spread + data.target_centre
    labels = np.array(data.labels or data.classes)
    if not data.labels and labels.tolist() == [str(number) for number in range(len(labels))]:
        labels = labels.astype(int)
    return labels[class_scores(scores).argmax(axis=1)]


def _rows(data: Dataset, x: Any) -> Array:
    """New examples, in the form of `x_train`."""
    width = data.x_train.shape[1]
    if data.preparation:
        return _prepared(Preparation.from_json(data.preparation, width), x)
    rows = _shaped(x, 2 if data.plane else width)
    if rows.dtype.kind not in "biuf" or not np.isfinite(rows).all():
        raise Refusal("x must hold only numbers, with none missing, as the training data did")
    if data.plane:
        return data.plane.inputs(rows)
    if data.is_images:
        return as_pixels(rows, *data.pixel_range)
    return data.curve.inputs(rows[:, 0]) if data.curve else rows


def _shaped(x: Any, width: int) -> Array:
    """(examples, width). One example may come alone."""
    array = as_array([x] if np.isscalar(x) else x, "x")
    if array.size != width and array[:1].size != width:
        wanted = counted(width, "value")
        raise Refusal(f"each example needs {wanted}, but x has the shape {array.shape}")
    return array.reshape(-1, width)


def _prepared(learnt: Preparation, x: Any) -> Array:
    """Columns are found by their names or, in an array, by their places."""
    wanted = [column.name for column in learnt.features]
    is_numbered = all(column.name in ("x", f"x{column.place + 1}") for column in learnt.features)
    if has_names(x) and (not is_numbered or set(wanted) & set(columns_of(x))):
        columns = columns_of(x)
    elif hasattr(x, "keys") and set(wanted) <= set(map(str, x.keys())):  # one row of a DataFrame
        columns = columns_of(dict(x))
    else:
        rows, target = _shaped(x, learnt.width - 1), learnt.target.place
        columns = {c.name: rows[:, c.place - (c.place > target)] for c in learnt.features}
    if lacking := [name for name in wanted if name not in columns]:
        raise Refusal(f"x lacks {names(lacking)}, which the network was trained on")
    inputs = [_inputs(column, columns[column.name]) for column in learnt.features]
    if len(set(map(len, inputs))) > 1:
        raise Refusal("the columns of x are not all of the same length")
    return np.hstack(inputs)


def _inputs(column: Column, given: Any) -> Array:
    cells, missing = cells_of(given if np.ndim(given) else [given], column.name)
    numbers = None if column.values else numbers_of(cells, missing, column.name, is_needed=True)
    if numbers is not None:
        return encoded(column, numbers)
    texts = texts_of(cells, missing)
    if unknown := sorted(set(texts.tolist()) - {"", *column.values}):
        problem = f"In {quoted(column.name)}, the network has no input for {names(unknown, 4)}"
        warnings.warn(f"{problem}: its prediction uses the other columns.", stacklevel=2)
    return encoded(column, texts)
