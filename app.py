"""Glassnet: its pages, and the routes that serve their views. `streamlit run app.py` starts it."""

import streamlit as st

from ui.shell import frame, routes


def main() -> None:
    frame.run_page()


app = st.App(
    main,
    routes=routes.ROUTES,
    middleware=routes.MIDDLEWARE,
    lifespan=routes.lifespan,
    on_script_error=frame.show_failure,
)
