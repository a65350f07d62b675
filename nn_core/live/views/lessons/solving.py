"""The runs behind a draft's challenge: its start, the run on screen and its solution."""

from typing import Any, TypedDict

import numpy as np

from nn_core.activations import ACTIVATIONS
from nn_core.config import SETTINGS, Config
from nn_core.lessons.content import Lesson
from nn_core.lessons.measures import MEASURES, Bounds, check
from nn_core.lessons.settings import DEPTH
from nn_core.live.address.recipe import Recipe
from nn_core.live.protocol.request import Request
from nn_core.live.running.live_run import LiveRun
from nn_core.live.work.scheduler import BULK
from nn_core.runs import Run

_OF_CLASSES = ("precision", "recall", "balanced_accuracy")
# These have a value even if the run diverges.
_OF_SETTINGS = ("hidden_nodes", "weights", "batch_size", "learning_rate", "l2", "largest_input")
_AT_THE_START = ("first_loss", "gradient_ratio", "first_border_noise")


class Judged(TypedDict, total=False):
    measures: list[dict[str, Any]]  # those that can be picked, with their values on screen
    verdicts: dict[str, dict[str, Any]]  # for each run, whether it has `met` the goal, and `lines`
    share: float  # while they are training


def out_of_reach(lesson: Lesson, shown: Recipe) -> list[str]:
    """The labels of what a run changes that the lesson's controls cannot."""
    start, config = lesson.config, shown.config
    if (config.dataset, shown.table) != (start.dataset, lesson.table):
        return [SETTINGS["dataset"].label]
    free = {*lesson.controls, "off"}
    labels = [SETTINGS[name].label for name in config.differences(start) if name not in free]
    is_as_deep = len(config.hidden) in (0, len(start.hidden) or 1)
    return labels + [DEPTH["depth"]] * (not is_as_deep and not lesson.offers_depth)


def _applies(name: str, run: Run) -> bool:
    config = run.config
    if name == "dead_nodes":
        return bool(config.hidden or config.conv) and ACTIVATIONS[config.activation].can_die
    unused = "test_" if run.data.judged_on == "validation" else "validation_"
    lacks_data = MEASURES[name].mnist_only and not config.source.file
    lacks_classes = name in _OF_CLASSES and not run.data.classes
    return not (name.startswith(unused) or lacks_data or lacks_classes)


def _measures(run: Run) -> list[dict[str, Any]]:
    """Every measure's label. One that suits the run has its `text`, and a `value` to begin with."""
    listed = []
    for name, measure in MEASURES.items():
        shown = measure if run.data.classes else measure.for_regression()
        end = "at_least" if measure.is_share else "at_most"
        listed.append({"name": name, "label": shown.label, "isPercent": shown.is_share, "end": end})
        if _applies(name, run):
            has_value = run.diverged_at is None or name in (*_OF_SETTINGS, *_AT_THE_START)
            value = measure.take(run) if has_value else np.nan
            text = shown.written(value, measure.digits) if has_value else "diverges"
            rounded = float(f"{value:.{measure.digits}g}") if np.isfinite(value) else None
            listed[-1] |= {"text": text, "value": rounded}
    return listed


async def judged(
    request: Request, lesson: Lesson, shown: Config, goal: dict[str, Bounds]
) -> Judged:
    """Train for one answer's time. What is ready is given at once."""
    runs = {"shown": shown, "start": lesson.config, "solution": lesson.solution}
    result: Judged = {"verdicts": {}}
    for at, (name, config) in enumerate(runs.items()):
        live = await LiveRun.open(request.host, request.token, Recipe(config, lesson.table), BULK)
        if live.is_empty:
            break
        await live.reach(len(live.stops), BULK)
        if not live.is_trained:
            return result | {"share": (at + live.step / config.steps) / len(runs)}
        if name == "shown":
            result["measures"] = await live.inspect(_measures)
        if goal:
            verdict = await live.inspect(check, goal)
            lines = dict(zip(goal, verdict["lines"], strict=False))
            result["verdicts"][name] = {"met": verdict["met"], "lines": lines}
    return result
