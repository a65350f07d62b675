"""The Python side of the live view. The browser asks for frames; this trains and sends them."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import streamlit as st

from nn_core import Dataset
from nn_core.arrays import Array
from nn_core.config import PLANAR
from nn_core.config import ceilings as limits
from nn_core.runs.scoring import starts_at_chance

from .component import mount, whole
from .controls import summary
from .live import LiveRun
from .workspace import Workspace

MOST_FRAMES = 48  # in one reply
REPLY_SECONDS = 0.4  # a reply goes back by then with whatever is ready


@dataclass
class _Line:
    """What has passed between this visitor's player and the server."""

    sent: str = ""  # the run whose scene was last sent
    need: Any = None  # the request to answer
    count: int = 0  # messages so far: the browser takes no notice of one equal to the last


def _scene(run: LiveRun, space: Workspace) -> tuple[dict[str, Any], dict[str, Array]]:
    config, classes = run.run.config, len(run.run.data.classes)
    scene, arrays = run.pictures.scene(config)
    scene |= {
        "sizes": run.run.network.sizes,
        "stops": run.stops,
        "steps": config.steps,
        "batch": min(config.batch_size, len(run.run.data.x_train)),
        "changes": config.changes,
        "added": config.added,
        "removed": config.removed,
        "label": summary(config),
        # Curves on one subject can be compared, so the last is left as a ghost.
        "subject": repr((config.dataset, id(run.run.data) if config.dataset == "table" else None)),
        "continues": space.continues,
    }
    if config.loss == "softmax":
        scene["atChance"] = starts_at_chance(run.frames[0].scores.train_loss, classes)
    return scene, arrays


def message(space: Workspace, run: LiveRun, line: _Line) -> tuple[dict[str, Any], dict[str, Array]]:
    """The answer to the request on the line; with none, the opening of a new run, or no news."""
    need, line.need = line.need, None
    have, count, seconds = limits.MOST_STEPS, 0, REPLY_SECONDS
    if isinstance(need, dict) and need.get("run") == run.key:
        have = whole(need.get("have"), 0, limits.MOST_STEPS) or 0
        count = whole(need.get("want"), 1, MOST_FRAMES) or 1
        have = -1 if need.get("have") == -1 else have
    elif need is not None or line.sent != run.key:
        have, count, seconds = -1, run.opening, 0.0  # only what is ready: it must be quick
    frames = run.frames_after(have, count, seconds, lambda: space.run is not run) if count else []

    line.count += 1
    header: dict[str, Any] = {"run": run.key, "count": line.count, "after": have}
    header["frames"] = [vars(frame.scores) for frame in frames]
    names = frames[0].arrays if frames else ()
    arrays = {name: np.stack([frame.arrays[name] for frame in frames]) for name in names}
    if have < 0:
        line.sent = run.key
        header["scene"], scene_arrays = _scene(run, space)
        arrays |= {f"scene.{name}": array for name, array in scene_arrays.items()}
    if run.done:
        header["end"] = {"final": asdict(run.run.final), "divergedAt": run.run.diverged_at}
    return header, arrays


def _act(space: Workspace, action: Any) -> None:
    """Carry out something that was done in the player."""
    match action:
        case {"do": "branch", "step": step}:
            space.branch_step = whole(step, 1, space.config.steps)
        case {"do": "longer"}:
            space.train_longer()
        case {"do": "off", "off": list(off)}:
            space.change(off=off)
        case {"do": "edit", "added": list(added), "removed": list(removed)}:
            space.change(added=added, removed=removed)
    st.rerun()  # the whole page, for the controls and the address bar


@st.fragment(key="live-view")
def player(
    space: Workspace,
    table: Dataset | None,
    footer: Callable[[LiveRun], None],
    *,
    tools: bool = True,
) -> None:
    """The live view, over a `footer` that follows the run. `tools` lets it change the run."""
    run, config = space.current_run(table), space.config
    line: _Line = st.session_state.setdefault("player-line", _Line())
    header, arrays = message(space, run, line)
    header["view"] = {
        "off": config.off,
        "refused": len(space.notes),
        "branching": space.branch_step,
        "tools": tools,
        "paint": tools and config.dataset in PLANAR,
        "longer": config.steps < limits.MOST_STEPS,
    }
    mount(
        "player",
        header,
        arrays,
        key="player",
        need=lambda need: setattr(line, "need", need),
        action=lambda action: _act(space, action),
    )
    with st.container(key="footer", horizontal=True, vertical_alignment="center"):
        footer(run)
