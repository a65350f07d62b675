"""A sweep trains one run for each combination of one or two settings' values.

Small runs cost little more together than alone, so they are stacked on a leading array axis and
go through the usual training loop as one.
"""

import csv
import io
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array
from ..config import SETTINGS, Config
from ..config.kinds import SettingError
from ..datasets import Dataset, load_dataset
from ..network import Network
from ..schedules import decay_after, draw_batches
from ..training import HOPELESS_LOSS, Snapshot, begin, train
from .fitting import Run, steps_per_pause
from .scoring import SAMPLE, score

SWEEPABLE = ("hidden", "learning_rate", "l2", "seed")
MOST_VALUES = 8


@dataclass(frozen=True)
class Progress:
    share: float  # of the whole sweep, from 0 to 1
    finished: dict[int, Run]  # the cells just finished, by their place in `grid`


def parse_axes(texts: Sequence[str], most: int = MOST_VALUES) -> dict[str, list[Any]]:
    """Read what a sweep varies from texts such as "learning_rate=0.01,0.1,1"."""
    axes = {}
    for text in texts:
        name, _, listed = text.partition("=")
        name = name.replace("-", "_")
        if name not in SWEEPABLE or name in axes:
            raise ValueError(f"a sweep is NAME=A,B,C, for one or two of {', '.join(SWEEPABLE)}")
        if listed.count(",") >= most:
            raise SettingError(name, f"can take at most {most} values in a sweep")
        values = [SETTINGS[name].parse(part) for part in listed.split(",")]
        axes[name] = [sum(widths) for widths in values] if name == "hidden" else values
    return axes


def grid(config: Config, axes: Mapping[str, Sequence[Any]]) -> list[Config]:
    """Every cell's config, row by row. A `hidden` value is the width of every hidden layer."""
    if not 1 <= len(axes) <= 2 or not set(axes) <= set(SWEEPABLE):
        raise ValueError(f"a sweep varies one or two of {', '.join(SWEEPABLE)}")
    if not all(1 <= len(values) <= MOST_VALUES for values in axes.values()):
        raise ValueError(f"a sweep takes 1 to {MOST_VALUES} values of each setting")
    cells = []
    for values in itertools.product(*axes.values()):
        settings = dict(zip(axes, values, strict=True))
        if settings.get("hidden"):
            settings["hidden"] = (settings["hidden"],) * max(len(config.hidden), 1)
        cells.append(config.replace(changes=(), off=(), **settings))
    return cells


def _stack(networks: list[Network]) -> Network:
    """Pad narrower networks with nodes whose weights, in and out, are 0 and so stay 0."""

    def stacked(arrays: Sequence[Array]) -> Array:
        block = np.zeros((len(arrays), *np.max([a.shape for a in arrays], axis=0)), np.float32)
        for place, array in zip(block, arrays, strict=True):
            place[: array.shape[0], : array.shape[1]] = array
        return block

    weights = zip(*(network.weights for network in networks), strict=True)
    biases = zip(*(network.biases for network in networks), strict=True)
    return Network(
        tuple(map(stacked, weights)), tuple(map(stacked, biases)), networks[0].activation
    )


def _unstack(stack: Network, index: int, sizes: tuple[int, ...]) -> Network:
    layers = list(zip(stack.weights, stack.biases, itertools.pairwise(sizes), strict=True))
    weights = tuple(w[index, :inputs, :outputs] for w, _, (inputs, outputs) in layers)
    biases = tuple(b[index, :, :outputs] for _, b, (_, outputs) in layers)
    return Network(weights, biases, stack.activation).copy()


def _stacked_batches(configs: list[Config], examples: int) -> Iterator[Array]:
    """Rows for each run, (runs, batch size); or, when all have one seed, one batch for all."""
    by_seed = {config.seed: draw_batches(config, examples) for config in configs}
    if len(by_seed) == 1:
        return by_seed[configs[0].seed]
    which = np.array([list(by_seed).index(config.seed) for config in configs])
    return (np.array(rows).take(which, axis=0) for rows in zip(*by_seed.values(), strict=True))


