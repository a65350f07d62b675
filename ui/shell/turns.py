"""Pages take turns to run.

Streamlit runs each visitor's page in a thread. When a teacher moves a whole class, hundreds of them
would compete for Python's one lock with the threads that answer the views and the live board.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE_SECONDS = 20  # then a page runs anyway, so one that is stuck cannot stop the rest

_lock, _own = threading.Lock(), threading.local()


def _take() -> None:
    _own.has_turn = _lock.acquire(timeout=PATIENCE_SECONDS)


def _give_up() -> bool:
    """Returns whether this thread had the turn."""
    had_turn, _own.has_turn = getattr(_own, "has_turn", False), False
    if had_turn:
        _lock.release()
    return had_turn


@contextmanager
def turn() -> Iterator[None]:
    _take()
    try:
        yield
    finally:
        _give_up()


@contextmanager
def standing_aside() -> Iterator[None]:
    """Let other pages run while this one waits for something."""
    had_turn = _give_up()
    yield
    if had_turn:
        _take()
