"""The Train page: pick a data set, move three sliders, and watch the network learn."""

from dataclasses import replace

import streamlit as st

from nn_core.live.address.forms.train import train_form
from ui.shell import browser, frame
from ui.shell.fields import draw
from ui.train import menus
from ui.train.share import share_dialog
from ui.train.table_panel import table_panel

place = browser.place()
form = train_form(place)

actions = frame.bar("Train", navigation=form.navigation)
frame.show_notes(form.notes)
with st.container(key="welcome"):
    browser.show(form.views.get("welcome"))

with st.container(key="train", horizontal=True):
    with st.container(key="datasets", width=132, gap=None):
        if form.datasets:
            draw(form.datasets)
    with st.container(key="stage", gap="xsmall"):
        with st.container(key="controls", horizontal=True, gap="medium"):
            browser.show(form.views.get("sliders"))
            if form.menus:
                with st.container(key="more", horizontal=True, width=216, gap="xsmall"):
                    menus.settings_menus(place, form.menus)
        with st.container(key="table-slot"):
            ready = place.config.source.kind != "table" or table_panel(place)
        with st.container(key="pictures-slot"):
            browser.show(form.views.get("pictures"))
        if ready:
            browser.show(form.views["player"])

with actions:
    if form.projector.on:
        st.html(form.kept.label, width="content")
        draw(replace(form.kept, unlabelled=True), wrap=None)
    else:
        if ready:
            browser.show(form.views.get("pin"), "content")
        if st.button("Share", icon=":material/share:", size="small"):
            share_dialog(form.share)
        menus.save_menu(form.save, ready)
    frame.projector_button(form.projector)
