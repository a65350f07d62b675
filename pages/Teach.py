"""The teacher's page. `?part=` says which of its parts is shown."""

import streamlit as st

from ui.shell import browser, frame
from ui.teach.drop_box import drop_box

PARTS = {"set": "Set homework", "grade": "Mark hand-ins", "board": "Live board"}

part = browser.place().get("part")
part = part if part in PARTS else "set"
frame.bar("Teach")
st.session_state["part"] = part
st.segmented_control(
    "For teachers",
    PARTS,
    format_func=PARTS.get,
    key="part",
    required=True,
    label_visibility="collapsed",
    on_change=lambda: browser.edit(part=st.session_state["part"]),
)

if part == "set":
    browser.view("assign")
elif part == "grade":
    browser.view("gradebook", given=drop_box())
elif part == "board":
    browser.view("board")
