"""The Draw page: write a digit and see how each network reads it, or look through its mistakes."""

import streamlit as st

from nn_core.handwriting.pictures import MAX_PIXELS
from ui import frame, session
from ui.controls import bound, for_buttons
from ui.draw_mistakes import mistakes_view
from ui.draw_networks import readers
from ui.draw_pad import pad_view, take_picture
from ui.models import open_model_control

VIEWS = {"pad": "Draw a digit", "mistakes": "Test mistakes"}


def show_view(view: str) -> None:
    if view == "pad":
        st.query_params.pop("view", None)
    else:
        st.query_params["view"] = view


actions = frame.page("Draw")
st.html(frame.ROOT / "static" / "draw-page.css")
session.write_link()
frame.show_notes(session.workspace().notes)
networks = readers()
view = "mistakes" if st.query_params.get("view") == "mistakes" else "pad"

with actions:
    run = networks[0].unfinished
    if run and st.button("Finish training", icon=":material/fast_forward:", size="small"):
        progress = st.progress(0, width=160)
        while not run.done:
            run.frames_after(0, len(run.stops), 0.3)
            progress.progress(run.run.snapshot.step / run.config.steps, width=160)
        st.rerun()
    opener = st.popover("Open a model", icon=":material/folder_open:", size="small")
    with opener.container(width=320):
        open_model_control()

with st.container(key="draw-tools", horizontal=True, vertical_alignment="center"):
    chosen = for_buttons(bound("draw-view", view, show_view))
    st.segmented_control(
        "View",
        VIEWS,
        format_func=VIEWS.__getitem__,
        required=True,
        label_visibility="collapsed",
        **chosen,
    )
    if view == "pad":
        st.file_uploader(
            "Picture of a digit",
            key="draw-file",
            label_visibility="collapsed",
            on_change=take_picture,
            args=("draw-file",),
            width=210,
        )
        camera = st.popover(
            "Camera", icon=":material/photo_camera:", key="draw-lens", on_change="rerun"
        )
        if camera.open:  # or the browser would ask for the camera on arrival
            camera.camera_input(
                "Hold up one digit",
                key="draw-photo",
                on_change=take_picture,
                args=("draw-photo",),
                width=340,
            )
        st.caption(f"One digit, as PNG, JPEG, WebP or BMP, up to {MAX_PIXELS // 10**6} megapixels.")
    else:
        st.caption("MNIST's 10,000 test digits, none of which the networks met in training.")

with st.container(key="draw-stage"):
    (pad_view if view == "pad" else mistakes_view)(networks)
