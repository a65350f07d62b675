"""A sweep on the Compare page: its form, and its grid, which fills in while it is watched."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nn_core import Config, Dataset, Run
from nn_core.arrays import Array
from nn_core.config import SETTINGS
from nn_core.config import ceilings as limits
from nn_core.runs.sweeps import SWEEPABLE, grid, parse_axes, results_csv, sweep_in_slices

from . import controls, gate, session
from .component import mount, whole
from .downloads import comparison_downloads
from .frame import show_notes
from .pictures import Pictures
from .workspace import Workspace

LEFT_FOR_A_CELL = (
    "left-for-a-cell"  # set while the visitor is away, watching one of the grid's runs
)


@dataclass
class LiveSweep:
    config: Config
    axes: dict[str, list[Any]]
    pictures: Pictures
    finished: list[tuple[int, Run]] = field(default_factory=list)  # in the order they finished
    share: float = 0.0
    cancelled: bool = False
    have: int | None = None  # how many cells the browser said it has, until that is answered
    count: int = 0

    def __post_init__(self) -> None:
        self.cells = [limits.check(cell) for cell in grid(self.config, self.axes)]
        self._slices = sweep_in_slices(self.cells, self.pictures.data)

    @property
    def complete(self) -> bool:
        return len(self.finished) == len(self.cells)

    def step(self) -> None:
        progress = next(self._slices)
        self.share = progress.share
        self.finished += progress.finished.items()

    def runs(self) -> list[Run]:
        return [run for _, run in sorted(self.finished, key=lambda cell: cell[0])]


def _usual_values(config: Config, name: str) -> str:
    if name == "hidden":
        return "0,8,16,32,64" if config.dataset == "mnist" else "1,2,4,8,16"
    if name == "learning_rate":
        rates = [config.learning_rate * times for times in (0.01, 0.1, 1, 5, 25)]
        return ",".join(f"{rate:.3g}" for rate in rates)
    return "0,0.0001,0.001,0.01,0.1" if name == "l2" else "0,1,2,3,4"


def _form(config: Config, linked: list[str]) -> list[str]:
    """What to vary down the rows and across the columns, each as NAME=A,B,C."""
    given = dict(text.partition("=")[::2] for text in linked)
    names = [name for name in given if name in SWEEPABLE][:2] or ["hidden", "learning_rate"]
    labels = {"none": "Nothing"} | {name: SETTINGS[name].label for name in SWEEPABLE}
    texts = []
    for place, usual in zip(("Rows", "Columns"), ["none", *names][-2:], strict=True):
        choices = list(labels)[place == "Columns" :]
        name = st.selectbox(
            place,
            choices,
            choices.index(usual),
            labels.__getitem__,
            key=f"sweep-{place}",
            filter_mode=None,
        )
        if name != "none":
            values = given.get(name) or _usual_values(config, name)
            label = f"Values for the {place.lower()}"
            values = st.text_input(label, values, 120, label_visibility="collapsed")
            texts.append(f"{name}={values}")
    return texts


def _act(sweep: LiveSweep, action: Any) -> None:
    match action:
        case {"do": "open", "index": index} if whole(index, 0, len(sweep.cells) - 1) is not None:
            st.session_state[LEFT_FOR_A_CELL] = True
            session.open_on_train_page(sweep.cells[index])
        case {"do": "cancel"}:
            sweep.cancelled = True


@st.fragment
def _grid(sweep: LiveSweep) -> None:
    have, sweep.have = sweep.have, None
    if have is not None:
        gate.work(sweep.step, lambda: sweep.complete or sweep.cancelled, 0.2)
    scene, scene_arrays = sweep.pictures.scene(sweep.config)
    arrays: dict[str, Array] = {f"scene.{n}": a for n, a in scene_arrays.items() if n == "points"}
    cells = []
    for index, run in sweep.finished[have or 0 :]:
        sizes, score = run.network.sizes, None if run.diverged_at else run.final.test_accuracy
        cells.append({"index": index, "sizes": sizes, "outcome": run.outcome, "score": score})
        own = sweep.pictures.thumbnail(run.network)
        arrays |= {f"{index}.{name}": array for name, array in own.items()}
    sweep.count += 1
    header = {
        "id": repr((hash(sweep.config), sweep.axes, id(sweep))),
        "count": sweep.count,
        "axes": [[SETTINGS[name].label, values] for name, values in sweep.axes.items()],
        "scene": scene,
        "cells": cells,
        "share": sweep.share,
        "state": "complete" if sweep.complete else "cancelled" if sweep.cancelled else "running",
    }

    def need(have: Any) -> None:
        sweep.have = whole(have, 0, len(sweep.cells)) or 0

    def figure() -> Any:
        from nn_core.figures.comparison import sweep_figure

        return sweep_figure(sweep.runs(), sweep.axes)

    mount("sweep", header, arrays, key="sweep", need=need, action=lambda act: _act(sweep, act))
    if sweep.complete:
        comparison_downloads(lambda: results_csv(sweep.runs(), list(sweep.axes)), figure)


def sweep_view(space: Workspace, table: Dataset | None, side: DeltaGenerator) -> None:
    linked, notes = st.query_params.get_all("sweep"), []
    sweep: LiveSweep | None = st.session_state.get("live-sweep")
    pictures = space.current_run(table).pictures
    if sweep and not linked:  # back from a cell's run: show the grid that it came from
        linked = [f"{n}={','.join(map(repr, values))}" for n, values in sweep.axes.items()]
        st.query_params["sweep"] = linked
    with side:
        texts = _form(space.config, linked)
        pressed = st.button("Run the sweep", type="primary", icon=":material/grid_view:")
        fixed = [name for name in controls.SLIDERS if not any(t.startswith(name) for t in texts)]
        controls.control_column(space, fixed)
    if pressed or (linked and not sweep):
        texts = texts if pressed else linked
        try:
            sweep = LiveSweep(space.config, parse_axes(texts, limits.MOST_SWEEP_VALUES), pictures)
            st.session_state["live-sweep"], st.query_params["sweep"] = sweep, texts
        except ValueError as error:
            notes = [f"No sweep was started: {error}."]
    show_notes(notes)
    if sweep:
        _grid(sweep)
    else:
        st.subheader("What does each setting do?", anchor=False)
        st.markdown(
            "A sweep trains one network for every pair of values and shows them side by side, "
            "each with its test score. Everything else stays as it is on the Train page.\n\n"
            "Press **Run the sweep**, then click any picture to watch that network learn."
        )
