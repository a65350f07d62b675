"""Showing a run to a class: its link, a QR code, an embed snippet, and a choice of controls."""

import streamlit as st

from nn_core.live.address.place import Place, query
from nn_core.live.address.visible_controls import CHOICES, CONTROLS, ON_PROJECTOR, chosen, to_share

from ..shell import browser
from ..shell.widgets import bound, for_buttons


def slider_picker(kept: list[str]) -> None:
    """Which sliders stay on the projector."""

    def keep(names: list[str]) -> None:
        browser.edit(sliders=",".join(name for name in ON_PROJECTOR if name in names) or "none")

    st.html("Sliders:", width="content")
    st.pills(
        "Sliders to keep",
        ON_PROJECTOR,
        selection_mode="multi",
        format_func=ON_PROJECTOR.__getitem__,
        label_visibility="collapsed",
        **for_buttons(bound("sliders", kept, keep)),
    )


@st.dialog("Share this run", width="large")
def share_dialog(place: Place) -> None:
    parameters = to_share(place)
    with st.container(horizontal=True, gap="medium"):
        for name, label, choices in CHOICES:
            picked = st.pills(
                label,
                choices,
                selection_mode="multi",
                wrap=True,
                default=chosen(place, name, choices)[0],
                format_func=choices.__getitem__,
            )
            if len(picked) < len(choices) and (picked or choices is CONTROLS):
                parameters[name] = [",".join(key for key in choices if key in picked) or "none"]
    if place.config.source.kind == "table":
        st.caption(
            "The link holds the settings and the names of the chosen columns, but no rows. "
            "Whoever opens it is asked for the file."
        )
    browser.view("shell/handout", link=query(parameters))
