"""Streamlit's widgets as windows on the address: each shows a value and reports a change."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from nn_core.live.protocol import sentence
from nn_core.live.work.uploads import Upload
from nn_core.refusal import Refusal

from . import browser, private, server


@dataclass
class _Widget:
    key: str
    shown: Any  # the value that the page last gave it
    reported: list[Any] = field(default_factory=list)  # changes that the address has yet to show


def bound(name: str, value: Any, change: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments that make a widget show `value` and tell `change`. Its key begins with `name`.

    Nothing is ever written into a widget, as a later rerun could lose that. When the value is not
    one that the widget itself reported, a new widget takes its place.
    """
    widgets = st.session_state.setdefault("widgets", {})
    widget: _Widget | None = widgets.get(name)
    if widget and value != widget.shown and value in widget.reported:
        del widget.reported[: widget.reported.index(value) + 1]
        widget.shown = value
    if widget is None or value != widget.shown or widget.key not in st.session_state:
        widget = widgets[name] = _Widget(f"{name}--{secrets.token_hex(4)}", value)

    def report() -> None:
        new = st.session_state[widget.key]
        # A rerun that follows the closing of a menu sends its widgets' values once more.
        if new != [widget.shown, *widget.reported][-1]:
            widget.reported.append(new)
            change(new)

    return {"key": widget.key, "on_change": report, "value": value}


def reset(name: str) -> None:
    """Put a widget back to the page's value, as when its change was refused."""
    st.session_state.get("widgets", {}).pop(name, None)


def menu(name: str, label: str, **style: Any) -> Any:
    """A popover whose `open` says whether to build its content, which keeps reruns quick."""
    return st.popover(label, key=f"menu-{name}", on_change="rerun", **style)


def close_menu(name: str) -> None:
    """From a widget's callback."""
    st.session_state[f"menu-{name}"] = False


def uploader(name: str, kind: str, taken: Callable[[str], None]) -> dict[str, Any]:
    """The arguments of a file uploader whose file goes into the server's budgeted store.

    `taken` gets the file's digest. If there is no room, `upload_problem(name)` says so.
    """
    state, token = st.session_state, browser.token()
    key = f"{name}--{state.get(f'{name}-count', 0)}"

    def receive() -> None:
        if (file := state[key]) is None:
            return
        private.release(file)
        state[f"{name}-count"] = state.get(f"{name}-count", 0) + 1  # an empty one takes its place
        state[f"{name}-problem"] = ""
        try:
            add, visitor = server.host.uploads.add, browser.token() or ""
            digest = server.call(add, visitor, kind, file.name[-200:], Upload.of(file.getvalue()))
        except Refusal as error:
            state[f"{name}-problem"] = sentence(error)
        else:
            taken(digest)

    return {"key": key, "on_change": receive, "disabled": token is None}


def upload_problem(name: str) -> str:
    return st.session_state.get(f"{name}-problem", "")
