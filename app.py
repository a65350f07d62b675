"""The Train page: pick a data set, move three sliders, and watch the network learn."""

from functools import partial

import streamlit as st

from ui import controls, frame, session, shortcut
from ui.downloads import save_menu
from ui.player import player
from ui.share import allowed_controls, share_dialog
from ui.verdict import verdict

shortcut.close()
projecting = st.query_params.get("projector") in ("1", "true")
allowed, link_notes = allowed_controls()
actions = frame.page("Train", navigation=not projecting and "controls" not in st.query_params)
space = session.workspace()
session.write_link()
frame.show_notes(space.notes + link_notes)

shown = [] if projecting else allowed
with st.container(key="train", horizontal=True):
    with st.container(key="datasets", width=140):
        if "dataset" in shown:
            controls.dataset_picker(space)
    with st.container(key="stage", gap="xsmall"):
        sliders = [name for name in controls.SLIDERS if name in shown]
        controls.control_row(space, sliders, "more" in shown, shortcut.take)
        with st.container(key="table-slot"):
            if space.config.dataset == "table":
                from ui.table import table_panel

                table_panel(space.config)
        table = session.table()
        ready = space.config.dataset != "table" or table is not None
        if ready:
            tools = "more" in shown
            player(space, table, partial(verdict, space, can_fix=tools), tools=tools)

with actions:
    if projecting:
        keys = "Space plays, → steps, R restarts"
        line = f"<b>{controls.summary(space.config)}</b>&emsp;{keys}"
        st.html(f'<span class="projecting">{line}</span>', width="content")
        st.button(
            "Leave projector",
            on_click=st.query_params.__delitem__,
            args=("projector",),
            size="small",
        )
    else:
        if ready and "controls" not in st.query_params:
            pinned = f" ({len(space.pins)})" if space.pins else ""
            st.button(
                f"Pin to compare{pinned}",
                key="pin",
                icon=":material/keep:",
                size="small",
                on_click=space.pin,
            )
        if st.button("Share", icon=":material/share:", size="small"):
            share_dialog(space.config)
        save_menu(space.run if ready else None, space.config)
        st.button(
            "Projector",
            key="project",
            icon=":material/fullscreen:",
            size="small",
            on_click=st.query_params.update,
            kwargs={"projector": "1"},
        )

if ready:
    shortcut.offer()
