"""The media type of each kind of file that Glassnet serves.

Python's `mimetypes` asks the system, and Windows' registry may say that a script is plain text,
which browsers then refuse to run.
"""

from pathlib import PurePath

_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".md": "text/plain; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
    ".woff2": "font/woff2",
}


def media_type(name: str) -> str:
    return _TYPES.get(PurePath(name).suffix, "application/octet-stream")
