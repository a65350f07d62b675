"""What the cells of a column mean: numbers however they are written, text, or nothing at all."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from ..config.kinds import quoted

Swaps = tuple[tuple[str, str], ...]  # (old, new) replacements that leave plain numbers

EMPTY = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "null", "(null)", "<na>", "?", "\\n"}
    | {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
# In a text target these may be real classes, as in +/- or None/Mild/Severe.
EMPTY_IN_FEATURES = EMPTY | {"none", "nil", "missing", "unknown", "-", "--", "–", "—", ".", ".."}

_SIGN = "[-+−–]?"
_EXPONENT = "(?:[eE][-+]?[0-9]+)?"
_INFINITY = "(?i:inf|infinity|∞)"
_CURRENCY = "[$€£¥₹]"
_UNIT = "[A-Za-zµμ°%$€£¥₹][A-Za-z²³/°]{0,7}"


def _number(point: str, thousands: str) -> str:
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands} '’][0-9]{{3}})+)"
    return f"{_SIGN}(?:(?:{whole}(?:[{point}][0-9]*)?|[{point}][0-9]+){_EXPONENT}|{_INFINITY})"


_WITH_POINT, _WITH_COMMA = _number(".", ","), _number(",", ".")
_NUMBER_LIKE = f"[-+−–(<>~ ]*{_CURRENCY}? ?-?[0-9.,][0-9.,' ]*{_EXPONENT} ?(?:{_UNIT})?[-)*]?"
_DATE = (
    "(?:[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}|[0-9]{1,2}:[0-9]{2}"
    "|[0-9]{1,2}[- ][A-Za-z]{3,9}[- ][0-9]{2,4}|[A-Za-z]{3,9} [0-9]{1,2}, [0-9]{4}).*"
)


def tidy(text: str) -> str:
    return " ".join(text.split())


def tidy_cells(cells: pd.Series) -> pd.Series:
    odd = cells.str.contains("[^!-~]")
    if odd.any():
        cells = cells.mask(odd, cells[odd].map(tidy).astype(cells.dtype))
    return cells


def is_number_like(text: str) -> bool:
    return re.fullmatch(_NUMBER_LIKE, text) is not None and text.strip(".,") != ""


def value_key(text: str) -> str:
    """What two spellings of one value share. Codes as short as Aa and AA keep their case."""
    text = unicodedata.normalize("NFKC", text)
    folded = text.casefold()
    if len(text) > 3:
        return folded.removesuffix(".")
    return folded if len(text) == 3 or folded == "no" else text


def name_key(name: str) -> str:
    """What "Body Mass" and "body_mass" share."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).casefold())


def in_order(texts: Iterable[str]) -> list[str]:
    """Alphabetical, with x2 before x10."""

    def rank(text: str) -> tuple[str, str]:
        letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name_key(text)))
        return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), letters), text

    return sorted(texts, key=rank)


def is_empty(cells: pd.Series, spellings: frozenset[str] = EMPTY_IN_FEATURES) -> pd.Series:
    return cells.str.lower().isin(spellings)


def are_dates(cells: pd.Series) -> bool:
    return bool(cells.iloc[:1000].str.fullmatch(_DATE).mean() >= 0.9)


@dataclass(frozen=True, eq=False)
class Survey:
    """A column, looked at as numbers."""

    filled: pd.Series  # the cells that are not empty
    unit: str  # what all of them have in front of the number or behind it, such as "kg"
    bare: pd.Series  # the same cells without it
    with_point: pd.Series  # whether each is a number with a decimal point
    with_comma: pd.Series  # and with a decimal comma: 12 and 1,234 are both

    @cached_property
    def decimal(self) -> str:
        """The decimal mark that more cells need, or "" if none needs either."""
        lead = int(self.with_point.sum()) - int(self.with_comma.sum())
        return "" if lead == 0 else "." if lead > 0 else ","

    @cached_property
    def misfits(self) -> pd.Series:
        """The cells that are not numbers."""
        return self.filled[~(self.with_comma if self.decimal == "," else self.with_point)]

    @cached_property
    def is_numeric(self) -> bool:
        """Whether numbers are meant, typing mistakes aside. "0, 1, 2, 3+" is text."""
        misfits, count = len(self.misfits), len(self.filled)
        if misfits <= 2:
            return count > 2 * misfits
        return misfits <= count / 10 and self.filled.nunique() > 20

    @cached_property
    def is_mixed(self) -> bool:
        """Whether it has many different numbers, but too much else to be numeric."""
        if self.is_numeric or self.filled.nunique() <= 20:
            return False
        return bool(self.filled.str.fullmatch(_NUMBER_LIKE).mean() > 0.5)


