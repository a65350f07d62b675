"""The Landscape tab's data: the loss over a plane of weights, and the run's path across it."""

import math
import time
from dataclasses import dataclass, field, replace
from typing import Any, TypedDict

import numpy as np

from nn_core.arrays import Array
from nn_core.config import Config
from nn_core.datasets import Dataset
from nn_core.live.protocol.request import Answer, Request
from nn_core.live.running.live_run import LiveRun
from nn_core.live.running.retraining import Record, open_run, retrace, training_sample
from nn_core.live.running.scenes import Scenery, flat_weights, scenery_for
from nn_core.live.work.scheduler import PLAYBACK, SLICE_SECONDS, Job
from nn_core.losses import LOSSES, penalised
from nn_core.network import backward, forward
from nn_core.optimizers import OPTIMIZERS
from nn_core.refusal import Refusal
from nn_core.runs.loss_surface import Sheet, best_line, main_directions
from nn_core.runs.scoring import sample_size, weighted_sample
from nn_core.schedules import rates_after
from nn_core.training import Snapshot, begin

EVERY_STEP = 1000  # a line's path has every step up to here, and after that the frames'
PATH_BYTES = 8_000_000  # a larger network's path is kept at fewer of its frames...
FEWEST_POINTS = 8  # ...but at this many at least
RACERS = ("sgd", "momentum", "adam")  # compared with the run's own optimizer
_BATCH_COST = 5_000_000  # multiplications for the grid points that are measured together


class Landscape(TypedDict, total=False):
    run: str
    optimizer: str
    share: float  # in place of the map, until that is ready
    training: bool  # whether that is a share of the run, and not of the map
    unfinished: bool  # the map is ready, and the paths are not
    bounds: Array
    side: int
    rows: int
    penalised: bool
    paths: list[dict[str, Any]]
    # Of a line's landscape, which is shown whole.
    best: Array
    bias: bool
    input: str | None
    # Of a slice through a larger one.
    explained: float
    parameters: int


@dataclass(frozen=True)
class _Map:
    """The loss at each grid point of a plane, row by row from the top, as far as it is measured."""

    sheet: Sheet | None  # let go once it is all measured
    header: Landscape
    arrays: dict[str, Array] = field(default_factory=dict)
    heights: Array = field(default_factory=lambda: np.zeros(0, np.float32))


class _Mapping(Job):
    map: _Map | None = None

    @property
    def size(self) -> int:
        sheet = self.map and self.map.sheet
        return 50_000 + (sheet.basis.nbytes + sheet.sums.nbytes if sheet else 0)

    def take(self, result: _Map) -> None:
        self.map, self.done = result, result.sheet is None


def _penalties(config: Config) -> tuple[float, float]:
    """The final L2 and L1 strengths; 0 with batch normalisation, as they act on other weights."""
    return (0, 0) if config.is_normalised else (rates_after(config, config.steps)[1], config.l1)


def _weights(config: Config, data: Dataset, snapshot: Snapshot) -> Record:
    return {"place": flat_weights(snapshot.network)}


@np.errstate(all="ignore")
def _footing(config: Config, data: Dataset, snapshot: Snapshot) -> Record:
    """A line's weight and bias, then the gradient for each (0 for a bias that is switched off)."""
    network, (inputs, targets) = snapshot.network, training_sample(config, data, sample_size(data))
    values = forward(network, inputs)
    weights, biases, _ = backward(network, values, LOSSES[config.loss](values[-1], targets)[1])
    slopes = (*penalised(weights, network.weights, *_penalties(config)), biases[0] * config.bias)
    return {"place": np.concatenate([flat_weights(network), *map(np.ravel, slopes)])}


def _whole(config: Config, own: Scenery | None) -> _Map:
    """A square region round the best line. It stays fixed while the start is dragged inside it."""
    data = scenery_for(config, own).data
    inputs, targets = training_sample(config, data, sample_size(data))
    start = begin(config, data).network
    best = best_line(inputs, targets, *_penalties(config), config.bias)
    reach = math.ceil(max(np.abs(best).max() + 1.5, np.abs(flat_weights(start) - best).max()))
    bounds = (best[:, None] + [-reach, reach]).ravel()
    header: Landscape = {"bounds": bounds, "best": best, "side": 121, "rows": len(inputs)}
    header |= {"bias": config.bias, "input": data.curve.input_name if data.curve else None}
    return _Map(Sheet.through(np.eye(3, 2, -1), start, inputs, targets), header)


