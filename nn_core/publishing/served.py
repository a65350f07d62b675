"""The browser's Python as the app serves it. Nothing is fetched until somebody asks for it."""

import asyncio
import hashlib
import json
import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from cachetools.func import ttl_cache

from ..exercises.content import Exercises
from ..exercises.reading import all_exercises
from ..lessons.content import Lesson, as_json
from ..live.work.host import REPLY_SECONDS
from ..live.work.workers import Process
from ..refusal import Refusal
from .browser_python import browser_python
from .in_browser import NEEDS_THE_APP
from .packages import PYODIDE, WHEELS, Package, fetch
from .runtime import runtime, runtime_file

log = logging.getLogger("glassnet.server")


def _cause(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"It cannot use a folder ({error}). GLASSNET_CACHE can name another for its cache."
    if isinstance(error, Refusal):
        return f"The cause: {error}. The first time, it also needs the internet."
    return "Its log says why."


def _fetch(package: Package) -> None:
    fetch(package)


def _compile() -> None:
    runtime()


def _write(lessons: Mapping[str, Lesson], folder: Path) -> tuple[dict[str, Any], list[str]]:
    """Write the files, and return the worker's listing and their names."""
    python = browser_python(lessons)
    files = python.needed | python.data
    for name, content in files.items():
        path = folder / name
        if not path.exists() or path.stat().st_size != len(content):  # a browser may be reading it
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    return python.listing, list(files)


class ServedPython:
    """Keeps the files in a folder. A process of its own makes them, and takes its memory away."""

    def __init__(self, lessons: Callable[[], Mapping[str, Lesson]], folder: Path) -> None:
        self._lessons, self._folder, self.worker = lessons, folder, Process()
        self._named: tuple[tuple[Mapping[str, Lesson], Exercises] | None, str] = None, ""
        self._exercises = ttl_cache(ttl=1)(all_exercises)  # a class asks many times a second
        self._preparing: asyncio.Future[None] | None = None
        self._names: set[str] = set()
        self._state: dict[str, Any] = {}  # as `describe` gives it

    @property
    def edition(self) -> str:
        """A name for the lessons and exercises as they stand. A teacher may edit one in class."""
        lessons, exercises = files = self._lessons(), self._exercises()
        if files != self._named[0]:
            text = json.dumps([as_json(lesson) for lesson in lessons.values()])
            self._named = files, hashlib.sha256(text.encode() + exercises.packed()).hexdigest()[:10]
        return self._named[1]

    def prepare(self, again: bool = False) -> "asyncio.Future[None]":
        """Begin, unless that is under way or done. After a failure, begin only if asked `again`."""
        is_stale = self._state.get("edition", self.edition) != self.edition
        is_due = is_stale or (again and "problem" in self._state)
        if self._preparing is None or (self._preparing.done() and is_due):
            self._state = {"doing": "Starting", "share": 0}
            self._preparing = asyncio.ensure_future(self._prepare())
        return self._preparing

    async def _prepare(self) -> None:
        edition, steps = self.edition, list[tuple[Any, ...]]()
        try:
            if not runtime_file().exists():
                for package in (PYODIDE, *WHEELS):
                    steps.append((f"Fetching {package.name} with {package.tool}", _fetch, package))
                steps.append(("Compiling Python's library with Node.js", _compile))
            steps.append(("Packing the lessons and data", _write, self._lessons(), self._folder))
            for number, (doing, *call) in enumerate(steps):
                log.info("Python for browsers, step %d of %d: %s.", number + 1, len(steps), doing)
                self._state = {"doing": doing, "share": number / len(steps)}
                result = await self.worker.start(*call)
        except Exception as error:
            self._state = {"problem": f"The server could not prepare Python. {_cause(error)}"}
            log.error(self._state["problem"], exc_info=not isinstance(error, Refusal | OSError))
        else:
            listing, names = result
            self._names.update(names)  # the earlier ones stay, for browsers that are loading them
            self._state = {"listing": listing, "edition": edition, "needsApp": NEEDS_THE_APP}
            log.info("Python for browsers is ready.")
        finally:
            self.worker.stop()

    async def describe(self, again: bool = False) -> dict[str, Any]:
        """The worker's `listing`; or what the server is `doing`, and its `share`; or a problem."""
        await asyncio.wait([self.prepare(again)], timeout=REPLY_SECONDS)
        return self._state

    async def file(self, name: str) -> Path | None:
        """One of the listing's files. A browser may ask first, if the server has restarted."""
        if not self._names:
            await asyncio.shield(self.prepare())
        return self._folder / name if name in self._names else None
