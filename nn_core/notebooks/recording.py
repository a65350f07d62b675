"""Keeps a run's frames as it trains, and makes the one-file player from them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from ..activations import ACTIVATIONS
from ..config import ceilings
from ..config.controls import summary
from ..live.address.place import Place
from ..live.address.recipe import Recipe
from ..live.running.frames import Picture, Slice, with_data
from ..live.running.live_run import LiveRun
from ..live.running.scenes import Scenery
from ..live.views.train.one_file import interactive_page
from ..live.work.scheduler import SLICES
from ..model import Model
from ..network import forward
from ..publishing.blocking import wait_for
from ..publishing.in_browser import lone_host
from ..refusal import Refusal
from ..runs import Run, checkpoints, conclude, step_seconds, unfold, untrained
from ..runs.diagnosis import Finding, clean_bill, diagnose
from ..runs.scoring import SAMPLE, best_step, sample
from ..tracing import TABLE_REACH, for_drawing

MOST_BYTES = 1_000_000  # of frames, since the notebook's file holds them
LONGEST_STRIDE = 8  # to stay within that, as few as one checkpoint in so many gets a frame
RETRAINING_SECONDS = 2  # the most that is spent to recover the frames of a run that has none

_RECORDINGS: WeakKeyDictionary[Run, "Recording"] = WeakKeyDictionary()


class Recording:
    """A run's picture at each checkpoint; or the `obstacle`, if the player cannot show it."""

    def __init__(self, start: Run) -> None:
        self._scenery, self._start = Scenery(start.data), start.snapshot.network
        self._pictures: list[Picture] = []
        self._page, self.obstacle = b"", _obstacle(start)
        self.add(start)
        frame = sum(array.nbytes for picture in self._pictures for array in picture.values())
        self._stride = 1 + frame * len(checkpoints(start.config, start.data)) // MOST_BYTES
        if self._stride > LONGEST_STRIDE:
            self.obstacle = "this network's frames would add too much to the notebook's file"

    @contextmanager
    def _sparing_the_run(self) -> Iterator[None]:
        """A user's function that trains well enough may still fail on a picture's arrays."""
        try:
            yield
        except Refusal as refusal:
            self.obstacle = str(refusal).removesuffix(".")

    def add(self, run: Run) -> None:
        """Make the picture of the run's last checkpoint, if that is new."""
        if not self.obstacle and len(self._pictures) < len(run.history):
            with self._sparing_the_run():
                picture = self._scenery.frame(run.config, run.kept.network, self._start)
                wide = {n: a.astype(np.float32) for n, a in picture.items() if a.dtype == float}
                self._pictures.append(picture | wide)  # a hand-made Dataset may be float64

    def keep_for(self, run: Run) -> Run:
        """Tie it to the finished run."""
        _RECORDINGS[run] = self
        if run.config.has_own_code:
            self.page(run)  # now, since a variable that those functions read may change later
        return run

    def page(self, run: Run) -> bytes:
        """The player's HTML file, or nothing if there is an obstacle."""
        if not self._page and not self.obstacle:
            with self._sparing_the_run():
                if run.config.has_own_code and run.data.is_drawn and not _browser_agrees(run):
                    raise Refusal("it cannot reproduce what your own functions compute")
                self._page, self._pictures = self._made(run), []
        return self._page

    def _made(self, run: Run) -> bytes:
        """As in the app, the run has all its nodes on, and the player switches them off."""
        off, verdict, is_own = run.config.off, _verdict(run), Model.from_run(run).own_data
        config = run.config.replace(off=())
        run = conclude(replace(run, config=config), SAMPLE)
        if is_own and not config.conv:  # so that nothing is taken from the config's own data set
            from ..tables.arrays import for_table

            config = for_table(config)
        elif is_own:
            config = config.replace(train_size=10)  # so that it is not named as a preset
        config = config.replace(steps=run.interrupted_at or config.steps)
        marked = (best_step(run.history), run.snapshot.step)
        kept = [n for n, s in enumerate(run.history) if n % self._stride == 0 or s.step in marked]
        history = tuple(run.history[number] for number in kept)
        scene, arrays = self._scenery.scene(config)
        scene |= {"stops": [scores.step for scores in history], "sizes": run.network.sizes}
        scene |= {"pace": scene["pace"] / self._stride} | ({"credit": ""} if is_own else {})
        marks = {} if run.data.judged_on == "validation" else {"reveal": 1}
        place = Place(Recipe(config.replace(off=off)), marks)
        live = LiveRun(lone_host(), place.recipe, self._scenery, SLICES)
        shown = with_data(replace(run, config=config, history=history), None)
        pictures = dict(enumerate(self._pictures[number] for number in kept))
        live.adopt(Slice(shown, run.snapshot, (), pictures, (scene, arrays), verdict))
        return wait_for(interactive_page(live, place, title(run)))


