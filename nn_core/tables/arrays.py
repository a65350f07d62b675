"""From a caller's arrays, lists or DataFrame to a data set, which is prepared as a file is."""

import warnings
from collections import Counter
from dataclasses import replace
from datetime import date, time, timedelta
from typing import Any

import numpy as np

from ..arrays import Array
from ..config import DATA_SETTINGS, SETTINGS, Config
from ..config.kinds import quoted
from ..config.presets import DEFAULTS
from ..datasets import Curve, Dataset
from ..datasets.distortion import distort_photos
from ..refusal import Refusal
from . import limits
from .assembling import (
    IDENTIFIER,
    TASKS,
    are_values,
    around,
    assembled,
    note_standardised,
    split_rows,
)
from .files import Format
from .given import as_array, cells_of, columns_of, has_names, is_category, numbers_of, texts_of
from .pixels import as_images, as_pixels, range_of
from .preparation import Column, Preparation
from .wording import check_choice, counted, names

MAX_CLASSES = 1000  # as many as a model file holds
FEWEST_TO_SPLIT = 10  # rows. A truth table, such as XOR's, needs all of its own
_DIGITS = tuple("0123456789")


class Examples:
    """Inputs and their targets, checked. `dataset` splits them as a config says."""

    def __init__(self, x: Any, y: Any, target: Any, task: str) -> None:
        check_choice("task", task, *TASKS)
        x, y, name = _separated(x, y, target)
        self.images = as_images(x)
        self.columns = columns_of(x) if self.images is None else {}
        cells, missing = cells_of(y, name)
        self.notes = []
        if name in self.columns and _is_same(self.columns[name], y, name):
            del self.columns[name]  # as in fit(frame, frame["species"])
            self.notes.append(f"Left out {quoted(name)}: it is the target.")
        elif name in self.columns:  # pandas keeps the name in frame["price"] > 100
            name = f"target from {name}"
        if self.images is None and not self.columns:
            raise Refusal("there is no column to learn from, other than the target")
        _check_order(x, y)
        for each in self.columns.values() or [self.images]:
            if (rows := len(as_array(each, "x"))) != len(cells):
                raise Refusal(f"x has {counted(rows, 'row')}, but y has {len(cells):,}")
        if cells.dtype.kind in "mM":
            raise Refusal(f"the target {quoted(name)} holds dates or times: make them numbers")
        if missing.all():
            raise Refusal(f"the target {quoted(name)} is missing in every row")
        self.rows = np.flatnonzero(~missing)
        if missing.any():
            self.notes.append(f"Left out {counted(missing.sum(), 'row')} with no {quoted(name)}.")
        is_label = is_category(y) or (self.images is not None and cells.dtype.kind in "iu")
        task = "classes" if is_label and task == "auto" else task
        self.goal, self.answers, self.labels = _target(name, cells, missing, task, self.notes)

    def suited(self, config: Config) -> Config:
        """The config without the settings that only make or vary its own data set."""
        side = 0 if self.images is None else self.images.shape[1]
        if config.conv and not side:
            raise Refusal("convolution filters need images: give x the shape (examples, 28, 28)")
        lost = ["features"] if config.features != Config.features else []
        lost += ["distortion"] * bool(config.distortion and side != 28)
        lost += ["styles"] * bool(config.styles and (side, self.goal.values) != (28, _DIGITS))
        for name in lost:
            warnings.warn(
                f"The setting {name} does not suit this data, so it is not used.", None, 4
            )
        config = config.replace(**{name: getattr(Config, name) for name in lost})
        is_images = side and config.source.kind == "images"
        return config.replace(colour=False) if is_images else for_table(config)

    def dataset(self, config: Config) -> Dataset:
        notes, goal = list(self.notes), self.goal
        if (count := len(self.rows)) < FEWEST_TO_SPLIT:
            order, training, first_test = np.arange(count), count, count
            notes.append(f"Trained on all {count} rows, which are too few to spare a test set.")
        else:
            split = split_rows(self.answers, len(goal.values), for_table(config), notes)
            order, training, first_test = split
        rows, y = self.rows[order], self.answers[order]
        goal = goal if goal.values else goal.scaled_on(y[:training])
        if self.images is not None:
            data = _images(self.images[rows], y, goal, training, first_test, config, notes)
            return replace(data, labels=self.labels, notes=tuple(notes))
        found = [
            _feature(Column(name, place), column, rows, training, notes)
            for place, (name, column) in enumerate(self.columns.items())
        ]
        if not (read := {each[0].name: each for each in found if each}):
            reasons = notes[-min(len(found), 3) :]
            raise Refusal(" ".join(["no feature is left to learn from.", *reasons]))
        features = tuple(column for column, _ in read.values())
        note_standardised((*features, goal), notes)
        goal, width = replace(goal, place=len(found)), len(found) + 1
        preparation = Preparation(features, goal, "", "", Format(), 0, (), first_test, True, width)
        x = np.hstack([encoded(*each) for each in read.values()])
        data = assembled(preparation, x, y, training, lambda column: read[column.name][1])
        if len(features) == 1 and not (features[0].values or goal.values):
            data = replace(data, curve=_curve(*read[features[0].name], data))
        return replace(data, labels=self.labels, notes=tuple(notes))


