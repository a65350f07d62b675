"""Where a teacher uploads hand-ins. They join any earlier ones, within the memory for uploads."""

import streamlit as st

from nn_core.live.protocol import sentence
from nn_core.live.views.homework import marking
from nn_core.refusal import Refusal
from ui.shell import browser, private, server
from ui.shell.frame import plain


def drop_box() -> int:
    """Draw the uploader. Returns how many times files have been dropped on it."""
    state = st.session_state
    count = state.get("hand-ins-count", 0)
    key = f"hand-ins--{count}"

    def receive() -> None:
        files = [(file.name, file.getvalue()) for file in state[key]]
        for file in state[key]:
            private.release(file)
        state["hand-ins-count"], state["hand-ins-problem"] = count + 1, ""
        token, earlier = browser.token() or "", browser.place().get("files")
        try:
            digest = server.call(marking.add_files, server.host, token, earlier, files)
        except Refusal as error:
            state["hand-ins-problem"] = f"Not added. {sentence(error)}"
        else:
            browser.send({"files": digest}, replace=True)

    st.file_uploader(
        "Drop the hand-ins here, or the zip that your course site exports",
        accept_multiple_files=True,
        max_upload_size=marking.MOST_BYTES // 10**6,
        key=key,
        on_change=receive,
        disabled=browser.token() is None,
    )
    slot = st.empty()
    if problem := state.get("hand-ins-problem"):
        slot.error(plain(problem))
    return count
