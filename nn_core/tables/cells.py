"""What the cells of a column mean: numbers however they are written, text, or nothing at all."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Array
from ..config.kinds import quoted
from .wording import Unsettled

Swaps = tuple[tuple[str, str], ...]  # (old, new) replacements that leave plain numbers

LARGEST = 1e100  # a larger number counts as infinite: its square must stay finite
EMPTY = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "null", "(null)", "<na>", "?", "\\n"}
    | {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
# Among text these may be real values, as in +/- or None/Mild/Severe.
EMPTY_IN_NUMBERS = EMPTY | {"none", "nil", "missing", "unknown", "-", "--", "–", "—", ".", ".."}
EMPTY_IN_FEATURES = EMPTY_IN_NUMBERS  # its other name, which programs may use

_EMPTY = pa.array(sorted(EMPTY_IN_NUMBERS))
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


def matching(texts: pa.Array, pattern: str) -> Array:
    """Whether each text fits a pattern. Asking pandas takes ten times as long on a wide table."""
    return np.asarray(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def factorize(cells: pd.Series) -> tuple[Array, pa.Array]:
    """Each cell's index into the distinct texts, and those texts, so each is parsed only once."""
    encoded = cells.array.__arrow_array__().combine_chunks().dictionary_encode()
    return np.asarray(encoded.indices), encoded.dictionary


def is_number_like(text: str) -> bool:
    return re.fullmatch(_NUMBER_LIKE, text) is not None and text.strip(".,") != ""


def is_word(text: str) -> bool:
    return text.lower() not in EMPTY_IN_NUMBERS and not is_number_like(text)


def value_key(text: str) -> str:
    """A key that two spellings of one value share. Short codes such as Aa keep their case."""
    text = re.sub("^'(.+)'$", r"\1", unicodedata.normalize("NFKC", text))
    folded = text.casefold()
    if len(text) > 3:
        return folded.removesuffix(".")
    return folded if len(text) == 3 or folded == "no" else text


