"""Counts and lists, short enough for a sentence, and questions for the user."""

from collections.abc import Collection
from itertools import islice
from typing import TYPE_CHECKING

from ..config.kinds import quoted
from ..refusal import Refusal

if TYPE_CHECKING:
    import pandas as pd


class Unsettled(Refusal):
    """The user can get further by giving a `choice`: "header", "decimal", "sheet" or "kinds"."""

    def __init__(self, message: str, choice: str = "") -> None:
        super().__init__(message)
        self.choice = choice


def check_choice(name: str, given: str, *choices: str) -> None:
    if given and given not in choices:
        raise Refusal(f"the {name} must be one of {', '.join(choices)}, not {quoted(given)}")


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}" + ("" if count == 1 else "s")


def joined(items: Collection[object], most: int) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, islice(items, most))) + more


def names(texts: Collection[str], most: int = 12) -> str:
    are_distinct = len(set(map(quoted, texts))) == len(set(texts))  # once they are cut short
    return joined(list(map(quoted if are_distinct else repr, texts)), most)


def lines(numbers: Collection[int]) -> str:
    return ("line " if len(numbers) == 1 else "lines ") + joined(numbers, 8)


def whereabouts(cells: "pd.Series") -> str:
    """What some cells say, if anything, and which lines they are on."""
    texts = cells.unique()
    return (f"{names(texts, 4)} " if any(texts) else "") + f"on {lines(cells.index)}"
