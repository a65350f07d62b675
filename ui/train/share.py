"""Handing a run to a class: its link, a QR code, a choice of controls, and an embed snippet."""

from collections.abc import Mapping

import streamlit as st

from nn_core.config import SETTINGS
from nn_core.config.controls import SLIDERS
from nn_core.config.kinds import quoted
from nn_core.live.place import Place, query

from ..shell import browser

CONTROLS = {name: SETTINGS[name].label for name in ("dataset", *SLIDERS)} | {"more": "All the rest"}
PANELS = {"network": "Network", "result": "Boundary or images", "curves": "Loss and accuracy"}
_LOOKS = ("curve", "weights", "test_points")  # parameters that say how the pictures are drawn


def chosen(place: Place, name: str, choices: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """The controls or panels that the link gives this visitor, and a note if it names others."""
    text = place.get(name, ",".join(choices))
    names = [] if text == "none" and choices is CONTROLS else text.split(",")
    if set(names) <= set(choices):
        return [each for each in choices if each in names], []
    wanted = "none, or " * (choices is CONTROLS) + f"some of {', '.join(choices)}"
    return list(choices), [f"In this link, {name} must be {wanted}, not {quoted(text)}."]


@st.dialog("Share this run", width="large")
def share_dialog(place: Place) -> None:
    parameters = place.recipe.parameters() | {k: v for k, v in place.own.items() if k in _LOOKS}
    with st.container(horizontal=True, gap="medium"):
        for name, label, choices in (
            ("controls", "Controls that students get", CONTROLS),
            ("panels", "Pictures that they see", PANELS),
        ):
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
    browser.view("handout", link=query(parameters))
    if place.config.source.kind == "table":
        st.info(
            "The link holds the settings and the names of the chosen columns, but no rows. "
            "Whoever opens it is asked for the file."
        )
