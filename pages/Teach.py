"""For teachers: set homework, mark hand-ins, watch a class on the board, or make a lesson."""

import streamlit as st

from nn_core.live.address.forms.teach import teach_form
from ui.shell import browser, frame
from ui.shell.fields import draw
from ui.teach.drop_box import drop_box

form = teach_form(browser.place())
part = str(form.parts.value)

frame.bar("Teach")
frame.style("shell/teach-page.css")
with st.container(key="teach-parts"):
    draw(form.parts)
if part == "grade":
    browser.show(form.views[part], given=drop_box())
else:
    browser.show(form.views[part])
