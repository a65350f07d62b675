"""Opening a saved model. It stays in this visitor's memory."""

import streamlit as st

from nn_core.config import ceilings as limits
from nn_core.config.kinds import SettingError
from nn_core.model import Model, load_model

from . import session
from .frame import plain


def opened_digits_model() -> Model | None:
    """The MNIST model that the visitor opened, until they train one with other settings."""
    model, run = st.session_state.get("opened-model"), session.workspace().digits_run
    if model and run and run.config != model.config.replace(off=()):
        model = st.session_state["opened-model"] = None
    return model


def open_model(content: bytes) -> str:
    """Make a file's model the visitor's own, and say what came of it. ValueError if it is bad."""
    model, space = load_model(content), session.workspace()
    outcome = "Opened."
    if model.is_images:
        st.session_state["opened-model"], space.digits_run = model, None
        outcome += " The Draw page uses its saved weights."
    try:
        space.open(limits.check(model.config))
    except SettingError as error:
        return f"{outcome} Its settings cannot be run here: {error}."
    if model.config.dataset == "table":
        return f"{outcome} Give the Train page the same table to run its settings again."
    return f"{outcome} The Train page has its settings."


def _on_file() -> None:
    file = st.session_state["model-file"]
    try:
        st.session_state["model-outcome"] = (True, open_model(file.getvalue())) if file else None
    except ValueError as error:
        st.session_state["model-outcome"] = (False, f"Not opened: {error}.")


def open_model_control() -> None:
    """The uploader, and under it what became of the file."""
    file = st.file_uploader("Open a saved model (.npz)", key="model-file", on_change=_on_file)
    if file and (outcome := st.session_state.get("model-outcome")):
        is_open, text = outcome
        (st.success if is_open else st.error)(plain(text))
