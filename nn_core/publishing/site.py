"""Every file of a published site. All but the pages are named by their content, to be kept."""

import json
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

from ..exercises.reading import all_exercises
from ..home import app_folder
from ..lessons.content import Lesson
from ..live.views.train.one_file import for_script, modules_from
from .blocking import wait_for
from .browser_python import PACKAGE, browser_python, under, versioned
from .packages import EDITOR, FONT, PYODIDE, WHEELS, Files, contents
from .recordings import PASSIVE, recordings
from .runtime import compressed, read_folder

# The app's pages, at the app's addresses, each with its module in static/site.
PAGES = {
    "Train": ("", "train"),
    "Compare": ("Compare", "compare"),
    "Draw": ("Draw", "draw"),
    "Step by step": ("Step_by_step", "step-by-step"),
    "Lessons": ("Lessons", "lessons"),
    "Code": ("Code", "code"),
    "Teach": ("Teach", "teach"),
    "Homework": ("Homework", "homework"),
    "The full app": ("Full_app", "the-app"),
}
_UNLISTED = ("the-app", "homework")  # modules whose pages are not in the bar
_OFFLINE = "glassnet-offline.js"
_SHEETS = ("site/theme.css", "lib/base.css", "shell/shell.css", "site/site.css", "site/font.css")
_FIRST_VIEWS = ("train/player", "train/welcome", "shell/sliders", "shell/help", "shell/pin-button")
_BUNDLED = ("site/main", "site/train", *_FIRST_VIEWS)
_FONT_RULE = b"""@font-face {
  font-family: "Source Sans";
  font-weight: 200 900;
  font-display: swap;
  src: url(font.woff2);
}
"""

_NOTICE = f"""This site was made with Glassnet, and holds these works of others.

- Pyodide {PYODIDE.version}, under the Mozilla Public License 2.0 (Pyodide.txt). Its source, and the
  notices of what is compiled into it, are at https://github.com/pyodide/pyodide.
- Python (Python.txt), as part of Pyodide. Some of its library is left out, and some is compiled.
- {", ".join(f"{wheel.name} {wheel.version}" for wheel in WHEELS)}, likewise: see their folders.
- CodeMirror {EDITOR.version}, the Code page's editor (CodeMirror.txt).
- The font Source Sans 3 (Source-Sans.txt).
- Sets of images, each with its own notice here.
"""


def _licences() -> Files:
    files = {"README.txt": _NOTICE.encode(), "Source-Sans.txt": contents(FONT)["LICENSE"]}
    files["CodeMirror.txt"] = contents(EDITOR)["LICENSE"]
    files["Glassnet.txt"] = (app_folder() / "LICENSE").read_bytes()
    for wheel in WHEELS:
        for name, content in contents(wheel).items():
            if ".dist-info/" in name and "licen" in name.lower():
                path = name.split(".dist-info/")[1].removeprefix("licenses/")
                files[f"{wheel.name}/{path}"] = content
    return (
        files | read_folder(PACKAGE / "publishing/licences") | read_folder(PACKAGE / "data", "*.md")
    )


def _modules(*names: str) -> dict[str, str]:
    """The sources of some modules, and of all that they import."""
    found: dict[str, str] = {}
    for name in names:
        modules_from(f"{name}.js", found)
    return found


def _pages(static: Files, views: str, site: dict[str, Any]) -> Files:
    links = [{"rel": "icon", "href": f"{views}icon.svg"}]
    links += [{"rel": "stylesheet", "href": views + name} for name in _SHEETS]
    links += [{"rel": "preload", "as": "fetch", "crossOrigin": "", "href": site["recordings"]}]
    links += [{"rel": "preload", "as": "style", "href": f"{views}{n}.css"} for n in _FIRST_VIEWS]
    files, bundled = {}, _modules(*_BUNDLED)
    for title, (path, module) in PAGES.items():
        own = [views + name for name in _modules(f"site/{module}") if name not in bundled]
        page = Template(static["site/page.html"].decode()).substitute(
            title=title,
            name=path,
            links=for_script(links),
            site=for_script(site),
            splash=static["shell/splash.html"].decode(),
            views=for_script(views),
            modules=for_script(own),
        )
        files[f"{path}/index.html".lstrip("/")] = page.encode()
    return files


def _offline(static: Files, first: Files, later: Files) -> bytes:
    pages = [f"./{path}/" if path else "./" for path, _ in PAGES.values()]
    site = {"pages": pages, "files": [*first, *later], "first": list(first)}
    return f"const SITE = {for_script(site)};\n".encode() + static["site/offline.js"]


def site_files(
    lessons: Mapping[str, Lesson], app: str = "", source: str = "", own: Path | None = None
) -> Files:
    """The pages come last, so that a site being written never names a file that is not there.

    `app` and `source` are the addresses, if any, at which the full app runs and can be had.
    `own` is a teacher's folder of lessons, which may also hold exercises.
    """
    static, python = read_folder(app_folder() / "static"), browser_python(lessons, own)
    font = contents(FONT)["files/source-sans-3-latin-wght-normal.woff2"]
    browser = static | {"site/font.woff2": font, "site/font.css": _FONT_RULE}
    browser["site/bundle.bin"] = compressed(json.dumps(_modules(*_BUNDLED)).encode())
    views = versioned("views", browser)

    index, recorded = wait_for(recordings(lessons, all_exercises(own)))
    later = under("glassnet/recorded/", recorded) | python.data
    listing = {"index.bin": compressed(json.dumps(index).encode())}
    listing_folder = versioned("recordings", listing)
    # Enough to work offline.
    first = python.needed | under(views, browser) | under(listing_folder, listing)

    site = {
        "pages": [
            {"title": title, "path": path, "module": module, "listed": module not in _UNLISTED}
            for title, (path, module) in PAGES.items()
        ],
        **python.listing,
        "recorded": "glassnet/recorded/",
        "recordings": f"{listing_folder}index.bin",
        "passive": PASSIVE,
        "offline": _OFFLINE,
        "app": app and f"{app.rstrip('/')}/",
        "source": source,
    }
    # Without .nojekyll, GitHub Pages would leave out names that begin with an underscore.
    rest = {".nojekyll": b"", _OFFLINE: _offline(static, first, later)}
    return first | later | under("licences/", _licences()) | rest | _pages(static, views, site)
