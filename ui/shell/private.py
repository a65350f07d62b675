"""All that rests on Streamlit's private API. requirements.txt admits only the versions tested.

static/shell/streamlit.js and page.css are the same for the browser.
"""

import asyncio
import re
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SafeSessionState
from streamlit.runtime.uploaded_file_manager import UploadedFile

# Streamlit's server would put an upload of over 1 MB in a temporary file. 0 means never.
MultiPartParser.spool_max_size = 0

ARRIVING_BYTES = 20_000_000  # of uploads on their way in; one file alone may be larger

# The parts of Streamlit's script that the first screen loads on demand.
_NEEDED = re.compile(r"(BidiComponent|ButtonGroup|Html|PageLink|Button|purify\.es)\.[\w-]+\.js")


_call_callbacks = SafeSessionState.on_script_will_rerun


def _call_callbacks_whole(state: SafeSessionState, *values: Any, **options: Any) -> None:
    """A newer rerun may stop a callback wherever it reads state, and it is never called again.

    That would lose a click or an upload, so callbacks, which are all quick, run to their end.
    """
    may_stop = state._yield_callback
    object.__setattr__(state, "_yield_callback", lambda: None)
    try:
        _call_callbacks(state, *values, **options)
    finally:
        object.__setattr__(state, "_yield_callback", may_stop)


SafeSessionState.on_script_will_rerun = _call_callbacks_whole  # type: ignore[method-assign,assignment]


def is_bundle(path: str) -> bool:
    """Whether a path is one of Streamlit's own scripts or styles, whose names hold a hash."""
    return re.search(r"/static/(js|css)/[^/]+\.(js|css)$", path) is not None


def needed_bundles() -> list[str]:
    folder = Path(st.__file__).parent / "static" / "static" / "js"
    return [f"static/js/{path.name}" for path in folder.iterdir() if _NEEDED.fullmatch(path.name)]


def release(file: UploadedFile) -> None:
    """Have Streamlit let go of an upload, which it would hold for as long as the session."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]


class UploadQueue:
    """Streamlit holds all of an upload before any page can refuse it, so uploads come in turn."""

    def __init__(self, app: ASGIApp) -> None:
        self.app, self._arriving, self._room = app, 0, asyncio.Condition()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT" or "/_stcore/upload_file/" not in scope["path"]:
            return await self.app(scope, receive, send)
        length = Headers(scope=scope).get("content-length", "")
        size = min(int(length), ARRIVING_BYTES) if length.isdigit() else ARRIVING_BYTES
        async with self._room:
            await self._room.wait_for(lambda: self._arriving + size <= ARRIVING_BYTES)
            self._arriving += size
        try:
            await self.app(scope, receive, send)
        finally:
            async with self._room:
                self._arriving -= size
                self._room.notify_all()
