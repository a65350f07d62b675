"""The Train page: pick a data set, move three sliders, and watch the network learn."""

import streamlit as st

from nn_core.config.controls import SLIDERS
from nn_core.live.address.visible_controls import offer
from ui.shell import browser, frame
from ui.shell.setting_controls import controls
from ui.train import menus
from ui.train.share import share_dialog, slider_picker
from ui.train.table_panel import table_panel

place = browser.place()
projecting, is_handout, shown, player, notes = offer(place)

actions = frame.bar("Train", navigation=not projecting and not is_handout)
frame.show_notes(notes)

with st.container(key="train", horizontal=True):
    with st.container(key="datasets", width=140):
        if "dataset" in shown:
            menus.dataset_picker(place)
    with st.container(key="stage", gap="xsmall"):
        with st.container(key="controls", horizontal=True, gap="medium"):
            controls(place, [name for name in SLIDERS if name in shown])
            if "more" in shown:
                with st.container(key="more", horizontal=True, width=216, gap="xsmall"):
                    menus.settings_menus(place)
        with st.container(key="table-slot"):
            ready = place.config.source.kind != "table" or table_panel(place)
        if ready:
            browser.view("train/player", **player)

with actions:
    if projecting:
        slider_picker(shown)
    else:
        if ready and not is_handout:
            browser.view("shell/pin-button", width="content", label="Pin to compare")
        if st.button("Share", icon=":material/share:", size="small"):
            share_dialog(place)
        menus.save_menu(place, ready)
    frame.projector_button(projecting, "Space plays, → steps, R restarts")
