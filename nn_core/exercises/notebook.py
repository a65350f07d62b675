"""The exercises as a notebook. It checks them with NumPy alone, and trains if it has Glassnet."""

import base64
import json
import zlib
from collections.abc import Sequence
from textwrap import indent

from ..config.presets import DEFAULTS
from ..export.code import Code
from ..export.copying import copy_module
from ..export.notebook import Cell, notebook_file
from . import notebook_checks
from .content import Exercise

NAME = "exercises.ipynb"
_OPENING = """# Write a neural network

Each exercise asks for one function. Write it, run its cell, and then run the `check` cell below
it, which says what is wrong. The checks need only NumPy.

If Glassnet is installed, a function that passes trains a network, together with those that you
wrote before it."""
_DIGITS = """## Your code reads handwriting

This trains your functions on MNIST's digits, and shows the weights that they learn for each."""


def _settings(exercise: Exercise, which: str) -> dict[str, object]:
    config = getattr(exercise, which)
    changed = ["dataset", *config.differences(DEFAULTS[config.dataset])]
    return {name: getattr(config, name) for name in changed}


def _setup(exercises: Sequence[Exercise]) -> str:
    """The checker's source is inside a function, so that a student's names cannot disturb it."""
    code, fields = Code(), ("piece", "function", "solution", "slips", "is_standard")
    copy_module(code, notebook_checks)
    answers = {
        each.name: {field: getattr(each, field) for field in fields}
        | {which: _settings(each, which) for which in ("config", "mnist")}
        for each in exercises
    }
    packed = base64.b64encode(zlib.compress(json.dumps(answers).encode())).decode()
    checker = code.with_imports()
    body = f"{checker}\n\n\n# The solutions are compressed, so that none is seen by accident.\n"
    body += f"return Checker({packed!r})"
    return (
        f"# @title The checks\ndef _checker():\n{indent(body, '    ')}\n\n\n"
        "check = _checker()\nwatch = check.watch\n"
    )


def notebook(exercises: Sequence[Exercise], solved: bool = False) -> bytes:
    cells: list[Cell] = [
        ("markdown", f"{_OPENING}\n\nFirst run the next cell. You need not read it."),
        ("hidden", _setup(exercises)),
    ]
    for number, each in enumerate(exercises, 1):
        cells += [
            ("markdown", f"## {number}. {each.title}\n\n{each.markdown}"),
            ("code", each.solution if solved else each.starter),
            ("code", f"check({each.name!r}, {each.function})"),
        ]
        if each.piece == "update" and each.is_standard:
            cells += [("markdown", _DIGITS), ("code", f'watch({each.name!r}, "mnist")')]
    return notebook_file(cells)
