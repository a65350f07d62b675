"""The controls for a run's settings. Each is made from the setting's one declaration."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from nn_core.config import SETTINGS
from nn_core.config.controls import SLIDERS, STOPS, filter_choices, number_text, stops_for
from nn_core.config.kinds import Choice, Number, Several
from nn_core.live.address.place import Place
from nn_core.live.running import own_table

from . import browser, server
from .widgets import bound, for_buttons, for_list, reset


def change(name: str, value: Any, widget: str = "") -> None:
    """Change one setting. A widget whose value is refused goes back, and the notice says why."""
    text = SETTINGS[name].kind.format(value)
    before = browser.place()
    if before.edited(name, text).notes != before.notes:
        reset(widget or f"set-{name}")
    browser.change(**{name: text})


def _table_examples(place: Place) -> int:
    """How many rows the visitor's table trains on; or 0, if there is none to hand."""
    # The spinner has a slot of its own, and the table's panel says if anything is wrong.
    with st.container(), suppress(ValueError, MemoryError):
        work = own_table.read(server.host, browser.token() or "", place.recipe)
        if scenery := server.wait_for(work, "Reading your table…").scenery:
            return len(scenery.data.y_train)
    return 0


def _slider(place: Place, name: str, binding: dict[str, Any]) -> None:
    """A slider, and beside it a box in which any value can be typed."""
    label, value = SETTINGS[name].label, binding["value"]
    counts_rows = name == "batch_size" and place.config.source.kind == "table"
    examples = _table_examples(place) if counts_rows else 0
    stops = stops_for(place.shown, name, examples)
    # A value from a link or the box keeps its stop, so that the slider can be moved back to it.
    if value not in STOPS[name]:
        st.session_state[f"own-stop-{name}"] = value
    if (own := st.session_state.get(f"own-stop-{name}", value)) < max(stops):
        stops = {own: number_text(own)} | stops

    def enter(text: str) -> None:
        after = browser.place().edited(name, text).shown
        if stops_for(after, name, examples)[getattr(after, name)] != text:
            reset(f"type-{name}")
        if text:
            browser.change(**{name: text})

    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom", gap="xsmall"):
        st.select_slider(label, sorted(stops), format_func=stops.__getitem__, **binding)
        typed = bound(f"type-{name}", stops[value], enter)
        st.text_input(f"Type a value for {label}", label_visibility="collapsed", width=84, **typed)


def control(place: Place, name: str) -> None:
    """One setting's widget, over a line that says what it does."""
    setting, value = SETTINGS[name], getattr(place.shown, name)
    kind = setting.kind
    shown = list(value) if isinstance(value, tuple) else value
    if name == "conv":  # one of a list, and not several
        shown = value
    binding = bound(f"set-{name}", shown, partial(change, name))
    if name in STOPS:
        _slider(place, name, binding)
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
        browser.view("shell/sliders", names=sliders, upright=upright)
    for name in names:
        if name not in (*SLIDERS, "hand"):  # weights are set in the player
            with st.container(key=f"control-{name}", gap=None):
                control(place, name)
