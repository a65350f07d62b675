"""Pinned runs: their curves on one chart, each with the settings in which it differs."""

from typing import Any
from urllib.parse import parse_qsl

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nn_core import Config, Dataset
from nn_core.arrays import Array
from nn_core.config import SETTINGS, links
from nn_core.config import ceilings as limits
from nn_core.config.kinds import Choice
from nn_core.runs.sweeps import results_csv

from . import controls, session
from .component import mount, whole
from .downloads import comparison_downloads
from .frame import show_notes
from .live import LiveRun
from .workspace import Workspace, live_run


def differing(configs: list[Config]) -> list[str]:
    """The settings that are not the same in all, among the configs on which they have an effect."""

    def values(name: str) -> set[Any]:
        return {getattr(c, name) for c in configs if SETTINGS[name].applies_to(c.dataset)}

    return [name for name in SETTINGS if len(values(name)) > 1]


def _described(config: Config, names: list[str]) -> list[str]:
    def shown(name: str) -> str:
        value, kind = getattr(config, name), SETTINGS[name].kind
        if name in ("added", "removed"):
            return str(len(value))
        if name == "changes" and value:
            return "; ".join(f"rate {rate:g}, λ {l2:g} from {step:,}" for step, rate, l2 in value)
        return kind.labels[value] if isinstance(kind, Choice) else config.text(name) or "none"

    applying = [name for name in names if SETTINGS[name].applies_to(config.dataset)]
    return [f"{SETTINGS[name].label}: {shown(name)}" for name in applying]


def _follow_link(space: Workspace, table: Dataset | None) -> list[str]:
    """Take the pins from the link on arrival; from then on, write them into it."""
    notes = []
    if "pins-read" not in st.session_state:
        st.session_state["pins-read"] = True
        for text in st.query_params.get_all("pin")[: limits.MOST_PINS]:
            config, problems = links.read(dict(parse_qsl(text)))
            notes += problems
            if config.dataset == "table" and table is None:
                notes.append("A pinned run was left out: it needs its table, which no link holds.")
            else:
                space.pin(live_run(config, table))
    wanted = [links.query(links.write(run.config)) for run in space.pins]
    if wanted != st.query_params.get_all("pin"):
        st.query_params["pin"] = wanted
    return notes


def _act(space: Workspace, runs: list[LiveRun], action: Any) -> None:
    match action:
        case {"do": "open" | "unpin" as verb, "index": index}:
            if whole(index, 0, len(runs) - 1) is None:
                return
            if verb == "open":
                session.open_on_train_page(runs[index].config)
            space.pins = [run for run in space.pins if run.key != runs[index].key]
            st.rerun()


@st.fragment
def _overlay(space: Workspace, runs: list[LiveRun], names: list[str]) -> None:
    if st.session_state.pop("pins-asked", False):
        for live in [live for live in runs if not live.done][:1]:
            live.frames_after(0, len(live.stops), 0.2)
    described: list[dict[str, Any]] = []
    arrays: dict[str, Array] = {}
    for index, live in enumerate(runs):
        done, run = live.done, live.run
        scene, scene_arrays = live.pictures.scene(run.config)
        own = scene_arrays | live.pictures.thumbnail(run.network)
        arrays |= {f"{index}.{name}": array for name, array in own.items() if name != "digits"}
        described.append(
            {
                "scene": scene | {"sizes": run.network.sizes},
                "settings": _described(live.config, names),
                "history": [[s.step, s.train_loss, s.test_loss] for s in run.history],
                "steps": live.config.steps,
                "outcome": run.outcome if done else None,
                "pinned": index < len(space.pins),
            }
        )
    st.session_state["pins-count"] = st.session_state.get("pins-count", 0) + 1
    mount(
        "pins",
        {"runs": described, "count": st.session_state["pins-count"]},
        arrays,
        key="pins",
        need=lambda _: st.session_state.update({"pins-asked": True}),
        action=lambda action: _act(space, runs, action),
    )


def pins_view(space: Workspace, table: Dataset | None, side: DeltaGenerator) -> None:
    show_notes(_follow_link(space, table))
    current = space.current_run(table)
    is_pinned = any(run.key == current.key for run in space.pins)
    runs = space.pins if is_pinned else [*space.pins, current]
    names = differing([run.config for run in runs]) or list(controls.SLIDERS)

    def figure() -> Any:
        from nn_core.figures.comparison import curves_figure

        labels = [", ".join(_described(run.config, names))[:90] for run in runs]
        return curves_figure([run.finish() for run in runs], labels)

    with side:
        controls.control_column(space, controls.SLIDERS)
        with st.container(horizontal=True):
            st.button(
                "Pin this run",
                icon=":material/keep:",
                type="primary",
                size="small",
                disabled=is_pinned,
                on_click=space.pin,
            )
            comparison_downloads(lambda: results_csv([run.finish() for run in runs], names), figure)
        st.caption(f"Pin a run, then change a setting. The last {limits.MOST_PINS} pins are kept.")
    _overlay(space, runs, names)
