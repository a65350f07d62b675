"""A whole run: train, score along the way, and keep the result."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from ..arrays import IN_BROWSER, Array
from ..config import Config
from ..config.controls import recipe_line
from ..convolution import WINDOW, channels_in
from ..datasets import Dataset
from ..network import Network
from ..notebooks import in_notebook
from ..own.checking import ready
from ..training import Snapshot, begin, train
from .arguments import examples_for
from .scoring import Scores, best_step, score, switch_off


@dataclass(frozen=True, eq=False)
class Run:
    config: Config
    data: Dataset
    snapshot: Snapshot  # at the last step of the history
    history: tuple[Scores, ...]  # measured on fixed samples
    final: Scores  # once the run has ended, measured on the whole test set
    diverged_at: int | None = None
    seconds: float = 0.0  # training alone, without loading or scoring
    best: Snapshot | None = None  # only for early stopping: at the lowest validation loss so far
    interrupted_at: int | None = None  # the step at which it was stopped, in a notebook

    def __repr__(self) -> str:
        recipe = recipe_line(self.config, self.network.sizes, len(self.data.y_train))
        return f"<Run: {recipe}\n {self.ending}>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        """How a notebook shows it."""
        from ..notebooks.showing import run_bundle

        return run_bundle(self)

    def predict(self, x: Any) -> Array:
        """The class or the value for each new example, given as the training examples were."""
        from ..tables.new_arrays import predictions

        return predictions(self.network, self.data, x)

    @property
    def kept(self) -> Snapshot:
        """The run's result: its last snapshot or, once it ends with early stopping, its best."""
        has_ended = self.snapshot.step in (self.config.steps, self.interrupted_at)
        return self.best if self.best and has_ended else self.snapshot

    @property
    def network(self) -> Network:
        """The trained network, with the config's `off` nodes switched off."""
        network = self.kept.network
        return switch_off(network, self.config.off) if self.config.off else network

    @property
    def outcome(self) -> str:
        """The test score, or with validation that score, in a word or two."""
        if self.diverged_at is not None:
            return "diverged"
        accuracy = getattr(self.final, f"{self.data.judged_on}_accuracy")
        if math.isnan(accuracy):
            return "no test"
        return f"{accuracy:.1%}" if self.data.classes else f"R² {accuracy:.2f}"

    @property
    def ending(self) -> str:
        """How far it got, and the score of its `network`."""
        step, part = self.snapshot.step, self.data.judged_on
        if self.diverged_at is not None:
            return f"Diverged at step {self.diverged_at:,}"
        words = f"{'Trained to' if self.interrupted_at is None else 'Interrupted at'} step {step:,}"
        if self.interrupted_at is not None or step < self.config.steps:
            words += f" of {self.config.steps:,}"
        if self.kept.step < step:
            words += f", and kept step {self.kept.step:,}"
        if off := len(set(self.config.off)):
            words += f", with {off} node{'s' * (off > 1)} off"
        measure = f"{part} {'accuracy ' * bool(self.data.classes)}{self.outcome}"
        return words if self.outcome == "no test" else f"{words}: {measure}"

    def without_test(self) -> "Run":
        """With validation, if there is any, in the test's place: in the data and every score."""
        if self.data.judged_on == "test":
            return self
        history, final = tuple(s.without_test() for s in self.history), self.final.without_test()
        return replace(self, data=self.data.without_test(), history=history, final=final)


def checkpoints(config: Config, data: Dataset) -> list[int]:
    """The steps at which a run is scored and drawn: dense at first, where learning is fastest."""
    count = 84 if data.is_drawn else 48
    steps = {0, config.steps} | {
        int(each[0]) for each in (*config.changes, *config.hand) if each[0] < config.steps
    }
    step = 0
    for index in range(1, count):
        step = max(step + 1, round(config.steps * (index / count) ** 3))
        steps.add(min(step, config.steps))
    return sorted(steps)


