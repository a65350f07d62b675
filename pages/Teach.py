"""The teacher's page. `?part=` says which of its parts is shown."""

import streamlit as st

from ui.shell import browser, frame
from ui.shell.widgets import bound, for_buttons
from ui.teach.drop_box import drop_box

PARTS = {"set": "Set homework", "grade": "Mark hand-ins", "board": "Live board"}

part = browser.place().get("part")
part = part if part in PARTS else "set"
frame.bar("Teach")
st.segmented_control(
    "For teachers",
    PARTS,
    format_func=PARTS.__getitem__,
    required=True,
    label_visibility="collapsed",
    **for_buttons(bound("part", part, lambda chosen: browser.edit(part=chosen))),
)

if part == "set":
    browser.view("homework/assign")
elif part == "grade":
    browser.view("homework/gradebook", given=drop_box())
elif part == "board":
    browser.view("board/board")