def _train_together(configs: list[Config], data: Dataset) -> Iterator[float | list[Run]]:
    """Yield the share done now and then, and last the runs."""
    first, starts = configs[0], [begin(config, data).network for config in configs]
    start, options = Snapshot(0, starts[0]), dict[str, Any]()
    if len(configs) > 1:
        rates = np.array([config.learning_rate for config in configs], np.float32)[:, None, None]
        l2s = np.array([config.l2 for config in configs], np.float32)[:, None, None]
        l2 = l2s if l2s.any() else 0.0
        start = Snapshot(0, _stack(starts))
        options["batches"] = _stacked_batches(configs, len(data.x_train))
        options["rates"] = lambda done: (rates * decay_after(first, done), l2)

    pause = steps_per_pause(first, start.network)
    stops = [*range(0, first.steps, pause), first.steps]
    diverged_at: dict[int, int] = {}
    for snapshot in train(first, data, start=start, stops=stops, **options):
        for index in np.flatnonzero(~(np.atleast_1d(snapshot.loss) < HOPELESS_LOSS)).tolist():
            diverged_at.setdefault(index, snapshot.step)
        yield snapshot.step / first.steps

    runs = []
    for index, config in enumerate(configs):
        if index in diverged_at:  # its last weights are meaningless, so it keeps its first
            end = Snapshot(0, starts[index])
        elif len(configs) > 1:
            end = Snapshot(snapshot.step, _unstack(snapshot.network, index, starts[index].sizes))
        else:
            end = Snapshot(snapshot.step, snapshot.network)
        final = score(config, data, end.network, end.step, SAMPLE, None)
        runs.append(Run(config, data, end, (final,), final, diverged_at.get(index)))
    yield runs


def _stack_key(config: Config, data: Dataset, place: int) -> object:
    """Cells with the same key are trained as one stack."""
    if data.x_train.shape[1] * config.batch_size > 2000 or max(config.hidden, default=0) > 64:
        return place  # large products gain nothing from stacking
    if config.activation == "sigmoid":
        return config.hidden  # a padding node would give 0.5, not 0, and begin to learn
    return "hidden" if config.hidden else "none"


def sweep_in_slices(cells: list[Config], data: Dataset) -> Iterator[Progress]:
    """Train every cell, yielding after each short slice of work."""
    if not data.classes:
        cells = [cell.replace(loss="squared") for cell in cells]
    groups: dict[object, list[int]] = {}
    for place, cell in enumerate(cells):
        groups.setdefault(_stack_key(cell, data, place), []).append(place)
    done = 0
    for places in groups.values():
        for news in _train_together([cells[place] for place in places], data):
            if isinstance(news, list):
                done += len(places)
                yield Progress(done / len(cells), dict(zip(places, news, strict=True)))
            else:
                yield Progress((done + news * len(places)) / len(cells), {})


def sweep(
    config: Config, axes: Mapping[str, Sequence[Any]], data: Dataset | None = None
) -> list[Run]:
    """Train the whole grid. Each run's history holds only its final scores."""
    runs: dict[int, Run] = {}
    for progress in sweep_in_slices(grid(config, axes), data or load_dataset(config)):
        runs |= progress.finished
    return [runs[place] for place in sorted(runs)]


def results_csv(runs: Sequence[Run], settings: Sequence[str]) -> str:
    """A row for each run: the named settings, then its final figures (empty if it diverged)."""
    measure = "accuracy" if all(run.data.classes for run in runs) else "accuracy_or_r2"
    file = io.StringIO()
    writer = csv.writer(file)
    figures = ["train_loss", "test_loss", f"train_{measure}", f"test_{measure}"]
    writer.writerow([*settings, *figures, "diverged"])
    for run in runs:
        final, diverged = run.final, run.diverged_at is not None
        values = final.train_loss, final.test_loss, final.train_accuracy, final.test_accuracy
        cells = ["" if diverged or math.isnan(value) else f"{value:.6g}" for value in values]
        # A spreadsheet would read "16,160" as one number, and "-1:2:0" as a formula.
        texts = [run.config.text(name).replace(",", " ") for name in settings]
        texts = [f"'{text}" if text.startswith("-") else text for text in texts]
        writer.writerow([*texts, *cells, str(diverged).lower()])
    return file.getvalue()
