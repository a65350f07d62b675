"""The menus of settings, and Save."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

import streamlit as st

from nn_core.live.address.forms.fields import Field
from nn_core.live.address.forms.settings import setting_field
from nn_core.live.address.forms.train import Save
from nn_core.live.address.place import Place
from nn_core.live.running import own_table
from nn_core.refusal import Refusal

from ..shell import browser, server
from ..shell.fields import draw
from ..shell.model_opener import model_uploader
from ..shell.widgets import close_menu, menu


def _table_examples(place: Place) -> int:
    """How many rows the visitor's table trains on; or 0, if there is none to hand."""
    # The spinner has a slot of its own, and the table's panel says if anything is wrong.
    with st.container(), suppress(Refusal, MemoryError):
        work = own_table.read(server.host, browser.token() or "", place.recipe)
        if scenery := server.wait_for(work, "Reading your table…").scenery:
            return len(scenery.data.y_train)
    return 0


def settings_menus(place: Place, menus: Mapping[str, list[Field]]) -> None:
    for title, fields in menus.items():
        if not (opened := menu(title, title, size="small", width="stretch")).open:
            continue
        spaced = any(field.closes for field in fields)
        box = opened.container(key=f"settings-{title}", gap="xsmall" if spaced else None, width=290)
        with box:
            for field in fields:
                if field.name == "batch_size" and place.config.source.kind == "table":
                    draw(setting_field(place.shown, field.name, _table_examples(place)))
                elif field.closes:
                    draw(field, first=partial(close_menu, title), width="stretch")
                else:
                    draw(field)


def save_menu(save: Save, has_run: bool) -> None:
    if not (opened := menu("save", "Save", icon=":material/save:", size="small")).open:
        return
    with opened, st.container(gap="xsmall", width=290):
        if has_run:
            for kind, label in save.files.items():
                browser.download_button(label, {"view": "save", "kind": kind})
            st.caption(save.note)
        model_uploader("")
