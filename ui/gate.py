"""One visitor at a time trains, in short turns, so that the rest of the CPU serves the controls."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

TURN_SECONDS = 0.015

_guard = threading.Lock()
_queue: deque[threading.Event] = deque()  # the head has the turn


@contextmanager
def turn() -> Iterator[None]:
    """Wait for everyone who asked earlier, then hold the gate."""
    ticket = threading.Event()
    with _guard:
        _queue.append(ticket)
        _queue[0].set()
    try:
        ticket.wait()
        yield
    finally:
        with _guard:
            _queue.remove(ticket)
            if _queue:
                _queue[0].set()


def work(step: Callable[[], None], enough: Callable[[], bool], seconds: float) -> None:
    """Repeat a short `step`, in turns, until there is `enough` or the time is up."""
    deadline = time.monotonic() + seconds
    while not enough() and time.monotonic() < deadline:
        with turn():
            turn_ends = time.monotonic() + TURN_SECONDS
            while not enough() and time.monotonic() < turn_ends:
                step()
