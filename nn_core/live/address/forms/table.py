"""The choices that say how a visitor's table is read, and what is learned from it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Protocol

from ..recipe import BY_NAME, TableChoice
from .fields import Field, listed

_UNDECIDED = "Decide for me"
_TASKS = {"": _UNDECIDED, "classes": "Classes", "values": "Amounts"}
_HEADERS = {"yes": "Column names", "no": "Data"}
_DECIMALS = {"": _UNDECIDED, "point": "Point: 1.5", "comma": "Comma: 1,5"}
_RENAMED = {f"set_{name}": "" for name in BY_NAME}  # cleared when column names change


@dataclass(frozen=True, match_args=False)  # which makes its fields read-only
class Found(Protocol):
    """What reading the file found, on which the choices depend."""

    columns: list[str]
    numeric: list[str]
    has_header: bool
    sheets: tuple[str, ...]
    sheet: str
    lacking: list[str]
    target: str
    features: list[str]


@dataclass(frozen=True)
class TableForm:
    target: Field
    features: list[Field]
    layout: list[Field]  # of the file: its first line, its decimal mark and any sheets
    kinds: list[Field]  # which columns are numbers and which are text


def _names(names: Iterable[str]) -> list[tuple[str, str]]:
    return [(name, name) for name in names]


def _tabs(name: str, label: str, labels: Mapping[str, str], value: str, usual: str = "") -> Field:
    return Field("tabs", name, label, value if value in labels else usual, listed(labels))


def _columns(name: str, label: str, among: list[str], picked: Iterable[str]) -> Field:
    value = [column for column in picked if column in among]
    return Field("columns", name, label, value, _names(among), placeholder=_UNDECIDED)


def table_form(choice: TableChoice, found: Found) -> TableForm:
    kept = [name for name in choice.column if name not in found.lacking]
    target = Field(
        "choice",
        "target",
        "Column to predict",
        found.target,
        _names(found.columns),
        unlabelled=True,
        also={"set_column": kept or "", "set_task": ""},
    )
    others = [name for name in found.columns if name != found.target]
    features = [
        replace(
            _columns("column", "Features", others, found.features),
            placeholder="Every useful column",
            help="The features are the columns that the network takes as inputs. "
            "Choose exactly two columns of numbers to see the decision boundary.",
        )
    ]
    if found.target in found.numeric:
        features.append(_tabs("task", "The target's numbers are", _TASKS, choice.task))

    guess = "yes" if found.has_header else "no"
    header = _tabs("header", "The first line is", _HEADERS, choice.header, guess)
    decimal = _tabs("decimal", "Decimal mark", _DECIMALS, choice.decimal)
    layout = [replace(header, also=_RENAMED), decimal]
    if len(found.sheets) > 1:
        sheets = _names(found.sheets)
        layout.append(
            Field("choice", "workbook_sheet", "Sheet", found.sheet, sheets, also=_RENAMED)
        )
    kinds = [
        _columns("as_numbers", "Read as numbers", found.columns, choice.as_numbers),
        _columns("as_text", "Read as text", found.columns, choice.as_text),
    ]
    return TableForm(target, features, layout, kinds)
