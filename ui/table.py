"""A visitor's own table: the upload, the choice of columns, and what was done to it.

All of it lives in the visitor's session state, and nowhere else.
"""

import html
import threading
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx

from nn_core import Config, Dataset
from nn_core.tables import (
    Table,
    limits,
    prepare_table,
    read_table,
    suggest_features,
    suggest_target,
)

from . import session
from .controls import bound, for_buttons, for_list
from .frame import plain

# Streamlit's server would put an upload of over 1 MB in a temporary file. 0 means never.
MultiPartParser.spool_max_size = 0

PREVIEW_ROWS, PREVIEW_COLUMNS = 8, 40
_TASKS = {"auto": "Decide for me", "classes": "Classes", "values": "Amounts"}
_STYLE = """<style>
[data-testid="stPopoverBody"]:has(.table-sheet) { max-width: min(62rem, 96vw); }
.table-sheet { overflow-x: auto; }
.table-sheet table { border-collapse: collapse; white-space: nowrap; font-size: 0.95rem; }
.table-sheet :is(th, td) { padding: 0.2rem 0.6rem; text-align: left; }
.table-sheet tr { border-bottom: 1px solid #8a97a655; }
.table-sheet ul { margin: 0; padding-left: 1.1rem; overflow-wrap: anywhere; }
.table-sheet li { margin-bottom: 0.3rem; }
</style>"""

_large_tables = threading.Lock()


def _turn(is_large: bool) -> AbstractContextManager[object]:
    """Large tables are read one at a time, or their peaks of memory would add up."""
    return _large_tables if is_large else nullcontext()


@dataclass
class _Upload:
    table: Table
    target: str
    features: tuple[str, ...] | None = None  # None until the visitor chooses
    task: str = "auto"

    # What the choices gave, and the choices that it was made for.
    made_for: tuple[Any, ...] = ()
    data: Dataset | None = None
    notes: list[str] = field(default_factory=list)
    problem: str = ""


def table_data(config: Config) -> Dataset | None:
    """This visitor's prepared table: the same object until a choice or the split changes."""
    upload: _Upload | None = st.session_state.get("table")
    if upload is None:
        return None
    wanted = (upload.target, upload.features, upload.task, config.train_share, config.data_seed)
    if wanted != upload.made_for:
        try:
            with _turn(upload.table.cells.size > 200_000):
                upload.data, upload.notes = prepare_table(
                    upload.table, upload.target, config, upload.features, upload.task
                )
            upload.problem = ""
        except ValueError as error:
            upload.data, upload.notes, upload.problem = None, [], str(error)
        upload.made_for = wanted
    return upload.data


def table_panel(config: Config) -> None:
    """Ask for a file or, once there is one, show its choices in one row."""
    if "table-unread" in st.session_state:
        _read(config)
    upload: _Upload | None = st.session_state.get("table")
    if upload is None:
        with st.container(border=True, width=760):
            st.subheader("Train on your own table", anchor=False)
            st.write(
                "Give one example on each row, and the names of the columns above them. "
                "Then choose the column to predict."
            )
            _uploader()
            st.caption("If a link brought you here, it holds the settings but not the table.")
    else:
        table_data(config)
        _choices(upload)
    refusal = st.session_state.get("table-refusal") or (upload.problem if upload else "")
    if refusal:
        st.error(plain(refusal[0].upper() + refusal[1:]), width=760)


def _uploader() -> None:
    key = f"table-file-{st.session_state.get('table-uploads', 0)}"
    st.file_uploader(
        "A CSV, TSV or xlsx file",
        ["csv", "tsv", "txt", "xlsx"],
        key=key,
        on_change=_receive,
        args=(key,),
        max_upload_size=limits.MAX_BYTES // 10**6,
    )
    st.caption(
        f"Up to {limits.MAX_ROWS:,} rows. It stays in the server's memory while you are here: "
        "it is never saved, and no other visitor can see it."
    )


def _receive(key: str) -> None:
    state, file, context = st.session_state, st.session_state[key], get_script_run_ctx()
    if file is None or context is None:
        return
    # The cells are all that is kept. Streamlit would hold every upload until the visitor leaves.
    context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    state["table-uploads"] = state.get("table-uploads", 0) + 1
    state["table-menu-file"] = False
    state["table-unread"] = file  # for the panel, which can show that it is busy
    _choose()


