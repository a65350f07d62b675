"""The Step by step page: one example goes forward and backward through a small network."""

import streamlit as st

from ui import frame, session, walkthrough

frame.page("Step by step")
space = session.workspace()
session.write_link()

with st.container(key="walk-controls", horizontal=True, vertical_alignment="bottom"):
    problem, problems = walkthrough.choose_problem(space)
frame.show_notes(space.notes + problems)
if problem:
    walkthrough.show(problem)
