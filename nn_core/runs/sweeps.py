"""A sweep trains one run for each combination of one or two settings' values.

Each cell is, to the last bit, the run that `fit` gives for its config. stacking.py trains them.
"""

import csv
import io
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from functools import partial
from numbers import Integral
from typing import Any

from ..config import DATA_SETTINGS, SETTINGS, Config
from ..config.controls import deepened
from ..config.kinds import Number, Setting, SettingError, Several, quoted
from ..config.presets import DEFAULTS
from ..datasets import Dataset, load_dataset
from ..notebooks import in_notebook
from ..own.checking import ready
from ..refusal import Refusal
from .arguments import examples_for
from .fitting import Run
from .scoring import score, switch_off
from .stacking import Advance as Advance
from .stacking import Stack, advance, outcome, stacks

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
    # Makes the runs that are under way, as they stand, in case the sweep is interrupted.
    unfinished: Callable[[], dict[int, Run]] = field(default=dict, repr=False, compare=False)


class Sweep(list[Run]):
    """A sweep's runs, row by row. A notebook shows them as a grid."""

    axes: dict[str, list[Any]]
    repeats: int
    cells: tuple[Run | None, ...]  # in the order of `grid`, with None for any that never began

    @property
    def is_interrupted(self) -> bool:
        return any(not run or run.interrupted_at is not None for run in self.cells)

    def __repr__(self) -> str:
        varied = " × ".join(f"{len(values)} values of {name}" for name, values in self.axes.items())
        varied += f" × {self.repeats} seeds" * (self.repeats > 1)
        outcomes = ", ".join(run.outcome for run in self[:12]) + ", …" * (len(self) > 12)
        title = "Sweep, interrupted" if self.is_interrupted else "Sweep"
        return f"<{title}: a list of {len(self)} runs, for {varied}\n {outcomes}>"

    def _repr_mimebundle_(self, **_: Any) -> Any:
        """How a notebook shows it."""
        from ..notebooks.showing import sweep_bundle

        return sweep_bundle(self)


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
        own["stratify"] = config.stratify and SETTINGS["stratify"].applies_to(dataset)
        settings = own | {"validation_share": config.validation_share} | settings
    if "hidden" in settings or "depth" in settings:
        widths = settings.get("hidden", config.hidden)
        is_list = isinstance(widths, tuple | list)
        layers = len(widths if is_list else config.hidden)
        depth = _DEPTH.check(settings.pop("depth", max(layers, 1)))
        widths = (tuple(widths) if is_list else (widths,)) or (0,) * ("hidden" in settings)
        settings["hidden"] = deepened(widths, depth) if all(widths) else ()
    stale = {"removed": ()} if {"points", "data_seed", "rare_share"} & set(settings) else {}
    return config.varied(**{"changes": (), "off": ()} | stale | settings).pinned()


def grid(config: Config, axes: Mapping[str, Sequence[Any]], repeats: int = 1) -> list[Config]:
    """Every cell's config, row by row, each followed by its repeats with the next seeds.

    A `hidden` value is the width of every hidden layer, or a tuple with that of each. `depth` cuts
    them short or adds more.
    """
    if not isinstance(axes, Mapping) or not 1 <= len(axes) <= 2 or not set(axes) <= set(AXES):
        raise Refusal(f"a sweep varies {_WHAT}")
    lists = [
        each for each in axes.values() if isinstance(each, Sized) and not isinstance(each, str)
    ]
    if len(lists) < len(axes) or not all(1 <= len(values) <= MOST_VALUES for values in lists):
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


def _interrupted(cells: dict[int, Config], data: Dataset, state: Stack) -> dict[int, Run]:
    """A stack's runs as they stand."""
    runs = {}
    for at, (place, config) in enumerate(cells.items()):
        config, (lost, end) = (
            config if data.classes else config.for_regression(),
            outcome(state, at),
        )
        final = score(config, data, switch_off(end.network, config.off), end.step, test_limit=None)
        runs[place] = Run(config, data, end, (final,), final, lost, interrupted_at=end.step)
    return runs


def sweep_in_slices(cells: list[Config], data: Dataset) -> Iterator[Progress]:
    """Train every cell, yielding after each short slice of work."""
    done = 0
    for places in stacks(cells, data):
        configs = [cells[place] for place in places]
        news = advance(configs, data, None, _SLICE_SECONDS)
        while news.runs is None:
            so_far = partial(
                _interrupted, dict(zip(places, configs, strict=True)), data, news.state
            )
            yield Progress((done + news.share * len(places)) / len(cells), {}, so_far)
            news = advance(configs, data, news.state, _SLICE_SECONDS)
        done += len(places)
        yield Progress(done / len(cells), dict(zip(places, news.runs, strict=True)))


def _train_all(cells: list[Config], load: Callable[[Config], Dataset]) -> Iterator[Progress]:
    """As `sweep_in_slices`, for cells that may learn from different examples."""
    done = 0
    for places in by_data(cells):
        for news in sweep_in_slices([cells[place] for place in places], load(cells[places[0]])):

            def placed(
                runs: Callable[[], dict[int, Run]], at: list[int] = places
            ) -> dict[int, Run]:
                return {at[number]: run for number, run in runs().items()}

            share = (done + news.share * len(places)) / len(cells)
            yield Progress(share, placed(news.finished.copy), partial(placed, news.unfinished))
        done += len(places)


def sweep(
    config: Config | Any,
    axes: Mapping[str, Sequence[Any]] | Any,
    data: Any = None,
    y: Any = None,
    _load: Callable[[Config], Dataset] | None = None,
    *,
    repeats: int = 1,
    load: Callable[[Config], Dataset] | None = None,
    target: Any = None,
    task: str = "auto",
) -> Sweep:
    """Train the whole grid, and return a list of runs. Each history holds only the final scores.

    The data is given as to `fit`. If it is a `Dataset`, then `load` makes that of any cell whose
    data settings differ from the config's.
    """
    if isinstance(y, Integral):  # `repeats` and `load` may also follow `data`, without their names
        y, repeats, load = None, int(y), load or _load
    if isinstance(config, Mapping):  # sweep(axes, x, y)
        config, axes = axes, config
    elif not isinstance(config, Config) and isinstance(data, Mapping):  # sweep(x, y, axes)
        axes, data = data, axes
    config, own = examples_for(config, data, y, target, task)
    cells = grid(config, axes, repeats)
    is_given, is_varied = isinstance(data, Dataset), len(by_data([config, *cells])) > 1
    if not load and own is not load_dataset and is_varied and (is_given or "dataset" in axes):
        raise Refusal("a sweep cannot vary the data settings of examples that it is given")

    def examples(cell: Config) -> Dataset:
        return own(cell) if is_given and cell.data_key == config.data_key else (load or own)(cell)

    def gathered(runs: dict[int, Run]) -> Sweep:
        result = Sweep(runs[place] for place in sorted(runs))
        result.axes = {name: [_plain(name, value) for value in axes[name]] for name in axes}
        result.repeats, result.cells = repeats, tuple(map(runs.get, range(len(cells))))
        return result

    cells = [*map(ready, cells, itertools.repeat(examples))]
    slices = _train_all(cells, examples)
    if in_notebook():
        from ..notebooks.watching import watch_sweep

        return watch_sweep(slices, len(cells), gathered)
    return gathered({place: run for news in slices for place, run in news.finished.items()})


def _plain(name: str, value: Any) -> Any:
    """An axis's value as a config holds it: a name for a function, and no NumPy numbers."""
    is_width = name == "hidden" and not isinstance(value, tuple | list)
    return int(value) if is_width else AXES[name].check(value)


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
