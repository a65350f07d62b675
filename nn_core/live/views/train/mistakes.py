"""The Mistakes tab's data: the network's prediction for each judged row, at one step.

The browser counts them, so that dragging the threshold needs no request.
"""

from typing import Any, TypedDict

import numpy as np

from nn_core.arrays import Array
from nn_core.config import Config
from nn_core.config.kinds import Number
from nn_core.datasets import Dataset
from nn_core.live.protocol.request import STEP, Answer, Parts, Request, part
from nn_core.live.running.live_run import LiveRun
from nn_core.live.running.retraining import Record, open_run, retrace, trace_of
from nn_core.live.running.scenes import Scenery, scenery_for
from nn_core.live.work.scheduler import PLAYBACK, Job, sliced
from nn_core.network import Network
from nn_core.refusal import Refusal
from nn_core.runs.metrics import lead_of_second
from nn_core.runs.pausing import Paused, Pieces
from nn_core.runs.scoring import class_scores, sample, sample_size, scores_for, switch_off
from nn_core.training import Snapshot

IMAGES_SHOWN = 12
LEAST_SAMPLE = 1000


class _Asked(Parts):
    step: int | None = part(STEP)
    whole: int = part(Number(0, 1, whole=True), 0)


class Predictions(TypedDict, total=False):
    share: float  # alone, until the rest is ready
    step: int


def _worst(scores: Array, answers: Array) -> Array:
    """The rows on which the true class is furthest behind, worst first.

    With two classes there are as many of each, as a threshold may make either of them wrong.
    """
    is_true = np.arange(scores.shape[1]) == answers[:, None]
    order = np.argsort(scores[is_true] - np.where(is_true, -np.inf, scores).max(axis=1))
    if scores.shape[1] > 2:
        return order[:IMAGES_SHOWN]
    turns = np.cumsum(is_true[order], axis=0)[is_true[order]]  # each row's place in its class
    return order[turns <= IMAGES_SHOWN]


@np.errstate(all="ignore")  # the last step before diverging may overflow
def _predict(config: Config, data: Dataset, network: Network, is_whole: bool) -> Record:
    data = data.without_test()
    limit = None if is_whole else max(sample_size(data), LEAST_SAMPLE)
    x, y = sample(data.x_test, limit), sample(data.y_test, limit)
    scores = scores_for(switch_off(network, config.off), data, x)
    # In regression, the lead is simply the one score.
    outputs = scores.argmax(axis=1) if len(data.classes) > 2 else lead_of_second(scores)
    record = {"answers": y.astype(np.float32), "outputs": outputs.astype(np.float32)}
    if data.classes:
        record["trained"] = np.bincount(data.y_train, minlength=2).astype(np.int32)
    if data.is_images:
        rows = _worst(class_scores(scores), y)
        record |= {"worst": rows.astype(np.int32), "images": x.take(rows, axis=0)}
    return record


def _on_a_sample(config: Config, data: Dataset, snapshot: Snapshot) -> Record:
    return _predict(config, data, snapshot.network, is_whole=False)


def _for_a_slice(pieces: Pieces, config: Config, own: Scenery | None, *more: Any) -> Any:
    return sliced(pieces, _predict, config, scenery_for(config, own).data, *more)


class _Predicting(Job):
    """The job that runs one network on the judged rows, which may take many time slices."""

    pieces: Pieces = ()
    record: Record | None = None

    @property
    def size(self) -> int:
        return sum(array.nbytes for array in (self.record.values() if self.record else self.pieces))

    def take(self, result: Record | Paused) -> None:
        if isinstance(result, Paused):
            self.pieces = result.pieces
        else:
            self.record, self.pieces, self.done = result, (), True


async def _of_step(live: LiveRun, config: Config, step: int, whole: int) -> Answer[Predictions]:
    job = live.host.job((live.recipe.table.digest, live.key, config, step, whole), _Predicting)
    if not job.done:
        at_hand = (live.run.best, trace_of(live, _on_a_sample, config).last)
        snapshot = next((each for each in at_hand if each and each.step == step), None)
        snapshot = snapshot or await live.snapshot_at(step, PLAYBACK)
        if snapshot.diverged:
            raise Refusal(f"the run diverged at step {snapshot.step:,}")
        if snapshot.step < step:
            return Answer({"share": snapshot.step / step})

        def call() -> tuple[Any, ...] | None:
            arguments = job.pieces, config, live.own, snapshot.network, whole
            return None if job.done else (_for_a_slice, *arguments)

        await live.host.work(job, call, PLAYBACK, live.lane)
    return Answer({"step": step}, job.record) if job.record else Answer({"share": 1.0})


async def predictions(request: Request) -> Answer[Predictions]:
    """The `answers` and `outputs` at a `step`, for a sample of the judged rows or the `whole` set.

    An output is the predicted class or value or, with two classes, the lead of the second. Ask
    again while the reply has a `share`.
    """
    live, asked = await open_run(request), _Asked(request)
    _, test_rows, validation_rows = live.scene[0]["rows"]
    if not validation_rows and (request.place.is_sealed or not test_rows):
        raise Refusal("there are no validation or test rows to show")
    config = live.run.config.replace(off=request.place.config.off)
    wanted = None if live.is_replayed else asked.step  # a recording keeps only its last weights
    stops = live.stops[: live.frames_to(wanted)]
    step = stops[-1]
    if asked.whole or any(
        each and each.step == step for each in (live.run.snapshot, live.run.best)
    ):
        return await _of_step(live, config, step, asked.whole)
    trace = await retrace(live, _on_a_sample, stops, config)
    if step in trace.records:
        return Answer({"step": step}, trace.records[step])
    if trace.last and trace.last.diverged:
        raise Refusal(f"the run diverged at step {trace.last.step:,}")
    return Answer({"share": trace.last.step / step if trace.last else 0.0})
