"""Showing a run to a class: its link, a QR code, an embed snippet, and a choice of controls."""

import streamlit as st

from nn_core.live.address.forms.train import Share
from nn_core.live.address.place import changed

from ..shell import browser
from ..shell.fields import widget


def share_dialog(share: Share) -> None:
    st.dialog(share.title, width="large")(_content)(share)


def _content(share: Share) -> None:
    link = share.link
    with st.container(horizontal=True, gap="medium"):
        for field in share.fields:
            link = changed(link, widget(field, send=lambda _: None))
    if share.note:
        st.caption(share.note)
    browser.view("shell/handout", link=link, **share.handout)
