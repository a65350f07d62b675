"""Visitors train one at a time, in short turns, so that the rest of the CPU serves the controls.

Two at once would be slower, even on two cores: NumPy lets go of Python's lock several times in
every step, and they would spend their time handing it to each other.
"""

import threading
import time
from bisect import insort
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

# Of the thread's own CPU time. A reply costs about 10 ms however little it holds, so with shorter
# turns a busy server would spend itself on replies.
TURN_SECONDS = 0.05


class _Ticket(NamedTuple):
    urgent: bool
    called: threading.Event


_guard = threading.Lock()
_queue: list[_Ticket] = []  # the head has the turn


@contextmanager
def turn(urgent: bool = False) -> Iterator[None]:
    """Wait for everyone who asked earlier, then hold the gate. The urgent go before the rest."""
    ticket = _Ticket(urgent, threading.Event())
    with _guard:
        insort(_queue, ticket, lo=min(len(_queue), 1), key=lambda other: not other.urgent)
        _queue[0].called.set()
    try:
        ticket.called.wait()
        yield
    finally:
        with _guard:
            _queue.remove(ticket)
            if _queue:
                _queue[0].called.set()


def work(step: Callable[[], None], enough: Callable[[], bool], seconds: float) -> None:
    """Repeat a short `step`, in turns, until there is `enough` or the time is up."""
    deadline = time.monotonic() + seconds
    while not enough() and time.monotonic() < deadline:
        with turn():
            turn_ends = time.thread_time() + TURN_SECONDS
            while not enough() and time.thread_time() < turn_ends:
                step()
