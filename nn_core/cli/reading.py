"""The flags that correct how a table is read, which `train` and `predict` share."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..refusal import Refusal

_FLAGS = {
    "header": "--header yes or --header no",
    "decimal": "--decimal point or --decimal comma",
    "sheet": "--sheet NAME",
    "kinds": "--kind COLUMN=numbers or --kind COLUMN=text",
}


def _kind(text: str) -> tuple[str, str]:
    name, _, kind = text.rpartition("=")
    if not name or kind not in ("numbers", "text"):
        raise argparse.ArgumentTypeError(f"give COLUMN=numbers or COLUMN=text, not {text!r}")
    return name, kind


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading a table", "Glassnet guesses these. Give one to correct a wrong guess."
    )
    group.add_argument(
        "--header", choices=("yes", "no"), help="whether the table has a row of column names"
    )
    group.add_argument("--decimal", choices=("point", "comma"), help="the decimal mark: 1.5 or 1,5")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook to read")
    group.add_argument(
        "--kind",
        type=_kind,
        action="append",
        dest="kinds",
        metavar="COLUMN=KIND",
        help="whether a column holds numbers or text; give it once for each such column",
    )


def corrections(arguments: argparse.Namespace) -> dict[str, Any]:
    """The flags that were given, as keywords for `load_table`."""
    given = {name: value for name in _FLAGS if (value := getattr(arguments, name))}
    return given | ({"kinds": dict(arguments.kinds)} if arguments.kinds else {})


@contextmanager
def table_content(path: Path) -> Iterator[bytes]:
    """A table's bytes. If it is unclear how to read them, the error names the flag to use."""
    from ..tables import Unsettled, limits

    with path.open("rb") as file:
        content = file.read(limits.MAX_BYTES + 1)  # enough to know that it is too large
    try:
        yield content
    except Unsettled as error:
        raise Refusal(f"{error} (use {_FLAGS[error.choice]})") from None