def step_seconds(config: Config, network: Network) -> float:
    """About how long one step takes on one core."""
    weights = sum(layer.size for layer in network.weights)
    microseconds = 30 * len(network.weights) + weights * (config.batch_size + 30) / 15_000
    microseconds += config.batch_norm * sum(90 + config.batch_size * n / 50 for n in config.hidden)
    microseconds += config.batch_size * (8 if config.distortion else 0.5)
    microseconds += (400 + 20 * config.batch_size) * config.styles**0.5
    side = math.isqrt(network.sizes[0] // channels_in(network.sizes[0]))
    for filters in network.weights[: network.convolutions]:
        side -= WINDOW - 1  # a filter's weights are used at each place of its map
        per_place = filters.size / 15_000 + filters.shape[1] / 100
        microseconds += 300 + config.batch_size * side**2 * per_place
        side //= 2
    if IN_BROWSER:  # by benchmarks/browser_steps.py
        microseconds *= 2
    return microseconds / 1e6


def steps_per_pause(config: Config, network: Network) -> int:
    """About how many steps take 10 ms on one core; but at least one."""
    return max(1, int(0.01 / step_seconds(config, network)))


def untrained(config: Config, data: Dataset) -> Run:
    """The run at step 0."""
    config = (config if data.classes else config.for_regression()).pinned()
    snapshot = begin(config, data)
    scores = score(config, data, snapshot.network, 0)
    return Run(
        config, data, snapshot, (scores,), scores, best=snapshot if config.keep == "best" else None
    )


def record(run: Run, snapshot: Snapshot) -> Run:
    """The run with one more checkpoint. If it diverged there, it is only marked as diverged."""
    scores = score(run.config, run.data, snapshot.network, snapshot.step)
    if snapshot.diverged or not math.isfinite(scores.train_loss):
        return replace(run, diverged_at=snapshot.step)
    history, best = (*run.history, scores), run.best
    if best and best_step(history) in (snapshot.step, None):
        best = snapshot
    return replace(run, snapshot=snapshot, history=history, final=scores, best=best)


def unfold(run: Run, pause_every: int | None = None) -> Iterator[Run]:
    """Train on, and yield the run at each checkpoint, one score longer each time.

    It is also yielded, unchanged, every `pause_every` steps, for a caller with other work to do.
    """
    return (run for run, _ in unfold_with_snapshots(run, pause_every))


def unfold_with_snapshots(run: Run, pause_every: int | None) -> Iterator[tuple[Run, Snapshot]]:
    """As `unfold`, with the latest snapshot, which in a pause is further on than the run's own."""
    config, data = run.config, run.data
    scored = set(checkpoints(config, data))
    stops = sorted(scored.union(range(0, config.steps, pause_every or config.steps)))
    snapshots = train(config, data, start=run.snapshot, stops=stops)
    next(snapshots)  # the start, which the run already has
    seconds, resumed = run.seconds, time.perf_counter()
    for snapshot in snapshots:
        seconds += time.perf_counter() - resumed
        if snapshot.step in scored or snapshot.diverged:
            run = replace(record(run, snapshot), seconds=seconds)
        yield run, snapshot
        if run.diverged_at is not None:
            return
        resumed = time.perf_counter()


def conclude(run: Run, train_limit: int | None = None) -> Run:
    """Measure the final figures: on every test example, and up to `train_limit` training ones."""
    final = score(run.config, run.data, run.network, run.kept.step, train_limit, None)
    return replace(run, final=final)


def fit(
    config: Config | Any,
    data: Any = None,
    y: Any = None,
    *,
    progress: Callable[[Scores], None] | None = None,
    target: Any = None,
    task: str = "auto",
) -> Run:
    """Train a network to the end, on the config's own data set unless other data is given.

    That may be a `Dataset`, arrays or lists as in `fit(config, x, y)`, or a DataFrame with the
    name of its `target` column. With arrays or a DataFrame, the config is optional. `task` can be
    "classes" or "values", to overrule the guess of what a target's numbers are. `progress` is
    called with the scores at each checkpoint.
    """
    if callable(y):  # `progress` may also come third
        y, progress = None, y
    config, load = examples_for(config, data, y, target, task)
    examples = load(config)
    start = run = untrained(ready(config, lambda _: examples), examples)
    if in_notebook():
        from ..notebooks.watching import watch_fit

        return watch_fit(start, progress)
    for run in unfold(start):
        if progress:
            progress(run.final)
    return conclude(run)
