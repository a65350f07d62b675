"""Opening a saved model. The file stays among this visitor's uploads."""

import streamlit as st

from nn_core.live import own_model
from nn_core.live.protocol import sentence

from . import browser, server
from .frame import plain
from .widgets import upload_problem, uploader


def model_uploader(page: str) -> None:
    """The uploader, and under it what became of the file. Its run is opened on the `page`."""
    state = st.session_state

    def taken(digest: str) -> None:
        state["model-unread"] = digest

    st.file_uploader("Open a saved model (.npz)", **uploader("model-file", "model", taken))
    if digest := state.get("model-unread"):
        try:
            opening = own_model.open_model(server.host, browser.token() or "", digest)
            link, outcome = server.wait_for(opening, "Opening…")
        except ValueError as error:
            state["model-outcome"] = False, f"Not opened. {sentence(error)}"
        else:
            state["model-outcome"] = True, outcome
            browser.open_page(page, link, view=browser.place().get("view") or None)
        del state["model-unread"]
    if problem := upload_problem("model-file"):
        st.error(plain(problem))
    elif "model-outcome" in state:
        is_open, text = state["model-outcome"]
        (st.success if is_open else st.error)(plain(text))
