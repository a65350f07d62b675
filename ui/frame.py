"""The frame around every page: its title, styles and navigation."""

import re
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from . import session

ROOT = Path(__file__).parents[1]
PAGES = {
    "Train": "app.py",
    "Compare": "pages/Compare.py",
    "Draw": "pages/Draw.py",
    "Step by step": "pages/Step_by_step.py",
    "Lessons": "pages/Lessons.py",
}


def plain(text: str) -> str:
    """Text for a Streamlit label or message, which would otherwise read it as Markdown."""
    # The word joiner keeps addresses and :emoji: from being picked out after the escapes are read.
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))
    return re.sub(r"(\\[:@]|www)(?=\S)", "\\1\u2060", escaped, flags=re.IGNORECASE)


@cache
def _styles() -> str:
    return f"<style>{(ROOT / 'static' / 'page.css').read_text('utf-8')}</style>"


@cache
def _icon() -> str:
    return (ROOT / "static" / "icon.svg").read_text("utf-8")


def page(title: str, navigation: bool = True) -> DeltaGenerator:
    """Begin a page, and read the run from its link. Returns the place for its own buttons."""
    st.set_page_config(f"{title} · Glassnet", _icon(), layout="wide")
    st.html(_styles())
    run = session.read_link(title)
    bar = st.container(key="bar", horizontal=True, vertical_alignment="center", gap="xsmall")
    if navigation:
        bar.html('<h1 class="brand">Glassnet</h1>', width="content")
        for name, script in PAGES.items():
            place = bar.container(key="here", width="content") if name == title else bar
            place.page_link(script, label=name, query_params=run)
    return bar.container(key="actions", horizontal=True, horizontal_alignment="right", gap="xsmall")


def show_notes(notes: list[str]) -> None:
    """Say which values were refused. The slot is always there, so nothing below it is rebuilt."""
    slot = st.empty()
    if notes:
        slot.warning("  \n".join(map(plain, notes)))
