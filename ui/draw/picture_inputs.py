"""The two ways to give a picture: as a file, and with a camera."""

from ipaddress import ip_address
from urllib.parse import urlsplit

import streamlit as st

from nn_core.handwriting.pictures import FORMAT_NAMES

from ..shell import assets, browser
from ..shell.fields import caption
from ..shell.widgets import close_menu, menu, upload_problem, uploader

_INPUTS = ("draw-file", "draw-photo")


def is_secure(url: str) -> bool:
    """Whether browsers let a page at this address use a camera."""
    address = urlsplit(url)
    host = address.hostname or ""
    try:
        is_local = ip_address(host).is_loopback
    except ValueError:
        is_local = host.rsplit(".", 1)[-1] == "localhost"
    return is_local or address.scheme == "https"


def _taken(digest: str) -> None:
    close_menu("camera")
    st.session_state.update({f"{name}-problem": "" for name in _INPUTS})
    st.session_state["pictures-given"] = given() + 1
    browser.send({"picture": digest, "digit": None, "crop": None, "pick": None})


def given() -> int:
    """How many pictures have been uploaded. The address cannot show that one came twice."""
    return st.session_state.get("pictures-given", 0)


def _camera() -> None:
    photo = uploader("draw-photo", "picture", _taken)
    if is_secure(st.context.url or ""):
        st.camera_input("Hold up your digits", **photo)
        return
    st.file_uploader("Take a photo of your digits", type="image/*", **photo)
    st.caption("On a phone or tablet this opens its camera. A webcam needs an https address.")
    st.html(f"<script>{assets.text('draw/capture.js')}</script>", unsafe_allow_javascript=True)


def picture_inputs(purpose: str) -> str:
    """Draw the upload and camera buttons. Returns why a picture was refused, if one was."""
    file = uploader("draw-file", "picture", _taken)
    st.file_uploader("Picture of digits", label_visibility="collapsed", width=110, **file)
    camera = menu("camera", "Camera", icon=":material/photo_camera:")
    if camera.open:  # or the browser would ask for the camera on arrival
        with camera, st.container(width=320):
            _camera()
    caption(f"{purpose} Or upload digits as {FORMAT_NAMES}.")
    return next(filter(None, map(upload_problem, _INPUTS)), "")
