"""A sweep trains one run for each combination of one or two settings' values.

Each cell is, to the last bit, the run that `fit` gives for its config. stacking.py trains them.
"""

import csv
import io
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..config import DATA_SETTINGS, SETTINGS, Config
from ..config.controls import deepened
from ..config.kinds import Number, Setting, SettingError, Several, quoted
from ..config.presets import DEFAULTS
from ..datasets import Dataset, load_dataset
from ..own.checking import ready
from ..refusal import Refusal
from .fitting import Run
from .stacking import Advance as Advance
from .stacking import advance, stacks

_DEPTH = Setting("depth", "Hidden layers", "The network's depth.", Number(0, 6, whole=True), None)
AXES = SETTINGS | {"depth": _DEPTH}
SWEEPABLE = tuple(AXES)
MOST_VALUES = 8
MOST_REPEATS = 5
_WHAT = "one or two settings, such as learning_rate, activation or depth"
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
        if name not in AXES or name in axes:
            raise Refusal(f"a sweep is NAME=A,B,C, for {_WHAT}")
        if listed.count(",") >= most:
            raise SettingError(name, f"can take at most {most} values in a sweep")
        axes[name] = [_parse(AXES[name], part) for part in listed.split(",")]
    return axes


def _parse(setting: Setting, text: str) -> Any:
    """Commas separate a sweep's values, so one that is itself a list has spaces in it."""
    if setting.name == "hidden":
        try:
            return sum(setting.parse(text))
        except SettingError:
            wanted = "a whole number of nodes, from 0 to 1,024"
            raise SettingError("hidden", f"must be {wanted}, not {quoted(text)}") from None
    return setting.parse(",".join(text.split()) if isinstance(setting.kind, Several) else text)


def axis_text(config: Config, name: str) -> str:
    """A cell's value of something that can be swept."""
    return str(len(config.hidden)) if name == "depth" else config.text(name)


def _cell(config: Config, settings: dict[str, Any]) -> Config:
    if (dataset := settings.get("dataset", config.dataset)) != config.dataset:
        usual = DEFAULTS[SETTINGS["dataset"].check(dataset)]  # its own examples, for this network
        own = {name: getattr(usual, name) for name in DATA_SETTINGS}
        if () in (config.source.classes, usual.source.classes):
            own["loss"] = usual.loss
        settings = own | {"validation_share": config.validation_share} | settings
    if "hidden" in settings or "depth" in settings:
        widths = (settings["hidden"],) if "hidden" in settings else config.hidden
        depth = _DEPTH.check(settings.pop("depth", max(len(config.hidden), 1)))
        settings["hidden"] = deepened(widths, depth) if all(widths) else ()
    stale = {"removed": ()} if {"points", "data_seed"} & set(settings) else {}
    return config.varied(**{"changes": (), "off": ()} | stale | settings).pinned()


def grid(config: Config, axes: Mapping[str, Sequence[Any]], repeats: int = 1) -> list[Config]:
    """Every cell's config, row by row, each followed by its repeats with the next seeds.

    A `hidden` value is the width of every hidden layer; `depth` cuts them short or adds more.
    """
    if not 1 <= len(axes) <= 2 or not set(axes) <= set(AXES):
        raise Refusal(f"a sweep varies {_WHAT}")
    if not all(1 <= len(values) <= MOST_VALUES for values in axes.values()):
        raise Refusal(f"a sweep takes 1 to {MOST_VALUES} values of each setting")
    if not 1 <= repeats <= (1 if "seed" in axes else MOST_REPEATS):
        raise Refusal(
            f"a sweep repeats a cell with 1 to {MOST_REPEATS} seeds, unless it varies the seed"
        )
    choices = itertools.product(*axes.values())
    cells = [_cell(config, dict(zip(axes, values, strict=True))) for values in choices]
    return [cell.replace(seed=(cell.seed + n) % 2**32) for cell in cells for n in range(repeats)]


