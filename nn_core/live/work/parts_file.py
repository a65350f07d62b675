"""The file of `glassnet serve --parts`. The engine's tables hold its last version that worked."""

import asyncio
import logging
import time
from pathlib import Path
from typing import Any

from nn_core.own.files import Evaluated, evaluated, install, read_source, renamings
from nn_core.own.functions import PartError, Source
from nn_core.own.trial import LOOPING, trial

from .scheduler import SLICES, Scheduler
from .workers import Process

LOOK_SECONDS = 0.1
MOST_SECONDS = 10.0  # for the file's top level with its imports, and for one slice of training
GRACE_SECONDS = 1.5  # after a save, for a slice of the earlier code to end


class PartsFile:
    def __init__(self, path: Path, scheduler: Scheduler) -> None:
        self.path, self.scheduler = path, scheduler
        self.code: Evaluated | None = None
        self.problem, self.warnings = "", list[str]()
        self._seen: Source | str = ""
        self._replaced_at = 0.0
        self._gone = set[str]()

    def status(self) -> dict[str, Any]:
        """For static/shell/parts-file.js, which has the views ask again when `code` changes."""
        file = self.path.name
        kept = "Its last working version is still in use." if self.code else "None of it is in use."
        return {
            "code": self.code.source.digest if self.code else "",
            "problem": self.problem and f"{self.problem.rstrip('.')}. {kept}".replace("?. ", "? "),
            "warnings": [f"{file}: {warning}" for warning in self.warnings],
            "gone": {name: f"{file} no longer defines {name}." for name in sorted(self._gone)},
        }

    def _read(self) -> Source | str:
        """The file's text, or why there is none. An editor may replace it, so it is reopened."""
        try:
            return read_source(self.path)
        except OSError as error:
            return f"{self.path.name}: {error.strerror}"
        except PartError as error:
            return str(error)

    async def load(self) -> None:
        """Put the file as it now stands to use, or else note what is wrong with it."""
        source = self._seen = self._read()
        try:
            if isinstance(source, str):
                raise PartError("", None, source)
            mistakes = await trial(source, MOST_SECONDS)
            code = await asyncio.to_thread(evaluated, source)
            install(code, self.code)
        except PartError as error:
            self.problem = " ".join(str(error).split())
            logging.getLogger("glassnet").warning(self.problem)
            return
        if self.code and self.code.source != source:
            self._replaced_at = time.monotonic()
            self._gone = (self._gone | _names(self.code)) - _names(code)
        self.code, self.problem, self.warnings = code, "", [*mistakes, *renamings(code)]

    async def watch(self) -> None:
        """Load each version that lasts for two looks, so that a save half done is passed over."""
        last, loading = self._seen, None
        try:
            while True:
                await asyncio.sleep(LOOK_SECONDS)
                self._free_workers()
                before, last = last, self._read()
                if before == last != self._seen:
                    if loading:
                        loading.cancel()
                    loading = asyncio.create_task(self.load())
        finally:
            if loading:
                loading.cancel()

    def _free_workers(self) -> None:
        """Stop any that is caught in a loop which began only during training."""
        now = time.monotonic()
        for worker in self.scheduler.lanes[SLICES].workers:
            if isinstance(worker, Process) and worker.busy_since:
                is_outdated = worker.busy_since < self._replaced_at < now - GRACE_SECONDS
                if is_outdated or now - worker.busy_since > MOST_SECONDS:
                    text = LOOPING.format(round(now - worker.busy_since))
                    worker.stop(
                        PartError("", None, f"a step with {self.path.name} was stopped: {text}")
                    )


def _names(code: Evaluated) -> set[str]:
    return {name for records in code.parts.values() for name in records}
