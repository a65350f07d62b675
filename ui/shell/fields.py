"""Streamlit's widgets for the fields that nn_core/live/address/forms describes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from nn_core.config import SETTINGS
from nn_core.config.controls import STOPS, number_text
from nn_core.lessons.glossary import marked
from nn_core.live.address.forms.fields import Button, Edits, Field

from . import assets, browser
from .widgets import bound, reset


def draw(field: Field, **style: Any) -> None:
    """A field that edits the address, over its line of help. `style` goes to its widget."""

    def send(edits: Edits) -> None:
        if len(browser.place(edits).notes) > len(browser.place({}).notes):
            reset(_key(field))  # the value is refused, and the notice will say why
        browser.send(edits)

    if field.kind == "layers":
        depth, *nodes = field.parts
        draw(depth)
        with st.container(key="widths", horizontal=True, gap="xsmall"):
            for box in nodes[: int(str(depth.value))]:
                draw(box, width=130)
    elif field.kind == "buttons":
        with st.container(horizontal=not field.closes, gap="xsmall" if field.closes else "small"):
            for each in field.buttons:
                button(each, **style)
    elif field.kind == "stops":
        _stops(_labelled(field), send)
    else:
        widget(_labelled(field), send, **style)
    if field.help:
        caption(field.help)


def caption(text: str) -> None:
    """A line of our own small text, whose glossary terms can be tapped."""
    st.caption(marked(text), unsafe_allow_html=True)


def _labelled(field: Field) -> Field:
    """Draws a setting's label, if it holds a term: Streamlit's own labels cannot be tapped."""
    label = marked(field.label, is_label=True)
    if not field.help or field.kind == "switch" or field.unlabelled or "<dfn" not in label:
        return field
    st.html(f'<p class="field-label">{label}</p>')
    return replace(field, unlabelled=True)


def button(described: Button, first: Callable[[], None] = lambda: None, **style: Any) -> None:
    """A button that edits the address. `first` is anything else that it must do."""

    def press() -> None:
        first()
        browser.send(described.edits)

    label = f"**{described.label}** {described.about}" if described.about else described.label
    st.button(label, on_click=press, **style)


def widget(field: Field, send: Callable[[Edits], None], **style: Any) -> Edits:
    """A field that is one widget. Returns the edits that stand for the value that it now holds."""
    kind, label, labels = field.kind, field.label, dict(field.options)
    if kind == "datasets":
        labels = {k: f"![]({assets.url(f'datasets/{k}.png')}) {v}" for k, v in labels.items()}

    def edits(held: Any) -> Edits:
        if kind == "several":
            held = ",".join(name for name in labels if name in held)
        elif kind in ("switch", "count", "number"):
            held = str(held).lower()
        return field.edits(held)

    shared: dict[str, Any] = {
        **bound(_key(field), _held(field), lambda new: send(edits(new))),
        "help": field.tip or None,
        "disabled": field.disabled,
        "label_visibility": "collapsed" if field.unlabelled else "visible",
        **({"format_func": labels.__getitem__} if labels else {}),
        **({"placeholder": field.placeholder} if field.placeholder else {}),
        **style,
    }
    held = shared.pop("value")  # the widgets take it under different names
    match kind:
        case "count":
            held = st.slider(label, *field.range, held, **shared)
        case "number":
            held = st.number_input(label, *field.range, held, **shared)
        case "switch":
            held = st.toggle(label, held, **shared)
        case "choice":
            shared.setdefault("filter_mode", None)
            index = None if held is None else list(labels).index(held)
            held = st.selectbox(label, labels, index, **shared)
        case "tabs":
            held = st.segmented_control(label, labels, default=held, required=True, **shared)
        case "datasets":
            _head_groups(field)
            held = st.pills(label, labels, default=held, required=True, wrap=True, **shared)
        case "several":
            shared.setdefault("wrap", True)
            held = st.pills(label, labels, default=held, selection_mode="multi", **shared)
        case "columns":
            held = st.multiselect(label, labels, held, wrap=True, **shared)
        case _:
            held = st.text_input(label, held, **shared)
    return edits(held)


def _head_groups(field: Field) -> None:
    """Styles give each group its heading. With a widget for each, a quick click could be lost."""
    rules, place = [], 1
    for group in field.parts:
        first = f".stApp .st-key-datasets button:nth-of-type({place})"
        rules.append(f'{first} {{ --heading: "{group.label}"; --begins: 1; }}')
        place += len(group.options)
    st.html(f"<style>{' '.join(rules)}</style>")


def _key(field: Field) -> str:
    return f"{field.kind}-{field.name}"


def _held(field: Field) -> Any:
    """A field's value in its widget's terms."""
    text = str(field.value)
    match field.kind:
        case "count" | "number":
            return int(text)
        case "switch":
            return text == "true"
        case "several":
            return text.split(",") if text else []
        case "choice" | "tabs":
            return text if text in dict(field.options) else None
    return field.value


def _stops(field: Field, send: Callable[[Edits], None]) -> None:
    """A slider, and beside it a box in which any value can be typed."""
    name, value, stops = field.name, str(field.value), dict(field.options)
    # A value from a link or the box keeps its stop, so that the slider can be moved back to it.
    if float(value) not in STOPS[name]:
        st.session_state[f"own-stop-{name}"] = value
    if float(own := st.session_state.get(f"own-stop-{name}", value)) < max(map(float, stops)):
        stops = {own: number_text(SETTINGS[name].parse(own))} | stops

    def enter(text: str) -> None:
        if browser.place(field.edits(text)).shown == browser.place().shown:
            reset(f"type-{name}")
        if text:
            browser.send(field.edits(text))

    moved = bound(_key(field), value, lambda new: send(field.edits(new)))
    typed = bound(f"type-{name}", stops[value], enter)
    label = field.label
    moved["label_visibility"] = "collapsed" if field.unlabelled else "visible"
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom", gap="xsmall"):
        st.select_slider(label, sorted(stops, key=float), format_func=stops.__getitem__, **moved)
        st.text_input(f"Type a value for {label}", label_visibility="collapsed", width=84, **typed)
