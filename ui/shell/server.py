"""This server's one `Host`. It has a thread of its own, where routes and pages both reach it."""

import asyncio
import os
import threading
from collections.abc import Callable, Coroutine, Mapping
from concurrent.futures import Future
from functools import cache
from typing import Any, TypeVar

import streamlit as st
from cachetools.func import ttl_cache
from threadpoolctl import threadpool_limits

from nn_core.lessons.content import Lesson
from nn_core.lessons.reading import all_lessons
from nn_core.live import Host, answer
from nn_core.live.work.uploads import BUDGET_MB
from nn_core.live.work.workers import server_scheduler, shared_folder

Result = TypeVar("Result")

CORES = 2  # each further one takes a process, and about 60 MB
_FREEING_SECONDS = 30


@ttl_cache(ttl=1)
def _lessons() -> Mapping[str, Lesson]:
    """A class asks many times a second, and looking for edited files would hold everyone up."""
    return all_lessons()[0]


_scheduler, _processes = server_scheduler(int(os.environ.get("GLASSNET_CORES", CORES)))
host = Host(_scheduler, _lessons, float(os.environ.get("GLASSNET_UPLOAD_MB", BUDGET_MB)))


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
        with st.spinner(doing, show_time=True):
            while True:
                try:
                    return future.result(0.2)
                except TimeoutError:
                    st.session_state.get("commands")  # where Streamlit may stop the script
    finally:
        future.cancel()


async def _tend() -> None:
    """Start the workers on the first screen's run, then free what those who leave held."""
    links = ["", *(f"seed={seed}&steps=1" for seed in range(len(_processes) - 2))]
    first_runs = (answer({"view": "run", "link": link}, host) for link in links)
    await asyncio.gather(*first_runs, return_exceptions=True)  # a visitor's request reports a fault
    while True:
        await asyncio.sleep(_FREEING_SECONDS)
        host.tidy()


def start() -> Future[None]:
    return submit(_tend())


def stop() -> None:
    for process in _processes:
        call(process.stop)
    shared_folder().cleanup()
