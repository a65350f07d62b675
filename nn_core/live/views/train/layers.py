"""The Layers tab's data: every layer's statistics at each frame, and a drawing's forward pass."""

from typing import Any, NotRequired, TypedDict

import numpy as np

from nn_core.activations import ACTIVATIONS
from nn_core.arrays import Array
from nn_core.config import Config
from nn_core.config.kinds import Number
from nn_core.datasets import Dataset
from nn_core.handwriting.sketch import sketch
from nn_core.live.protocol.request import STEP, Answer, Parts, Request, Text, part
from nn_core.live.running.live_run import LiveRun
from nn_core.live.running.pretrained import load_layers
from nn_core.live.running.retraining import Record, open_run, retrace
from nn_core.live.running.scenes import Scenery, scenery_for, stacked_by_name
from nn_core.live.running.strokes import PAD, Strokes
from nn_core.live.work.scheduler import NOW
from nn_core.losses import LOSSES, cross_entropy
from nn_core.network import Network, forward
from nn_core.refusal import Refusal
from nn_core.runs.anatomy import FLAT, MOSTLY, examine
from nn_core.runs.scoring import SAMPLE, probabilities, weighted_sample
from nn_core.training import Snapshot

EXAMPLES = 10
MOST_FRAMES = 24  # in one reply
REACH = 5  # the activation function is drawn for sums from -REACH to REACH


class _Asked(Parts):
    step: int | None = part(STEP)
    run: str | None = part(Text(40))
    have: int = part(Number(0, 10_000, whole=True), 0)
    strokes: list[Any] = part(Strokes(), [])


class Layers(TypedDict):
    run: str
    first: int
    steps: list[int]
    fixed: NotRequired[dict[str, Any]]  # only with the first frame


class Drawing(TypedDict, total=False):
    share: float  # alone, until the rest is ready
    step: int


def example_rows(data: Dataset) -> Array:
    """Training examples to follow: the first of each class, then the second of each, and so on."""
    answers = data.y_train[:SAMPLE]
    if not data.classes:
        return np.arange(min(EXAMPLES, len(answers)))
    turns = np.tril(answers[:, None] == answers).sum(axis=1)
    return np.lexsort((answers, turns))[:EXAMPLES]


@np.errstate(all="ignore")
def _journeys(network: Network, inputs: Array, loss: str) -> Record:
    """Every node's output for each example; with softmax, also the exps and the probabilities."""
    values = forward(network, inputs)
    nodes = [each.reshape(*each.shape[:2], -1).max(axis=2) for each in values[1:]]  # a map's peak
    record = {"nodes": np.concatenate(nodes, axis=1)}
    if LOSSES[loss].function is cross_entropy:
        record |= {"exps": np.exp(values[-1]), "odds": probabilities(values[-1])}
    return record


def _measure(config: Config, data: Dataset, snapshot: Snapshot) -> Record:
    network, examples = snapshot.network, data.inputs(data.x_train[example_rows(data)])
    inputs, targets, class_weights = weighted_sample(config, data)
    record = examine(network, inputs, targets, config.loss, class_weights)
    record |= _journeys(network, examples, config.loss)
    with np.errstate(over="ignore"):
        return {name: array.astype(np.float32) for name, array in record.items()}


def _constants(config: Config, own: Scenery | None) -> tuple[dict[str, Any], Record]:
    data, activation = scenery_for(config, own).data, ACTIVATIONS[config.activation]
    rows, sums = example_rows(data), np.linspace(-REACH, REACH, 401, dtype=np.float32)
    header = {"rows": min(len(data.x_train), SAMPLE), "answers": data.y_train[rows]}
    header |= {"flat": FLAT, "mostly": MOSTLY, "pad": PAD}
    graph = np.stack([sums, activation.apply(sums), activation.slope_at(sums)]).astype(np.float32)
    return header, {"fixed.inputs": data.x_train[rows], "fixed.graph": graph}


async def statistics(live: LiveRun, count: int) -> dict[int, Record]:
    """Those of the first `count` frames by step, as far as one reply's time allows."""
    if live.is_replayed:
        return await live.host.once((live.key, load_layers), load_layers, live.run.config)
    return (await retrace(live, _measure, live.stops[:count])).records


async def layers(request: Request) -> Answer[Layers]:
    """Statistics for the frames after the first `have`, up to a `step`. Ask until all have come."""
    live, asked = await open_run(request), _Asked(request)
    count = live.frames_to(asked.step)
    first = asked.have if asked.run == live.key else 0
    by_step = await statistics(live, count)
    steps = list(by_step)[first : first + MOST_FRAMES]
    arrays = stacked_by_name([by_step[step] for step in steps])
    header: Layers = {"run": live.key, "first": first, "steps": steps}
    if not first:
        header["fixed"], fixed = await live.host.scheduler.run(
            _constants, live.run.config, live.own, lane=live.lane
        )
        arrays |= fixed
    return Answer(header, arrays)


def _read(config: Config, network: Network, strokes: list[Any]) -> Record:
    pixels = sketch(strokes).reshape(1, -1)
    inputs = scenery_for(config, None).data.inputs(pixels)
    return _journeys(network, inputs, config.loss) | {"inputs": pixels}


async def drawing(request: Request) -> Answer[Drawing]:
    """The forward pass of some `strokes` at a `step`. Ask again while the reply has a `share`."""
    live, strokes = await open_run(request), _Asked(request).strokes
    if live.scene[0]["kind"] != "images" or not strokes:
        raise Refusal("this needs a drawing, and a network that reads images")
    wanted = None if live.is_replayed else _Asked(request).step  # it keeps only its last weights
    step = live.stops[live.frames_to(wanted) - 1]
    snapshot = await live.snapshot_at(step, NOW)
    if snapshot.diverged:
        raise Refusal(f"the run diverged at step {snapshot.step:,}")
    if snapshot.step < step:
        return Answer({"share": snapshot.step / step})
    arrays = await live.host.scheduler.run(_read, live.run.config, snapshot.network, strokes)
    return Answer({"step": step}, arrays)
