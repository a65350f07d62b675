"""Glassnet: its pages, and the routes that serve their views. `streamlit run app.py` starts it."""

import streamlit as st

from ui.shell import frame, parts_file, routes


def main() -> None:
    parts_file.show()
    frame.run_page()


app = st.App(
    main,
    routes=[*routes.ROUTES, *parts_file.ROUTES],
    middleware=routes.MIDDLEWARE,
    lifespan=parts_file.lifespan,
    on_script_error=frame.show_failure,
)
