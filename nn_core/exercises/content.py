"""Exercises as plain data. They go to JSON and back, so a browser's Python needs no file reader."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from ..config import Config

FREE = "free"  # the name of the page on which a student writes any parts they like


@dataclass(frozen=True)
class Exercise:
    """`text` and `hints` are HTML, made safe when the file was read."""

    name: str
    title: str
    piece: str  # what its function is in a training step, such as "activation" or "update"
    function: str  # the name of the function to write
    text: str
    hints: list[str]
    markdown: str  # the text and hints again, for a notebook
    starter: str
    solution: str
    slips: list[list[str]]  # each is the solution with a usual mistake in it, and what to say
    config: Config  # the run that it is watched on
    mnist: Config  # and the same on digits
    sliders: list[str]
    is_standard: bool  # it does what the built-in piece does, so other exercises' runs may use it


@dataclass(frozen=True)
class Exercises:
    """All that the Code page offers."""

    by_name: dict[str, Exercise]
    free: dict[str, Any]  # the free page's words and examples
    notes: list[str]  # what is wrong with each file that was left out

    def packed(self) -> bytes:
        return json.dumps(asdict(self)).encode()

    @classmethod
    def unpacked(cls, content: bytes) -> "Exercises":
        values = json.loads(content)
        for name, each in values["by_name"].items():
            configs = {key: Config(**each[key]) for key in ("config", "mnist")}
            values["by_name"][name] = Exercise(**each | configs)
        return cls(**values)
