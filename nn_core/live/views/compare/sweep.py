"""A sweep: one run for each combination of the values that the address gives.

Cells that can be trained together form a stack. Each stack is one job, shared by all visitors.
A cancelled sweep's address says `stopped=GRID,0,1,…`: that grid then has only the cells listed.
"""

import hashlib
import itertools
import pickle
from dataclasses import dataclass, replace
from typing import Any, TypedDict

import numpy as np

from nn_core.arrays import Array
from nn_core.config import PARTS, Config, ceilings
from nn_core.config.controls import SLIDERS, value_text
from nn_core.config.kinds import Choice, Number, SettingError, Several
from nn_core.config.presets import DEFAULTS
from nn_core.live.address.place import Place, query
from nn_core.live.address.recipe import Recipe
from nn_core.live.address.side_effects import left_out
from nn_core.live.address.sweep_choice import USUAL_AXES as USUAL_AXES
from nn_core.live.address.sweep_choice import Method as Method
from nn_core.live.address.sweep_choice import method, sweep_texts
from nn_core.live.address.sweep_choice import usual_values as usual_values
from nn_core.live.address.visible_controls import has_control
from nn_core.live.protocol.progress import Download, file_answer, needs_consent, unfinished
from nn_core.live.protocol.request import Answer, Parts, Request, Text, part
from nn_core.live.running.live_run import with_data
from nn_core.live.running.own_table import scenery_of
from nn_core.live.running.run_summary import (
    FORMATS,
    NO_POINTS,
    NO_TABLE,
    Portrait,
    csv_notes,
    data_name,
    facts,
    picture,
    portrait,
    side_by_side,
)
from nn_core.live.running.scenes import Scenery, looking, scenery_for, tiles_label
from nn_core.live.running.shown import is_raw
from nn_core.live.work.scheduler import BULK, ERRANDS, NOW, SLICE_SECONDS, SLICES, Job
from nn_core.live.work.uploads import Gone
from nn_core.refusal import Refusal
from nn_core.runs import Run, step_seconds
from nn_core.runs.scoring import SAMPLE
from nn_core.runs.stacking import Stack, advance, stacks
from nn_core.runs.sweeps import AXES, by_data, grid, parse_axes, results_csv, spread
from nn_core.training import begin

Axes = dict[str, list[Any]]

USUAL_VALIDATION = 0.2
_STACKED_COST = 0.35  # of each further run in a stack, beside that of the first
_CELLS = Several(Number(0, 10_000, whole=True), 10_000)


class _Asked(Parts):
    sheet: str | None = part(Text(40))
    have: tuple[int, ...] = part(_CELLS, ())
    kind: str = part(Choice(FORMATS), "csv")  # of a file


class Sweep(TypedDict, total=False):
    layout: dict[str, Any]  # only if the browser does not have this grid yet
    consent: bool
    named: dict[str, Any]
    grid: str
    sheet: str
    title: str
    raw: bool
    wanted: list[int]
    ignores: str
    cells: list[dict[str, Any]]
    done: bool
    share: float
    seconds: float


def _named(place: Place) -> dict[str, Any]:
    """Parameters that fix the default sweep, whose values otherwise follow the learning rate."""
    if "sweep" in place.own:
        return {}
    return {"sweep": sweep_texts(place), "validate": int(method(place).validates)}


def _plain(config: Config) -> Config:
    """The config without mid-run changes, nodes off or hand-set weights: those suit one run."""
    return config.replace(changes=(), off=(), hand=())


def _refusal(error: Refusal) -> Refusal:
    """The error, reworded with the labels that the sweep's form uses."""
    if not isinstance(error, SettingError):
        return Refusal(f"no sweep was started: {error}")
    setting, problem = AXES[error.setting], error.args[1]
    return Refusal(f"no sweep was started: “{setting.label}” {problem}")


@dataclass(frozen=True)
class _Plan:
    recipes: list[Recipe]  # row by row
    stacks: list[tuple[list[int], float]]  # each one's cells, and about how many seconds it takes
    scenes: list[dict[str, Any]]  # for each cell; its "points" is a place in the next list
    points: list[Array]


