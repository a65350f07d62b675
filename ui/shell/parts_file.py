"""`glassnet serve --parts`: watches the file, and tells each open page how it stands."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from nn_core.live.work.parts_file import PartsFile

from . import browser, routes, server

_PATH = os.environ.get("GLASSNET_PARTS")
_FILE = PartsFile(Path(_PATH), server.host.scheduler) if _PATH else None


def show() -> None:
    """Above every page. Without such a file there is nothing to show, and no polling."""
    if _FILE:
        with st.container(key="parts-file"):
            browser.view("shell/parts-file", code=_FILE.status()["code"])


async def _status(_: Request) -> JSONResponse:
    return JSONResponse(_FILE and _FILE.status(), headers={"Cache-Control": "no-store"})


@asynccontextmanager
async def lifespan(app: Any) -> AsyncIterator[None]:
    """The app's own, with the file loaded before any link that names a part is read."""
    if _FILE:
        await asyncio.wrap_future(server.submit(_FILE.load()))
    watching = server.submit(_FILE.watch()) if _FILE else None
    async with routes.lifespan(app):
        yield
        if watching:
            watching.cancel()


ROUTES = [Route("/{base:path}api/parts", _status)] if _FILE else []
