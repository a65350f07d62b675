"""Checks the code in a student's editor, and trains with it. A server never does this."""

import io
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache

from ..config import PARTS, Config
from ..own.checking import mistake_in
from ..own.decorators import own_function
from ..own.files import Evaluated, run_source
from ..own.functions import OwnFunction, PartError, Source
from ..own.steps import using
from ..parts import Pinned
from ..refusal import Refusal
from . import dealt
from .content import FREE, Exercise, Exercises
from .trials import Check, run_trials

MOST_PRINTS = 100  # after each check; a print in a training step would make thousands
LONGEST_PRINT = 2000
# The pictures work these results out with the built-in code, so they would be untrue of wrong ones.
_DRAWN = ("sums", "penalty")

Printed = Callable[[str, int, str], None]  # an exercise's name, a line of its code, and the text


class Verdict(NamedTuple):
    checks: list[Check]
    can_train: bool  # it runs and gives the right shapes, though its numbers may be wrong

    @property
    def passed(self) -> bool:
        return bool(self.checks) and not any(check.text for check in self.checks)


def _printer(name: str, printed: Printed) -> Callable[..., None]:
    """A `print` that reports the line that called it."""
    count = 0

    def report(*values: Any, sep: str = " ", **_: Any) -> None:
        nonlocal count
        if (count := count + 1) <= MOST_PRINTS:
            print(*values, sep=sep, end="", file=(file := io.StringIO()))
            text = file.getvalue()
            text = text[:LONGEST_PRINT] + "…" * (len(text) > LONGEST_PRINT)
            if count == MOST_PRINTS:
                text += f"\n(Only the first {MOST_PRINTS} prints are shown.)"
            printed(name, sys._getframe(1).f_lineno, text)

    return report


@contextmanager
def _sparing_numpy() -> Iterator[None]:
    """Undo a slip such as `np.maximum = (sums, 0)`, which would break every later run."""
    before = dict(vars(np))
    try:
        yield
    finally:
        vars(np).update(before)


def _no_input(*_: object) -> str:
    raise Refusal("input() cannot be used on this page: write the value in your code.")


def _function(exercise: Exercise, code: Evaluated) -> OwnFunction:
    try:
        return own_function(exercise.piece, code.names[exercise.function])
    except (KeyError, Refusal) as error:
        missing = f"Your code must define a function called {exercise.function}, with def."
        is_placed = isinstance(error, PartError)
        raise error if is_placed else PartError(code.source.file, None, missing) from None


def _stands_in(exercise: Exercise, config: Config) -> bool:
    """Whether the exercise's function does the work of a built-in piece that the config uses."""
    piece = exercise.piece
    is_used = piece not in PARTS or getattr(config, piece) == getattr(exercise.config, piece)
    return exercise.is_standard and is_used


def _last_parts(code: Evaluated) -> dict[str, Pinned]:
    """Of each kind of part that the code defines, the last."""
    return {kind: Pinned(*[*named.items()][-1]) for kind, named in code.parts.items() if named}


def _free_check(kind: str, name: Pinned, classes: int | None) -> Check:
    title = f"The {kind} {name.record.label}"
    try:
        mistake = mistake_in(kind, name, classes)
    except PartError as error:
        return Check(title, f"It cannot be used: see line {error.line}.", error=error)
    return Check(title, mistake, wrong=mistake and kind)


class StudentCode:
    def __init__(self, exercises: Exercises, printed: Printed) -> None:
        self._exercises, self._printed = exercises.by_name, printed
        self._evaluated: LRUCache[tuple[str, str], Evaluated] = LRUCache(64)

    @_sparing_numpy()
    def _run(self, name: str, text: str) -> Evaluated:
        if (name, text) not in self._evaluated:
            source = Source(f"{name}.py", text)
            printer = _printer(name, self._printed)
            self._evaluated[name, text] = run_source(source, print=printer, input=_no_input)
        return self._evaluated[name, text]

    @_sparing_numpy()
    def check(self, name: str, text: str, classes: int | None = None) -> Verdict:
        """On the free page, a loss function must be right for the run's number of `classes`."""
        if name != FREE and name not in self._exercises:
            raise Refusal("this exercise is no longer on the list: reload the page")
        self._evaluated.pop((name, text), None)  # so that it prints again
        try:
            code = self._run(name, text)
            return self._check_free(code, classes) if name == FREE else self._check(name, code)
        except PartError as error:
            return Verdict([Check("Running your code", "It could not run.", error=error)], False)

    @_sparing_numpy()
    def outputs(self, name: str, text: str, seed: int) -> dealt.Outputs:
        """For a hand-in: the function's results on a student's own numbers, if it has any."""
        exercise = self._exercises[name]
        try:
            return dealt.outputs(exercise.piece, _function(exercise, self._run(name, text)), seed)
        except PartError:
            return {}

    def _check_free(self, code: Evaluated, classes: int | None) -> Verdict:
        checks = [_free_check(kind, name, classes) for kind, name in _last_parts(code).items()]
        advice = "Put @glassnet.activation, @glassnet.loss or @glassnet.optimizer above a function."
        if not checks:
            return Verdict([Check("Finding your parts", f"The code defines none. {advice}")], False)
        return Verdict(checks, not any(check.error for check in checks))

    def _check(self, name: str, code: Evaluated) -> Verdict:
        exercise = self._exercises[name]
        own, answers = _function(exercise, code), (exercise.solution, exercise.slips)
        try:
            checks = run_trials(exercise.piece, own, exercise.function, *answers)
        except Exception as error:
            raise Refusal(f"this exercise's own solution cannot run: {error}") from None
        wrong = [check.wrong for check in checks if check.text]
        return Verdict(checks, not set(wrong) & {"", *_DRAWN})

    def applied(self, config: Config, current: str, sources: Mapping[str, str]) -> Config:
        """The config with the `current` exercise's function, and any others that it can use."""
        if current == FREE:
            parts = _last_parts(self._run(FREE, sources[FREE])) if FREE in sources else {}
            return config.replace(**parts)
        chosen: dict[str, Exercise] = {}
        for exercise in (each for name, each in self._exercises.items() if name in sources):
            piece = exercise.piece
            if exercise.name == current or (piece not in chosen and _stands_in(exercise, config)):
                chosen[piece] = exercise
        functions = {
            piece: _function(each, self._run(each.name, sources[each.name])).function
            for piece, each in chosen.items()
        }
        return using(config, **functions) if functions else config
