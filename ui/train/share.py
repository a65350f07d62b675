"""Handing a run to a class: its link, a QR code, a choice of controls, and an embed snippet."""

import streamlit as st

from nn_core.live.offer import CHOICES, CONTROLS, chosen, to_share
from nn_core.live.place import Place, query

from ..shell import browser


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
    browser.view("handout", link=query(parameters))
