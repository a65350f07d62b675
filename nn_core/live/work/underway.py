"""The jobs that someone is watching or waiting for.

The cache drops what is oldest, so under a large class it would drop every job between two of its
requests. Nothing here is dropped while it is wanted. When there is no room, newcomers wait instead.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .scheduler import Job

Key = tuple[Any, ...]

SMALL_BYTES = 150_000  # a job up to this size, as most runs on points are, never waits
PLACE_SECONDS = 15  # how long a place in the queue is kept for someone who has stopped asking


class Queued(Exception):
    """A run must wait for memory. Its one argument is its position in the queue, from 1."""


@dataclass
class _Held:
    job: Job
    until: dict[str, float] = field(default_factory=dict)  # when each token's hold lapses


class _Place(NamedTuple):
    wanted: Key
    until: float


class Underway:
    """Holds each job for some `seconds` after it was last asked for, within a `budget` of bytes."""

    def __init__(
        self,
        budget: int,
        seconds: float,
        on_release: Callable[[Job], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.budget, self.seconds = budget, seconds
        self._on_release, self._clock = on_release, clock
        self._held: dict[Key, _Held] = {}
        self._queue: dict[str | Key, _Place] = {}  # in order of arrival

    def __contains__(self, key: Key) -> bool:
        return key in self._held

    @property
    def size(self) -> int:
        return sum(held.job.size for held in self._held.values())

    def hold(self, job: Job, token: str = "", instead_of: Key = ()) -> int:
        """Hold a job for a visitor, and return 0; or else return their position in the queue.

        A visitor who changes one large job for another keeps their room, or their place in line.
        """
        place, is_new = token or job.key, job.key not in self._held
        had_room = is_new and self._holds_much(token, instead_of)
        if instead_of != job.key:
            self.leave(instead_of, token)
        if is_new:
            self.tidy()
            is_turn = had_room or next(iter(self._queue), place) == place
            if job.size > SMALL_BYTES and not (is_turn and self._has_room(job, token)):
                self._queue[place] = _Place(job.key, self._clock() + PLACE_SECONDS)
                return list(self._queue).index(place) + 1
            self._queue.pop(place, None)
        self._held.setdefault(job.key, _Held(job)).until[token] = self._clock() + self.seconds
        return 0

    def _holds_much(self, token: str, earlier: Key) -> bool:
        """Whether a visitor holds a large job. Without a token, only the job `earlier` counts."""
        own = (held for key, held in self._held.items() if token or key == earlier)
        return any(token in held.until and held.job.size > SMALL_BYTES for held in own)

    def _has_room(self, job: Job, asker: str) -> bool:
        """Whether a job fits the budget, if need be after releasing each visitor's older jobs."""
        if self.size + job.size > self.budget:
            holds = sorted(
                (until, token, at, held.job.key)
                for at, held in enumerate(self._held.values())
                for token, until in held.until.items()
            )
            latest = {token: key for _, token, _, key in holds} | {asker: job.key}
            for _, token, _, key in holds:
                if token and key != latest[token]:
                    self.leave(key, token)
        return not self._held or self.size + job.size <= self.budget

    def leave(self, key: Key, token: str = "") -> None:
        """Release a job, unless someone else holds it."""
        if held := self._held.get(key):
            held.until.pop(token, None)
            if not held.until:
                self._on_release(self._held.pop(key).job)

    def tidy(self) -> None:
        """Release every job, and every place in the queue, that has not been asked for in time."""
        now = self._clock()
        self._queue = {
            who: place
            for who, place in self._queue.items()
            if place.until > now and place.wanted not in self._held  # another may have got it in
        }
        for key in [key for key, held in self._held.items() if max(held.until.values()) <= now]:
            self._on_release(self._held.pop(key).job)

    def discard(self, job: Job) -> None:
        """Drop a job, whoever holds it."""
        self._held = {key: held for key, held in self._held.items() if held.job is not job}

    def forget(self, digest: str) -> None:
        """Drop the jobs on an upload."""
        self._held = {key: held for key, held in self._held.items() if digest not in key}
