"""Serves a published site to this computer alone, so that it can be tried before it is uploaded."""

import os
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from .media_types import media_type

USUAL_PORT = 8000  # the browser keeps a student's work by port, so it should seldom change


class _Handler(SimpleHTTPRequestHandler):
    def guess_type(self, path: str | os.PathLike[str]) -> str:
        return media_type(os.fspath(path))

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # the site may be published again
        super().end_headers()

    def handle(self) -> None:
        with suppress(ConnectionError):  # the page was closed
            super().handle()

    def log_message(self, format: str, *values: object) -> None:
        """A page asks for about a hundred files, which are not worth a line each."""


class _Server(ThreadingHTTPServer):
    request_queue_size = 64
    allow_reuse_address = os.name != "nt"  # on Windows, it would take a port that is in use


def preview_server(folder: Path) -> ThreadingHTTPServer:
    """A server on 127.0.0.1, at the usual port or else at any that is free."""
    handler = partial(_Handler, directory=str(folder))
    try:
        return _Server(("127.0.0.1", USUAL_PORT), handler)
    except OSError:
        return _Server(("127.0.0.1", 0), handler)
