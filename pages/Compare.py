"""The Compare page: sweep settings into a grid, overlay pinned runs, or report on them."""

import streamlit as st

from nn_core.live.address.forms.compare import compare_form
from ui.compare.sweep_form import sweep_form
from ui.shell import browser, frame
from ui.shell.fields import caption, draw

form = compare_form(browser.place(), lambda: browser.recall("pins"))
is_beside = form.dataset is not None  # with no controls, the view has the whole width

actions = frame.bar("Compare")
frame.style("compare/side.css")
with actions, st.container(key="compare-purpose"):
    caption(form.purpose)

with st.container(key="compare", horizontal=is_beside, gap="medium" if is_beside else "xsmall"):
    with st.container(key="compare-side", width=290, gap="xsmall"):
        draw(form.tabs, width="stretch")
        if form.dataset:
            draw(form.dataset)
        if form.sweep:
            sweep_form(form.sweep)
        browser.show(form.views.get("sliders"))
        browser.show(form.views.get("pin"), "content")
        if form.note:
            st.caption(form.note)
    with st.container(key="compare-main"):
        browser.show(form.views.get("main"))

if form.files:
    with actions, st.popover("Download", icon=":material/download:", size="small"):
        for kind, label in form.files.items():
            browser.download_button(label, {"view": f"{form.tabs.value}-file", "kind": kind})