def by_data(cells: Sequence[Config]) -> list[list[int]]:
    """The places of the cells that learn from the same examples."""
    groups: dict[object, list[int]] = {}
    for place, cell in enumerate(cells):
        groups.setdefault(cell.data_key, []).append(place)
    return list(groups.values())


def spread(runs: Sequence[Run]) -> tuple[float, str, str]:
    """One cell's repeats: their mean score, that in words, and their range in words.

    The mean is NaN if any of them diverged, since the mean of the rest would be misleading.
    """
    first = runs[0]
    scores = [getattr(run.final, f"{run.data.judged_on}_accuracy") for run in runs]
    if lost := sum(run.diverged_at is not None for run in runs):
        return math.nan, "diverged", f"{lost} of {len(runs)}" if len(runs) > 1 else ""
    mean, low, high = math.fsum(scores) / len(runs), min(scores), max(scores)
    if len(runs) == 1 or math.isnan(mean):
        return mean, first.outcome, ""
    if first.data.classes:
        return mean, f"{mean:.1%}", f"{100 * low:.1f} to {100 * high:.1f}"
    return mean, f"R² {mean:.2f}", f"{low:.2f} to {high:.2f}"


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
    config: Config,
    axes: Mapping[str, Sequence[Any]],
    data: Dataset | None = None,
    repeats: int = 1,
    load: Callable[[Config], Dataset] | None = None,
) -> list[Run]:
    """Train the whole grid. Each run's history holds only its final scores.

    `data` is the config's own. `load` makes that of a cell whose data settings differ.
    """
    cells = [*map(ready, grid(config, axes, repeats))]
    if data and not load and any(cell.data_key != config.data_key for cell in cells):
        raise Refusal("a sweep cannot vary the data settings of examples that it is given")
    runs: dict[int, Run] = {}
    for places in by_data(cells):
        first = cells[places[0]]
        examples = (
            data if data and first.data_key == config.data_key else (load or load_dataset)(first)
        )
        for progress in sweep_in_slices([cells[place] for place in places], examples):
            runs |= {places[at]: run for at, run in progress.finished.items()}
    return [runs[place] for place in sorted(runs)]


def as_text_cell(value: object) -> str:
    """Spreadsheets take a cell that opens with one of these marks for a formula."""
    text = str(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def results_csv(
    runs: Sequence[Run],
    settings: Sequence[str],
    about: Sequence[Mapping[str, object]] | None = None,
) -> str:
    """A row for each run: the named settings, then its final figures (empty if it diverged).

    A run with validation gives those figures and not the test's.
    `about` holds more columns for each run, by heading, which come last.
    """
    about = about or [{}] * len(runs)
    headings = list(dict.fromkeys(heading for notes in about for heading in notes))
    measure = "accuracy" if all(run.data.classes for run in runs) else "accuracy_or_r2"
    file = io.StringIO()
    writer = csv.writer(file)
    parts = ["train", *sorted({run.data.judged_on for run in runs} or {"test"})]
    figures = [f"{part}_{name}" for name in ("loss", measure) for part in parts]
    writer.writerow([*settings, *figures, "diverged", *map(as_text_cell, headings)])
    for run, notes in zip(runs, about, strict=True):
        final = run.final if run.data.judged_on == "test" else run.final.sealed()
        diverged = run.diverged_at is not None
        values = [
            getattr(final, f"{part}_{name}") for name in ("loss", "accuracy") for part in parts
        ]
        cells = ["" if diverged or math.isnan(value) else f"{value:.6g}" for value in values]
        # A spreadsheet would read "16,160" as one number.
        texts = [as_text_cell(axis_text(run.config, name).replace(",", " ")) for name in settings]
        extras = [as_text_cell(notes.get(heading, "")) for heading in headings]
        writer.writerow([*texts, *cells, str(diverged).lower(), *extras])
    return file.getvalue()
