"""What static/site/worker.js runs: nn_core.live, with one worker that is the caller itself."""

import asyncio
import json
import sys
from collections.abc import Callable, Mapping
from typing import Any

from ..exercises.content import Exercises
from ..exercises.student_code import Printed, StudentCode
from ..home import app_folder
from ..lessons.content import Lesson, from_json
from ..live import Host, answer
from ..live.protocol import failure
from ..live.protocol.wire import pack
from ..live.work.scheduler import SLICES, Scheduler

LESSONS = "lessons.json"  # read and checked when publishing, since that needs markdown-it
EXERCISES = "exercises.json"
NEEDS_THE_APP = "This needs the full Glassnet app, which runs on a computer of your own."
_BREATH_SECONDS = 0.001  # between slices, for new requests and cancellations to be heard


class Inline:
    """Works on the event loop itself, where there are no threads."""

    def start(self, function: Callable[..., Any], *arguments: Any) -> "asyncio.Future[Any]":
        async def work() -> Any:
            await asyncio.sleep(_BREATH_SECONDS)
            return function(*arguments)

        return asyncio.ensure_future(work())

    def abandon(self) -> None:
        """A slice is soon over."""


def lone_host(lessons: Callable[[], Mapping[str, Lesson]] = dict) -> Host:
    return Host(Scheduler({SLICES: [Inline()]}), lessons)


def site_host(lessons: Mapping[str, Lesson]) -> Host:
    host = lone_host(lambda: lessons)
    host.plays_films = True
    return host


class Desk:
    """Takes the worker's requests. Those that find a file missing fetch it, and begin again."""

    def __init__(self, fetch: Callable[[str, int], Any], printed: Printed = print) -> None:
        """`await fetch(path, number)` puts a file of data in place, or is false if there is none.

        The visitor is shown its progress while the request of that number lasts, unless it is 0.
        `printed(exercise, line, text)` hears each `print` in a student's code.
        """
        listed = json.loads((app_folder() / LESSONS).read_bytes())
        lessons = {values["name"]: from_json(values) for values in listed}
        self._host, self._fetch = site_host(lessons), fetch
        exercises = Exercises.unpacked((app_folder() / EXERCISES).read_bytes())
        self._host.exercises = lambda: exercises
        self._host.student_code = StudentCode(exercises, printed)
        sys.modules.setdefault("glassnet", sys.modules["nn_core"])  # for a student to import
        self._tasks: dict[int, asyncio.Future[None]] = {}

    async def _answer(self, number: int, parts: Any) -> bytes:
        try:
            return await answer(parts, self._host)
        except FileNotFoundError as error:
            is_spare = parts.get("view") == "preview"  # which may only be loading data in advance
            if await self._fetch(str(error.filename), 0 if is_spare else number):
                return await self._answer(number, parts)
            raise
        except ModuleNotFoundError as error:  # the site leaves out libraries, but none of nn_core
            if str(error.name).startswith("nn_core"):
                raise
            return pack({"problem": NEEDS_THE_APP})

    def ask(self, number: int, request: str, reply: Callable[[int, bytes], None]) -> None:
        async def work() -> None:
            try:
                reply(number, await self._answer(number, json.loads(request)))
            except Exception as error:
                reply(number, failure(error))

        self._tasks[number] = asyncio.ensure_future(work())
        self._tasks[number].add_done_callback(lambda _: self._tasks.pop(number))

    def cancel(self, number: int) -> None:
        if number in self._tasks:
            self._tasks[number].cancel()
