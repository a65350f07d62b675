"""All that rests on Streamlit's private API. requirements.txt admits only the versions tested.

static/shell/streamlit.js and page.css are the same for the browser.
"""

import re
from pathlib import Path
from typing import Any

import streamlit as st
import uvicorn
from starlette.formparsers import MultiPartParser
from starlette.types import Scope
from streamlit import cli_util
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SafeSessionState
from streamlit.runtime.uploaded_file_manager import UploadedFile
from streamlit.web.server import server_util

# Streamlit's server would put an upload of over 1 MB in a temporary file. 0 means never.
MultiPartParser.spool_max_size = 0

_GRACE_SECONDS = 2  # for requests to end, once the server is told to stop

# Streamlit's box about a lost connection would cover the page, which goes on working without it.
NO_ERROR_BOX = "<script>window.__streamlit = {HOST_CONFIG: {blockErrorDialogs: true}}</script>"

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


_shut_down = uvicorn.Server.shutdown


async def _shut_down_in_time(server: uvicorn.Server, sockets: Any = None) -> None:
    """As Streamlit sets it up, the server would wait for ever for a visitor who has gone quiet."""
    server.config.timeout_graceful_shutdown = _GRACE_SECONDS
    await _shut_down(server, sockets)


uvicorn.Server.shutdown = _shut_down_in_time  # type: ignore[method-assign,assignment]


def open_browser() -> None:
    """Streamlit does this for a plain script, but not for an `st.App`. It needs a display."""
    if not st.get_option("server.headless"):
        address = server_util.get_display_address(st.get_option("server.address") or "localhost")
        cli_util.open_browser(server_util.get_url(address))


def is_upload(scope: Scope) -> bool:
    return scope.get("method") == "PUT" and "/_stcore/upload_file/" in scope["path"]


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
