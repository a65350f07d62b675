"""A page's dealings with the browser, which holds the visitor's place.

A page reads the address and never writes it. A widget's callback sends a command instead, which
static/shell/shell.js carries out on the address as it then stands, so no change can undo another.
"""

import json
import secrets
from typing import Any

import streamlit as st

from nn_core.live.address.forms.fields import Edits, View
from nn_core.live.address.place import Place, changed, query, read_place

from . import assets, server

_KEPT_COMMANDS = 20  # each is sent with every rerun, since one rerun may overtake another

# Inline code is sent again with every message, so it only loads a module that mounts.
_STUB = """
export default function ({ parentElement, data: { script, name, options }, setStateValue }) {
  const loading = import(new URL(script, document.baseURI));
  loading.then(({ mount }) => mount(parentElement, name, { ...options, tell: setStateValue }));
  return () => loading.then(({ unmount }) => unmount(parentElement));
}
"""


def view(name: str, width: Any = "stretch", **options: Any) -> None:
    """Show static/NAME.js. It follows the address, and asks nn_core.live for what it draws."""
    component = st.components.v2.component("glassnet", js=_STUB, isolate_styles=False)
    script = "lib/mount.js"
    if server.TRAINS_IN_BROWSER:
        script, options["edition"] = "site/in-app.js", server.browser_python().edition
    data = {"script": assets.url(script), "name": name, "options": options}
    key = f"view-{name.rpartition('/')[2]}"
    component(key=key, data=data, width=width, on_memory_change=lambda: None)


def show(described: View | None, width: Any = "stretch", **more: Any) -> None:
    """Show a form's view, if it has one."""
    if described:
        view(described.path, width, **described.options, **more)


def place(edits: Edits | None = None) -> Place:
    """What the address shows, or would show after some edits."""
    link = query({name: st.query_params.get_all(name) for name in st.query_params})
    here = read_place(link, server.host.lessons)
    # The address may still hold an earlier edit of the same setting, which comes first.
    return here if edits is None else read_place(changed(here.link, edits), server.host.lessons)


def _command(**command: Any) -> None:
    earlier = st.session_state.get("commands", [])[1 - _KEPT_COMMANDS :]
    st.session_state["commands"] = [*earlier, {"id": secrets.token_hex(8), **command}]


def send(edits: Edits, replace: bool = False) -> None:
    """Change parameters of the address; None removes one. `replace` adds no step for Back."""
    _command(edit=dict(edits), replace=replace)


def open_page(path: str, link: str | None = None, **parameters: str | None) -> None:
    """Go to a page ("" is Train), with a link; or with the visitor's run, and some parameters."""
    _command(page=path, link=link, changes=parameters)


def download_button(label: str, request: dict[str, Any], **style: Any) -> None:
    """A button that has the browser ask a view for a file, of the address as it then stands."""
    options: dict[str, Any] = {"icon": ":material/download:", "width": "stretch"} | style
    st.button(label, on_click=_command, kwargs={"download": request, "title": label}, **options)


def _known() -> Any:
    return st.session_state.get("view-shell", {}).get("memory")


def recall(name: str) -> Any:
    """A value from the browser's storage, unchecked. It is None until the browser has answered."""
    wanted = st.session_state.setdefault("wanted", [])
    if name not in wanted:
        wanted.append(name)
    try:
        return json.loads(_known())[name]
    except (ValueError, TypeError, KeyError):
        return None


def token() -> str | None:
    """What names this visitor's uploads."""
    value = recall("token")
    return value[:64] if isinstance(value, str) and value else None


def attend() -> None:
    """The frame calls this last, when the page has said all that it wants."""
    state = st.session_state
    view(
        "shell/shell",
        commands=state.get("commands", []),
        wanted=state.get("wanted", []),
        known=_known(),
    )
