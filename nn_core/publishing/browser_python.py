"""All that static/site/worker.js loads: Python, Glassnet's own code, and the data files.

A published site and the app serve the same files. Each is named by its content, to be kept.
"""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..home import app_folder
from ..lessons import glossary
from ..lessons.content import Lesson, as_json
from .data import published_data
from .in_browser import LESSONS
from .packages import Files
from .runtime import compressed, read_folder, runtime, zipped

PACKAGE = Path(__file__).parents[1]


class BrowserPython(NamedTuple):
    needed: Files  # for Python to start
    data: Files  # fetched when a run asks for them
    listing: dict[str, Any]  # where they all are, for the worker


def under(folder: str, files: Files) -> Files:
    return {folder + name: content for name, content in files.items()}


def versioned(kind: str, files: Files) -> str:
    """A folder's name that changes with the files in it."""
    return f"glassnet/{kind}-{hashlib.sha256(zipped(files)).hexdigest()[:10]}/"


def _engine(lessons: Mapping[str, Lesson]) -> bytes:
    """nn_core as a wheel lays it out, with the lessons, glossary and a saved page's sources."""
    code = read_folder(PACKAGE, "**/*.py") | read_folder(PACKAGE, "**/*.wasm")
    code = {name: content for name, content in code.items() if not name.startswith("_app/")}
    app = read_folder(app_folder(), "static/**/*.js") | read_folder(app_folder(), "static/**/*.css")
    app[glossary.FILE] = (app_folder() / glossary.FILE).read_bytes()
    app[LESSONS] = json.dumps([as_json(lesson) for lesson in lessons.values()]).encode()
    return compressed(zipped(under("nn_core/", code | under("_app/", app))))


def browser_python(lessons: Mapping[str, Lesson]) -> BrowserPython:
    """The first call on a computer needs Node.js and a connection."""
    python, engine = runtime(), {"glassnet.bin": _engine(lessons)}
    folder = versioned("python", python)
    needed = under(folder, python) | under(versioned("engine", engine), engine)
    data_files, data = published_data()
    parts = {
        Path(url).stem: {"url": url, "size": len(content)}
        for url, content in needed.items()
        if url.endswith(".bin")
    }
    listing = {"loader": f"{folder}pyodide.js", "runtime": parts, "data": data}
    return BrowserPython(needed, data_files, listing)
