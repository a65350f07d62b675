"""The Step by step page's state: which problem, which weight is chosen, and any edits."""

import math
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from nn_core import Network, train
from nn_core.by_hand.problem import NUDGE, Problem, Weight, in_float64, pencil_problem, value_of
from nn_core.by_hand.stages import chain, shown, stages
from nn_core.config.kinds import Number, Setting, SettingError
from nn_core.runs import steps_per_pause
from nn_core.schedules import rates_after

from . import gate, session
from .component import mount, whole
from .controls import bound, for_buttons
from .live import LiveRun
from .pictures import flat_weights
from .workspace import Workspace

SOURCES = {"small": "A 2-2-1 network", "run": "My run"}
LARGEST_WEIGHT = 100
_SHEET = Setting("sheet", "Sheet number", "", Number(0, 9999, whole=True), None)


@dataclass
class Walk:
    origin: object = None  # what the problem was made from; edits last as long as it does
    chosen: Weight = (0, 0, 0)
    edits: dict[Weight, float] = field(default_factory=dict)
    run: str = ""  # the Train page's run
    step: int = 0
    trained: tuple[object, Network] | None = None


def _walk() -> Walk:
    return st.session_state.setdefault("walk", Walk())


def _worksheet(sheet: int, answers: bool) -> bytes:
    from nn_core.by_hand.worksheet import worksheet

    return worksheet(sheet, answers)


def _small_problem() -> tuple[Problem, object, list[str]]:
    sheet, notes = 0, []
    try:
        sheet = _SHEET.parse(st.query_params.get("sheet", "0"))
    except SettingError as error:
        notes = [f"In this link, {error}. The default is used."]
    binding = bound("sheet", sheet, lambda new: st.query_params.update(sheet=str(new)))
    st.number_input(_SHEET.label, 0, 9999, width=150, **binding)
    for label, answers in (("Worksheet", False), ("Answer key", True)):
        st.download_button(
            f"{label} (PDF)",
            partial(_worksheet, sheet, answers),
            f"glassnet-{label.lower().replace(' ', '-')}-{sheet}.pdf",
            on_click="ignore",
            icon=":material/print:",
        )
    st.caption("Each sheet is a different problem. The PDFs leave out your edits.")
    return pencil_problem(sheet), sheet, notes


def _network_at(live: LiveRun, step: int) -> Network:
    """Train again to a step, taking turns: frames are kept for some steps only."""
    walk, run = _walk(), live.run
    if not walk.trained or walk.trained[0] != (live.key, step):
        stops = [*range(0, step, steps_per_pause(run.config, run.network)), step]
        snapshots = train(run.config, run.data, stops=stops)
        network = next(snapshots).network
        while True:
            with gate.turn():
                snapshot = next(snapshots, None)
            if snapshot is None or snapshot.diverged:
                break
            network = snapshot.network
        walk.trained = (live.key, step), in_float64(network)
    return walk.trained[1]


def _run_problem(space: Workspace) -> tuple[Problem | None, object, list[str]]:
    table, walk = session.table(), _walk()
    live = None if space.config.dataset == "table" and not table else space.current_run(table)
    if not live or not live.run.data.plane or not len(live.run.data.x_train):
        return None, None, ["This needs a run on 2-D points. Choose one on the Train page."]
    config, data = live.run.config, live.run.data
    if walk.run != live.key:
        walk.run, walk.step = live.key, 0
    binding = bound("walk-step", walk.step, partial(setattr, walk, "step"))
    st.number_input("At step", 0, config.steps, width=150, **binding)
    row = st.number_input("Training example", 1, len(data.x_train), width=150) - 1
    st.caption("One step of plain gradient descent on this example alone, with no penalty.")
    rate = rates_after(config.replace(decay="none"), walk.step)[0]
    problem = Problem(_network_at(live, walk.step), data, row, config.loss, rate)
    return problem, (live.key, walk.step), []


def choose_problem(space: Workspace) -> tuple[Problem | None, list[str]]:
    """Draw the controls, and return the problem that they describe, with its edits."""
    walk, source = _walk(), "run" if st.query_params.get("network") == "run" else "small"
    st.segmented_control(
        "Network",
        SOURCES,
        format_func=SOURCES.__getitem__,
        required=True,
        size="large",
        **for_buttons(
            bound("walk-source", source, lambda new: st.query_params.update(network=new))
        ),
    )
    problem, origin, notes = _small_problem() if source == "small" else _run_problem(space)
    if origin != walk.origin:
        walk.origin, walk.chosen, walk.edits = origin, (0, 0, 0), {}
    for weight, value in walk.edits.items():
        problem = problem and problem.with_weight(weight, value)
    return problem, notes


def _act(problem: Problem, action: Any) -> None:
    walk, sizes = _walk(), problem.network.sizes
    match action:
        case {"do": "choose", "weight": [layer, source, node]}:
            if whole(layer, 0, len(sizes) - 2) is not None and None not in (
                whole(source, -1, sizes[layer] - 1),
                whole(node, 0, sizes[layer + 1] - 1),
            ):
                walk.chosen = (layer, source, node)
        case {"do": "edit", "value": int(value) | float(value)} if abs(value) <= LARGEST_WEIGHT:
            walk.edits[walk.chosen] = float(value)
        case {"do": "reset"}:
            walk.edits = {}
        case {"do": "shown", "step": step}:
            walk.step = whole(step, 0, session.workspace().config.steps) or 0


def _labels(problem: Problem) -> list[list[dict[str, str]]]:
    """For each level's nodes, every text that the diagram may write on them."""
    levels = []
    for level, values in enumerate(problem.values):
        nodes = [
            {"name": problem.name(level, node), "output": shown(value), "after": shown(after)}
            for node, (value, after) in enumerate(
                zip(values[0], problem.updated.values[level][0], strict=True)
            )
        ]
        if level:
            sums, slopes = problem.sums(level - 1), problem.gradients.sums[level - 1][0]
            for node, total, slope in zip(nodes, sums, slopes, strict=True):
                node |= {"sum": shown(total), "slope": shown(slope)}
        levels.append(nodes)
    return levels


@np.errstate(all="ignore")
def show(problem: Problem) -> None:
    walk, gradients = _walk(), problem.gradients
    if not math.isfinite(problem.loss_value):
        st.warning("The run has diverged by this step. Choose an earlier one.")
        return
    header = {
        "sizes": problem.network.sizes,
        "stages": [asdict(stage) for stage in stages(problem, walk.chosen)],
        "nodes": _labels(problem),
        "losses": [shown(problem.loss_value), shown(problem.updated.loss_value)],
        "run": walk.run if isinstance(walk.origin, tuple) else None,
        "edited": bool(walk.edits),
        "chosen": {
            "weight": walk.chosen,
            "name": problem.weight_name(walk.chosen),
            "value": round(value_of(problem.network, walk.chosen), 4),
            "limit": LARGEST_WEIGHT,
            "chain": [(name, shown(value)) for name, value in chain(problem, walk.chosen)],
            "gradient": shown(value_of(gradients, walk.chosen)),
            "estimate": shown(problem.estimate(walk.chosen)),
            "nudge": f"{NUDGE:.5f}",
        },
    }
    networks = {
        "weights": problem.network,
        "gradients": Network(tuple(gradients.weights), tuple(gradients.biases)),
        "updated": problem.updated.network,
    }
    arrays = {name: flat_weights(network).astype(np.float32) for name, network in networks.items()}
    mount("walkthrough", header, arrays, key="walkthrough", action=partial(_act, problem))
