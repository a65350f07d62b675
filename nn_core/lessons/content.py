"""A lesson as plain data. It goes to JSON and back, so a published site needs no file reader."""

import hashlib
import math
import re
from dataclasses import asdict, dataclass, field
from pathlib import PurePath
from typing import Any

from ..config import SETTINGS, Config
from ..config.controls import value_text
from ..config.table_choice import TableChoice
from .measures import Bounds
from .numbers import NumberQuestion

PICTURES = ("data", "weights", "pixels", "shifted")  # all but the first need images
CARRIED = re.compile(r"\.([1-9][0-9]{0,3})\.")  # begins the name of a lesson that a link carries
EXERCISE_SUFFIX = ".exercise.toml"  # such a file may be among a teacher's lessons


def slug(title: str) -> str:
    """A title's first words, for the name of a file or a column."""
    return re.sub(r"[\W_]+", "-", title.lower())[:30].strip("-") or "lesson"


def numbered(path: PurePath) -> tuple[float, str]:
    """A file's place in the order, and its lesson's name."""
    number, _, rest = path.stem.partition("-")
    return (int(number), rest) if number.isdecimal() and rest else (math.inf, path.stem)


@dataclass(frozen=True)
class Claim:
    says: str  # the words of the lesson that this backs
    config: Config
    expect: dict[str, Bounds]
    seeds: int  # if not 0, the run is tried from this many seeds...
    count: Bounds  # ...and this many of them must meet `expect`


@dataclass(frozen=True)
class Lesson:
    """The title is plain text. Every other text is HTML, made safe when the file was read."""

    name: str
    title: str
    intro: str
    question: str
    options: list[str]
    answer: int  # counted from 1
    config: Config
    controls: list[str]
    watch: str
    explain: str
    challenge: str
    hint: str
    goal: dict[str, Bounds]
    solution: Config
    claims: list[Claim]
    picture: str = PICTURES[0]  # what is shown beside the question
    unit: str = ""  # plain text: its heading on the list
    looks: dict[str, str] = field(default_factory=dict)  # `tab` and `race`, unless a link has them
    summary: str = ""  # its line on the list
    card: str = ""  # the name of its picture on the list. With none, the list shows its data
    is_paused: bool = False  # whether its run waits at step 0 for the student to press Play
    offers_depth: bool = False  # whether the student can change the number of hidden layers
    number: NumberQuestion = field(default_factory=NumberQuestion)  # asked only in homework
    table: TableChoice = field(default_factory=TableChoice)  # for its `Recipe`
    table_file: str = ""  # that table's path on this computer
    is_included: bool = field(default=False, compare=False)  # whether it comes with Glassnet

    @property
    def is_carried(self) -> bool:
        """Whether it came in a link, and so may have been written by anyone: see carried.py."""
        return bool(CARRIED.match(self.name))

    @property
    def key(self) -> str:
        """Its short name, for hand-ins and the columns of a gradebook."""
        if not self.is_carried:
            return self.name
        return f"{slug(self.title)}-{hashlib.sha256(self.name.encode()).hexdigest()[:6]}"

    @property
    def solution_in_words(self) -> str:
        """What the solution changes."""
        return "; ".join(
            "weights set by hand"
            if name == "hand"
            else f"{SETTINGS[name].label}: {value_text(name, getattr(self.solution, name))}"
            for name in self.solution.differences(self.config)
        )

    def guess(self, text: str) -> int | None:
        """The option that a link names, counted from 1."""
        return {str(at): at for at in range(1, len(self.options) + 1)}.get(text)


def _finite(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in pairs if value not in (math.inf, -math.inf)}


def as_json(lesson: Lesson) -> dict[str, Any]:
    """The lesson as JSON values. JSON has no infinity, so a bound's open end is left out."""
    return asdict(lesson, dict_factory=_finite) | {"table_file": ""}


def _rebuilt(values: dict[str, Any], conditions: str, **others: Any) -> dict[str, Any]:
    others[conditions] = {name: Bounds(**ends) for name, ends in values[conditions].items()}
    others["config"] = Config(**values["config"])
    return values | others


def from_json(values: dict[str, Any]) -> Lesson:
    """The reverse of `as_json`."""
    claims = [
        Claim(**_rebuilt(claim, "expect", count=Bounds(**claim["count"])))
        for claim in values["claims"]
    ]
    solution, number = Config(**values["solution"]), NumberQuestion(**values.get("number", {}))
    chosen = values.get("table", {}).items()
    table = TableChoice(**{k: v if isinstance(v, str) else tuple(v) for k, v in chosen})  # type: ignore[arg-type]
    others = {"solution": solution, "claims": claims, "number": number, "table": table}
    return Lesson(**_rebuilt(values, "goal", **others))
