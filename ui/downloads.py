"""The Save menu. Each file is made when it is asked for, from the run trained to its end."""

import io
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from nn_core import Config, Run
from nn_core.runs import conclude
from nn_core.runs.scoring import SAMPLE

from . import gate
from .live import LiveRun

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# The makers import matplotlib and the like on first use: most visitors never download anything.


def zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()


def figures(run: Run) -> bytes:
    from nn_core.figures import figure_files

    return zipped(figure_files(run))


def animation(run: Run) -> bytes:
    from nn_core.figures.animation import gif

    return gif(run.config, run.data, gate.turn)


def model(run: Run) -> bytes:
    from nn_core.model import Model, model_bytes

    return model_bytes(Model.from_run(run))


def code(run: Run) -> bytes:
    from nn_core.export import export_files
    from nn_core.model import Model

    return zipped(export_files(Model.from_run(run)))


_FILES: dict[str, tuple[str, Callable[[Run], bytes]]] = {
    "Figures (PNG and SVG)": ("figures.zip", figures),
    "Animation (GIF)": ("run.gif", animation),
    "Model (.npz)": ("model.npz", model),
    "Get the code": ("code.zip", code),
}


def finished(live: LiveRun, config: Config) -> Run:
    """The whole run, with the visitor's neurons switched off."""
    run = live.finish()
    if config.off:
        run = conclude(replace(run, config=run.config.replace(off=config.off)), SAMPLE)
    return run


def _made(make: Callable[[Run], bytes], live: LiveRun, config: Config) -> bytes:
    return make(finished(live, config))


def download(label: str, file_name: str, make: Callable[[], bytes | str]) -> None:
    st.download_button(
        label,
        make,
        f"glassnet-{file_name}",
        on_click="ignore",
        icon=":material/download:",
        width="stretch",
    )


def comparison_downloads(table: Callable[[], str], draw: Callable[[], "Figure"]) -> None:
    """A menu for several runs' results: a CSV file, and a figure in each format."""

    def figure(file_format: str) -> bytes:
        from nn_core.figures import render

        return render(draw, file_format)

    with st.popover("Download", icon=":material/download:", size="small"):
        download("Results (CSV)", "results.csv", table)
        download("Figure (PNG)", "results.png", partial(figure, "png"))
        download("Figure (SVG)", "results.svg", partial(figure, "svg"))


def save_menu(live: LiveRun | None, config: Config) -> None:
    menu = st.popover(
        "Save", icon=":material/save:", key="menu-save", on_change="rerun", size="small"
    )
    if not menu.open:
        return
    from .models import open_model_control

    with menu, st.container(gap="xsmall", width=300):
        if live and len(live.run.data.x_train):
            for label, (file_name, make) in _FILES.items():
                download(label, file_name, partial(_made, make, live, config))
        open_model_control()
