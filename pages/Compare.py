"""The Compare page: overlay pinned runs, or sweep one or two settings into a grid."""

import streamlit as st

from nn_core.config import DATASETS
from ui import frame, session
from ui.controls import bound, for_buttons, for_list
from ui.pins import pins_view
from ui.sweep import LEFT_FOR_A_CELL, sweep_view

VIEWS = {"sweep": "Sweep a setting", "pins": "Pinned runs"}

frame.page("Compare")
space = session.workspace()
session.write_link()
frame.show_notes(space.notes)

if st.session_state.pop(LEFT_FOR_A_CELL, False):
    st.query_params.setdefault("view", "sweep")
usual = "pins" if space.pins or "pin" in st.query_params else "sweep"
view = st.query_params.get("view", "sweep" if "sweep" in st.query_params else usual)
view = view if view in VIEWS else usual

with st.container(key="compare", horizontal=True, gap="medium"):
    with st.container(key="compare-side", width=300, gap="xsmall"):
        st.segmented_control(
            "How to compare",
            VIEWS,
            format_func=VIEWS.__getitem__,
            required=True,
            width="stretch",
            label_visibility="collapsed",
            **for_buttons(
                bound("compare-view", view, lambda new: st.query_params.update(view=new))
            ),
        )
        st.selectbox(
            "Data set",
            format_func=DATASETS.__getitem__,
            filter_mode=None,
            **for_list(
                DATASETS, bound("compare-dataset", space.config.dataset, space.open_dataset)
            ),
        )
        side = st.container(gap="xsmall")
    with st.container(key="compare-main", gap="xsmall"):
        table = session.table()
        if space.config.dataset == "table" and table is None:
            st.info("Give your table on the Train page first.")
        elif space.current_run(table).run.data.x_train.size == 0:
            st.info("Paint some points on the Train page first.")
        elif view == "pins":
            pins_view(space, table, side)
        else:
            sweep_view(space, table, side)
