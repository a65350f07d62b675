"""Trains several small runs of one shape at once, which costs little more than training one.

Their arrays are stacked on a leading axis and go through `training.step` as one. Each run meets
the numbers that it would meet alone, in the same order, so it ends exactly as `fit` ends it.
"""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Array
from ..batch_norm import folded
from ..config import Config
from ..datasets import Dataset
from ..edits import set_by_hand
from ..network import Network
from ..refusal import Refusal
from ..schedules import decay_after, draw_batches, rates_after
from ..training import HOPELESS_LOSS, Rates, Rule, Snapshot, draw_masks, step, train
from .fitting import Run, checkpoints
from .pausing import Paused, Pieces, attempt
from .scoring import Scores, figures, score, switch_off

_SAFE = 1e15  # scores below this give a finite loss, even squared and summed


@dataclass(frozen=True)
class Stack:
    """How far some runs have come. A stack of one has no leading axis."""

    now: Snapshot
    checkpoint: Snapshot  # the last one passed, which a run that diverges falls back on
    largest: float  # no input or answer is larger
    diverged: dict[int, tuple[int, Snapshot]] = field(default_factory=dict)  # when, and its end
    finals: tuple[Scores, ...] = ()  # of the runs scored so far, once training is over
    best: tuple[float, Snapshot] | None = (
        None  # a lone run's lowest validation loss, if it keeps that
    )
    pieces: Pieces = ()  # of the scoring that comes next


@dataclass(frozen=True)
class Advance:
    state: Stack
    share: float  # of the work, from 0 to 1
    runs: list[Run] | None = None  # once all are finished


def stacks(cells: Sequence[Config], data: Dataset) -> list[list[int]]:
    """The places of the cells that are trained together: they differ in rate, lambda or seed."""
    groups: dict[object, list[int]] = {}
    for place, cell in enumerate(cells):
        key = cell.replace(learning_rate=1, l2=0, seed=0) if _can_stack(cell, data) else place
        groups.setdefault(key, []).append(place)
    return list(groups.values())


def _can_stack(config: Config, data: Dataset) -> bool:
    return is_small(config, data) and is_plain(config, data)  # large products gain nothing


def is_small(config: Config, data: Dataset) -> bool:
    inputs = data.x_train.shape[1] * config.batch_size
    return inputs <= 2000 and max(config.hidden, default=0) <= 64


def is_plain(config: Config, data: Dataset) -> bool:
    """Whether it has nothing that a stack cannot do."""
    is_float32 = data.targets(data.y_train[:1], config.loss).dtype == np.float32
    is_edited = config.changes or config.hand or config.keep == "best"
    is_varied = config.distortion or config.styles or config.dropout
    has_other_layers = config.conv or config.batch_norm
    return is_float32 and not (is_edited or is_varied or has_other_layers or config.has_own_code)


@np.errstate(all="ignore")  # overflow is an outcome here
def advance(
    configs: Sequence[Config],
    data: Dataset,
    state: Stack | None,
    seconds: float,
    train_limit: int | None = None,
) -> Advance:
    """Work on one of `stacks` for about `seconds`, from None or from the last answer's state.

    The runs do not depend on how the work is sliced. A history holds only the final scores,
    which are measured as by `conclude`.
    """
    deadline = time.perf_counter() + seconds
    if state is None and len(stacks(configs, data)) != 1:
        raise Refusal("these runs cannot be trained together: group them with `stacks`")
    if not data.classes:
        configs = [config.for_regression() for config in configs]
    state = state or begin_stack(configs, data)
    pieces, state = state.pieces, replace(state, pieces=())
    work = _work(configs, data, state, train_limit)
    while later := attempt(pieces, deadline, next, work, None):
        if isinstance(later, Paused):
            state = replace(state, pieces=later.pieces)
            break
        pieces, state = (), later
        if time.perf_counter() >= deadline:
            break
    if len(state.finals) < len(configs):
        return Advance(
            state, (state.now.step + len(state.finals)) / (configs[0].steps + len(configs))
        )
    runs = [_run(configs, data, state, at, final) for at, final in enumerate(state.finals)]
    return Advance(state, 1.0, runs)


def begin_stack(configs: Sequence[Config], data: Dataset) -> Stack:
    start, *others = [next(train(config, data)) for config in configs]
    if others:
        each = [(*one.network.weights, *one.network.biases) for one in (start, *others)]
        stacked = [np.stack(arrays) for arrays in zip(*each, strict=True)]
        start = Snapshot(0, start.network.with_parameters(stacked))
    ends = np.array([0, 255] if data.is_images else [data.x_train.min(), data.x_train.max()])
    # One of n standardised numbers can be as large as √n.
    ends = np.sqrt(data.x_train.shape[1:]) if data.is_standardised else data.inputs(ends)
    sizes = np.abs([*ends, data.y_train.min(), data.y_train.max()])
    return Stack(start, start, float(sizes.max()))


def _better(
    config: Config, data: Dataset, now: Snapshot, best: tuple[float, Snapshot] | None
) -> tuple[float, Snapshot] | None:
    """For early stopping: the best checkpoint so far, chosen as `record` chooses it."""
    if config.keep != "best" or not len(data.y_validation):
        return None
    loss = score(config, data, now.network, now.step).validation_loss
    return best if best and math.isfinite(best[0]) and not loss < best[0] else (loss, now)


