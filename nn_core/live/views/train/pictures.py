"""The answers for Your pictures, and for the Try it tab, which reads one new picture."""

import base64
from typing import Any, NamedTuple, TypedDict

import numpy as np

from nn_core.albums.folders import sort_folders
from nn_core.arrays import Array
from nn_core.config.kinds import Number
from nn_core.datasets.dataset import standardised
from nn_core.datasets.distortion import SIDE
from nn_core.datasets.small_pictures import as_rows
from nn_core.live.address.forms.train import PICTURE_RULES
from nn_core.live.protocol.request import STEP, Answer, Parts, Request, Text, part
from nn_core.live.running.frames import Training, train_to
from nn_core.live.running.live_run import LiveRun
from nn_core.live.running.own_pictures import (
    MOST_PIECES,
    PIECE_BYTES,
    scenery_of_pictures,
    take_piece,
)
from nn_core.live.running.retraining import open_run
from nn_core.live.running.scenes import quantise
from nn_core.live.work.scheduler import NOW
from nn_core.network import Network, forward
from nn_core.refusal import Refusal
from nn_core.runs.explanations import input_gradients
from nn_core.runs.scoring import class_scores, probabilities, switch_off
from nn_core.training import Snapshot


class _Bytes(NamedTuple):
    """Sent in base 64."""

    least: int
    most: int

    def check(self, value: Any) -> bytes:
        if not self.least <= len(content := base64.b64decode(value, validate=True)) <= self.most:
            raise ValueError
        return content


class _Folders:
    def check(self, value: Any) -> list[str]:
        return [Text(1000).check(folder) for folder in value]


class _Asked(Parts):
    batch: str = part(Text(40), "")  # the same for all the pieces of one album
    piece: bytes = part(_Bytes(1, PIECE_BYTES), b"")
    at: int = part(Number(0, MOST_PIECES - 1, whole=True), 0)
    count: int = part(Number(1, MOST_PIECES, whole=True), 1)
    folders: list[str] = part(_Folders(), [])
    picture: bytes | None = part(_Bytes(3 * SIDE**2, 3 * SIDE**2))
    step: int | None = part(STEP)
    earlier: int = part(STEP, 0)  # the step at which the last picture was read


class Given(TypedDict):
    digest: str | None


class Sorted(TypedDict):
    places: list[tuple[str, int] | None]  # each folder's class and part


class Split(TypedDict):
    counts: list[tuple[str, int]]  # of each class
    note: str
    doubt: str


class Tried(TypedDict, total=False):
    rules: dict[str, Any]  # alone, if no picture was sent
    share: float  # alone, until the rest is ready
    step: int
    probabilities: Array
    winner: int
    rival: int
    limit: float


async def give(request: Request) -> Answer[Given]:
    """Take the `piece` numbered `at`, of the `count` that make an album."""
    asked = _Asked(request)
    which = asked.batch, asked.piece, asked.at, asked.count
    return Answer({"digest": await take_piece(request.host, request.token, *which)})


async def folders(request: Request) -> Answer[Sorted]:
    names = _Asked(request).folders
    places = await request.host.scheduler.run(sort_folders, names)
    return Answer({"places": [places.get(name) for name in names]})


async def split(request: Request) -> Answer[Split]:
    """What the address's pictures are, how they were split, and how far to trust the score."""
    data = (await scenery_of_pictures(request.host, request.token, request.place.recipe)).data
    sizes = np.bincount(np.concatenate([data.y_train, data.y_validation, data.y_test]))
    counts = list(zip(data.classes, sizes.tolist(), strict=True))
    return Answer({"counts": counts, "note": " ".join(data.notes), "doubt": data.doubt})


@np.errstate(all="ignore")
def _read(network: Network, loss: str, picture: bytes, channels: int) -> Answer[Tried]:
    """The evidence is gradient × input, for the winner's score minus the runner-up's."""
    pixels = as_rows(np.frombuffer(picture, np.uint8)[None], colour=channels > 1)
    inputs = standardised(pixels)
    scores = forward(network, inputs)[-1]
    winner, rival = np.argsort(-class_scores(scores)[0], kind="stable")[:2]
    by_class = class_scores(np.eye(scores.shape[1], dtype=np.float32), loss).T
    gradient = input_gradients(network, inputs, by_class[[winner]] - by_class[[rival]])
    evidence, limit = quantise((gradient.reshape(1, -1) * inputs).reshape(channels, -1).sum(axis=0))
    header = Tried(probabilities=probabilities(scores, loss)[0], winner=winner, rival=rival)
    return Answer(header | {"limit": limit[0]}, {"pixels": pixels, "evidence": evidence})


async def _snapshot(live: LiveRun, step: int, earlier: int) -> Snapshot:
    """As `live.snapshot_at`, but from an `earlier` step on, so it can follow a playing run."""
    for known in (live.run.snapshot, live.run.kept):
        if known.step == step:
            return known
    host, key = live.host, (live.recipe.table.digest, live.key, "tried")
    job, before = (host.job((*key, each), Training) for each in (step, earlier))
    if not job.snapshot and earlier < step:
        job.snapshot = before.snapshot
        host.drop(before)

    def call() -> tuple[Any, ...] | None:
        if job.snapshot and (job.snapshot.step == step or job.snapshot.diverged):
            return None
        return train_to, live.run.config, live.own, job.snapshot, step

    await host.work(job, call, NOW, live.lane)
    assert job.snapshot
    return job.snapshot


async def try_it(request: Request) -> Answer[Tried]:
    """The prediction for a `picture` at a `step`. Ask again while the reply has a `share`."""
    if (picture := (asked := _Asked(request)).picture) is None:
        return Answer({"rules": PICTURE_RULES})
    live = await open_run(request)
    if not live.scene[0].get("isPictures"):
        raise Refusal("this needs a network that reads pictures")
    wanted = None if live.is_replayed else asked.step  # it keeps only its last weights
    step, config = live.stops[live.frames_to(wanted) - 1], live.recipe.config
    snapshot = await _snapshot(live, step, asked.earlier)
    if snapshot.diverged:
        raise Refusal(f"the run diverged at step {snapshot.step:,}")
    if snapshot.step < step:
        return Answer({"share": snapshot.step / step})
    network, channels = switch_off(snapshot.network, config.off), live.scene[0]["channels"]
    reply = await live.host.scheduler.run(_read, network, config.loss, picture, channels)
    reply.header["step"] = step
    return reply
