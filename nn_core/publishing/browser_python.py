"""All that static/site/worker.js loads: Python, Glassnet's own code, and the data files.

A published site and the app serve the same files. Each is named by its content, to be kept.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..exercises.reading import packed
from ..home import app_folder
from ..lessons import glossary
from ..lessons.content import Lesson, as_json
from ..live.views.train.one_file import SHEETS, modules_from
from ..refusal import Refusal
from .data import published_data
from .in_browser import EXERCISES, LESSONS
from .packages import EDITOR, Files, contents
from .runtime import compressed, read_folder, runtime, zipped

PACKAGE = Path(__file__).parents[1]
# A browser has no command line, and publishes nothing.
_UNUSED = re.compile(r"_app/|cli/|__main__|publishing/(?!__init__|in_browser|simd/)")
_EDITOR_SCRIPTS = (
    "lib/codemirror.js",
    "mode/python/python.js",
    "addon/edit/matchbrackets.js",
    "addon/comment/comment.js",
)


class BrowserPython(NamedTuple):
    needed: Files  # for Python to start
    data: Files  # fetched when a run, or the Code page, asks for them
    listing: dict[str, Any]  # where they all are, for the worker


def under(folder: str, files: Files) -> Files:
    return {folder + name: content for name, content in files.items()}


def versioned(kind: str, files: Files) -> str:
    """A folder's name that changes with the files in it."""
    return f"glassnet/{kind}-{hashlib.sha256(zipped(files)).hexdigest()[:10]}/"


def _engine(lessons: Mapping[str, Lesson], own_folder: Path | None) -> bytes:
    """nn_core as a wheel lays it out, with the texts that it reads and a saved page's sources."""
    code = read_folder(PACKAGE, "**/*.py") | read_folder(PACKAGE, "**/*.wasm")
    code = {name: content for name, content in code.items() if not _UNUSED.match(name)}
    app: Files = {}
    for name in (*SHEETS, *modules_from("site/saved.js")):
        app |= read_folder(app_folder(), f"static/{name}")
    app |= dict.fromkeys(read_folder(app_folder(), "static/lessons/cards/*.json"), b"")  # names
    app[glossary.FILE] = (app_folder() / glossary.FILE).read_bytes()
    app[LESSONS] = json.dumps([as_json(lesson) for lesson in lessons.values()]).encode()
    app[EXERCISES] = packed(own_folder)
    return compressed(zipped(under("nn_core/", code | under("_app/", app))))


def _editor() -> Files:
    """One file, for static/code/codemirror.js; or none, since Python is of use without it."""
    try:
        files = contents(EDITOR)
    except Refusal:
        return {}
    script = b"\n".join(files[name] for name in _EDITOR_SCRIPTS)
    parts = {"script": script.decode(), "style": files["lib/codemirror.css"].decode()}
    editor = {"editor.bin": compressed(json.dumps(parts).encode())}
    return under(versioned("editor", editor), editor)


def browser_python(lessons: Mapping[str, Lesson], own_folder: Path | None = None) -> BrowserPython:
    """The first call on a computer needs Node.js and a connection."""
    python, engine = runtime(), {"glassnet.bin": _engine(lessons, own_folder)}
    folder = versioned("python", python)
    needed = under(folder, python) | under(versioned("engine", engine), engine)
    data_files, data = published_data()
    parts = {
        Path(url).stem: {"url": url, "size": len(content)}
        for url, content in needed.items()
        if url.endswith(".bin")
    }
    listing = {"loader": f"{folder}pyodide.js", "runtime": parts, "data": data}
    editor = _editor()
    return BrowserPython(needed, data_files | editor, listing | {"editor": next(iter(editor), "")})