def for_table(config: Config) -> Config:
    """The same network, training and split, for examples that are not those of a built-in set."""
    table = DEFAULTS["table"]
    both = {name for name in table.source.settings if SETTINGS[name].applies_to(config.dataset)}
    dropped = {name: getattr(table, name) for name in {*DATA_SETTINGS, "conv"} - both}
    return config.replace(dataset="table", **dropped)


def encoded(column: Column, read: Array) -> Array:
    """The network's inputs for a column's numbers or texts."""
    if not column.values:
        return column.standardise(read)
    return (read[:, None] == np.array(column.values)).astype(np.float32)


def _is_same(one: Any, other: Any, name: str) -> bool:
    return np.array_equal(texts_of(*cells_of(one, name)), texts_of(*cells_of(other, name)))


def _check_order(x: Any, y: Any) -> None:
    """Rows are paired by position, which is a mistake if only one of the two has been shuffled."""
    if hasattr(x, "iloc") and hasattr(y, "iloc") and not x.index.equals(y.index):  # noqa: SIM102
        if set(x.index) == set(y.index):
            problem = "x and y have their rows in different orders, and are paired by position."
            warnings.warn(f"{problem} To pair them by index, give y.loc[x.index].", stacklevel=5)


def _separated(x: Any, y: Any, target: Any) -> tuple[Any, Any, str]:
    """The inputs, the one column of targets, and its name."""
    if isinstance(y, str) and target is None:
        y, target = None, y
    if target is not None:
        if y is not None or not has_names(x):
            raise Refusal("target names a column of a DataFrame: give either that, or x and y")
        if str(target) not in (x := columns_of(x)):
            raise Refusal(f"there is no column {quoted(target)}: the columns are {names(x, 40)}")
        return x, x.pop(str(target)), str(target)
    if y is None and isinstance(x, tuple | list) and len(x) == 2:
        x, y = x
    if y is None and has_names(x):
        raise Refusal(f"give target=, the column to predict: one of {names(columns_of(x), 40)}")
    if y is None:
        as_array(x, "the data")
        raise Refusal("give y as well as x: the class or the value to predict for each row")
    if has_names(y) and len(columns := columns_of(y)) == 1:
        return x, *next(iter(columns.items()))[::-1]
    array = as_array(y, "y")
    if array.ndim == 1:
        return x, y, str(getattr(y, "name", None) or "y")
    if array.shape[1:] == (1,):
        return x, array[:, 0], "y"
    if array.ndim == 2 and np.isin(array, (0, 1)).all() and (array.sum(axis=1) == 1).all():
        labels = np.array(getattr(y, "columns", range(array.shape[1])))  # it is one-hot encoded
        return x, labels[array.argmax(axis=1)], "y"
    raise Refusal(f"y must have one target for each row, but its shape is {array.shape}")


