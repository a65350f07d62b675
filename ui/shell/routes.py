"""The app's own HTTP routes: answers for the views, and their files.

Each matches under any base path. Streamlit's limits do not cover them, so they have their own.
"""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from nn_core.live.protocol import failure
from nn_core.live.protocol.wire import pack
from nn_core.publishing.media_types import media_type

from . import assets, private, server
from .arrivals import UploadQueue
from .pacing import PacedFiles

MOST_REQUEST_BYTES = 400_000
MOST_REQUESTS = 2000  # being answered at once


_answering: set[asyncio.Future[bytes]] = set()


def _reply(content: bytes, status: int = 200) -> Response:
    # Naming an encoding keeps Streamlit from compressing: weights hardly shrink.
    headers = {"Cache-Control": "no-store", "Content-Encoding": "identity"}
    return Response(content, status, headers, "application/x-glassnet")


def _refuse(problem: str, status: int) -> Response:
    return _reply(pack({"problem": problem}), status)


async def view(request: Request) -> Response:
    # No other site's page can send this type without a permission that is never given.
    if request.headers.get("content-type") != "application/json":
        return _refuse("A request must be sent as application/json.", 415)
    if len(_answering) >= MOST_REQUESTS:
        return Response(status_code=503)  # the browser tries again
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MOST_REQUEST_BYTES:
                return _refuse("This address is too long: remove some pins or points.", 413)
        parts = json.loads(body)
    except (ValueError, RecursionError, ClientDisconnect):
        return _refuse("A request must be JSON.", 400)

    work = asyncio.wrap_future(server.submit(server.respond(parts)))
    # Nothing comes now but a disconnection.
    leaving: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
    _answering.add(work)
    try:
        await asyncio.wait([work, leaving], return_when=asyncio.FIRST_COMPLETED)
        return _reply(work.result()) if work.done() else Response(status_code=499)
    except Exception as error:
        return _reply(failure(error), 500)
    finally:
        _answering.remove(work)
        work.cancel()
        leaving.cancel()


async def python_file(request: Request) -> Response:
    """A file of the browser's Python. It is read in pieces, so a download holds little memory."""
    name = request.path_params["file"]
    path = await asyncio.wrap_future(server.submit(server.python_file(name)))
    if path is None:
        return Response(status_code=404)
    headers = {"Cache-Control": assets.FOREVER, "Content-Encoding": "identity"}
    return FileResponse(path, headers=headers, media_type=media_type(name))


@asynccontextmanager
async def lifespan(_: Any) -> AsyncIterator[None]:
    tending = server.start()
    private.open_browser()
    yield
    tending.cancel()
    server.stop()


ROUTES = [
    Route("/{base:path}api/view", view, methods=["POST"]),
    Route("/{base:path}api/python/{file:path}", python_file),
    Route("/{base:path}views/{version}/{file:path}", assets.view_file),
]
MIDDLEWARE = [Middleware(PacedFiles), Middleware(assets.QuickStart), Middleware(UploadQueue)]
