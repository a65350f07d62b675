"""The Compare page: sweep one or two settings into a grid, or overlay pinned runs."""

import streamlit as st

from nn_core.config import DATASETS
from nn_core.config.ceilings import MOST_PINS
from nn_core.config.controls import SLIDERS
from nn_core.live.running.run_summary import FORMATS
from ui.compare.sweep_form import sweep_form
from ui.shell import browser, frame
from ui.shell.setting_controls import controls
from ui.shell.widgets import bound, for_buttons, for_list

VIEWS = {"sweep": "Sweep a setting", "pins": "Pinned runs"}

place = browser.place()
view = place.get("view")
if view not in VIEWS:
    pinned = [] if "sweep" in place.own else place.own.get("pin") or browser.recall("pins")
    view = "" if pinned is None else "pins" if pinned else "sweep"  # the browser has yet to say

actions = frame.bar("Compare")
frame.style("compare/side.css")

with st.container(key="compare", horizontal=True, gap="medium"):
    with st.container(key="compare-side", width=290, gap="xsmall"):
        st.segmented_control(
            "How to compare",
            VIEWS,
            format_func=VIEWS.__getitem__,
            required=True,
            width="stretch",
            label_visibility="collapsed",
            **for_buttons(bound("compare-view", view or None, lambda new: browser.edit(view=new))),
        )
        binding = bound("dataset", place.config.dataset, lambda new: browser.change(dataset=new))
        st.selectbox(
            "Data set",
            format_func=DATASETS.__getitem__,
            filter_mode=None,
            **for_list(DATASETS, binding),
        )
        if view == "sweep":
            swept = sweep_form(place)
            controls(place, [name for name in SLIDERS if name not in swept], upright=True)
        elif view == "pins":
            controls(place, SLIDERS, upright=True)
            browser.view("shell/pin-button", width="content", label="Pin this run")
            st.caption(f"Pin a run, then change a setting. The last {MOST_PINS} pins are kept.")
    with st.container(key="compare-main"):
        if view:
            browser.view(f"compare/{view}")

if view:
    with actions, st.popover("Download", icon=":material/download:", size="small"):
        for kind, label in FORMATS.items():
            browser.download_button(label, {"view": f"{view}-file", "kind": kind})
