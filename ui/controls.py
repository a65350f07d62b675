"""The controls for a run's settings. Each is made from the setting's one declaration."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from nn_core.config import DATASETS, SETTINGS, SURFACES, links
from nn_core.config import ceilings as limits
from nn_core.config.controls import GROUPS, STOPS, number_text
from nn_core.config.controls import SLIDERS as SLIDERS
from nn_core.config.controls import summary as summary
from nn_core.config.kinds import Choice, Number, Several
from nn_core.config.presets import PRESETS

from .workspace import Workspace

Then = Callable[[], None] | None


def bound(key: str, value: Any, change: Callable[[Any], None], then: Then = None) -> dict[str, Any]:
    """The arguments that make a widget, outside any fragment, show `value` and tell `change`.

    `then` is called last, and may cut the rerun short.

    The value is the widget's default too. Streamlit sends a value only once, so if a second rerun
    overtakes the first, a widget new to the browser starts at its default and reports a change.

    A request for frames reruns only the player, yet carries every widget's value. That can be
    one which a preset has since replaced, or a real change made in the same instant.
    """
    state = st.session_state
    replaced = state.setdefault("replaced-values", {})

    def report() -> None:
        nonlocal value
        context = get_script_run_ctx()
        with_frames = bool(context and context.fragment_ids_this_run)
        if with_frames and key in replaced and state[key] == replaced[key]:
            state[key] = value
        elif state[key] != value:
            replaced.pop(key, None)
            value = state[key]
            change(value)
            if with_frames:
                st.rerun()
            if then:
                then()

    if key in state and state[key] != value:
        replaced[key] = state[key]
    if key not in state or state[key] != value:
        state[key] = value
    return {"key": key, "on_change": report, "value": value}


def for_buttons(binding: dict[str, Any]) -> dict[str, Any]:
    """A binding in the terms of pills, segmented controls and multiselects."""
    binding["default"] = binding.pop("value")
    return binding


def for_list(options: Iterable[Any], binding: dict[str, Any]) -> dict[str, Any]:
    """A binding in the terms of a selectbox, with its options."""
    listed, value = list(options), binding.pop("value")
    return binding | {"options": listed, "index": None if value is None else listed.index(value)}


def _hidden_slider(space: Workspace, then: Then) -> None:
    hidden = space.config.hidden
    layers = max(len(hidden), 1)

    def change(width: int) -> None:
        space.change(hidden=(width,) * layers if width else ())

    label = "Hidden nodes" + (f" in each of {layers} layers" if layers > 1 else "")
    if len(set(hidden)) > 1:
        label = f"Hidden nodes ({', '.join(map(str, hidden))})"
    widest = limits.widest(space.config.dataset)
    binding = bound(f"set-hidden-{widest}", max(hidden, default=0), change, then)
    st.slider(label, 0, widest, **binding)


def control(space: Workspace, name: str, then: Then = None) -> None:
    """One setting's widget, over a line that says what it does."""
    setting, value = SETTINGS[name], getattr(space.latest, name)
    kind = setting.kind

    def binding(shown: Any) -> dict[str, Any]:
        return bound(f"set-{name}", shown, lambda new: space.change(**{name: new}), then)

    if name == "hidden":
        _hidden_slider(space, then)
    elif name in STOPS:
        if value not in STOPS[name]:  # from a link or a preset: it gets a stop of its own
            st.session_state[f"own-stop-{name}"] = value
        stops = sorted({*STOPS[name], st.session_state.get(f"own-stop-{name}", value)})
        st.select_slider(setting.label, stops, format_func=number_text, **binding(value))
    elif isinstance(kind, Number):
        st.number_input(setting.label, int(kind.low), int(kind.high), **binding(value))
    elif isinstance(kind, Choice):
        label = kind.labels.__getitem__
        st.selectbox(
            setting.label,
            format_func=label,
            filter_mode=None,
            **for_list(kind.labels, binding(value)),
        )
    elif isinstance(kind, Several) and isinstance(kind.item, Choice):
        labels = kind.item.labels
        st.pills(
            setting.label,
            labels,
            selection_mode="multi",
            format_func=labels.__getitem__,
            wrap=True,
            **for_buttons(binding(list(value))),
        )
    else:
        st.toggle(setting.label, **binding(value))
    st.caption(setting.help)


def dataset_picker(space: Workspace) -> None:
    st.pills(
        "Data set",
        DATASETS,
        required=True,
        wrap=True,
        format_func=lambda name: f"![](app/static/datasets/{name}.png) {DATASETS[name]}",
        **for_buttons(bound("set-dataset", space.config.dataset, space.open_dataset)),
    )


def preset_picker(space: Workspace) -> None:
    def change(name: str | None) -> None:
        if name:
            space.open(PRESETS[name])

    st.selectbox(
        "Preset",
        required=True,
        placeholder="Choose a preset",
        filter_mode=None,
        format_func=lambda name: f"Preset: {name}",
        label_visibility="collapsed",
        **for_list(PRESETS, bound("set-preset", links.preset_name(space.config), change)),
    )


def _layers(space: Workspace) -> None:
    hidden = space.config.hidden

    def set_depth(depth: int) -> None:
        space.change(hidden=(*hidden, *(hidden[-1:] or (8,)) * depth)[:depth])

    def set_width(layer: int, width: int) -> None:
        space.change(hidden=(*hidden[:layer], width, *hidden[layer + 1 :]))

    st.slider("Hidden layers", 0, 6, **bound("set-layers", len(hidden), set_depth))
    st.caption("Each layer builds on the shapes of the last.")
    widest = limits.widest(space.config.dataset)
    with st.container(key="widths", horizontal=True, gap="xsmall"):
        for layer, width in enumerate(hidden):
            binding = bound(f"set-width-{layer}", width, partial(set_width, layer))
            st.number_input(f"Nodes in layer {layer + 1}", 1, widest, width=140, **binding)


def _data_buttons(space: Workspace) -> None:
    config = space.config
    with st.container(horizontal=True):
        if SETTINGS["data_seed"].applies_to(config.dataset):
            label = "Split again" if config.dataset == "table" else "Regenerate"
            another = (config.data_seed + 1) % 2**32
            st.button(label, on_click=space.change, kwargs={"data_seed": another})
        if config.added or config.removed:
            st.button("Clear my edits", on_click=space.change, kwargs={"added": (), "removed": ()})


def folded_settings(space: Workspace) -> None:
    """A menu for each group of settings. Only an open one is built, which keeps reruns quick."""
    dataset = space.config.dataset
    for group, names in GROUPS.items():
        menu = st.popover(group, key=f"menu-{group}", on_change="rerun", size="small")
        if not menu.open:
            continue
        with menu, st.container(key=f"settings-{group}", gap=None, width=320):
            if group == "Network":
                _layers(space)
            for name in names:
                if SETTINGS[name].applies_to(dataset) and (
                    name != "loss" or dataset not in SURFACES
                ):
                    control(space, name)
            if group == "Data":
                _data_buttons(space)


def control_column(space: Workspace, names: Sequence[str], then: Then = None) -> None:
    for name in names:
        with st.container(key=f"control-{name}", gap=None):
            control(space, name, then)


def control_row(space: Workspace, names: Sequence[str], more: bool, then: Then = None) -> None:
    """The named settings side by side and, with `more`, the presets and the folded settings."""
    with st.container(key="controls", horizontal=True, gap="medium"):
        control_column(space, names, then)
        if more:
            with st.container(key="more", width=316, gap="xsmall"):
                preset_picker(space)
                with st.container(horizontal=True, gap="xsmall", horizontal_alignment="distribute"):
                    folded_settings(space)
