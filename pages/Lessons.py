"""The Lessons page: a list of lessons, or the one that the link names."""

import streamlit as st

from nn_core.config.kinds import quoted
from nn_core.lessons.reading import all_lessons
from ui import frame
from ui.lessons import screens

frame.page("Lessons")
lessons, problems = all_lessons()
name = st.query_params.get("lesson", "")

if name in lessons:
    names = [*lessons, ""]
    screens.show(lessons[name], following=names[names.index(name) + 1])
else:
    unknown = [f"There is no lesson called {quoted(name)}."] if name else []
    frame.show_notes(unknown + [f"A lesson was left out. {problem}" for problem in problems])
    screens.contents(lessons)
