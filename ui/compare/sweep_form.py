"""What a sweep varies down its rows and across its columns. The grid follows the address."""

import streamlit as st

from nn_core.live.address.forms.compare import SweepForm

from ..shell.fields import button, draw


def sweep_form(form: SweepForm) -> None:
    for side, fields in form.axes.items():
        with st.container(key=f"axis-{side}", gap="xsmall"):
            for field in fields:
                draw(field)
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        for field in form.judging:
            draw(field)
    button(form.run, key="run-sweep", type="primary", icon=":material/grid_view:")
