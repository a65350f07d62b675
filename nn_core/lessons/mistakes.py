"""Everything that is wrong with a file, gathered so that its author hears of it all at once."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from ..config.kinds import SettingError
from ..text import one_line

MOST_TOLD = 30


class Mistaken(SettingError):
    """One or more mistakes. `setting` is the field of the first."""

    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__(*next(iter(problems.items())))
        self.problems = problems

    def __str__(self) -> str:
        told = [f"{place} {problem}" for place, problem in self.problems.items()]
        if len(told) == 1:
            return told[0]
        listed = ". ".join(f"({at}) {each}" for at, each in enumerate(told[:MOST_TOLD], 1))
        return f"it has {len(told):,} mistakes. {listed}"


class Mistakes:
    """The first problem with each field, by its place, such as `predict.answer`."""

    def __init__(self) -> None:
        self.problems: dict[str, str] = {}

    def spare(self, *places: str) -> bool:
        """Whether these fields, and the tables that hold them, have no mistake so far."""
        ends = ((place, at) for place in places for at, c in enumerate(f"{place}.") if c in ".[")
        return not any(place[:at] in self.problems for place, at in ends)

    def any_in(self, *starts: str) -> bool:
        """Whether a mistake's place begins with one of these."""
        return any(place.startswith(starts) for place in self.problems)

    def add(self, place: str, problem: str) -> None:
        if self.spare(place):
            self.problems[place] = problem

    def add_unknown(self, place: str, key: str, known: Iterable[str]) -> None:
        self.add(f"{place}.{one_line(key[:40])}".lstrip("."), not_known(key, known))

    @contextmanager
    def noting(self, place: str = "") -> Iterator[None]:
        """Note a SettingError as a mistake in the table at `place`, and go on."""
        try:
            yield
        except SettingError as error:
            self.add(f"{place}.{error.setting}".strip("."), error.args[1])

    def raise_any(self) -> None:
        if self.problems:
            raise Mistaken(self.problems)


def not_known(key: str, known: Iterable[str]) -> str:
    names = list(known)
    close = get_close_matches(key[:40].lower(), names, 1, 0.75)
    return "is not known here; " + (
        f"write {close[0]}" if close else f"choose from {', '.join(names)}"
    )
