"""The jobs that someone is watching or waiting for.

The cache drops what is oldest, so under a large class it would drop every run between two of its
requests. Nothing here is dropped while it is wanted. When there is no room, newcomers wait instead.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .scheduler import Job

Key = tuple[Any, ...]

UNDERWAY_BYTES = 110_000_000
SMALL_BYTES = 150_000  # a job up to this size, as most runs on points are, never waits
# How long a job is held after a request for it. A player asks every few seconds, and whoever waits
# for a result or for room asks again at once.
WATCHING_SECONDS, WAITING_SECONDS = 30, 5


class Queued(Exception):
    """A run must wait for room. Its one argument is its position in the queue, from 1."""


@dataclass
class _Held:
    job: Job
    # When each hold lapses: a watcher's under their token, and that of all who wait under None.
    until: dict[str | None, float] = field(default_factory=dict)


class Underway:
    def __init__(
        self, on_release: Callable[[Job], None], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.budget, self._on_release, self._clock = UNDERWAY_BYTES, on_release, clock
        self._held: dict[Key, _Held] = {}
        self._queue: dict[Key, float] = {}  # in order of arrival, with when each place lapses

    def __contains__(self, key: Key) -> bool:
        return key in self._held

    @property
    def size(self) -> int:
        return sum(held.job.size for held in self._held.values())

    def _has_room(self, job: Job) -> bool:
        """A newcomer may not push in, but may take the room of runs that watchers have left."""
        self.tidy()
        if job.size <= SMALL_BYTES:
            return True
        if next(iter(self._queue), job.key) != job.key:
            return False
        if self.size + job.size > self.budget:
            self._release_earlier_runs()
        return self.size + job.size <= self.budget

    def _release_earlier_runs(self) -> None:
        """Leave each visitor only the run that they asked for last."""
        holds = [
            (until, token, key)
            for key, held in self._held.items()
            for token, until in held.until.items()
            if token
        ]
        latest = {token: key for _, token, key in sorted(holds, key=lambda hold: hold[0])}
        for _, token, key in holds:
            if key != latest[token]:
                self.leave(key, token)

    def hold(self, job: Job, token: str | None = None) -> bool:
        """Hold a job for a while longer, for a watcher or for whoever waits, if there is room."""
        if job.key not in self._held and not self._has_room(job):
            return False
        self._queue.pop(job.key, None)
        seconds = WAITING_SECONDS if token is None else WATCHING_SECONDS
        self._held.setdefault(job.key, _Held(job)).until[token] = self._clock() + seconds
        return True

    def watch(self, job: Job, token: str) -> int:
        """Hold a job for a player, and return 0; or queue it, and return its position from 1."""
        if self.hold(job, token) or job.done:
            return 0
        self._queue[job.key] = self._clock() + WAITING_SECONDS
        return list(self._queue).index(job.key) + 1

    def leave(self, key: Key, token: str | None = None) -> None:
        """Release a job, unless someone else is watching it."""
        if held := self._held.get(key):
            held.until = {who: at for who, at in held.until.items() if who not in (token, None)}
            if not held.until:
                self._on_release(self._held.pop(key).job)

    def tidy(self) -> None:
        """Release every job, and every place in the queue, that has not been asked for in time."""
        now = self._clock()
        self._queue = {key: until for key, until in self._queue.items() if until > now}
        for key in [key for key, held in self._held.items() if max(held.until.values()) <= now]:
            self._on_release(self._held.pop(key).job)

    def forget(self, is_gone: Callable[[Key], bool]) -> None:
        self._held = {key: held for key, held in self._held.items() if not is_gone(key)}
