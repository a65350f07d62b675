"""A sweep trains one run for each combination of one or two settings' values.

Each cell is, to the last bit, the run that `fit` gives for its config. stacking.py trains them.
"""

import csv
import io
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..config import SETTINGS, Config
from ..config.kinds import SettingError
from ..datasets import Dataset, load_dataset
from .fitting import Run
from .stacking import Advance, advance, stacks

__all__ = [
    "MOST_VALUES",
    "SWEEPABLE",
    "Advance",
    "Progress",
    "advance",
    "grid",
    "parse_axes",
    "results_csv",
    "stacks",
    "sweep",
    "sweep_in_slices",
]

SWEEPABLE = ("hidden", "learning_rate", "l2", "seed")
MOST_VALUES = 8
_SLICE_SECONDS = 0.05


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


def sweep_in_slices(cells: list[Config], data: Dataset) -> Iterator[Progress]:
    """Train every cell, yielding after each short slice of work."""
    done = 0
    for places in stacks(cells, data):
        configs = [cells[place] for place in places]
        news = advance(configs, data, None, _SLICE_SECONDS)
        while news.runs is None:
            yield Progress((done + news.share * len(places)) / len(cells), {})
            news = advance(configs, data, news.state, _SLICE_SECONDS)
        done += len(places)
        yield Progress(done / len(cells), dict(zip(places, news.runs, strict=True)))


def sweep(
    config: Config, axes: Mapping[str, Sequence[Any]], data: Dataset | None = None
) -> list[Run]:
    """Train the whole grid. Each run's history holds only its final scores."""
    runs: dict[int, Run] = {}
    for progress in sweep_in_slices(grid(config, axes), data or load_dataset(config)):
        runs |= progress.finished
    return [runs[place] for place in sorted(runs)]


def _as_text(value: object) -> str:
    """Spreadsheets take a cell that opens with one of these marks for a formula."""
    text = str(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def results_csv(
    runs: Sequence[Run],
    settings: Sequence[str],
    about: Sequence[Mapping[str, object]] | None = None,
) -> str:
    """A row for each run: the named settings, then its final figures (empty if it diverged).

    `about` holds more columns for each run, by heading, which come last.
    """
    about = about or [{}] * len(runs)
    headings = list(dict.fromkeys(heading for notes in about for heading in notes))
    measure = "accuracy" if all(run.data.classes for run in runs) else "accuracy_or_r2"
    file = io.StringIO()
    writer = csv.writer(file)
    figures = ["train_loss", "test_loss", f"train_{measure}", f"test_{measure}"]
    writer.writerow([*settings, *figures, "diverged", *map(_as_text, headings)])
    for run, notes in zip(runs, about, strict=True):
        final, diverged = run.final, run.diverged_at is not None
        values = final.train_loss, final.test_loss, final.train_accuracy, final.test_accuracy
        cells = ["" if diverged or math.isnan(value) else f"{value:.6g}" for value in values]
        # A spreadsheet would read "16,160" as one number.
        texts = [_as_text(run.config.text(name).replace(",", " ")) for name in settings]
        extras = [_as_text(notes.get(heading, "")) for heading in headings]
        writer.writerow([*texts, *cells, str(diverged).lower(), *extras])
    return file.getvalue()
