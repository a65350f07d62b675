"""Training in a notebook: it shows its progress, and an interrupt keeps what has been done."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ..runs.fitting import Run, conclude, record, steps_per_pause, unfold_with_snapshots
from ..runs.scoring import SAMPLE, Scores
from ..runs.sweeps import Progress, Sweep
from . import shell
from .recording import Recording

QUIET_SECONDS = 1.0  # work that ends sooner shows no progress
UPDATE_SECONDS = 0.25
_MOST_STEPS_UNSEEN = 20  # a user's own function may take any time


@contextmanager
def _progress_line() -> Iterator[Callable[[float, str], None]]:
    """A function that shows a share of the work and some words, on a line that is then cleared."""
    began = time.monotonic()
    due, line = began + QUIET_SECONDS, None

    def show(share: float, words: str) -> None:
        nonlocal due, line
        if (now := time.monotonic()) < due or not share:
            return
        due, left = now + UPDATE_SECONDS, (now - began) * (1 - share) / share
        words += f", about {left / 60:.0f} min left" if left > 90 else f", about {left:.0f} s left"
        bar = f'<progress value="{share:.3f}" style="vertical-align: middle"></progress>&ensp;'
        bundle = {"text/plain": words, "text/html": bar + words}
        if line:
            line.update(bundle, raw=True)
        else:
            line = sys.modules["IPython.display"].display(bundle, raw=True, display_id=True)

    try:
        yield show
    finally:
        if line:
            line.update({"text/plain": "", "text/html": ""}, raw=True)


def _keep(interrupt: Any, name: str, value: Any, words: str) -> None:
    """The interrupt goes on, to stop any loop, but shows a sentence in place of its traceback."""
    shell().push({name: value})
    interrupt._render_traceback_ = lambda: [f"{words}. It is kept in the variable {name}."]


def watch_fit(run: Run, progress: Callable[[Scores], None] | None) -> Run:
    recording, latest, steps = Recording(run), run.snapshot, run.config.steps
    pause = min(steps_per_pause(run.config, run.network), _MOST_STEPS_UNSEEN)
    try:
        with _progress_line() as show:
            for run, latest in unfold_with_snapshots(run, pause):  # noqa: B020
                recording.add(run)
                if progress and (latest is run.snapshot or run.diverged_at is not None):
                    progress(run.final)
                loss = f"training loss {run.final.train_loss:.3g}"
                show(latest.step / steps, f"Step {latest.step:,} of {steps:,}, {loss}")
            return recording.keep_for(conclude(run))
    except KeyboardInterrupt as interrupt:
        recording.add(run)
        if latest.step > run.snapshot.step and run.diverged_at is None:
            recording.add(run := record(run, latest))
        run = replace(run, interrupted_at=run.snapshot.step)
        words = f"The run was interrupted at step {run.snapshot.step:,} of {steps:,}"
        _keep(interrupt, "interrupted_run", run, words)  # in case of a second interrupt
        _keep(interrupt, "interrupted_run", recording.keep_for(conclude(run, SAMPLE)), words)
        raise


def watch_sweep(
    slices: Iterator[Progress], count: int, gathered: Callable[[dict[int, Run]], Sweep]
) -> Sweep:
    runs, news = dict[int, Run](), Progress(0, {})
    try:
        with _progress_line() as show:
            for news in slices:
                runs |= news.finished
                show(news.share, f"Sweep of {count} runs, {news.share:.0%} done")
    except KeyboardInterrupt as interrupt:
        words = f"The sweep was interrupted when it was {news.share:.0%} done"
        _keep(interrupt, "interrupted_sweep", gathered(runs | news.unfinished()), words)
        raise
    return gathered(runs)
