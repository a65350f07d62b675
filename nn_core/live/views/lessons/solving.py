"""The runs behind a draft's challenge: its start, the run on screen and its solution."""

from dataclasses import replace
from typing import Any, TypedDict

import numpy as np

from nn_core.config import SETTINGS, Config
from nn_core.lessons.content import Lesson
from nn_core.lessons.measures import MEASURES, Bounds, check
from nn_core.live.address.recipe import Recipe
from nn_core.live.protocol.request import Request
from nn_core.live.running.live_run import LiveRun
from nn_core.live.work.scheduler import BULK
from nn_core.runs import Run

_OF_CLASSES = ("precision", "recall", "balanced_accuracy")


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
    return labels + ["Hidden layers"] * (not is_as_deep and not lesson.offers_depth)


def _applies(name: str, run: Run) -> bool:
    unused = "test_" if run.data.judged_on == "validation" else "validation_"
    lacks_data = MEASURES[name].mnist_only and not run.config.source.file
    lacks_classes = name in _OF_CLASSES and not run.data.classes
    return not (name.startswith(unused) or lacks_data or lacks_classes)


def _measures(run: Run) -> list[dict[str, Any]]:
    """Every measure's label. One that suits the run has its `text`, and a `value` to begin with."""
    listed = []
    for name, measure in MEASURES.items():
        is_share = measure.is_share and bool(run.data.classes)
        label = measure.label if run.data.classes else measure.label.replace("accuracy", "R²")
        end = "at_least" if measure.is_share else "at_most"
        listed.append({"name": name, "label": label, "isPercent": is_share, "end": end})
        if _applies(name, run):
            value = measure.take(run) if run.diverged_at is None else np.nan
            text = replace(measure, is_share=is_share).written(value, measure.digits)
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
