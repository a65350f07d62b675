"""Mounts one of the ES modules in static/ as a Streamlit component."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from nn_core.arrays import Array
from nn_core.live.wire import pack

# Inline code is sent again with every message, so it only loads static/mount.js.
_STUB = """
export default function (component) {
  const loading = import(new URL("app/static/mount.js", document.baseURI));
  loading.then((module) => module.update(component));
  return () => loading.then((module) => module.remove(component));
}
"""


def whole(value: Any, low: int, high: int) -> int | None:
    """A whole number from the browser, or None if it is anything else or out of range."""
    return value if type(value) is int and low <= value <= high else None


def _deliver(key: str, event: str, handler: Callable[[Any], None]) -> None:
    value = st.session_state.get(key, {}).get(event)  # gone, if the visitor has left the page
    if value is not None:
        handler(value)


def mount(
    module: str,
    header: Mapping[str, Any],
    arrays: Mapping[str, Array] | None = None,
    *,
    key: str,
    **handlers: Callable[[Any], None],
) -> None:
    """Show static/<module>.js, styled by <module>.css, and give it a message.

    When the module calls `send(event, value)`, the handler of that name gets the value before
    the script runs again. The value is the browser's word: a handler must check it.
    """
    callbacks: dict[str, Any] = {
        f"on_{event}_change": partial(_deliver, key, event, handler)
        for event, handler in handlers.items()
    }
    component = st.components.v2.component("glassnet", js=_STUB, isolate_styles=False)
    component(key=key, data=pack({**header, "module": module}, arrays), **callbacks)
