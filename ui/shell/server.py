"""This server's one `Host`. It has a thread of its own, where routes and pages both reach it."""

import asyncio
import logging
import os
import threading
import time
from collections.abc import Callable, Coroutine, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st
from cachetools.func import ttl_cache
from threadpoolctl import threadpool_limits

from nn_core.lessons.content import Lesson
from nn_core.lessons.reading import all_lessons
from nn_core.live import Host, answer
from nn_core.live.protocol.request import Request
from nn_core.live.protocol.wire import pack
from nn_core.live.work.scheduler import SLICES
from nn_core.live.work.uploads import BUDGET_MB
from nn_core.live.work.workers import server_scheduler, shared_folder
from nn_core.publishing.stand_in import stands_in
from nn_core.refusal import Refusal

from .overload import OverloadWatch
from .turns import standing_aside

if TYPE_CHECKING:
    from nn_core.publishing.served import ServedPython

Result = TypeVar("Result")

CORES = 2  # each further one takes a process, and about 60 MB
TRAINS_IN_BROWSER = os.environ.get("GLASSNET_TRAIN_IN_BROWSER") == "1"
_FREEING_SECONDS = 30


@ttl_cache(ttl=1)
def _lessons() -> Mapping[str, Lesson]:
    """A class asks many times a second, and looking for edited files would hold everyone up."""
    return all_lessons()[0]


_scheduler, _processes = server_scheduler(int(os.environ.get("GLASSNET_CORES", CORES)))
host = Host(_scheduler, _lessons, float(os.environ.get("GLASSNET_UPLOAD_MB", BUDGET_MB)))


@cache
def browser_python() -> "ServedPython":
    """For the Code page and --train-in-browser. Until it is asked for, it is not even imported."""
    from nn_core.publishing.served import ServedPython

    served = ServedPython(_lessons, Path(shared_folder().name) / "browser")
    _processes.append(served.worker)
    return served


async def python_file(name: str) -> Path | None:
    return await browser_python().file(name)


async def respond(parts: Any) -> bytes:
    """The answer to a view, or to what static/site/served.js and routing.js ask besides."""
    given = parts if isinstance(parts, dict) else {}
    if given.get("view") == "python":
        return pack(await browser_python().describe(given.get("again") is True))
    with suppress(Refusal):  # which the answer then gives
        if "isLoading" in given and not stands_in(Request(given, host)):
            return pack({"declined": True})
    return await answer(parts, host)


@cache
def _loop() -> asyncio.AbstractEventLoop:
    threadpool_limits(1)  # BLAS threads would only spin, waiting for each other
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="host", daemon=True).start()
    return loop


def submit(work: Coroutine[Any, Any, Result]) -> Future[Result]:
    """Only the host's thread may touch the host. Cancelling the future cancels the work."""
    return asyncio.run_coroutine_threadsafe(work, _loop())


def call(function: Callable[..., Result], *arguments: Any) -> Result:
    """Do something quick to the host, from a page."""

    async def work() -> Result:
        return function(*arguments)

    return submit(work()).result()


def wait_for(work: Coroutine[Any, Any, Result], doing: str) -> Result:
    """From a page, under a spinner. The work stops if the visitor leaves or the page reruns."""
    future = submit(work)
    try:
        with st.spinner(doing, show_time=True), standing_aside():
            while True:
                try:
                    return future.result(0.2)
                except TimeoutError:
                    st.session_state.get("commands")  # where Streamlit may stop the script
    finally:
        future.cancel()


async def _tend() -> None:
    """Start the workers on the first screen's run. Then watch the load, and free what is left."""
    links = ["", *(f"seed={seed}&steps=1" for seed in range(_scheduler.lanes[SLICES].size - 1))]
    if TRAINS_IN_BROWSER:
        browser_python().prepare()
    first_runs = (answer({"view": "run", "link": link}, host) for link in links)
    await asyncio.gather(*first_runs, return_exceptions=True)  # a visitor's request reports a fault
    watch = OverloadWatch(host, TRAINS_IN_BROWSER)
    for seconds in count(1):
        await asyncio.sleep(1)
        watch.look(time.monotonic())
        if seconds % _FREEING_SECONDS == 0:
            host.tidy()


def start() -> Future[None]:
    log = logging.getLogger("glassnet.server")
    log.setLevel(logging.INFO)
    log.addHandler(logging.StreamHandler())
    if TRAINS_IN_BROWSER:
        browser_python()  # now, before two threads can both make one
    return submit(_tend())


def stop() -> None:
    for process in _processes:
        call(process.stop)
    shared_folder().cleanup()
