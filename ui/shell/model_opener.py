"""Opening a saved model. One that reads digits stays among this visitor's uploads."""

import streamlit as st

from nn_core.live.protocol import sentence
from nn_core.live.running import own_model
from nn_core.refusal import Refusal

from . import browser, server
from .frame import plain
from .widgets import upload_problem, uploader


def model_uploader(page: str) -> None:
    """The uploader, and under it what became of the file. Its run is opened on the `page`."""
    state, here = st.session_state, browser.place()

    def taken(digest: str) -> None:
        state["model-unread"] = digest

    st.file_uploader("Open a saved model (.npz)", **uploader("model-file", "model", taken))
    if digest := state.get("model-unread"):
        there, is_open = here, False
        try:
            opening = own_model.open_model(server.host, browser.token() or "", digest, here)
            there, outcome = server.wait_for(opening, "Opening…")
        except Refusal as error:
            outcome = f"Not opened. {sentence(error)}"
        except MemoryError:
            outcome = "Not opened. The server ran out of memory while reading this file."
        else:
            is_open = True
            browser.open_page(page, there.link, reader=None)
        state["model-outcome"] = (there.recipe, there.marks.get("model")), is_open, outcome
        del state["model-unread"]

    about, is_open, outcome = state.get("model-outcome", (None, False, ""))
    if problem := upload_problem("model-file"):
        st.error(plain(problem))
    elif about == (here.recipe, here.marks.get("model")):  # or it is no longer true
        (st.success if is_open else st.error)(plain(outcome))