def _pick(stacked: Snapshot, at: int) -> Snapshot:
    """One run's part of a snapshot."""
    network = stacked.network
    if network.weights[0].ndim == 2:
        return stacked
    parameters = [array[at].copy() for array in (*network.weights, *network.biases)]
    memory = tuple(tuple(array[at].copy() for array in kept) for kept in stacked.memory)
    return replace(stacked, network=network.with_parameters(parameters), memory=memory)


def outcome(state: Stack, at: int) -> tuple[int | None, Snapshot]:
    """The step at which one run diverged, if it did, and its last sound snapshot."""
    return state.diverged.get(at) or (None, _pick(state.now, at))


def live_scores(configs: Sequence[Config], data: Dataset, now: Snapshot) -> Array:
    """A row for each run, with its `figures`."""
    each = figures(configs[0], data, now.network, _rates(configs)(now.step)[1])
    return np.column_stack(np.broadcast_arrays(*each))


def _run(configs: Sequence[Config], data: Dataset, state: Stack, at: int, final: Scores) -> Run:
    diverged_at, end = outcome(state, at)
    return Run(
        configs[at],
        data,
        end,
        (final,),
        final,
        diverged_at,
        best=state.best[1] if state.best else None,
    )


def train_stack(configs: Sequence[Config], data: Dataset, state: Stack) -> Iterator[Stack]:
    """Yield the stack after each step of training."""
    first, count = configs[0], len(configs)
    rule, rates = Rule.of(first, data), _rates(configs)
    batches = _batches(configs, len(data.x_train), state.now.step)
    checked = set(checkpoints(first, data))
    if state.now.step == 0:
        state = replace(state, best=_better(first, data, state.now, None))
    while state.now.step < first.steps and len(state.diverged) < count:
        now, number = state.now, state.now.step + 1
        inputs, targets = data.training_batch(next(batches), first, number)
        masks = draw_masks(first, now.network, len(inputs), number)
        network, loss, memory = step(
            now.network.unfolded or now.network,
            inputs,
            targets,
            *rates(now.step),
            rule,
            now.memory,
            number,
            masks,
        )
        network = set_by_hand(folded(network), first, number)
        now = Snapshot(number, network, memory, optimizer=first.optimizer)
        diverged, best = state.diverged, state.best
        lost = [at for at, sound in enumerate(np.ravel(loss < HOPELESS_LOSS).tolist()) if not sound]
        if number in checked:  # as in `unfold`, a run also ends if its loss here is not finite
            best = _better(first, data, now, best)
            for at in set(_may_overflow(network, state.largest)) - diverged.keys():
                scores = score(configs[at], data, _pick(now, at).network, number)
                lost += [] if math.isfinite(scores.train_loss) else [at]
        for at in lost:
            if at not in diverged:
                diverged = diverged | {at: (number, _pick(state.checkpoint, at))}
        checkpoint = now if number in checked else state.checkpoint
        state = Stack(now, checkpoint, state.largest, diverged, best=best)
        yield state


def _work(
    configs: Sequence[Config], data: Dataset, start: Stack, train_limit: int | None
) -> Iterator[Stack]:
    """Yield the stack after each step of training, and then after each run is scored."""
    state = start
    for state in train_stack(configs, data, start):
        yield state
    for at in range(len(state.finals), len(configs)):
        end = outcome(state, at)[1]
        if state.best and at not in state.diverged:
            end = state.best[1]
        network = switch_off(end.network, configs[0].off)
        final = score(configs[at], data, network, end.step, train_limit, None)
        state = replace(state, finals=(*state.finals, final))
        yield state


def _may_overflow(network: Network, largest: float) -> list[int]:
    """The runs whose weights are large enough to overflow. The others need not be scored."""
    bound: Array = np.array(largest)
    for weights, biases in zip(network.weights, network.biases, strict=True):
        bound = (1 + bound) * (1 + (np.abs(weights).sum(-2, keepdims=True) + np.abs(biases)))
        bound = bound.max(axis=(-2, -1), keepdims=True)
    return [int(at) for at in np.flatnonzero(~(bound < _SAFE))]


def _rates(configs: Sequence[Config]) -> Rates:
    first = configs[0]
    if len(configs) == 1:
        return lambda done: rates_after(first, done)
    # As in a run alone, a rate is rounded to float32 only after its decay.
    rates = np.array([config.learning_rate for config in configs], np.float64)[:, None, None]
    l2 = np.array([config.l2 for config in configs], np.float32)[:, None, None]
    return lambda done: (rates * decay_after(first, done), l2)


def _batches(configs: Sequence[Config], examples: int, done: int) -> Iterator[Array]:
    """Rows for each run, (runs, batch size); or, when all have one seed, one batch for all."""
    by_seed = {config.seed: draw_batches(config, examples, done) for config in configs}
    if len(by_seed) == 1:
        return by_seed[configs[0].seed]
    which = np.array([list(by_seed).index(config.seed) for config in configs])
    return (np.array(rows).take(which, axis=0) for rows in zip(*by_seed.values(), strict=True))
