"""A table's features: which columns are useful, and how each becomes the network's inputs.

Medians, scales and categories come from the training set alone, so no test data leaks into them.
"""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Array
from ..config.kinds import quoted
from . import limits
from .assembling import IDENTIFIER
from .cells import EMPTY, Survey, common_spellings, in_order, is_empty, respell, to_numbers
from .layout import Table
from .preparation import Column, number_column
from .target import note_spellings
from .wording import counted, lines, names, whereabouts

_COUNTS_UP = re.compile(r"(?i)x|t|(time|hour|day|week|month|year|age)s?")  # real features


def objection(survey: Survey, target: Survey, columns: int) -> str:
    """Why a column is left out unless it is chosen by name, or "" if it is usable."""
    name, count, distinct = survey.name, survey.is_filled.sum(), survey.distinct
    if distinct < 2 or survey.kind:
        return ""  # `fit_feature` says so, or the user wants it
    if IDENTIFIER.fullmatch(name) and (distinct == count or distinct > limits.MAX_VALUES):
        is_measured = survey.is_numeric and survey.decimal
        return "" if is_measured else "it looks like an identifier"
    if survey.is_numeric:
        could_count = distinct == count >= 10 and columns > 2 and not _COUNTS_UP.fullmatch(name)
        is_counter = could_count and _only_counts(survey, target)
        return "it numbers the rows, like an identifier" if is_counter else ""
    if survey.is_dates:
        return "it holds dates or times"
    if survey.is_mixed:
        return f"it mixes numbers with other text: {survey.first(survey.is_misfit)}"
    count = (~is_empty(survey.cells, EMPTY)).sum()  # among text, "none" is a value
    if distinct > max(count / 2, 5):
        return f"with {distinct:,} different texts in {count:,} rows, it looks like an identifier"
    return ""


def _only_counts(survey: Survey, target: Survey) -> bool:
    """Whether a column goes 1, 2, 3, and the target is not an amount that moves along with it."""
    if not survey.filled.str.fullmatch("[0-9]{1,15}").all():
        return False
    numbers = to_numbers(survey.cells, ())
    if np.nanmax(numbers) - np.nanmin(numbers) != survey.distinct - 1:
        return False
    answers = pd.Series(to_numbers(target.cells, target.swaps(target.decimal))[numbers.argsort()])
    return not (answers.nunique() > max(10, len(answers) / 3) and answers.dropna().autocorr() > 0.5)


def suggest_features(
    table: Table, target: str, kinds: Mapping[str, str] | None = None
) -> list[str]:
    """The columns that are tried when none are chosen."""
    surveys, others = table.settled(kinds), in_order(set(table.columns) - {target})
    return [name for name in others if not objection(surveys[name], surveys[target], len(surveys))]


def fit_feature(
    survey: Survey, rows: Array, training: int, notes: list[str]
) -> tuple[Column, Array] | None:
    """How to encode a column, and its values on `rows`, of which the training rows come first.

    The values are standardised numbers, or category codes for text. None if the column is constant.
    """
    if is_numeric := survey.is_numeric or survey.is_mixed:
        column, read = number_column(survey)
        read = read[rows]
        empty = np.isnan(read)
        seen = read[:training][~empty[:training]]
    else:
        cells, empty = survey.cells.iloc[rows], is_empty(survey.cells, EMPTY).to_numpy()[rows]
        spellings = common_spellings(survey.cells.iloc[np.sort(rows[~empty])])
        texts = respell(cells, spellings)
        seen = texts.to_numpy()[:training]
    if (seen == seen[:1]).all():
        why = "without a usable number" if empty.all() else "the same on every training row"
        why = "empty" if empty.all() and not survey.distinct else why
        notes.append(f"Left out {quoted(survey.name)}: it is {why}.")
        return None

    if is_numeric:
        column = _fit_numbers(replace(column, fill=float(np.median(seen))), read[:training], notes)
        inputs = column.standardise(read)
        treatment = f"filled with the training median, {column.fill:,g}"
    else:
        note_spellings(survey.name, spellings, notes)
        respelt = spellings | dict.fromkeys(cells[empty].unique(), "")
        column = _fit_text(survey, respelt, texts, training, notes)
        inputs = pd.Index(column.values).get_indexer(texts)
        treatment = "given an input of their own" if "" in column.values else "all its inputs are 0"
    if empty.any():
        gaps = survey.cells.iloc[np.sort(rows[empty])]
        kind = "empty" if is_empty(gaps).all() else "empty or unusable"
        notes.append(
            f"{quoted(survey.name)} has {counted(len(gaps), kind + ' cell')} "
            f"({whereabouts(gaps)}): {treatment}."
        )
    return column, inputs


def _fit_numbers(column: Column, numbers: Array, notes: list[str]) -> Column:
    name, unit = column.name, column.unit
    if unit:
        notes.append(f"Read {quoted(name)} as numbers, without its unit {quoted(unit)}.")
    for mark in ".,":
        if (mark, "") in column.swaps:
            notes.append(f"In {quoted(name)}, read {quoted(mark)} as a thousands separator.")
    return column.scaled_on(np.where(np.isnan(numbers), column.fill, numbers))


def _fit_text(
    survey: Survey, spellings: dict[str, str], texts: pd.Series, training: int, notes: list[str]
) -> Column:
    name, sizes = survey.name, Counter(texts.iloc[:training])
    values = in_order([text for text, _ in sizes.most_common() if text][: limits.MAX_VALUES])
    notes.append(
        f"{quoted(name)} is text, so it is one-hot encoded, with an input of 0 or 1 for each of "
        f"{names(values, 6)}."
    )
    if len(rest := texts[~texts.isin([*values, ""])].sort_index()):
        notes.append(
            f"In {quoted(name)}, no input stands for {names(rest.unique(), 4)} "
            f"({lines(rest.index)}): too rare in the training rows."
        )
    values += [""] if "" in sizes else []
    respelt = {old: new for old, new in spellings.items() if old != new and new in values}
    return Column(name, survey.place, values=tuple(values), respelt=respelt, keeps_none=True)
