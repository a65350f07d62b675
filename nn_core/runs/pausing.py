"""Lets a long measurement stop part-way and go on later, perhaps in another process.

Slow code does its work in `piece`s. An `attempt` at a pure function stops between two of them once
its time is up. The next attempt calls the function afresh, and is handed the finished pieces at
no cost. Outside an attempt, a piece is an ordinary call.
"""

import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

Result = TypeVar("Result")
Pieces = tuple[Any, ...]  # the results of those finished so far, in order


class Paused(NamedTuple):
    pieces: Pieces


class _TimeIsUp(BaseException):
    """Not an error, so that nothing which handles errors catches it."""


class _Attempt:
    def __init__(self, pieces: Pieces, until: float) -> None:
        self.pieces, self._until = list(pieces), until
        self._given, self._reached = len(pieces), 0

    def next(self, function: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
        if self._reached == len(self.pieces):
            if self._reached > self._given and time.perf_counter() > self._until:
                raise _TimeIsUp
            self.pieces.append(function(*arguments))
        self._reached += 1
        return self.pieces[self._reached - 1]


_current: ContextVar[_Attempt | None] = ContextVar("attempt", default=None)


def piece(function: Callable[..., Result], *arguments: Any) -> Result:
    """`function(*arguments)`, which should be quick, give a small result, and call no `piece`."""
    current = _current.get()
    return current.next(function, arguments) if current else function(*arguments)


def attempt(
    pieces: Pieces, until: float, function: Callable[..., Result], *arguments: Any
) -> Result | Paused:
    """`function(*arguments)`; or how far it got by `until`, a time on `time.perf_counter`.

    It does at least one new piece. Every attempt must meet the same pieces in the same order.
    """
    current = _Attempt(pieces, until)
    token = _current.set(current)
    try:
        return function(*arguments)
    except _TimeIsUp:
        return Paused(tuple(current.pieces))
    finally:
        _current.reset(token)
