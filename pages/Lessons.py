"""The Lessons page: a list of lessons, or the one that the link names."""

import streamlit as st

from nn_core.config.kinds import quoted
from nn_core.lessons.reading import all_lessons
from nn_core.live.address.visible_controls import WATCHING, is_projecting
from nn_core.live.views.lessons.lessons import guess_in
from ui.shell import browser, frame
from ui.shell.setting_controls import controls

place = browser.place()
lesson = place.lesson
projecting = is_projecting(place)
with frame.bar("Lessons", navigation=not projecting):
    browser.view("board/seat")
    frame.projector_button(projecting, "→ and ← change part, Space plays" if lesson else "")
frame.style("lessons/lesson-page.css")

if lesson is None:
    name = place.get("lesson")
    unknown = [f"There is no lesson called {quoted(name)}."] if name else []
    frame.show_notes(unknown + [f"A lesson was left out. {each}" for each in all_lessons()[1]])
    browser.view("lessons/lessons")
elif guess_in(place, lesson) is None:
    browser.view("lessons/predict")
else:
    with st.container(key="lesson", horizontal=True, gap="medium"):
        with st.container(key="lesson-text", width=330):
            browser.view("lessons/guide")
        with st.container(key="stage", gap="xsmall"):
            with st.container(key="controls", horizontal=True, gap="medium"):
                controls(place, lesson.controls)
            browser.view("train/player", "stretch", **WATCHING)
