"""The frame around every page: its title, styles and navigation."""

import re

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nn_core.home import app_folder
from nn_core.live.address.forms.fields import Projector
from nn_core.live.protocol import sentence
from nn_core.refusal import Refusal

from . import assets, browser
from .fields import button
from .turns import turn

# Each page's script in pages/, which is also its address. The first is at the root.
PAGES = {
    "Train": "Train",
    "Compare": "Compare",
    "Draw": "Draw",
    "Step by step": "Step_by_step",
    "Lessons": "Lessons",
    "Code": "Code",
    "Teach": "Teach",
    "Homework": "Homework",
}
NOT_IN_BAR = ("Homework",)  # reached by a teacher's link


def plain(text: str) -> str:
    """Text for a Streamlit label or message, which would otherwise read it as Markdown."""
    # The word joiner keeps addresses and :emoji: from being picked out after the escapes are read.
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))
    return re.sub(r"(\\[:@]|www)(?=\S)", "\\1\u2060", escaped, flags=re.IGNORECASE)


def style(file: str) -> None:
    """Add a file of static/ to the page's styles."""
    st.html(f"<style>{assets.text(file)}</style>")


def _page(title: str) -> st.Page:
    return st.Page(
        app_folder() / "pages" / f"{PAGES[title]}.py", title=title, default=title == "Train"
    )


def run_page() -> None:
    """Run the page that the address names."""
    with turn():
        page = st.navigation([_page(title) for title in PAGES], position="hidden")
        st.set_page_config(f"{page.title} · Glassnet", assets.text("icon.svg"), layout="wide")
        style("shell/page.css")
        shell = st.container(key="shell")
        page.run()
        with shell:
            browser.attend()


def bar(title: str, navigation: bool = True) -> DeltaGenerator:
    """Begin a page. Returns the place for its own buttons."""
    row = st.container(key="bar", horizontal=True, vertical_alignment="center", gap="xsmall")
    if navigation:
        row.html('<h1 class="brand">Glassnet</h1>', width="content")
        # The browser adds the visitor's run to these links.
        for name in [name for name in PAGES if name not in NOT_IN_BAR]:
            place = row.container(key="here", width="content") if name == title else row
            place.page_link(_page(name))
    actions = row.container(
        key="actions", horizontal=True, horizontal_alignment="right", gap="xsmall"
    )
    if navigation:
        with actions:
            browser.view("shell/help", "content")
    return actions


def projector_button(projector: Projector) -> None:
    if projector.on:
        st.html(f'<span class="projecting">{projector.keys}</span>', width="content")
        button(projector.button, key="leave", size="small")
    else:
        button(projector.button, key="project", icon=":material/fullscreen:", size="small")


def show_failure(error: Exception) -> bool:
    """What a page says of an error that it did not catch. Streamlit has logged the traceback."""
    if isinstance(error, Refusal):
        st.error(plain(sentence(error)))
    else:
        with st.container(key="failure"):
            st.error("The server failed. This is not your mistake, and the details are in its log.")
            st.button("Try again")
    return True


def show_notes(notes: list[str]) -> None:
    """Say which values were refused. The slot is always there, so nothing below it is rebuilt."""
    slot = st.empty()
    if notes:
        slot.warning("  \n".join(map(plain, notes)))
