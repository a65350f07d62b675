"""Visitors train in short turns, so that the rest of the CPU serves the controls.

There are two gates. Small networks spend their time in Python, which runs one thread at a time.
Large ones spend it in matrix products, which can use a second core, and never hold up the small.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from nn_core import Network

LARGE_WEIGHTS = 12_000

# Of the thread's own CPU time. A reply costs about 10 ms however little it holds, so with shorter
# turns a busy server would spend itself on replies.
TURN_SECONDS = 0.05


class Gate:
    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._queue: deque[threading.Event] = deque()  # the head has the turn

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait for everyone who asked earlier, then hold the gate."""
        ticket = threading.Event()
        with self._guard:
            self._queue.append(ticket)
            self._queue[0].set()
        try:
            ticket.wait()
            yield
        finally:
            with self._guard:
                self._queue.remove(ticket)
                if self._queue:
                    self._queue[0].set()

    def work(self, step: Callable[[], None], enough: Callable[[], bool], seconds: float) -> None:
        """Repeat a short `step`, in turns, until there is `enough` or the time is up."""
        deadline = time.monotonic() + seconds
        while not enough() and time.monotonic() < deadline:
            with self.turn():
                turn_ends = time.thread_time() + TURN_SECONDS
                while not enough() and time.thread_time() < turn_ends:
                    step()


SMALL, LARGE = Gate(), Gate()


def gate_for(network: Network) -> Gate:
    return LARGE if sum(layer.size for layer in network.weights) > LARGE_WEIGHTS else SMALL
