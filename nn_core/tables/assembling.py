"""From columns to a data set: the steps that a file and a caller's arrays share."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from ..arrays import Array
from ..config import Config
from ..datasets import Dataset, Plane
from ..datasets.splitting import held_out, split_order
from ..refusal import Refusal
from .preparation import Column, Preparation
from .wording import counted, names

TASKS = ("auto", "classes", "values")
MIN_ROWS = 4
MAX_NUMBERED_CLASSES = 20  # more whole numbers than this are taken for amounts
IDENTIFIER = re.compile(
    r"(?i:(.*[\s_.-])?id|id[\s_.-].*|index|row|rowid|no\.?|nr\.?|#|unnamed.*)|.*[a-z](Id|ID)"
)


def are_values(numbers: Array, task: str) -> bool:
    """Whether a target's numbers are values to predict by regression, and not class labels."""
    distinct = len(np.unique(numbers))
    most = min(MAX_NUMBERED_CLASSES, len(numbers) / 3)
    are_labels = distinct == 2 or ((numbers % 1 == 0).all() and distinct <= most)
    return distinct > 1 and (task == "values" or (task == "auto" and not are_labels))


def split_rows(
    answers: Array, classes: int, config: Config, notes: list[str]
) -> tuple[Array, int, int]:
    """The rows in order (training, validation, test), and where the second and third sets begin."""
    order, first_test = _shuffled(answers, classes, config, notes)
    held = held_out(first_test, config, answers[order[:first_test]] if classes else None)
    order[:first_test] = order[held.argsort(kind="stable")]
    if held.any():
        how = ", with each class in proportion" if classes and config.stratify else ""
        notes.append(f"Set aside {held.sum():,} of the training rows as a validation set{how}.")
    return order, first_test - int(held.sum()), first_test


def _shuffled(answers: Array, classes: int, config: Config, notes: list[str]) -> tuple[Array, int]:
    """A shuffled order of the rows with the training set first, and the size of that set."""
    count, least = len(answers), max(classes, 2)
    if count < MIN_ROWS:
        raise Refusal(f"the table has {counted(count, 'usable row')}, and needs {MIN_ROWS}")
    training = min(max(round(count * config.train_share), least), count - least)
    notes.append(
        f"Split {count:,} rows at random into a training set of {training:,} and a test set of "
        f"{count - training:,}" + (", with each class in proportion." if classes else ".")
    )
    return split_order(answers, classes, training, config.data_seed), training


def note_standardised(columns: Sequence[Column], notes: list[str]) -> None:
    if numeric := [column.name for column in columns if not column.values]:
        notes.append(
            "Standardised to mean 0 and standard deviation 1 on the training set: "
            f"{names(numeric)}."
        )


def assembled(
    preparation: Preparation, x: Array, y: Array, training: int, numbers: Callable[[Column], Array]
) -> Dataset:
    """The data set of rows in `split_rows` order. `numbers` gives a column in its own units."""
    features, goal, first_test = preparation.features, preparation.target, preparation.training_rows
    y = y.astype(np.intp) if goal.values else goal.standardise(y)[:, 0]
    is_plane = len(features) == 2 and not any(column.values for column in features)
    return Dataset(
        x[:training],
        y[:training],
        x[first_test:],
        y[first_test:],
        classes=goal.values,
        input_names=tuple(name for column in features for name in column.input_names),
        plane=_plane(features, numbers, training, first_test) if is_plane else None,
        target_name=goal.name,
        target_centre=goal.centre,
        target_spread=goal.spread,
        preparation=preparation.to_json(),
        x_validation=x[training:first_test],
        y_validation=y[training:first_test],
    )


def around(numbers: Array) -> tuple[float, float]:
    """The ends of an axis that holds the numbers."""
    low, high = float(numbers.min()), float(numbers.max())
    return low - (high - low) / 20, high + (high - low) / 20


def _plane(
    features: Sequence[Column], numbers: Callable[[Column], Array], training: int, first_test: int
) -> Plane:
    across, up = features
    points = np.column_stack([numbers(across), numbers(up)])
    points = np.where(np.isnan(points), [across.fill, up.fill], points)
    return Plane(
        points[:training],
        points[first_test:],
        (*around(points[:, 0]), *around(points[:, 1])),
        axes=(across.name, up.name),
        centre=(across.centre, up.centre),
        spread=(across.spread, up.spread),
        validation=points[training:first_test],
    )
