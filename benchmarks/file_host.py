"""The plainest of file hosts: no compression, and no headers but those of Python's own server.

It can also redirect a folder's address as Netlify and S3 are documented to.
"""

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
    lower_cases: bool = False  # as Netlify: /Page and /Page/ lead to /page/
    drops_queries: bool = False  # as S3: /Page?query leads to /Page/
    redirected: list[str] = field(default_factory=list)  # the paths that either of those met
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
            if host.refused and host.refused in self.path:
                return
            if (target := self.target()) == self.path:
                return super().do_GET()
            host.redirected.append(self.path)
            self.send_response(302)
            self.send_header("Location", target)
            self.end_headers()

        def target(self) -> str:
            path, mark, query = self.path.partition("?")
            if Path(self.translate_path(path)).is_dir():
                if host.lower_cases:
                    return f"{path.lower().rstrip('/')}/{mark}{query}"
                if host.drops_queries and not path.endswith("/"):
                    return f"{path}/"
            return self.path

        def translate_path(self, path: str) -> str:
            found = super().translate_path(path)
            if not host.lower_cases:
                return found
            pages = {str(page.parent).lower(): page.parent for page in folder.rglob("index.html")}
            page = pages.get(found.lower().rstrip("/"))
            return f"{page}/" if page else found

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
