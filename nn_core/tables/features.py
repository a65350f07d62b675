"""The columns to learn from: which are of use, and how each becomes inputs.

Whatever is measured here is measured on the training rows, so the test rows stay unseen.
"""

import re

import pandas as pd
from sklearn.preprocessing import StandardScaler

from ..config.kinds import quoted
from . import limits
from .cells import (
    Swaps,
    are_dates,
    common_spellings,
    in_order,
    is_empty,
    misfit,
    number_swaps,
    to_numbers,
)
from .layout import Table
from .preparation import Column, finite
from .target import note_spellings
from .wording import counted, lines, names, whereabouts

_IDENTIFIER = re.compile(
    r"(?i:(.*[\s_.-])?id|id[\s_.-].*|index|row|rowid|no\.?|nr\.?|#|unnamed.*)|.*[a-z](Id|ID)"
)
_COUNTS_UP = ("x", "t", "time", "hour", "day", "week", "month", "year", "age")  # yet is a measure


def objection(table: Table, name: str) -> str:
    """Why a column is no use unless asked for by name, or "" if there is no reason."""
    survey = table.surveys[name]
    count, distinct = len(survey.filled), survey.filled.nunique()
    if distinct < 2:
        return ""  # `fit_feature` says so
    if _IDENTIFIER.fullmatch(name) and (distinct == count or distinct > limits.MAX_VALUES):
        is_measured = survey.is_numeric and survey.decimal
        return "" if is_measured else "it looks like an identifier"
    if survey.is_numeric:
        if name.lower() in _COUNTS_UP:
            return ""
        if distinct == count >= 10 and survey.filled.str.fullmatch("[0-9]{1,15}").all():
            numbers = to_numbers(survey.filled, ())
            if numbers.max() - numbers.min() == count - 1 and len(table.columns) > 2:
                return "it numbers the rows, like an identifier"
        return ""
    if are_dates(survey.filled):
        return "it holds dates or times"
    if survey.is_mixed:
        return f"it mixes numbers with other text: {misfit(name, survey)}"
    if distinct > max(count / 2, 5):
        return f"with {distinct:,} different texts in {count:,} rows, it looks like an identifier"
    return ""


def suggest_features(table: Table, target: str) -> list[str]:
    """The columns that are tried when none are chosen."""
    return in_order(name for name in table.columns if name != target and not objection(table, name))


def fit_feature(
    table: Table, name: str, rows: pd.Index, training: int, notes: list[str]
) -> tuple[Column, pd.Series] | None:
    """A column's recipe with its numbers or text on `rows`, of which the first are for training.

    None if there is nothing to learn from it.
    """
    survey, cells = table.surveys[name], table.cells[name].loc[rows]
    is_numeric = survey.is_numeric or survey.is_mixed
    if is_numeric:
        swaps = number_swaps(name, survey, table.decimal)
        read = finite(to_numbers(cells, swaps))
        empty = read.isna()
    else:
        empty = is_empty(cells)
        spellings = common_spellings(cells[~empty].sort_index())
        read = cells.astype(object).map(spellings).astype(object).mask(empty, "")
    if read.iloc[:training].nunique() < 2:
        why = "empty or infinite" if empty.all() else "the same on every training row"
        why = "empty" if survey.filled.empty else why
        notes.append(f"Left out {quoted(name)}: it is {why}.")
        return None

    if is_numeric:
        column = _fit_numbers(table, name, swaps, read.iloc[:training], notes)
        treatment = f"filled with the training median, {column.fill:g}"
    else:
        note_spellings(name, spellings, notes)
        respelt = spellings | dict.fromkeys(cells[empty].unique(), "")
        column = _fit_text(table, name, respelt, read, training, notes)
        treatment = "given an input of their own" if "" in column.values else "given no input"
    if len(gaps := cells[empty].sort_index()):
        kind = "empty" if is_empty(gaps).all() else "empty or infinite"
        notes.append(
            f"{quoted(name)} has {counted(len(gaps), kind + ' cell')} "
            f"({whereabouts(gaps)}): {treatment}."
        )
    return column, read


def _fit_numbers(
    table: Table, name: str, swaps: Swaps, numbers: pd.Series, notes: list[str]
) -> Column:
    unit, fill = table.surveys[name].unit, float(numbers.median())
    scaler = StandardScaler().fit(numbers.fillna(fill).to_numpy()[:, None])
    if unit:
        notes.append(f"Read {quoted(name)} as numbers, without its unit {quoted(unit)}.")
    for mark in ".,":
        if (mark, "") in swaps:
            notes.append(f"In {quoted(name)}, read {quoted(mark)} as a mark for thousands.")
    centre, spread = float(scaler.mean_[0]), float(scaler.scale_[0])
    return Column(name, table.places[name], unit, swaps, fill, centre, spread)


def _fit_text(
    table: Table,
    name: str,
    spellings: dict[str, str],
    texts: pd.Series,
    training: int,
    notes: list[str],
) -> Column:
    sizes = (
        texts.iloc[:training].value_counts(sort=False).sort_values(ascending=False, kind="stable")
    )
    values = in_order(sizes.index[sizes.index != ""][: limits.MAX_VALUES])
    notes.append(f"{quoted(name)} is text, with an input for each of {names(values, 6)}.")
    if len(rest := texts[~texts.isin([*values, ""])].sort_index()):
        notes.append(
            f"In {quoted(name)}, no input stands for {names(rest.unique(), 4)} "
            f"({lines(rest.index)}): too rare in the training rows."
        )
    values += [""] if "" in sizes.index else []
    respelt = {
        text: usual for text, usual in spellings.items() if text != usual and usual in values
    }
    return Column(name, table.places[name], values=tuple(values), respelt=respelt)