def data_name(run: Run) -> str:
    return (
        "Your data"
        if Model.from_run(run).own_data or run.data.preparation
        else run.config.source.label
    )


def title(run: Run) -> str:
    return f"{data_name(run)}: {summary(run.config)}"


def _verdict(run: Run) -> Finding | tuple[str, str]:
    if run.interrupted_at is not None and run.diverged_at is None:
        steps = f"step {run.interrupted_at:,} of {run.config.steps:,}"
        return "Interrupted", f"Training was stopped at {steps}."
    finding = diagnose(run)
    return replace(finding, fix={}) if finding else clean_bill(run)


def _obstacle(run: Run) -> str:
    data, widest = run.data, ceilings.widest("table")
    if data.is_drawn and max(run.config.hidden, default=0) > widest:
        return f"its diagram has room for {widest} nodes a layer"
    if data.is_images and (data.image_shape[-2:] != (28, 28) or not 2 <= len(data.classes) <= 15):
        return "it draws only 28×28 images, of 2 to 15 classes"
    return "" if data.is_drawn or len(data.without_test().y_test) else "there is no test set"


@np.errstate(all="ignore")
def _browser_agrees(run: Run) -> bool:
    """The browser has its own dense layer, and interpolates an own activation from a table."""
    network = run.kept.network
    values = inputs = run.data.inputs(sample(run.data.x_train))
    activate = ACTIVATIONS[network.activation].apply
    name, *_, table = for_drawing(activate)[0]
    for at, (weights, biases) in enumerate(zip(network.weights, network.biases, strict=True)):
        if at and name == "table":
            sums = np.sinh(np.linspace(-TABLE_REACH, TABLE_REACH, len(table)))
            values = np.interp(values, sums, table)
        elif at:
            values = activate(values)
        values = values @ weights + biases
    scores = forward(network, inputs)[-1]
    is_near = np.abs(values - scores) <= 0.01 * np.abs(scores).mean()
    return bool(is_near.mean() > 0.95)  # a jump in the function falls between two table entries


def recorded(run: Run) -> tuple[Run, Recording]:
    """The run with its whole history, and its recording. A Refusal says why there is none.

    A sweep's runs, and those from outside a notebook, are trained again if that is quick.
    """
    if run in _RECORDINGS:
        return run, _RECORDINGS[run]
    seconds = run.seconds or run.config.steps * step_seconds(run.config, run.network)
    if seconds > RETRAINING_SECONDS or run.interrupted_at is not None:
        raise Refusal(
            "this run kept no frames; fit(run.config, run.data) trains it again with them"
        )
    again = untrained(run.config, run.data)
    recording = Recording(again)
    for again in unfold(again):  # noqa: B020
        recording.add(again)
    pairs = zip(again.network.weights, run.network.weights, strict=False)
    if not all(np.array_equal(*pair) for pair in pairs):
        raise Refusal("this run kept no frames, and training it again gives other weights")
    return recording.keep_for(replace(again, final=run.final)), recording
