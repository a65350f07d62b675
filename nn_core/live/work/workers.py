"""The scheduler's workers on a server: processes, since one Python process fills only one core.

A worker keeps no run between calls, so any can take any slice and losing one loses nothing.
No library's pool will do. Those of concurrent.futures and pebble either fork a threaded server or
run its `__main__`, which under Streamlit is a page; loky's workers outlive a server that is killed.
"""

import asyncio
import io
import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nn_core.datasets.mnist import SHARED_FOLDER

from .scheduler import ERRANDS, HERE, SLICES, Abandoned, Scheduler

TRIES = 3  # a call is given up when so many workers in turn have died of it
ERRAND_IDLE_SECONDS = 30  # then its process ends, and gives back all that it read and imported

_SERVE = f"import sys; sys.path[0] = {str(Path(__file__).parents[3])!r}; import {__name__} as me"
_ENVIRONMENT = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@cache
def shared_folder() -> TemporaryDirectory[str]:
    """Where workers unpack the image sets, so that all of them share one copy."""
    return TemporaryDirectory(prefix="glassnet-", ignore_cleanup_errors=True)


def _kills_for_memory() -> int:
    """How many processes Linux has killed for lack of memory. Other systems do not say."""
    with suppress(OSError):
        if count := re.search(r"oom_kill (\d+)", Path("/proc/vmstat").read_text()):
            return int(count[1])
    return 0


class Thread:
    """Works in the caller's own process."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)

    def start(self, function: Callable[..., Any], *arguments: Any) -> "asyncio.Future[Any]":
        return asyncio.get_running_loop().run_in_executor(self._thread, function, *arguments)

    def abandon(self) -> None:
        """Does nothing: a thread cannot be stopped, and a time slice soon ends."""


class Process(Thread):
    """A worker that runs calls in a child process, which ends when this process does."""

    _child: subprocess.Popen[bytes] | None = None
    _why: Exception | None = None
    busy_since = 0.0  # on `time.monotonic`, or 0 between calls

    def _living(self) -> subprocess.Popen[bytes]:
        if self._child is None or self._child.poll() is not None:
            self._child = subprocess.Popen(
                [sys.executable, "-c", f"{_SERVE}; me.serve()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | _ENVIRONMENT | {SHARED_FOLDER: shared_folder().name},
                # So it can tidy up when the terminal is closed. A new session would do that too,
                # but Linux gives each session as much CPU as all the rest of the server.
                process_group=0,
            )
        return self._child

    def start(self, function: Callable[..., Any], *arguments: Any) -> "asyncio.Future[Any]":
        call = asyncio.ensure_future(self._see_through(self._living(), function, arguments))
        self.busy_since = time.monotonic()
        call.add_done_callback(lambda _: setattr(self, "busy_since", 0.0))
        return call

    async def _see_through(self, child: subprocess.Popen[bytes], *call: Any) -> Any:
        """If the child is killed, a new one does the call, unless it was stopped on purpose."""
        kills = []
        for tries in range(1, TRIES + 1):
            with suppress(ChildProcessError):
                return await Thread.start(self, _call, child, *call)
            kills.append(_kills_for_memory())
            if child is not self._child:
                raise self._why or Abandoned
            if tries < TRIES:
                child = self._living()
        if kills[-1] > kills[0] and child.returncode == -signal.SIGKILL:
            raise MemoryError
        raise RuntimeError(f"{TRIES} workers died in turn, the last with status {child.returncode}")

    def stop(self, why: Exception | None = None) -> None:
        """End the child. A call that is under way raises `why`, if that is given."""
        self._why = why
        if self._child:
            self._child.kill()
            self._child.wait()
            self._child = None


class Errands(Process):
    """A worker for long calls that cannot be sliced. Cancelling a call kills its process."""

    _retirement: asyncio.TimerHandle | None = None

    def start(self, function: Callable[..., Any], *arguments: Any) -> "asyncio.Future[Any]":
        if self._retirement:
            self._retirement.cancel()
        call = self._latest = super().start(function, *arguments)
        call.add_done_callback(self._rest)
        return call

    def _rest(self, call: "asyncio.Future[Any]") -> None:
        if call is self._latest:
            self._retirement = call.get_loop().call_later(ERRAND_IDLE_SECONDS, self.stop)

    def abandon(self) -> None:
        self.stop()


def _call(child: subprocess.Popen[bytes], function: Callable[..., Any], arguments: Any) -> Any:
    assert child.stdin and child.stdout
    try:
        pickle.dump((function, arguments), child.stdin, pickle.HIGHEST_PROTOCOL)
        child.stdin.flush()
        result, error = pickle.load(child.stdout)  # from our own child, never from a visitor
    except Exception as broken:  # half a message may be left in the pipe
        child.kill()
        child.wait()
        if isinstance(broken, OSError | EOFError | pickle.UnpicklingError):
            raise ChildProcessError from None
        raise
    if error:
        error.add_note(f"In the worker:\n{result}")
        raise error
    return result


def serve() -> None:
    """The child process's main loop: run each call that comes, until the parent closes the pipe."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    calls, results, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    sys.stdin = io.StringIO()  # so that a user's input() or exit() leaves the pipe alone
    while calls.peek(1):  # type: ignore[union-attr]
        try:
            function, arguments = pickle.load(calls)
            outcome: tuple[Any, Any] = function(*arguments), None
        except Exception as error:  # its traceback cannot be pickled, so goes as text
            outcome = traceback.format_exc(), error
        try:
            pickle.dump(outcome, results, pickle.HIGHEST_PROTOCOL)
            results.flush()
        except BrokenPipeError:
            break
        function = arguments = outcome = None  # type: ignore[assignment] # keep no visitor's data
    shutil.rmtree(os.environ[SHARED_FOLDER], ignore_errors=True)  # the parent may have been killed
    os._exit(0)


def server_scheduler(cores: int) -> tuple[Scheduler, list[Process]]:
    """A scheduler that trains on so many cores, and the processes to stop when it is done with."""
    slicers, errands = [Process() for _ in range(cores)], Errands()
    lanes: dict[str, Any] = {SLICES: slicers, HERE: [Thread()], ERRANDS: [errands]}
    return Scheduler(lanes), [*slicers, errands]
