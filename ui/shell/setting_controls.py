"""The controls for a run's settings. Each is made from the setting's one declaration."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from nn_core.config import SETTINGS
from nn_core.config.controls import SLIDERS, STOPS, filter_choices, number_text
from nn_core.config.kinds import Choice, Number, Several
from nn_core.live.place import Place

from . import browser
from .widgets import bound, for_buttons, for_list, reset


def change(name: str, value: Any, widget: str = "") -> None:
    """Change one setting. A widget whose value is refused goes back, and a note says why."""
    text = SETTINGS[name].kind.format(value)
    before = browser.place()
    if before.edited(name, text).notes != before.notes:
        reset(widget or f"set-{name}")
    browser.change(**{name: text})


def control(place: Place, name: str) -> None:
    """One setting's widget, over a line that says what it does."""
    setting, value = SETTINGS[name], getattr(place.shown, name)
    kind = setting.kind
    shown = list(value) if isinstance(value, tuple) else value
    if name == "conv":  # one of a list, and not several
        shown = value
    binding = bound(f"set-{name}", shown, partial(change, name))
    if name in STOPS:
        if value not in STOPS[name]:  # from a link or a preset: it gets a stop of its own
            st.session_state[f"own-stop-{name}"] = value
        stops = sorted({*STOPS[name], st.session_state.get(f"own-stop-{name}", value)})
        st.select_slider(setting.label, stops, format_func=number_text, **binding)
    elif name == "conv":
        choices = filter_choices(place.shown)
        listing = for_list(choices, binding)
        st.selectbox(setting.label, format_func=choices.__getitem__, filter_mode=None, **listing)
    elif isinstance(kind, Number):
        st.number_input(setting.label, int(kind.low), int(kind.high), **binding)
    elif isinstance(kind, Choice):
        label = kind.labels.__getitem__
        st.selectbox(
            setting.label, format_func=label, filter_mode=None, **for_list(kind.labels, binding)
        )
    elif isinstance(kind, Several) and isinstance(kind.item, Choice):
        labels = kind.item.labels
        st.pills(
            setting.label,
            labels,
            selection_mode="multi",
            format_func=labels.__getitem__,
            wrap=True,
            **for_buttons(binding),
        )
    else:
        st.toggle(setting.label, **binding)
    st.caption(setting.help)


def controls(place: Place, names: Sequence[str], upright: bool = False) -> None:
    """The named settings: first the sliders that act while held, then Streamlit's widgets."""
    if sliders := [name for name in names if name in SLIDERS]:
        browser.view("sliders", names=sliders, upright=upright)
    for name in names:
        if name not in (*SLIDERS, "hand"):  # weights are set in the player
            with st.container(key=f"control-{name}", gap=None):
                control(place, name)
