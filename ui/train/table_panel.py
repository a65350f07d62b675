"""A visitor's own table: the upload, how it is read, the choice of columns, and what was done."""

import html
import re

import streamlit as st

from nn_core.config import ceilings
from nn_core.lessons.glossary import marked
from nn_core.live.address.forms.table import table_form
from nn_core.live.address.place import Place
from nn_core.live.protocol import sentence
from nn_core.live.running import own_table
from nn_core.live.running.own_table import Reading
from nn_core.live.work.uploads import Gone
from nn_core.refusal import Refusal

from ..shell import browser, server
from ..shell.fields import draw
from ..shell.frame import plain
from ..shell.widgets import close_menu, menu, upload_problem, uploader

_FRESH = {f"set_{name}": "" for name in own_table.CHOICES}


def table_panel(place: Place) -> bool:
    """Ask for a file or, once there is one, show its choices in one row. True if it can train."""
    token, reading, problem = browser.token(), None, ""
    if token is None:
        st.caption("Looking for your table…")
        return False
    try:
        work = own_table.read(server.host, token, place.recipe)
        reading = server.wait_for(
            work, "Reading your table… If others are uploading, it waits its turn."
        )
    except Gone:
        pass
    except Refusal as error:
        problem = str(error)
    except MemoryError:
        problem = "the server ran out of memory while reading this file"

    if reading:
        _row(place, reading)
        problem = reading.problem
        if reading.lacking:
            names = ", ".join(map(repr, reading.lacking[:8]))
            st.caption(plain(f"This file lacks some columns that the link names: {names}."))
    else:
        _ask(place)
    if problem := upload_problem("table-file") or problem:
        st.error(plain(sentence(problem)), width=760)
    if reading and reading.scenery is None:
        with st.container(border=True, width=760):
            if reading.columns or reading.unsettled:
                _reading(place, reading)
            _uploader(place)
    return bool(reading and reading.scenery)


def _ask(place: Place) -> None:
    choice = place.recipe.table
    with st.container(border=True, width=760):
        st.subheader("Train on your own table", anchor=False)
        if choice.table:
            st.warning(
                "**The server does not have this run's table.** A link never holds one, and an "
                "upload is deleted when the server restarts or you are away for about ten minutes. "
                "Upload the file again: the chosen columns are kept."
            )
            if choice.target:
                used = ", ".join(choice.column[:12]) + "…" * (len(choice.column) > 12)
                st.write(plain(f"Predict {choice.target} from {used or 'every useful column'}."))
        else:
            st.write("Upload a table with one example on each row. Then choose what to predict.")
        _uploader(place)


def _uploader(place: Place) -> None:
    def taken(digest: str) -> None:
        """A file that is asked for again keeps the choices. Another in its place starts afresh."""
        close_menu("file")
        held = server.call(server.host.uploads.keep, browser.token() or "")
        before = place.recipe.table.table
        is_another = before != digest and ("table", before) in held
        browser.send((_FRESH if is_another else {}) | {"set_table": digest})

    largest = max(own_table.largest_file(server.host.uploads.budget) // 10**6, 1)
    st.file_uploader(
        "A CSV, TSV, xlsx, ARFF or other text file",
        max_upload_size=largest,
        **uploader("table-file", "table", taken),
    )
    st.caption(
        f"Up to {ceilings.TABLE_ROWS:,} rows, and a workbook up to {largest // 3} MB. "
        "It stays in the server's memory while you are here: it is never saved, and no other "
        "visitor can see it."
    )


def _row(place: Place, reading: Reading) -> None:
    form = table_form(place.recipe.table, reading)
    name = reading.name
    name = plain(name if len(name) <= 22 else f"{name[:11]}…{name[-9:]}")
    with st.container(key="table-row", horizontal=True, vertical_alignment="center", gap="xsmall"):
        if reading.scenery and (opened := menu("file", name, icon=":material/upload_file:")).open:
            with opened, st.container(width=320):
                _uploader(place)
        if not reading.columns:
            return
        st.markdown("&ensp;**Predict**", width="content")
        draw(form.target, width=200, filter_mode="fuzzy")
        count = f"{len(reading.features)} feature" + "s" * (len(reading.features) != 1)
        st.markdown(f"**from {count}**", width="content")
        if (opened := menu("features", "Features", icon=":material/view_column:")).open:
            with opened, st.container(width=320):
                for field in form.features:
                    draw(field)
        # A menu whose label changed would be another menu, and so would close.
        if reading.scenery and (opened := menu("preview", "Preview", icon=":material/table:")).open:
            with opened:
                _reading(place, reading)
        if (
            reading.notes
            and (opened := menu("notes", "What was done", icon=":material/checklist:")).open
        ):
            items = "".join(f"<li>{_with_terms(note)}</li>" for note in reading.notes)
            opened.html(_sheet(f"<ul>{items}</ul>"))


def _with_terms(note: str) -> str:
    """A note as HTML with glossary terms marked, except in the quoted names from the file."""
    parts = re.split(r"""(['"].*['"])""", note, flags=re.DOTALL)
    return "".join(html.escape(part) if at % 2 else marked(part) for at, part in enumerate(parts))


def _reading(place: Place, reading: Reading) -> None:
    """How the file was read, and the controls that correct it."""
    form = table_form(place.recipe.table, reading)
    if reading.corner:
        st.html(_sheet(_preview(reading)))
    with st.container(horizontal=True):
        for field in form.layout:
            if field.kind == "choice":
                draw(field, width=200, filter_mode="fuzzy")
            else:
                draw(field, width="content")
    with st.container(horizontal=True):
        for field in form.kinds:
            draw(field, width=280)


def _preview(reading: Reading) -> str:
    """Plain HTML, because `st.dataframe` offers a CSV download in which cells can be formulas."""

    def row(tag: str, cells: list[str]) -> str:
        texts = (text if len(text) <= 40 else f"{text[:24]}…{text[-15:]}" for text in cells)
        return "<tr>" + "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts) + "</tr>"

    names = reading.columns[: own_table.PREVIEW_COLUMNS]
    body = "".join(row("td", cells) for cells in reading.corner)
    hidden = len(reading.columns) - len(names)
    more = f", and {hidden:,} more columns" if hidden else ""
    size = f"<p>The table has {reading.rows:,} rows{more}.</p>"
    return f"<table>{row('th', ['line', *names])}{body}</table>{size}"


def _sheet(content: str) -> str:
    return f'<div class="table-sheet" tabindex="0">{content}</div>'