def _read(config: Config) -> None:
    state, file = st.session_state, st.session_state["table-unread"]
    with st.spinner("Reading your table…", show_time=True):
        try:
            with _turn(file.size > 1_000_000):
                table = read_table(file.getvalue(), file.name)
                state["table"] = _Upload(table, suggest_target(table))
        except ValueError as error:
            state["table-refusal"] = f"That file was not opened: {error}."
        state.pop("table-unread", None)
        table_data(config)


def _choose(**choices: Any) -> None:
    for name, value in choices.items():
        setattr(st.session_state["table"], name, value)
    st.session_state["table-refusal"] = ""
    space = session.workspace()
    space.open(space.latest.replace(off=()))  # edits to the last run mean nothing on other data


def _menu(name: str, label: str, icon: str) -> Any:
    return st.popover(label, icon=f":material/{icon}:", key=f"table-menu-{name}", on_change="rerun")


def _choices(upload: _Upload) -> None:
    table, data = upload.table, upload.data
    if upload.features is not None:
        features = list(upload.features)
    elif data and data.preparation:
        features = [column["name"] for column in data.preparation["features"]]
    else:
        features = suggest_features(table, upload.target)

    def choose_target(name: str) -> None:
        kept = tuple(feature for feature in upload.features or () if feature != name)
        _choose(target=name, features=kept or None, task="auto")

    with st.container(key="table-row", horizontal=True, vertical_alignment="center", gap="xsmall"):
        name = table.filename if len(table.filename) <= 22 else table.filename[:20] + "…"
        if (menu := _menu("file", plain(name), "upload_file")).open:
            with menu, st.container(width=420):
                _uploader()
        st.markdown("&ensp;**Predict**", width="content")
        st.selectbox(
            "Column to predict",
            label_visibility="collapsed",
            width=200,
            **for_list(table.columns, bound("table-target", upload.target, choose_target)),
        )
        count = f"{len(features)} feature" + "s" * (len(features) != 1)
        st.markdown(f"**from {count}**", width="content")
        if (menu := _menu("features", "Features", "view_column")).open:  # a new label would shut it
            with menu, st.container(width=420):
                _features(upload, features)
        if (menu := _menu("preview", f"Preview of {len(table.cells):,} rows", "table")).open:
            menu.html(_sheet(_preview(table)))
        if upload.notes and (menu := _menu("notes", "What was done", "checklist")).open:
            items = "".join(f"<li>{html.escape(note)}</li>" for note in upload.notes)
            menu.html(_sheet(f"<ul>{items}</ul>"), width=760)


def _features(upload: _Upload, features: list[str]) -> None:
    st.multiselect(
        "Features",
        [name for name in upload.table.columns if name != upload.target],
        wrap=True,
        **for_buttons(bound("table-features", features, lambda new: _choose(features=tuple(new)))),
    )
    st.caption("The columns to learn from. Choose two with numbers to see the boundary.")
    if upload.table.surveys[upload.target].is_numeric:
        st.segmented_control(
            "The target's numbers are",
            _TASKS,
            required=True,
            format_func=_TASKS.__getitem__,
            **for_buttons(bound("table-task", upload.task, lambda task: _choose(task=task))),
        )


def _preview(table: Table) -> str:
    """Plain HTML, because `st.dataframe` offers a CSV download in which cells can be formulas."""
    corner = table.cells.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]

    def row(tag: str, cells: list[Any]) -> str:
        texts = (text if len(text) <= 40 else text[:39] + "…" for text in map(str, cells))
        return "<tr>" + "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts) + "</tr>"

    body = "".join(row("td", list(cells)) for cells in corner.itertuples(name=None))
    hidden = len(table.columns) - PREVIEW_COLUMNS
    more = f"<p>And {hidden:,} more columns.</p>" if hidden > 0 else ""
    return f"<table>{row('th', ['line', *corner.columns])}{body}</table>{more}"


def _sheet(content: str) -> str:
    return f'{_STYLE}<div class="table-sheet" tabindex="0">{content}</div>'
