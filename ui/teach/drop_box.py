"""Where a teacher uploads hand-ins, which join any earlier ones, and a course site's gradebook."""

from collections.abc import Callable

import streamlit as st

from nn_core.homework import roster_file
from nn_core.live.protocol import sentence
from nn_core.live.views.homework import marking
from nn_core.refusal import Refusal
from ui.shell import browser, private, server
from ui.shell.frame import plain

Files = list[tuple[str, bytes]]


def _take_hand_ins(token: str, files: Files) -> None:
    earlier = browser.place().get("files")
    digest = server.call(marking.add_files, server.host, token, earlier, files)
    browser.send({"files": digest}, replace=True)


def _take_roster(token: str, files: Files) -> None:
    server.call(marking.set_roster, server.host, token, *files[0])


def _uploader(
    name: str, label: str, take: Callable[[str, Files], None], most_bytes: int, *, many: bool
) -> int:
    """It is emptied after each use. Returns how many times files have been dropped on it."""
    state = st.session_state
    count = state.get(f"{name}-count", 0)
    key = f"{name}--{count}"

    def receive() -> None:
        if not state[key]:
            return
        uploaded = state[key] if many else [state[key]]
        files = [(file.name, file.getvalue()) for file in uploaded]
        for file in uploaded:
            private.release(file)
        state[f"{name}-count"], state[f"{name}-problem"] = count + 1, ""
        try:
            take(browser.token() or "", files)
        except Refusal as error:
            state[f"{name}-problem"] = f"Not added. {sentence(error)}"

    st.file_uploader(
        label,
        accept_multiple_files=many,
        max_upload_size=most_bytes // 10**6,
        key=key,
        on_change=receive,
        disabled=browser.token() is None,
    )
    slot = st.empty()
    if problem := state.get(f"{name}-problem"):
        slot.error(plain(problem))
    return count


def drop_box() -> list[int]:
    """Draw the two uploaders. Returns how many times each has been used."""
    left, right = st.columns(2)
    with left:
        label = "Drop the hand-ins here, or the zip that your course site exports"
        hand_ins = _uploader("hand-ins", label, _take_hand_ins, marking.MOST_BYTES, many=True)
    with right:
        label = "Optional: your course site's gradebook, to add the marks to"
        rosters = _uploader("roster", label, _take_roster, roster_file.MOST_BYTES, many=False)
    return [hand_ins, rosters]
