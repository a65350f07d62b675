"""A run as one HTML file: the player's own modules, with recorded replies in place of Python."""

import base64
import html
import json
import math
import posixpath
import re
from dataclasses import replace
from functools import cache

from nn_core.config.controls import summary
from nn_core.home import app_folder
from nn_core.live.address.place import Place, query
from nn_core.live.address.visible_controls import WATCHING, offer
from nn_core.live.protocol.wire import pack
from nn_core.live.running.live_run import LiveRun
from nn_core.live.work.scheduler import BULK

from .player import whole_film

_MAIN = "site/saved.js"
SHEETS = ("site/theme.css", "lib/base.css", "train/player.css", "site/saved.css")
_IMPORT = re.compile(r'(\bfrom |\bimport[ (])"(\.\.?/[^"]+)"')

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · Glassnet</title>
<style>{styles}</style>
<script type="importmap">{imports}</script>
<script type="application/json" id="recording">{recording}</script>
<script type="module">import "glassnet/{main}";</script>
<main><h1>{title} <small>Glassnet</small></h1></main>
<noscript>This page draws with JavaScript, which is switched off.</noscript>
</html>
"""


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def for_script(value: object) -> str:
    """JSON that is safe inside a script element, whatever text it holds."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def modules_from(name: str, found: dict[str, str] | None = None) -> dict[str, str]:
    """A module of static/ and all that it imports, each naming the others as glassnet/PATH.

    No bundler runs in Pyodide. So this only renames imports, and the browser links the modules.
    """
    found = {} if found is None else found

    def rename(match: re.Match[str]) -> str:
        other = posixpath.normpath(posixpath.join(posixpath.dirname(name), match[2]))
        modules_from(other, found)
        return f'{match[1]}"glassnet/{other}"'

    if name not in found:
        found[name] = ""  # in case an import leads back here
        found[name] = _IMPORT.sub(rename, (app_folder() / "static" / name).read_text("utf-8"))
    return found


@cache
def _player() -> dict[str, str]:
    imports = {
        f"glassnet/{name}": f"data:text/javascript;charset=utf-8;base64,{_base64(text.encode())}"
        for name, text in modules_from(_MAIN).items()
    }
    sheets = [path for each in SHEETS for path in sorted(app_folder().glob(f"static/{each}"))]
    styles = "".join(path.read_text("utf-8") for path in sheets)
    return {"main": _MAIN, "imports": for_script({"imports": imports}), "styles": styles}


def looks(live: LiveRun, place: Place) -> dict[str, Place]:
    """The address once for each `weights` option that its player offers, and unchanged under ""."""
    names = () if live.scene[0]["kind"] in ("plane", "curve") else ("learned", "raw")
    return {"": place} | {n: replace(place, own=place.own | {"weights": [n]}) for n in names}


async def _finish(live: LiveRun) -> None:
    while not (live.count and live.done):
        await live.reach(math.inf, BULK)


async def record(live: LiveRun, place: Place) -> bytes:
    """One packed reply that holds the whole run, and so can serve any request from the player."""
    await _finish(live)
    film = await whole_film(live, place)
    return pack(film.header, film.arrays)


async def interactive_page(live: LiveRun, place: Place, title: str = "") -> bytes:
    """The HTML file. It opens at the address's step, with the same tabs and nodes."""
    kept = {n: text for n, text in place.run_parameters().items() if n in ("at", "off", "reveal")}
    marks = {name: value for name, value in place.marks.items() if name == "reveal"}
    bare = replace(place, recipe=place.recipe.trained, marks=marks)
    await _finish(live)
    films = {name: await record(live, each) for name, each in looks(live, bare).items()}
    recording = {
        "link": query(place.own | kept),
        "player": WATCHING | {"panels": offer(place).player["panels"], "recorded": True},
        "films": {n: _base64(film) for n, film in films.items() if not n or film != films[""]},
    }
    title = html.escape(title or f"{place.config.source.label}: {summary(place.config)}")
    return _PAGE.format(title=title, recording=for_script(recording), **_player()).encode()
