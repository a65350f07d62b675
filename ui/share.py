"""Handing a run to a class: its link, a QR code, a choice of controls, and an embed snippet."""

import html
from urllib.parse import urlsplit

import streamlit as st

from nn_core import Config
from nn_core.config import SETTINGS, links
from nn_core.config.kinds import quoted

from .controls import SLIDERS

CONTROLS = {name: SETTINGS[name].label for name in ("dataset", *SLIDERS)} | {"more": "All the rest"}
_LONGEST_QR = 1200  # characters; a denser code cannot be read from across a room


def allowed_controls() -> tuple[list[str], list[str]]:
    """The controls that the link gives this visitor, and a note if it names unknown ones."""
    text = st.query_params.get("controls")
    if text is None:
        return list(CONTROLS), []
    names = [] if text == "none" else text.split(",")
    if set(names) <= set(CONTROLS):
        return names, []
    wanted = f"none, or some of {', '.join(CONTROLS)}"
    return list(CONTROLS), [f"In this link, controls must be {wanted}, not {quoted(text)}."]


@st.dialog("Share this run", width="large")
def share_dialog(config: Config) -> None:
    import segno

    left, right = st.columns([5, 6], gap="medium")
    with left:
        chosen = st.pills(
            "Controls that students get",
            CONTROLS,
            selection_mode="multi",
            wrap=True,
            default=allowed_controls()[0],
            format_func=CONTROLS.__getitem__,
        )
        parameters = links.write(config)
        if len(chosen) < len(CONTROLS):
            parameters["controls"] = ",".join(name for name in CONTROLS if name in chosen) or "none"
        address = st.context.url or ""
        link = f"{address.rstrip('/')}/?{links.query(parameters)}"
        st.markdown("**Link**")
        st.code(link, language=None, wrap_lines=True)
        st.markdown("**For a course page**")
        source = html.escape(f"{link}&embed=true")
        snippet = f'<iframe src="{source}" title="Glassnet" width="100%" height="760"></iframe>'
        st.code(snippet, language=None, wrap_lines=True)
        if urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1"):
            st.info(
                "This address works on this computer only. For a class, start with "
                "`glassnet --address 0.0.0.0` and open the app at this computer's network address."
            )
        if config.dataset == "table":
            st.info("The link holds the settings only. Whoever opens it is asked for the file.")
    if len(link) > _LONGEST_QR:
        right.info("With so many points the link is too long for a QR code. Copy it instead.")
    else:
        code = segno.make(link, error="l", micro=False).png_data_uri(scale=16, border=3)
        right.image(code, width="stretch", alt="A QR code of the link")
