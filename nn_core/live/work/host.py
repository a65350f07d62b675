"""The state that all requests share: only caches and uploads, so losing it loses nobody's work."""

import asyncio
import pickle
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Hashable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from nn_core.exercises.content import Exercises
from nn_core.lessons.carried import Library
from nn_core.lessons.content import Lesson
from nn_core.refusal import Refusal

from .rooms import Rooms
from .scheduler import BULK, ERRANDS, SLICES, SPARE, Job, Scheduler
from .underway import Underway
from .uploads import BUDGET_MB, Upload, Uploads, unpacked

if TYPE_CHECKING:
    from nn_core.exercises.student_code import StudentCode

Result = TypeVar("Result")
SomeJob = TypeVar("SomeJob", bound=Job)

CACHE_BYTES = 48_000_000
WATCHED_BYTES = 110_000_000  # for the runs that players show
AWAITED_BYTES = 50_000_000  # for all other unfinished work
REPLY_SECONDS = 0.4  # a reply goes back by about then, with whatever is ready


class Dropped(Exception):
    """Optional work, such as a preview, was skipped because other work is waiting."""


def _size(value: Any) -> int:
    """A value's size in bytes, capped at the cache's size, as it would refuse anything larger."""
    size = value.size if isinstance(value, Job) else len(pickle.dumps(value))
    return min(size + 1000, CACHE_BYTES)


def _with_content(function: Callable[..., Result], packed: bytes, *arguments: Any) -> Result:
    return function(unpacked(packed), *arguments)


def _exercise_files() -> Exercises:
    from nn_core.exercises.reading import all_exercises  # which a browser's Python cannot import

    return all_exercises()