def _target(
    name: str, cells: Array, missing: Array, task: str, notes: list[str]
) -> tuple[Column, Array, tuple[Any, ...]]:
    """The target's `Column`, each row's class number or value, and the classes as they came."""
    numbers = None if task == "classes" else numbers_of(cells, missing, name, task == "values")
    if numbers is not None and are_values(numbers := numbers[~missing], task):
        count = len(np.unique(numbers))
        notes.append(f"{quoted(name)} has {count:,} different numbers, so this is regression.")
        return Column(name, 0), numbers, ()
    cells, texts = cells[~missing], texts_of(cells, missing)[~missing]
    are_numbers = cells.dtype.kind in "biuf" or not any(isinstance(cell, str) for cell in cells)
    _, firsts, answers = np.unique(cells if are_numbers else texts, True, True)
    classes = tuple(texts[firsts].tolist())
    if len(classes) == 1:
        problem = f"{quoted(name)} is {quoted(classes[0])} in every row"
        raise Refusal(f"{problem}, so there is nothing to learn")
    if len(classes) > min(max(len(cells) / 2, 2), MAX_CLASSES):
        problem = f"{quoted(name)} has {len(classes):,} different values in {len(cells):,} rows"
        raise Refusal(f"{problem}, which is too many to be classes")
    notes.append(f"{quoted(name)} has {len(classes)} classes: {names(classes)}.")
    return Column(name, 0, values=classes), answers, tuple(cells[firsts].tolist())


def _feature(
    column: Column, given: Any, rows: Array, training: int, notes: list[str]
) -> tuple[Column, Array] | None:
    """How to encode a column, from its training rows, and its numbers or texts on all `rows`."""
    name = column.name
    cells, missing = cells_of(given, name)
    is_time = cells.dtype.kind in "mM" or isinstance(
        cells[missing.argmin()], date | time | timedelta
    )
    is_truth = isinstance(cells[missing.argmin()], bool | np.bool_) and hasattr(given, "iloc")
    is_text = is_category(given) or is_truth  # as in a file
    numbers = None if is_time or is_text else numbers_of(cells, missing, name)
    read = (texts_of(cells, missing) if numbers is None else numbers)[rows]
    seen = read[:training][~missing[rows[:training]]]
    distinct, why = len(np.unique(seen)), ""
    if is_time:
        why = "it holds dates or times"
    elif distinct < 2:
        why = "it is the same on every training row" if distinct else "it is empty"
    elif numbers is None and distinct > max(len(seen) / 2, 5):
        why = "with so many different texts, it looks like an identifier"
    elif numbers is not None and IDENTIFIER.fullmatch(name) and distinct == len(seen):
        why = "" if (seen % 1).any() else "it looks like an identifier"
    if why:
        notes.append(f"Left out {quoted(name)}: {why}.")
        return None
    if numbers is None:
        common = Counter(read[:training].tolist()).most_common(limits.MAX_VALUES)
        column = replace(column, values=tuple(sorted(text for text, _ in common)), keeps_none=True)
        notes.append(f"{quoted(name)} is one-hot encoded, as {names(column.input_names, 6)}.")
        return column, read
    fill = float(np.median(seen))
    if gaps := missing[rows].sum():
        count = counted(gaps, "missing value")
        notes.append(f"{quoted(name)} has {count}: filled with the training median, {fill:,g}.")
    read = np.where(np.isnan(read), fill, read)
    return replace(column, fill=fill).scaled_on(read[:training]), read


def _curve(column: Column, x: Array, data: Dataset) -> Curve:
    train, validation, test = np.split(x, [len(data.y_train), len(x) - len(data.y_test)])
    bounds = (*around(x), *around(np.concatenate([data.y_train, data.y_validation, data.y_test])))
    axes = column.name, f"{data.target_name}, standardised"
    return Curve(train, test, validation, bounds, column.centre, column.spread, axes)


def _images(
    images: Array,
    y: Array,
    goal: Column,
    training: int,
    first_test: int,
    config: Config,
    notes: list[str],
) -> Dataset:
    low, high = range_of(images)
    x, is_raw = as_pixels(images, low, high), config.pixels == "raw"
    notes.append(f"Scaled the pixels from {low:g} to {high:g} to be 0 to {255 if is_raw else 1}.")
    y = y.astype(np.intp) if goal.values else goal.standardise(y)[:, 0]
    kept = training if config.train_size == Config.train_size else min(training, config.train_size)
    if kept < training:
        notes.append(f"Left out all but {kept:,} training images, as the setting train_size says.")
    return Dataset(
        x[:kept],
        y[:kept],
        x[first_test:],
        y[first_test:],
        classes=goal.values,
        scale=1.0 if is_raw else 1 / 255,
        target_name="image" if goal.values else goal.name,
        target_centre=goal.centre,
        target_spread=goal.spread,
        augmentation=distort_photos,
        x_validation=x[training:first_test],
        y_validation=y[training:first_test],
        pixel_range=(low, high),
    )