def _plan(recipe: Recipe, axes: Axes, repeats: int, own: Scenery | None) -> _Plan:
    try:
        cells = [ceilings.check(cell) for cell in grid(recipe.config, axes, repeats)]
    except Refusal as error:
        raise _refusal(error) from None
    for name in axes:
        if name != "depth" and not any(has_control(cell, name) for cell in cells):
            unless = " unless the optimizer is Momentum" * (name == "momentum")
            raise _refusal(SettingError(name, f"has no effect on these runs{unless}"))
    is_own = own or any(cell.source.is_own for cell in cells)
    if is_own and any(cell.data_key != recipe.config.data_key for cell in cells):
        has_table = any(cell.source.kind == "table" for cell in cells)
        whose = "a table's" if has_table else "your pictures'"
        problem = f"the app cannot vary {whose} data settings (glassnet train --sweep can)"
        raise _refusal(Refusal(problem))
    timed, scenes, points = [], {}, list[Array]()
    for group in by_data(cells):
        alike = [cells[at] for at in group]
        scenery = scenery_for(alike[0], own)
        if not len(scenery.data.x_train):
            raise Refusal(NO_POINTS)
        networks = {}  # one of each shape will do, and large ones are slow to make
        for places in stacks(alike, scenery.data):
            first = alike[places[0]]
            if (shape := (first.conv, first.hidden)) not in networks:
                networks[shape] = begin(first, scenery.data).network
            alone = first.steps * step_seconds(first, networks[shape])
            seconds = alone * (1 + _STACKED_COST * (len(places) - 1))
            timed.append(([group[at] for at in places], seconds))
        for at in group[::repeats]:
            scene, arrays = scenery.scene(cells[at])
            scenes[at] = scene | {"points": len(points)}
        points.append(arrays.get("points", np.empty(0, np.float32)))
    recipes = [recipe.with_config(cell) for cell in cells]
    return _Plan(recipes, timed, [scenes[at] for at in sorted(scenes)], points)


_Slice = tuple[Stack | None, float, list[Portrait]]


def _train(configs: list[Config], own: Scenery | None, state: Stack | None) -> _Slice:
    scenery = scenery_for(configs[0], own)
    news = advance(configs, scenery.data, state, SLICE_SECONDS, SAMPLE)
    if news.runs is None:
        return news.state, news.share, []
    return None, 1.0, [portrait(run, scenery) for run in news.runs]


class _Stacking(Job):
    state: Stack | None = None
    share = 0.0
    size = 0

    def take(self, result: _Slice) -> None:
        if self.state is None or result[0] is None:  # in between, it hardly changes
            self.size = len(pickle.dumps(result))
        self.state, self.share, self.portraits = result
        self.done = bool(self.portraits)


