"""The plainest of file hosts: no compression, and no headers but those of Python's own server."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


@dataclass
class FileHost:
    url: str = ""
    asked: list[str] = field(default_factory=list)  # every path, in order
    withheld: str = ""  # a path with this in it is answered only once that has changed
    refused: str = ""  # a path with this in it has its connection dropped
    _changed: threading.Condition = field(default_factory=threading.Condition)

    def release(self) -> None:
        with self._changed:
            self.withheld = ""
            self._changed.notify_all()


@contextmanager
def host_files(folder: Path) -> Iterator[FileHost]:
    """Serve a folder on 127.0.0.1."""
    host = FileHost()

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments: object) -> None:
            with suppress(ConnectionError):  # the page was closed
                super().__init__(*arguments, directory=str(folder))  # type: ignore[arg-type]

        def do_GET(self) -> None:
            host.asked.append(self.path)
            with host._changed:
                host._changed.wait_for(lambda: not host.withheld or host.withheld not in self.path)
            if not host.refused or host.refused not in self.path:
                super().do_GET()

        def log_message(self, *_: object) -> None:
            """Keep quiet."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False) as server:
        server.request_queue_size = 64
        server.server_bind()
        server.server_activate()
        host.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield host
        finally:
            host.release()
            server.shutdown()
