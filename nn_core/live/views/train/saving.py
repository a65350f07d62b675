"""The files that the Save menu makes of a run."""

import io
import math
import zipfile
from collections.abc import Callable, Mapping
from typing import Any

from nn_core.arrays import Array
from nn_core.config.kinds import Choice
from nn_core.live.address.forms.train import FILE_LABELS
from nn_core.live.protocol.progress import Download, file_answer, needs_consent, unfinished
from nn_core.live.protocol.request import STEP, Answer, Parts, Request, part
from nn_core.live.running.live_run import LiveRun
from nn_core.live.running.scenes import looking, network_from, tiles_label
from nn_core.live.running.shown import is_raw
from nn_core.live.work.scheduler import BULK, ERRANDS
from nn_core.network import Network
from nn_core.refusal import Refusal
from nn_core.runs import Run

from .one_file import interactive_page

# These functions import what they need when they are called: only the ERRANDS process should pay
# for matplotlib, and a browser lacks it.


def _zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()


def _figures(run: Run, raw: bool, reveal: bool) -> bytes:
    from nn_core.figures import figure_files

    return _zipped(figure_files(run, raw=raw, reveal=reveal))


def _model(run: Run) -> bytes:
    from nn_core.model import Model, model_bytes

    return model_bytes(Model.from_run(run))


def _code(run: Run, reveal: bool = True) -> bytes:
    from nn_core.export import export_files
    from nn_core.model import Model

    return _zipped(export_files(Model.from_run(run), reveal, run.data))


def _frameworks(run: Run, reveal: bool = True) -> bytes:
    from nn_core.export.frameworks import framework_files
    from nn_core.model import Model

    return _zipped(framework_files(Model.from_run(run), reveal, run.data))


class _Reel(list[dict[str, Array]]):
    """A run's frames. Its recipe determines them, so a cache key can leave their contents out."""

    def __repr__(self) -> str:
        return "frames"


def _animation(run: Run, raw: bool, reel: _Reel) -> bytes:
    from nn_core.figures.animation import film

    def picture(arrays: dict[str, Array]) -> Network | Array:
        if "weights" in arrays:
            return network_from(arrays["weights"], run.network)
        return arrays["tiles"] * (arrays["limit"] / 127)

    pictures = [picture(arrays) for arrays in reel[: len(run.history)]]
    history = list(run.history)
    history[-1] = next(scores for scores in history if scores.step == run.kept.step)
    label = tiles_label(reel[-1], raw)
    return film(run.config, run.data, history, pictures, run.diverged_at, label)


_MAKERS: dict[str, tuple[str, Callable[..., Any]]] = {
    "figures": ("figures.zip", _figures),
    "animation": ("run.gif", _animation),
    "page": ("run.html", interactive_page),
    "model": ("model.npz", _model),
    "code": ("code.zip", _code),
    "frameworks": ("frameworks.zip", _frameworks),
}
FILES = {kind: (label, *_MAKERS[kind]) for kind, label in FILE_LABELS.items()}


class _Asked(Parts):
    kind: str = part(Choice({name: name for name in FILES}), "model")
    step: int | None = part(STEP)


async def save(request: Request) -> Answer[Download]:
    """One `kind` of file, of the run at the step where the address has it paused, or its end."""
    place, kind, step = request.place, _Asked(request).kind, _Asked(request).step
    live = await LiveRun.open(request.host, request.token, place.recipe, BULK)
    if live.is_empty:
        raise Refusal("there is nothing to save yet: paint some points first")
    count = live.frames_to(place.marks.get("at", place.config.steps) if step is None else step)
    if kind == "page":  # it holds the whole run, and only opens at the pause
        count = len(live.stops)
    step, is_end = live.stops[count - 1], count == len(live.stops)

    left = 0 if live.is_trained else max(step - live.step, 0)
    if asked := needs_consent(request, live.seconds_for(left if is_end else left + step)):
        return asked
    await live.reach(math.inf if is_end else count, BULK)
    if live.count < count and not live.is_trained:
        return unfinished(live.step / step, live.seconds_for(step - live.step))
    snapshot = None
    if not is_end and count <= live.count:
        snapshot = await live.snapshot_at(step)
        if snapshot.step < step:
            return unfinished(snapshot.step / step, live.seconds_for(step - snapshot.step))

    (_, name, make), raw = FILES[kind], is_raw(place)
    if kind == "page":
        return file_answer(name, await make(live, place))
    reveal = not place.is_sealed
    extras: tuple[Any, ...] = {"figures": (raw, reveal), "model": ()}.get(kind, (reveal,))
    if kind == "animation":
        frames = await live.pictured(0, count, BULK)
        if len(frames) < min(count, live.count):
            share = live.share_pictured(count)
            return unfinished(share, live.seconds_for(round((1 - share) * step)))
        extras = raw, _Reel(looking(frame.arrays, raw) for frame in frames)
    content = await live.inspect(make, *extras, snapshot=snapshot, lane=ERRANDS)
    return file_answer(name, content)