@dataclass(frozen=True)
class _Grid:
    """One request's view of a sweep's shared jobs."""

    request: Request
    axes: Axes
    repeats: int
    plan: _Plan
    own: Scenery | None
    lane: str
    key: str
    jobs: list[tuple[_Stacking, list[int], float]]  # only those that the address wants

    @classmethod
    async def open(cls, request: Request) -> "_Grid":
        place, host = request.place, request.host
        try:
            texts = [text.strip(", ") for text in sweep_texts(place)]
            axes = parse_axes(texts, ceilings.MOST_SWEEP_VALUES)
        except Refusal as error:
            raise _refusal(error) from None
        for kind in axes.keys() & PARTS.keys():  # a worker's tables do not list own parts
            axes[kind] = [PARTS[kind].latest(name) for name in axes[kind]]
        validates, repeats = method(place)
        share = place.config.validation_share or USUAL_VALIDATION * validates
        recipe = place.recipe.with_config(_plain(place.config).replace(validation_share=share))
        try:
            own, lane = await scenery_of(host, request.token, recipe)
        except Gone as error:
            raise error if error.lacking else Gone(NO_TABLE) from None
        digest = recipe.table.digest
        plan = await host.once(
            (digest, recipe.key, repr(axes), repeats),
            _plan,
            recipe,
            axes,
            repeats,
            own,
            patience=NOW,
            lane=lane,
        )
        lane = SLICES if any(cell.config.has_own_code for cell in plan.recipes) else lane
        keys = [cell.key for cell in plan.recipes]
        key = hashlib.sha256(repr((axes, keys)).encode()).hexdigest()[:12]
        stopped, *kept = place.get("stopped").split(",")
        jobs = [
            (host.job((digest, "stack", *(keys[at] for at in cells)), _Stacking), cells, seconds)
            for cells, seconds in plan.stacks
            if stopped != key or str(cells[0] // repeats) in kept
        ]
        return cls(request, axes, repeats, plan, own, lane, key, jobs)

    def runs_of(self, cell: int) -> range:
        return range(cell * self.repeats, (cell + 1) * self.repeats)

    def without(self, held: set[int]) -> "_Grid":
        return replace(self, jobs=[job for job in self.jobs if not held.issuperset(job[1])])

    @property
    def results(self) -> dict[int, Portrait]:
        finished = (
            zip(cells, job.portraits, strict=True) for job, cells, _ in self.jobs if job.done
        )
        return dict(sorted(itertools.chain(*finished)))

    @property
    def _left(self) -> list[float]:
        return [(1 - job.share) * seconds for job, _, seconds in self.jobs if not job.done]

    @property
    def done(self) -> bool:
        return not self._left

    @property
    def share(self) -> float:
        return 1 - sum(self._left) / sum(seconds for _, seconds in self.plan.stacks)

    @property
    def seconds(self) -> float:
        """About how long the rest takes, with every worker on it."""
        workers = self.request.host.scheduler.lanes[self.lane].size
        return max([sum(self._left) / workers, *self._left])

    @property
    def title(self) -> str:
        """The data, and whatever else the cells share that is not the data set's default."""
        recipe = self.plan.recipes[0]
        told = facts(recipe, self.own)
        names = [*SLIDERS, *recipe.config.differences(DEFAULTS[recipe.config.dataset])]
        varied = {*self.axes, *["hidden"] * ("depth" in self.axes)}
        fixed = [told[name] for name in dict.fromkeys(names) if name not in varied]
        parts = [f"{fact.label}: {fact.text}" for fact in fixed]
        hidden = self.request.place.config.hidden
        if "hidden" in self.axes and "depth" not in self.axes and len(hidden) > 1:
            parts.insert(0, f"Hidden layers: {len(hidden)}")
        if "depth" in self.axes and "hidden" not in self.axes:
            parts.insert(0, f"Hidden nodes: {value_text('hidden', hidden or (8,))}")
        name = "Several data sets" if "dataset" in self.axes else data_name(recipe, self.own)
        return " · ".join([name, *parts])

    async def work(self) -> None:
        """Train some more. One request queues for all, or a class would crowd its own sweep."""
        host = self.request.host

        async def train(stack: tuple[_Stacking, list[int], float], seconds: float) -> None:
            job, configs = stack[0], [self.plan.recipes[at].config for at in stack[1]]

            def call() -> tuple[Any, ...] | None:
                return None if job.done else (_train, configs, self.own, job.state)

            await host.work(job, call, BULK, self.lane, seconds)

        key = ("sweeping", self.key, self.request.place.get("stopped"))
        if left := [stack for stack in self.jobs if not stack[0].done]:
            await host.shared(key, lambda: side_by_side(host, self.lane, left, train))


def _layout(here: _Grid) -> Answer[Sweep]:
    axes = [
        [AXES[name].label, [value_text(name, value) for value in values]]
        for name, values in here.axes.items()
    ]
    links = [query(recipe.parameters()) for recipe in here.plan.recipes[:: here.repeats]]
    layout = {"axes": axes, "links": links, "scenes": here.plan.scenes, "repeats": here.repeats}
    return Answer(
        {"layout": layout}, {f"points.{at}": each for at, each in enumerate(here.plan.points)}
    )


def _first_of(run: Run, repeats: int, score: float, outcome: str) -> str:
    """Why the run that a cell opens does not end with the cell's score."""
    own = f"scores {run.outcome}" if run.diverged_at is None else "diverges"
    cell = "because at least one diverges" if np.isnan(score) else "their mean"
    return (
        f"This run uses the first of the cell’s {repeats} random seeds, and it {own}. "
        f"The cell shows “{outcome}”, {cell}."
    )


async def sweep(request: Request) -> Answer[Sweep]:
    """The finished cells that the browser does not `have`, and the layout if its `sheet` is old."""
    here, raw = await _Grid.open(request), is_raw(request.place)
    sheet, repeats = f"{here.key} {raw}", here.repeats
    runs = {at for _, places, _ in here.jobs for at in places}
    cells = range(len(here.plan.scenes))
    wanted = [cell for cell in cells if runs.issuperset(here.runs_of(cell))]
    is_known = _Asked(request).sheet == sheet
    reply = Answer(Sweep()) if is_known else _layout(here)
    held = _Asked(request).have if is_known else ()
    here = here.without({at for cell in held for at in here.runs_of(cell)})
    if needs_consent(request, here.seconds):
        reply.header["consent"] = True
    elif is_known:
        await here.work()
    results, news = here.results, []
    parts = [scene["judgedOn"] for scene in here.plan.scenes]
    for cell in [cell for cell in cells if results.keys() >= set(here.runs_of(cell))]:
        first = results[cell * repeats]
        score, outcome, extent = spread([results[at].run for at in here.runs_of(cell)])
        opens = ""
        if extent:  # it stands for several runs, and can open only one
            opens = _first_of(first.run, repeats, score, outcome)
            outcome = outcome if np.isnan(score) else f"mean {outcome}"
        if parts[cell] == "test" and "validation" in parts and not np.isnan(score):
            outcome = f"test {outcome}"
        told = {"index": cell, "sizes": first.sizes, "outcome": outcome, "range": extent}
        diverged = first.run.diverged_at is not None
        news.append(told | {"opens": opens, "score": score, "diverged": diverged})
        reply.arrays.update(picture(first.arrays, raw, cell))
    reply.header["named"] = _named(request.place)
    reply.header.update(Sweep(grid=here.key, sheet=sheet, title=here.title, raw=raw, wanted=wanted))
    ignored = left_out(request.place.config, _plain(request.place.config))
    reply.header["ignores"] = ignored and f"The sweep ignores {ignored}."
    reply.header.update(Sweep(cells=news, done=here.done, share=here.share, seconds=here.seconds))
    return reply


def _figure(
    results: list[Portrait | None],
    axes: Axes,
    own: Scenery | None,
    title: str,
    raw: bool,
    kind: str,
    repeats: int,
) -> bytes:
    from nn_core.figures import render
    from nn_core.figures.comparison import sweep_figure

    runs = [with_data(r.run, scenery_for(r.run.config, own).data) if r else None for r in results]
    pictures = {}
    for at, result in enumerate(results):
        if result and "tiles" in (arrays := looking(result.arrays, raw)):
            pictures[at] = arrays["tiles"].astype(float), tiles_label(arrays, raw)
    return render(lambda: sweep_figure(runs, axes, title, raw, pictures, repeats), kind)


async def file(request: Request) -> Answer[Download]:
    """The sweep's results as one `kind` of file."""
    kind, here = _Asked(request).kind, await _Grid.open(request)
    if not here.jobs:
        raise Refusal("this sweep was cancelled before any run had finished")
    if asked := needs_consent(request, here.seconds):
        return asked
    await here.work()
    if not here.done:
        return unfinished(here.share, here.seconds)
    results, recipes, own = here.results, here.plan.recipes, here.own
    if kind == "csv":
        about = [csv_notes(recipes[at], own, result) for at, result in results.items()]
        names = [*here.axes, *["seed"] * (here.repeats > 1)]
        text = results_csv([result.run for result in results.values()], names, about)
        return file_answer("results.csv", text.encode())
    looks = here.title, is_raw(request.place), kind, here.repeats
    key = (recipes[0].table.digest, here.key, tuple(results), *looks)
    cells = [results.get(at) for at in range(len(recipes))]
    content = await request.host.once(key, _figure, cells, here.axes, own, *looks, lane=ERRANDS)
    return file_answer(f"results.{kind}", content)
