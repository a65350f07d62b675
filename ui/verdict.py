"""The line under the player that says how the run went, with a button to mend it."""

import streamlit as st

from nn_core.config import ceilings as limits

from .frame import PAGES, plain
from .live import LiveRun
from .workspace import Workspace


def verdict(space: Workspace, run: LiveRun, can_fix: bool = True) -> None:
    finding, data = run.finding, run.run.data
    if space.branch_step:
        st.markdown(
            f":material/alt_route: **Paused at step {space.branch_step:,}.** Move Learning rate "
            "or Lambda, and the run goes on from here with the new value."
        )
    elif len(data.x_train) == 0:
        st.markdown(":material/brush: **Paint some points.** Pick a class, then click or drag.")
    elif finding:
        st.markdown(f":orange[:material/warning:] **{finding.title}.** {plain(finding.evidence)}")
        if can_fix and st.button(finding.advice, key="fix", type="primary", size="small"):
            fixed = finding.apply(space.config)
            space.open(fixed.replace(steps=min(fixed.steps, limits.MOST_STEPS)))
            st.rerun()
    elif run.done:
        st.markdown(
            ":green[:material/check_circle:] **A healthy run.** "
            "No sign of diverging, sticking, underfitting or overfitting."
        )
    else:
        st.caption("The network learns from the training examples only. Test examples check it.")
    if run.done and data.is_images and run.run.diverged_at is None:
        label, view = "See its mistakes", {"view": "mistakes"}
        st.page_link(PAGES["Draw"], label=label, icon=":material/grid_on:", query_params=view)
