"""All heavy work queues here, for one of a few workers.

Work says how long it can wait (its patience), and the earliest deadline goes first. So a new run
overtakes a sweep, yet nothing waits for ever. Long work is cut into short time slices, each of
which queues again, and nothing queues for a request that has been cancelled.
"""

import asyncio
import time
from bisect import insort
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any, NamedTuple, Protocol, TypeVar

from nn_core.runs.pausing import Paused, Pieces, attempt

Result = TypeVar("Result")

SLICE_SECONDS = 0.04

# How many seconds each kind of work can wait.
NOW = 0.0  # someone has just moved a control
PLAYBACK = 0.3
BULK = 0.6  # sweeps, pins and files
SPARE = 5.0  # previews, which are also refused while anything else waits

# The lanes. Each has its own workers, so that work which cannot be sliced holds up no training.
SLICES = "slices"
HERE = "here"  # slices of work on data too large to send to another process
ERRANDS = "errands"  # figures, tables and photos: not sliced, and one at a time to save memory


class Abandoned(Exception):
    """A call was stopped, because nobody wanted its result."""


class Worker(Protocol):
    def start(self, function: Callable[..., Any], *arguments: Any) -> "asyncio.Future[Any]":
        """Begin a call. The function is pure, and it and its arguments can be pickled."""

    def abandon(self) -> None:
        """Nobody wants the call's result: stop it, if that can be done."""


class _Ticket(NamedTuple):
    due: float
    patience: float
    called: "asyncio.Future[Worker]"


class Lane:
    """A group of workers, and the queue of calls that wait for one of them."""

    def __init__(self, workers: Sequence[Worker]) -> None:
        self.workers, self.size = tuple(workers), len(workers)
        self._idle = list(workers)
        self._queue: list[_Ticket] = []

    @property
    def is_pressed(self) -> bool:
        """Whether anything that matters more than a preview is waiting."""
        return any(ticket.patience < SPARE for ticket in self._queue)

    def lateness(self, now: float) -> float:
        """By how many seconds the most overdue call has missed its deadline. Previews have none."""
        return max((now - each.due for each in self._queue if each.patience < SPARE), default=0.0)

    async def take(self, patience: float) -> Worker:
        if self._idle:
            return self._idle.pop()
        called = asyncio.get_running_loop().create_future()
        ticket = _Ticket(time.monotonic() + patience, patience, called)
        insort(self._queue, ticket, key=lambda other: other.due)
        try:
            return await called
        except asyncio.CancelledError:
            if ticket in self._queue:
                self._queue.remove(ticket)
            elif not called.cancelled():  # called and cancelled in the same instant
                self.give_back(called.result())
            raise

    def give_back(self, worker: Worker) -> None:
        while self._queue:
            if not (called := self._queue.pop(0).called).cancelled():
                return called.set_result(worker)
        self._idle.append(worker)


def slice_end() -> float:
    """In a worker: the time, on `time.perf_counter`, at which a slice that begins now is up."""
    return time.perf_counter() + SLICE_SECONDS


def sliced(pieces: Pieces, function: Callable[..., Result], *arguments: Any) -> Result | Paused:
    """In a worker: one slice of a call that can pause."""
    return attempt(pieces, slice_end(), function, *arguments)


def _overlook(call: "asyncio.Future[Any]") -> None:
    """Keep asyncio from reporting the error of a call that nobody waits for."""
    if not call.cancelled():
        call.exception()


class Scheduler:
    def __init__(self, workers: Mapping[str, Sequence[Worker]]) -> None:
        """A lane that is given no workers shares those of SLICES."""
        lanes = {name: Lane(each) for name, each in workers.items()}
        self.lanes = dict.fromkeys((HERE, ERRANDS), lanes[SLICES]) | lanes

    @asynccontextmanager
    async def turn(self, patience: float, lane: str) -> AsyncIterator[Callable[..., Any]]:
        """Wait for a worker, and get its `start`. It stays taken until that call has ended."""
        queue = self.lanes[lane]
        worker, calls = await queue.take(patience), []

        def start(function: Callable[..., Any], *arguments: Any) -> "asyncio.Future[Any]":
            calls.append(worker.start(function, *arguments))
            return calls[0]

        def finish(call: "asyncio.Future[Any]") -> None:
            _overlook(call)
            queue.give_back(worker)

        try:
            yield start
        finally:
            if calls and not calls[0].done():
                calls[0].add_done_callback(finish)
                worker.abandon()
            else:
                queue.give_back(worker)

    async def run(
        self,
        function: Callable[..., Result],
        *arguments: Any,
        patience: float = NOW,
        lane: str = SLICES,
    ) -> Result:
        """One call, in its turn. Outside ERRANDS it must be quick, or be made of `piece`s."""
        call: tuple[Any, ...] = (function, *arguments)
        result: Result | Paused = Paused(())
        while isinstance(result, Paused):
            async with self.turn(patience, lane) as start:
                begun = start(*call) if lane == ERRANDS else start(sliced, result.pieces, *call)
                result = await asyncio.shield(begun)
        return result


class Job:
    """Long work that any number of requests can share. It advances only while one is waiting."""

    key: tuple[Any, ...] = ()  # in the cache
    done = is_begun = is_faulty = False
    _slice: "asyncio.Future[Any] | None" = None

    @property
    def size(self) -> int:
        """Roughly the bytes that it holds."""
        raise NotImplementedError

    def take(self, result: Any) -> None:
        """Store the result of one time slice."""
        raise NotImplementedError

    async def advance(
        self,
        scheduler: Scheduler,
        call: Callable[[], tuple[Any, ...] | None],
        patience: float,
        lane: str,
    ) -> None:
        """Run one time slice. `call` gives its function and arguments, or None if none is due."""
        if self._slice is None:
            async with scheduler.turn(patience, lane) as start:
                if self._slice is None and (wanted := call()):  # another may have come first
                    self._slice = asyncio.ensure_future(self._see_through(start(*wanted)))
                    self._slice.add_done_callback(_overlook)
                    return await asyncio.shield(self._slice)
        if self._slice:
            await asyncio.shield(self._slice)

    async def _see_through(self, call: "asyncio.Future[Any]") -> None:
        try:
            self.take(await call)
            self.is_begun = True
        except Abandoned:
            pass  # whoever has come since asks for the slice again
        finally:
            self._slice = None
