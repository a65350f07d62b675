"""The state behind one live view: its settings, its run, and the ways in which they change."""

from dataclasses import dataclass, field
from typing import Any

from nn_core import Config, Dataset, preset
from nn_core.config import ceilings as limits
from nn_core.config.kinds import SettingError

from . import cache
from .live import LiveRun
from .pictures import Pictures


def live_run(config: Config, table: Dataset | None, shorter: LiveRun | None = None) -> LiveRun:
    """A shared run, or on a visitor's table a private one."""
    config = config.replace(off=()) if config.off else config  # the browser silences neurons
    if config.dataset != "table":
        return cache.shared_run(config, shorter)
    assert table
    return LiveRun(config, Pictures(table), shorter)


@dataclass
class Workspace:
    config: Config
    edited: bool = False  # the settings are newer than the address bar
    notes: list[str] = field(default_factory=list)  # about values that were refused
    branch_step: int | None = None  # set while the sliders change the run from that step on
    continues: tuple[str, int] | None = None  # the run, and its step, that this one goes on from
    run: LiveRun | None = None
    digits_run: LiveRun | None = None  # the latest run on MNIST
    pins: list[LiveRun] = field(default_factory=list)  # runs kept for the Compare page

    def open(self, config: Config) -> None:
        """Start another run from the beginning."""
        self.config, self.edited, self.notes = config, True, []
        self.branch_step = self.continues = None

    def open_dataset(self, name: str) -> None:
        self.open(preset(name))

    @property
    def latest(self) -> Config:
        """The settings that the controls show: those in force after any mid-run changes."""
        if not self.config.changes:
            return self.config
        _, learning_rate, l2 = self.config.changes[-1]
        return self.config.replace(learning_rate=learning_rate, l2=l2, changes=())

    def change(self, **settings: Any) -> None:
        """Apply what a control asks for, or leave a note that says why not."""
        try:
            if self.branch_step and set(settings) <= {"learning_rate", "l2"}:
                self._branch(self.branch_step, self.latest.replace(**settings))
            elif set(settings) == {"off"}:
                self.config, self.edited = self.config.replace(**settings), True
            else:
                stale: dict[str, Any] = {"off": ()} if "hidden" in settings else {}
                if {"points", "data_seed"} & set(settings):
                    stale["removed"] = ()
                if "classes" in settings:
                    stale["added"] = [p for p in self.config.added if p[2] < settings["classes"]]
                self.open(limits.check(self.latest.replace(**stale | settings)))
        except SettingError as error:
            self.notes = [f"Not changed: {error}."]

    def _branch(self, step: int, rates: Config) -> None:
        earlier = [change for change in self.config.changes if change[0] < step]
        changes = [*earlier, (step, rates.learning_rate, rates.l2)]
        steps = self.config.steps
        if step > 0.9 * steps and self.config.decay == "none":  # leave room to see the effect
            steps = min(2 * steps, limits.MOST_STEPS)
        self._go_on(self.config.replace(changes=changes, steps=steps), step)

    def pin(self, run: LiveRun | None = None) -> None:
        """Keep a run, by default the present one. Past the limit, the oldest makes way."""
        run = run or self.run
        if run and len(run.run.data.x_train) and all(run.key != kept.key for kept in self.pins):
            self.pins = [*self.pins, run][-limits.MOST_PINS :]

    def train_longer(self) -> None:
        longer = self.config.replace(steps=min(2 * self.config.steps, limits.MOST_STEPS))
        if self.config.decay == "none":
            self._go_on(longer, self.config.steps)
        else:  # the decay is spread over all the steps, so every one of them differs
            self.open(longer)

    def _go_on(self, config: Config, step: int) -> None:
        self.open(config)
        self.continues = (self.run.key, step) if self.run else None

    def current_run(self, table: Dataset | None = None) -> LiveRun:
        """The run of the present settings. `table` is the visitor's, if that is the data set."""
        config, run = self.config.replace(off=()) if self.config.off else self.config, self.run
        if run and run.config == config and (table is None or run.run.data is table):
            return run
        extends = (
            run is not None
            and run.done
            and run.run.diverged_at is None
            and self.continues == (run.key, run.config.steps)
            and config == run.config.replace(steps=config.steps)
        )
        self.run = live_run(config, table, run if extends else None)
        if config.dataset == "mnist":
            self.digits_run = self.run
        return self.run