def _slice(config: Config, own: Scenery | None, by_step: dict[int, Array]) -> _Map:
    data = scenery_for(config, own).data
    steps = [step for step, place in by_step.items() if np.isfinite(place).all()]
    path = [by_step[step] for step in steps]
    directions, places, share = main_directions(np.stack(path))
    inputs, targets, class_weights = weighted_sample(config, data)
    basis = np.vstack([path[-1], directions])
    sheet = Sheet.through(basis, begin(config, data).network, inputs, targets, class_weights)
    low, high = places.min(axis=0), places.max(axis=0)
    reach = 0.7 * float((high - low).max()) or 1.0
    bounds = ((low + high)[:, None] / 2 + [-reach, reach]).ravel()
    side = int(np.clip(math.sqrt(1e9 / sheet.cost), 21, 49))
    header: Landscape = {"bounds": bounds, "side": side, "rows": len(inputs), "explained": share}
    header["paths"] = [{"name": config.optimizer, "label": "projected path", "steps": steps}]
    header["parameters"] = basis.shape[1] - (0 if config.bias else sum(sheet.sizes[1:]))
    return _Map(sheet, header, {f"path.{config.optimizer}": places.astype(np.float32)})


def _survey(config: Config, so_far: _Map) -> _Map:
    """Measure the loss at more grid points, for one time slice."""
    sheet, heights, side = so_far.sheet, so_far.heights, so_far.header["side"]
    assert sheet
    left, right, bottom, top = so_far.header["bounds"]
    grid = np.meshgrid(np.linspace(left, right, side), np.linspace(top, bottom, side))
    places, until = np.stack(grid, axis=-1).reshape(-1, 2), time.perf_counter() + SLICE_SECONDS
    while len(heights) < len(places) and time.perf_counter() < until:
        batch = places[len(heights) :][: max(1, _BATCH_COST // sheet.cost)]
        more = sheet.heights(batch, config.loss, *_penalties(config))
        heights = np.concatenate([heights, more.clip(max=1e38)], dtype=np.float32)
    return replace(so_far, heights=heights, sheet=sheet if len(heights) < len(places) else None)


async def _mapped(live: LiveRun, job: _Mapping, *first: Any) -> Answer[Landscape]:
    """The landscape, or the share of it that is done. The call `first` chooses its plane."""
    config = live.run.config

    def call() -> tuple[Any, ...] | None:
        return None if job.done else (_survey, config, job.map) if job.map else first

    await live.host.work(job, call, PLAYBACK, live.lane)
    assert job.map
    if not job.done:
        return Answer({"share": len(job.map.heights) / job.map.header["side"] ** 2})
    header = job.map.header | {"penalised": any(_penalties(config))}
    return Answer(header, job.map.arrays | {"heights": job.map.heights})


async def _of_a_line(live: LiveRun, job: _Mapping, is_race: bool) -> Answer[Landscape]:
    config = live.run.config
    reply = await _mapped(live, job, _whole, config, live.own)
    if "share" in reply.header:
        return reply
    stops = sorted({*range(min(config.steps, EVERY_STEP)), *live.stops})
    paths = []
    for name in dict.fromkeys([*RACERS * is_race, config.optimizer]):
        trace = await retrace(live, _footing, stops, config.replace(optimizer=name))
        paths.append({"name": name, "label": OPTIMIZERS[name].label, "steps": list(trace.records)})
        footings = np.stack([record["place"] for record in trace.records.values()])
        reply.arrays[f"path.{name}"], reply.arrays[f"slope.{name}"] = np.hsplit(footings, 2)
        if not trace.reached(stops[-1]):
            reply.header["unfinished"] = True
    reply.header["paths"] = paths
    return reply


async def _of_a_slice(live: LiveRun, job: _Mapping) -> Answer[Landscape]:
    if job.map:
        return await _mapped(live, job)
    room = PATH_BYTES // flat_weights(live.run.snapshot.network).nbytes
    count = min(max(room, FEWEST_POINTS), len(live.stops))
    stops = [live.stops[round(at)] for at in np.linspace(0, len(live.stops) - 1, count)]
    trace = await retrace(live, _weights, stops)
    assert trace.last
    if not trace.reached(stops[-1]):
        return Answer({"share": trace.last.step / stops[-1], "training": True})
    path = {step: record["place"] for step, record in trace.records.items()}
    reply = await _mapped(live, job, _slice, live.run.config, live.own, path)
    live.host.drop(trace)  # the weights are large, and have done their work
    return reply


async def landscape(request: Request) -> Answer[Landscape]:
    """The loss landscape. Ask again while the reply has only a `share`, or is `unfinished`."""
    live = await open_run(request)
    config, network = live.run.config, live.run.snapshot.network
    if config.conv:
        raise Refusal("the loss landscape is drawn only for a network with no convolutional layers")
    job = live.host.job((live.recipe.table.digest, live.key, landscape), _Mapping)
    is_weighted = config.class_weights != "none" and live.scene[0]["classes"]
    if network.sizes == (1, 1) and config.loss == "squared" and not is_weighted:
        reply = await _of_a_line(live, job, request.place.get("race") == "1")
    else:
        reply = await _of_a_slice(live, job)
    reply.header.update(Landscape(run=live.key, optimizer=config.optimizer))
    return reply