def name_key(name: str) -> str:
    """A key that is equal for two spellings of a column's name, as "Body Mass" and "body_mass"."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).casefold())


def in_order(texts: Iterable[str]) -> list[str]:
    """Alphabetical, with x2 before x10."""

    def rank(text: str) -> tuple[str, str]:
        letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name_key(text)))
        return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), letters), text

    return sorted(texts, key=rank)


def is_empty(cells: pd.Series, spellings: frozenset[str] = EMPTY_IN_NUMBERS) -> pd.Series:
    return cells.str.lower().isin(spellings)


@dataclass(frozen=True, eq=False)
class Survey:
    """A column parsed as numbers: its empty cells, non-numbers, unit and decimal mark."""

    name: str
    place: int
    cells: pd.Series
    is_filled: Array
    is_misfit: Array  # whether each cell is filled with something other than a number
    distinct: int  # different texts in the filled cells
    unit: str  # what all of them have in front of the number or behind it, such as "kg"
    letters: frozenset[str]  # every character that its numbers are written with
    decimal: str  # the decimal mark that more cells need, or "" if none needs either
    usual_decimal: str = ""  # the rest of the table's mark, as `Table.decimal`
    kind: str = ""  # "numbers" or "text", if the user has said which

    @property
    def filled(self) -> pd.Series:
        return self.cells[self.is_filled]

    @property
    def is_numeric(self) -> bool:
        """Whether the column is meant as numbers, typing mistakes aside. "0, 1, 2, 3+" is text."""
        misfits, count = int(self.is_misfit.sum()), int(self.is_filled.sum())
        if self.kind:
            return self.kind == "numbers"
        return count > 2 * misfits if misfits <= 2 else misfits <= count / 10 and self.distinct > 20

    @property
    def is_mixed(self) -> bool:
        """Whether it has many different numbers, but too much else to be numeric."""
        if self.kind or self.is_numeric or self.distinct <= 20:
            return False
        return bool(self.filled.str.fullmatch(_NUMBER_LIKE).mean() > 0.5)

    @property
    def is_dates(self) -> bool:
        return bool(self.filled.iloc[:1000].str.fullmatch(_DATE).mean() >= 0.9)

    def first(self, which: Array) -> str:
        """The first of some cells, as part of a sentence."""
        cells = self.cells[which]
        return f"{quoted(self.name)} has {quoted(cells.iloc[0])} on line {cells.index[0]}"

    def swaps(self, decimal: str) -> Swaps:
        swaps = [(".", ""), (",", ".")] if decimal == "," else [(",", "")]
        swaps += [(" ", ""), ("'", ""), ("’", ""), ("−", "-"), ("–", "-"), ("∞", "inf")]
        needed = tuple(swap for swap in swaps if swap[0] in self.letters)
        return ((self.unit, ""), *needed) if self.unit else needed

    def numbers(self) -> tuple[Array, Swaps]:
        """The cells as numbers, and the replacements made. Raises `Unsettled` if in doubt."""
        if (misfits := self.is_misfit.sum()) and self.kind != "numbers":
            others = f" (and {misfits - 1:,} more)" if misfits > 1 else ""
            raise Unsettled(
                f"{self.first(self.is_misfit)}{others}, which is not a number: correct it, leave "
                "the column out, or say whether the column holds numbers or text",
                "kinds",
            )
        decimal = self.decimal or self.usual_decimal
        if marks := self.letters & set({"": ",", "?": ".,"}.get(decimal, "")):
            doubtful = matching(pa.array(self.cells), f".*[0-9][{''.join(marks)}].*")
            raise Unsettled(
                f"{self.first(doubtful)}, where the mark could be for decimals or for thousands: "
                "say whether the decimal mark is a point or a comma",
                "decimal",
            )
        swaps = self.swaps(decimal)
        return np.where(self.is_misfit, np.nan, to_numbers(self.cells, swaps)), swaps


def _without_unit(texts: pa.Array) -> tuple[str, pa.Array]:
    first = texts[0].as_py() if len(texts) else ""
    if found := re.fullmatch(f"{_SIGN}({_CURRENCY}).*|{_SIGN}[0-9.,' ]*[0-9] ?({_UNIT})", first):
        unit = found[1] or found[2]
        if matching(texts, f"{_SIGN}[{unit}].*" if found[1] else f".*{re.escape(unit)}").all():
            return unit, pc.utf8_trim_whitespace(pc.replace_substring(texts, unit, ""))
    return "", texts


def survey(name: str, place: int, cells: pd.Series) -> Survey:
    which, texts = factorize(cells)
    is_filled = ~np.asarray(pc.is_in(pc.utf8_lower(texts), _EMPTY))
    unit, bare = _without_unit(texts.filter(is_filled))
    with_point, with_comma = np.zeros((2, len(texts)), bool)  # 12 and 1,234 are both
    are_digits = pc.all(pc.ascii_is_decimal(bare)).as_py()  # quicker than the patterns
    with_point[is_filled] = are_digits or matching(bare, _WITH_POINT)
    with_comma[is_filled] = are_digits or matching(bare, _WITH_COMMA)
    lead = with_point[which].sum() - with_comma[which].sum()
    fits = with_comma if lead < 0 else with_point
    letters = frozenset("".join(np.asarray(texts.filter(fits))))
    is_dollars = unit in ("$", "£") and "," in letters  # as in $312,700
    decimal = "," if lead < 0 else "." if lead > 0 or is_dollars else ""
    misfits = (is_filled & ~fits)[which]
    return Survey(name, place, cells, is_filled[which], misfits, len(bare), unit, letters, decimal)


def to_numbers(cells: pd.Series, swaps: Swaps) -> Array:
    """A column as float64, with NaN where a cell is empty or infinite."""
    which, texts = factorize(cells)
    for old, new in swaps:
        texts = pc.replace_substring(texts, old, new)
    numbers = pd.to_numeric(np.asarray(texts), errors="coerce").astype(float)
    return np.where(np.abs(numbers) < LARGEST, numbers, np.nan)[which]


def respell(cells: pd.Series, spellings: dict[str, str]) -> pd.Series:
    """Replace each cell with its entry in `spellings`, or with "" if it has none."""
    which, texts = factorize(cells)
    usual = np.array([spellings.get(text, "") for text in texts.to_pylist()], object)
    return pd.Series(usual[which], cells.index, object)


def common_spellings(filled: pd.Series) -> dict[str, str]:
    """Each distinct text, with the commonest spelling of the same value."""
    which, texts = factorize(filled)
    usual: dict[str, str] = {}
    return {
        text: usual.setdefault(value_key(text), unicodedata.normalize("NFC", text))
        for text in texts.take(np.argsort(-np.bincount(which), kind="stable")).to_pylist()
    }
