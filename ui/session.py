"""This visitor's run, kept in step with the address bar."""

import streamlit as st

from nn_core import Config, Dataset
from nn_core.config import links

from .workspace import Workspace


def workspace() -> Workspace:
    """The visitor's main workspace, which every page but Lessons shares."""
    if "workspace" not in st.session_state:
        st.session_state["workspace"] = Workspace(Config())
    return st.session_state["workspace"]


def table() -> Dataset | None:
    """The visitor's own table, if that is the data set and they have given one."""
    config = workspace().config
    if config.dataset != "table":
        return None
    from .table import table_data  # pandas is slow to import, and few visitors need it

    return table_data(config)


def _run_parameters() -> dict[str, str]:
    return {name: value for name, value in st.query_params.items() if name in links.RUN_PARAMETERS}


def read_link(page: str) -> dict[str, str]:
    """Follow the address bar, unless a control has changed the run since it was written.

    Returns the run's parameters, for this page's links to the others.
    """
    space, given = workspace(), _run_parameters()
    # A slider does not always redraw those links, so the one just followed may be out of date.
    last_page, last_run = st.session_state.get("linked-from", (page, None))
    outdated = space.edited or (page != last_page and given == last_run)
    if given and not outdated and given != links.write(space.config):
        config, notes = links.read(given)
        space.open(config)
        space.notes = notes
    space.edited = False
    run = links.write(space.config)
    st.session_state["linked-from"] = page, run
    return run


def open_on_train_page(config: Config) -> None:
    workspace().open(config)
    st.switch_page("app.py", query_params=links.write(config))


def write_link() -> None:
    """Put the run in the address bar, beside the page's own parameters."""
    wanted = links.write(workspace().config)
    if wanted != _run_parameters():
        others = {
            name: st.query_params.get_all(name)
            for name in st.query_params
            if name not in links.RUN_PARAMETERS
        }
        st.query_params.from_dict({**wanted, **others})
