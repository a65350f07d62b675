"""Lets plain code wait for nn_core.live."""

import asyncio
from collections.abc import Coroutine
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

Result = TypeVar("Result")


def wait_for(work: Coroutine[Any, Any, Result]) -> Result:
    """In a thread, as the caller may have an event loop already. Ctrl-C does not wait for it."""
    with ThreadPool(1) as thread:
        return thread.apply(asyncio.run, (work,))
