"""The Lessons page: a list of lessons, or the one that the link names."""

import streamlit as st

from nn_core.lessons.reading import all_lessons
from nn_core.live.address.forms.lessons import lessons_form
from ui.shell import browser, frame
from ui.shell.fields import draw

form = lessons_form(browser.place())
views = form.views

with frame.bar("Lessons", navigation=not form.projector.on):
    browser.view("board/seat")
    frame.projector_button(form.projector)
frame.style("lessons/lesson-page.css")

if "lessons" in views:
    frame.show_notes(form.notes + [f"A lesson was left out. {each}" for each in all_lessons()[1]])
    browser.show(views["lessons"])
elif "predict" in views:
    browser.show(views["predict"])
else:
    with st.container(key="lesson", horizontal=True, gap="medium"):
        with st.container(key="lesson-text", width=330):
            browser.show(views["guide"])
        with st.container(key="stage", gap="xsmall"):
            with st.container(key="controls", horizontal=True, gap="medium"):
                browser.show(views.get("sliders"))
                for field in form.fields:
                    with st.container(key=f"control-{field.name}", gap=None):
                        draw(field)
            browser.show(views["player"])
