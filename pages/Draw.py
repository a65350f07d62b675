"""The Draw page: write a digit and see how each network reads it, or look through its mistakes."""

import streamlit as st

from nn_core.live.address.forms.draw import draw_form
from nn_core.live.views.draw.pad import LIMITS
from ui.draw.picture_inputs import given, picture_inputs
from ui.shell import browser, frame, server
from ui.shell.fields import caption, draw
from ui.shell.model_opener import model_uploader
from ui.shell.widgets import menu

form = draw_form(browser.place(), LIMITS)
problem = ""

with frame.bar("Draw"):
    opener = menu("model", "Open a model", icon=":material/folder_open:", size="small")
    if opener.open:
        with opener, st.container(width=300):
            model_uploader("Draw")
frame.style("draw/tools.css")

with st.container(key="draw-tools", horizontal=True, vertical_alignment="center"):
    draw(form.tabs)
    if form.tabs.value == "pad":
        problem = picture_inputs(form.purpose)
    else:
        caption(form.purpose)
frame.show_notes([problem] if problem else [])

with st.container(key="draw-stage"):
    # A view asks afresh when this changes: when a file has come, or the server has lost one.
    token = browser.token() or ""
    files = [given(), *server.call(lambda: list(server.host.uploads.keep(token)))]
    browser.view(form.main.path, files=files, **form.main.options)
