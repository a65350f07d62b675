"""The files that a browser loads first, and getting them there quickly."""

import asyncio
import gzip
import hashlib
import re
from functools import cache

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nn_core.home import app_folder
from nn_core.publishing.media_types import media_type

from .private import NO_ERROR_BOX, is_bundle, needed_bundles

STATIC = app_folder() / "static"
FOREVER = "public, max-age=31536000, immutable"
_FIRST_SCREEN = re.compile(r"(lib|shell|charts|running|train)/[^/]*\.js")


@cache
def _files() -> dict[str, bytes]:
    paths = sorted(path for path in STATIC.rglob("*") if path.is_file())
    return {path.relative_to(STATIC).as_posix(): path.read_bytes() for path in paths}


@cache
def _version() -> str:
    return hashlib.sha256(repr(_files()).encode()).hexdigest()[:10]


def url(file: str) -> str:
    """A file of static/. Its address changes with any of them, so browsers may keep it for good."""
    return f"views/{_version()}/{file}"


def text(file: str) -> str:
    return _files()[file].decode()


@cache
def _compressed(file: str) -> bytes:
    """Streamlit would compress each file again for every student."""
    return gzip.compress(_files()[file])


async def view_file(request: Request) -> Response:
    name = request.path_params["file"]
    if name not in _files():
        return Response(status_code=404)
    # A page that was open through an upgrade still asks under the old version.
    lasting = FOREVER if request.path_params["version"] == _version() else "no-store"
    content, headers = _files()[name], {"Cache-Control": lasting, "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        content, headers["Content-Encoding"] = _compressed(name), "gzip"
    return Response(content, headers=headers, media_type=media_type(name))


@cache
def _opening() -> bytes:
    scripts = [
        *needed_bundles(),
        *(url(name) for name in _files() if _FIRST_SCREEN.fullmatch(name)),
    ]
    links = [f'<link rel="modulepreload" fetchpriority="low" href="./{each}">' for each in scripts]
    return "\n".join([text("shell/splash.html"), NO_ERROR_BOX, *links, "</body>"]).encode()


class QuickStart:
    """Streamlit's page is blank until megabytes of uncompressed script have come, one by one.

    This puts a picture in that page, names the scripts that it will need, and compresses each once.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._packed: dict[str, asyncio.Future[Response]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self.app
        if scope["type"] == "http" and scope["method"] == "GET":
            headers, path = Headers(scope=scope), scope["path"]
            if is_bundle(path) and "gzip" in headers.get("accept-encoding", ""):
                if path not in self._packed:
                    self._packed[path] = asyncio.ensure_future(self._pack(scope))
                packed = await asyncio.shield(self._packed[path])
                if packed.status_code != 200:
                    self._packed.pop(path, None)
                app = Response(packed.body, packed.status_code, packed.headers)
            elif "text/html" in headers.get("accept", "") and "." not in path.rpartition("/")[2]:
                status, kept, body = await self._fetch(scope)
                if kept.get("content-type", "").startswith("text/html"):
                    body = body.replace(b"</body>", _opening())
                app = Response(body, status, kept | {"cache-control": "no-cache"})
        await app(scope, receive, send)

    async def _pack(self, scope: Scope) -> Response:
        status, kept, body = await self._fetch(scope)
        body = await asyncio.to_thread(gzip.compress, body, 6)
        return Response(
            body, status, kept | {"content-encoding": "gzip", "vary": "accept-encoding"}
        )

    async def _fetch(self, scope: Scope) -> tuple[int, dict[str, str], bytes]:
        """Streamlit's own response, whole and uncompressed."""
        messages: list[Message] = []

        async def keep(message: Message) -> None:
            messages.append(message)

        hosts = [header for header in scope["headers"] if header[0] == b"host"]
        await self.app({**scope, "headers": hosts}, asyncio.Queue[Message]().get, keep)
        sent = Headers(raw=messages[0]["headers"])
        kept = {name: sent[name] for name in sent if name not in ("content-length", "etag")}
        return messages[0]["status"], kept, b"".join(each.get("body", b"") for each in messages)
