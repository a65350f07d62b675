"""Most slider moves change only the live view, so they rerun it and not the whole Train page.

That takes a quarter of the messages, and messages are what a busy server runs short of.
"""

import streamlit as st

from nn_core.config import links

from . import session

_KEY = "drawn-around"


def _surroundings() -> object:
    """All that the page shows around the live view and that a slider could change."""
    space = session.workspace()
    hidden = space.config.hidden
    layers = hidden if len(set(hidden)) > 1 else max(len(hidden), 1)  # in the slider's label
    return links.preset_name(space.config), layers, tuple(space.notes)


def close() -> None:
    """Call as the page begins: if it is interrupted, the next move must draw all of it."""
    st.session_state.pop(_KEY, None)


def offer() -> None:
    """Call once the page is whole. Not with a menu open, as that shows the run too."""
    state = st.session_state
    if not any(state[key] for key in map(str, state) if key.startswith("menu-")):
        state[_KEY] = _surroundings()


def take() -> None:
    """Call from a slider's callback."""
    if st.session_state.get(_KEY) == _surroundings():
        session.write_link()
        session.workspace().edited = False
        st.rerun("live-view")