class Host:
    """The scheduler, cache, uploads and rooms of one server.

    A cache key is a tuple. One that holds an upload's digest is forgotten with that upload.
    """

    plays_films = False  # whether to replay the runs in running/pretrained.py, not train them
    student_code: "StudentCode | None" = None  # only in a browser: a server runs no visitor's code

    def __init__(
        self,
        scheduler: Scheduler,
        lessons: Callable[[], Mapping[str, Lesson]] = dict,
        upload_mb: float = BUDGET_MB,
    ) -> None:
        self.scheduler = scheduler
        self.lessons: Callable[[], Mapping[str, Lesson]] = lambda: Library(lessons())
        self.exercises: Callable[[], Exercises] = _exercise_files
        self.uploads = Uploads(upload_mb, self._forget)
        self.rooms = Rooms()
        self.cache: LRUCache[tuple[Hashable, ...], Any] = LRUCache(CACHE_BYTES, _size)
        # A player asks every few seconds, and whoever waits for a result asks again at once. The
        # two have separate room, so nobody holds one while they queue behind its holders.
        self.watched = Underway(WATCHED_BYTES, 30, self.keep)
        self.awaited = Underway(AWAITED_BYTES, 15, self.keep)
        self._jobs: WeakValueDictionary[tuple[Hashable, ...], Any] = WeakValueDictionary()
        self._tasks: dict[tuple[Hashable, ...], asyncio.Future[Any]] = {}
        self._waiting: Counter[asyncio.Future[Any]] = Counter()

    def _forget(self, digest: str) -> None:
        self.watched.forget(digest)
        self.awaited.forget(digest)
        for key in [key for key in self.cache if digest in key]:
            del self.cache[key]

    def tidy(self) -> None:
        """Free the uploads, jobs and rooms that visitors have left behind."""
        self.uploads.free()
        self.watched.tidy()
        self.awaited.tidy()
        self.rooms.sweep()

    def keep(self, job: Job) -> None:
        """Put a job in the cache, at its present size, unless it is held as under way."""
        if job.is_faulty:  # its state may be the cause, so trying again starts afresh
            for underway in (self.watched, self.awaited):
                underway.discard(job)
        if job.is_faulty or job.key in self.watched or job.key in self.awaited:
            self.cache.pop(job.key, None)
        else:
            self.cache[job.key] = job

    def drop(self, job: Job) -> None:
        """Free a job that has served its purpose."""
        self.awaited.leave(job.key)
        self.cache.pop(job.key, None)

    def job(self, key: tuple[Hashable, ...], make: Callable[[], SomeJob]) -> SomeJob:
        """The one job with that key, for as long as it is under way, cached or in a request."""
        job = self.cache.get(key) or self._jobs.get(key)
        if job is None or job.is_faulty:
            job = self._jobs[key] = make()
            job.key = key
        return job

    async def work(
        self,
        job: Job,
        call: Callable[[], tuple[Any, ...] | None],
        patience: float,
        lane: str = SLICES,
        seconds: float = REPLY_SECONDS,
    ) -> int:
        """Do slices of a job until `call` asks for no more, or the time is up.

        After its first slice it needs memory. If it is still queued for that, return its position.
        """
        until = time.monotonic() + seconds
        advance = partial(job.advance, self.scheduler, call, patience, lane)
        while call():
            if patience >= SPARE and self.scheduler.lanes[lane].is_pressed:
                raise Dropped
            if position := self._hold(job, patience) if job.is_begun else 0:
                await asyncio.sleep(REPLY_SECONDS)
            else:
                try:
                    # One place in the queue for all who wait alike, or a crowd would push in.
                    await self.shared((*job.key, patience), advance)
                except Exception as error:
                    # In a browser a missing file is fetched, and then the job goes on.
                    job.is_faulty = not isinstance(error, Refusal | MemoryError | FileNotFoundError)
                    raise
                finally:
                    self._hold(job, patience)
                    self.keep(job)
            if time.monotonic() >= until:
                return position
        return 0

    def _hold(self, job: Job, patience: float) -> int:
        """Hold an unfinished job, so that it is not dropped; or give its position in the queue."""
        if job.done or job.key in self.watched:
            self.awaited.leave(job.key)
            return 0
        return self.awaited.hold(job) if patience < SPARE else 0

    async def shared(
        self, key: tuple[Hashable, ...], make: Callable[[], Awaitable[Result]]
    ) -> Result:
        """Do something once for all who ask meanwhile. It stops when the last of them leaves."""
        if key not in self._tasks or self._tasks[key].done():
            self._tasks[key] = asyncio.ensure_future(make())
        task = self._tasks[key]
        self._waiting[task] += 1
        try:
            return await asyncio.shield(task)
        finally:
            self._waiting[task] -= 1
            if not self._waiting[task]:
                del self._waiting[task]
                task.cancel()
                if self._tasks.get(key) is task:
                    del self._tasks[key]

    async def once(
        self,
        key: tuple[Hashable, ...],
        function: Callable[..., Result],
        *arguments: Any,
        patience: float = BULK,
        lane: str = SLICES,
    ) -> Result:
        """The result of one call by a worker, shared and cached."""

        async def make() -> Result:
            result = await self.scheduler.run(function, *arguments, patience=patience, lane=lane)
            self.cache[key] = result
            return result

        return self.cache[key] if key in self.cache else await self.shared(key, make)

    async def opened(
        self, upload: Upload, memory: int, function: Callable[..., Result], *arguments: Hashable
    ) -> Result:
        """Call `function(content, *arguments)` in the ERRANDS lane, with `memory` bytes to use.

        It waits for that much to be free. The result stays with the upload, within the budget.
        """
        key = (function, *arguments)

        async def make() -> Result:
            while True:
                async with self.scheduler.turn(BULK + memory / 1e7, ERRANDS) as start:
                    if self.uploads.make_room(upload, memory):
                        call = start(_with_content, function, upload.packed, *arguments)
                        return self.uploads.remember(upload, key, await asyncio.shield(call))
                await asyncio.sleep(REPLY_SECONDS)  # until someone's table falls out of use

        if key in upload.made:
            return self.uploads.recall(upload, key)
        return await self.shared((upload.digest, *key), make)
