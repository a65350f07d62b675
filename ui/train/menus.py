"""The data sets, the presets, and the menus that hold every other setting."""

from functools import partial

import streamlit as st

from nn_core.config import DATASETS, SETTINGS, ceilings
from nn_core.config.controls import GROUPS, MOST_LAYERS, deepened
from nn_core.config.presets import PRESETS
from nn_core.live.address.place import Place
from nn_core.live.address.visible_controls import has_control
from nn_core.live.views.train.saving import FILES

from ..shell import assets, browser
from ..shell.model_opener import model_uploader
from ..shell.setting_controls import change, control
from ..shell.widgets import bound, for_buttons, menu


def dataset_picker(place: Place) -> None:
    binding = bound("set-dataset", place.config.dataset, lambda name: browser.change(dataset=name))
    st.pills(
        "Data set",
        DATASETS,
        required=True,
        wrap=True,
        format_func=lambda name: f"![]({assets.url(f'datasets/{name}.png')}) {DATASETS[name]}",
        **for_buttons(binding),
    )


def _layers(place: Place) -> None:
    hidden = place.config.hidden

    def set_depth(depth: int) -> None:
        change("hidden", deepened(hidden, depth), "set-layers")

    def set_width(layer: int, _: int) -> None:
        """Every width as its widget has it: the address may not yet show the last one typed."""
        change("hidden", [st.session_state[each["key"]] for each in bindings], f"set-width-{layer}")

    st.slider("Hidden layers", 0, MOST_LAYERS, **bound("set-layers", len(hidden), set_depth))
    st.caption("Each layer builds on the shapes of the last.")
    widest = ceilings.widest(place.config.dataset)
    bindings = [
        bound(f"set-width-{layer}", width, partial(set_width, layer))
        for layer, width in enumerate(hidden)
    ]
    with st.container(key="widths", horizontal=True, gap="xsmall"):
        for layer, binding in enumerate(bindings, 1):
            st.number_input(f"Nodes in layer {layer}", 1, widest, width=130, **binding)


def _another_seed() -> None:
    change("data_seed", (browser.place().config.data_seed + 1) % 2**32)


def _data_buttons(place: Place) -> None:
    config = place.config
    with st.container(horizontal=True):
        if SETTINGS["data_seed"].applies_to(config.dataset):
            label = "Split again" if config.source.kind == "table" else "Regenerate"
            st.button(label, on_click=_another_seed)
        if config.added or config.removed:
            st.button(
                "Clear my edits", on_click=browser.change, kwargs={"added": "", "removed": ""}
            )


def _preset(name: str) -> None:
    st.session_state["menu-presets"] = False
    browser.change(preset=name)


def settings_menus(place: Place) -> None:
    config = place.config
    for group, names in GROUPS.items():
        if not (opened := menu(group, group, size="small", width="stretch")).open:
            continue
        with opened, st.container(key=f"settings-{group}", gap=None, width=290):
            if group == "Network":
                if has_control(config, "conv"):
                    control(place, "conv")
                _layers(place)
            for name in names:
                if has_control(config, name):
                    control(place, name)
            if group == "Data":
                _data_buttons(place)
    if (opened := menu("presets", "Presets", size="small", width="stretch")).open:
        with opened, st.container(key="settings-presets", gap="xsmall", width=290):
            for name in PRESETS:
                st.button(name, width="stretch", on_click=_preset, args=(name,))
            st.caption("A preset sets the data, the network and its training all at once.")


def save_menu(place: Place, has_run: bool) -> None:
    if not (opened := menu("save", "Save", icon=":material/save:", size="small")).open:
        return
    with opened, st.container(gap="xsmall", width=290):
        if has_run:
            for kind, (label, *_) in FILES.items():
                browser.download_button(label, {"view": "save", "kind": kind})
            if "at" in place.marks:
                st.caption(f"Saves the run as it is paused, at step {place.marks['at']:,}.")
            else:
                st.caption("Saves the run at its end. Pause it to save an earlier step.")
        model_uploader("")