def _without_unit(filled: pd.Series) -> tuple[str, pd.Series]:
    first = filled.iloc[0] if len(filled) else ""
    found = re.fullmatch(f"{_SIGN}({_CURRENCY}).*|{_SIGN}[0-9.,' ]*[0-9] ?({_UNIT})", first)
    if found:
        unit = found[1] or found[2]
        carried = filled.str.fullmatch(f"{_SIGN}[{unit}].*") if found[1] else None
        if (filled.str.endswith(unit) if carried is None else carried).all():
            return unit, filled.str.replace(unit, "", regex=False).str.strip()
    return "", filled


def survey(cells: pd.Series) -> Survey:
    filled = cells[~is_empty(cells)]
    unit, bare = _without_unit(filled)
    return Survey(
        filled, unit, bare, bare.str.fullmatch(_WITH_POINT), bare.str.fullmatch(_WITH_COMMA)
    )


def misfit(name: str, column: Survey) -> str:
    """The first cell that is not a number, as part of a sentence."""
    cells = column.misfits
    others = f" (and {len(cells) - 1:,} more)" if len(cells) > 1 else ""
    return f"{quoted(name)} has {quoted(cells.iloc[0])} on line {cells.index[0]}{others}"


def number_swaps(name: str, column: Survey, usual_decimal: str) -> Swaps:
    """How to read a column of numbers, or ValueError where that would be a guess.

    `usual_decimal` is the rest of the table's mark: "" if it shows none, and "?" if in doubt.
    """
    if len(column.misfits):
        raise ValueError(
            f"{misfit(name, column)}, which is not a number like the rest: "
            "correct it, empty it or leave the column out"
        )
    decimal = column.decimal or usual_decimal
    if decimal in ("", "?"):
        doubtful = column.filled[column.bare.str.contains("[.,]" if decimal else ",")]
        if len(doubtful):
            raise ValueError(
                f"{quoted(name)} has {quoted(doubtful.iloc[0])} on line {doubtful.index[0]}, "
                "where the mark could be for decimals or for thousands: save the column with no "
                "thousands marks, or with another number of decimals"
            )
    swaps = [(column.unit, "")] if column.unit else []
    swaps += [(".", ""), (",", ".")] if decimal == "," else [(",", "")]
    swaps += [(" ", ""), ("'", ""), ("’", ""), ("−", "-"), ("–", "-"), ("∞", "inf")]
    text = "\n".join(column.filled.tolist())
    return tuple((old, new) for old, new in swaps if old in text)


def to_numbers(cells: pd.Series, swaps: Swaps) -> pd.Series:
    """A column as float64, with NaN where a cell is empty."""
    which, texts = pd.factorize(cells)  # each different text is read once
    for old, new in swaps:
        texts = texts.str.replace(old, new, regex=False)
    numbers = pd.to_numeric(texts.to_numpy(object), errors="coerce").astype(float)
    return pd.Series(numbers[which], cells.index)


def common_spellings(filled: pd.Series) -> dict[str, str]:
    """Each distinct text, with the commonest spelling of the same value."""
    usual: dict[str, str] = {}
    return {
        text: usual.setdefault(value_key(text), unicodedata.normalize("NFC", text))
        for text in filled.value_counts(sort=False)
        .sort_values(ascending=False, kind="stable")
        .index
    }
