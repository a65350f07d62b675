"""Modules that have moved since a release. Each still imports under its old name."""

import importlib
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

MOVED = {
    "animation": "figures.animation",
    "comparison": "figures.comparison",
    "dataset": "datasets.dataset",
    "datasets.arrangement": "datasets.dataset",
    "diagnosis": "runs.diagnosis",
    "distortion": "datasets.distortion",
    "evidence": "handwriting.answers",
    "explain": "runs.explanations",
    "flourishes": "datasets.flourishes",
    "ink": "handwriting.ink",
    "live.board": "live.views.board.board",
    "live.course": "live.views.lessons.lessons",
    "live.coursework": "live.views.homework.homework",
    "live.description": "live.views.forms",
    "live.feature_maps": "live.views.train.feature_maps",
    "live.filming": "live.running.frames",
    "live.films": "live.running.pretrained",
    "live.glimpse": "live.views.lessons.lesson_picture",
    "live.grid": "live.views.compare.sweep",
    "live.host": "live.work.host",
    "live.inside": "live.views.train.layers",
    "live.landscape": "live.views.train.landscape",
    "live.marking": "live.views.homework.marking",
    "live.mistakes": "live.views.draw.mistakes",
    "live.offer": "live.address.visible_controls",
    "live.one_file": "live.views.train.one_file",
    "live.own_model": "live.running.own_model",
    "live.own_picture": "live.views.draw.own_picture",
    "live.own_table": "live.running.own_table",
    "live.pad": "live.views.draw.pad",
    "live.pins": "live.views.compare.pins",
    "live.place": "live.address.place",
    "live.player": "live.views.train.player",
    "live.portraits": "live.running.run_summary",
    "live.readers": "live.views.draw.readers",
    "live.recipe": "live.address.recipe",
    "live.replaying": "live.views.homework.replaying",
    "live.request": "live.protocol.request",
    "live.retracing": "live.running.retraining",
    "live.rooms": "live.work.rooms",
    "live.saving": "live.views.train.saving",
    "live.scenery": "live.running.scenes",
    "live.scheduler": "live.work.scheduler",
    "live.seat": "live.views.board.seat",
    "live.side_effects": "live.address.side_effects",
    "live.strokes": "live.running.strokes",
    "live.surroundings": "live.views.page",
    "live.underway": "live.work.underway",
    "live.uploads": "live.work.uploads",
    "live.walk": "live.views.step_by_step.walkthrough",
    "live.watching": "live.running.live_run",
    "live.wire": "live.protocol.wire",
    "live.workers": "live.work.workers",
    "pictures": "handwriting.pictures",
    "preparation": "handwriting.normalising",
    "presets": "config.presets",
    "runs.terrain": "runs.loss_surface",
    "scoring": "runs.scoring",
    "settings": "config.kinds",
    "shipped": "handwriting.shipped",
    "starts": "initialization",
    "sweeps": "runs.sweeps",
}


def moved_module(old_name: str) -> ModuleType:
    """The module that an old name now stands for."""
    if old_name not in MOVED:
        raise AttributeError(f"module {__package__!r} has no attribute {old_name!r}")
    return importlib.import_module(f"{__package__}.{MOVED[old_name]}")


def attributes_of(package: str) -> Callable[[str], ModuleType]:
    """A `__getattr__` for a package, through which `package.old_name` is still that module."""
    return lambda name: moved_module(f"{package}.{name}".partition(".")[2])


class OldNames:
    """A finder and loader for Python's import system, which answers to the old names."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        package, _, old_name = name.partition(".")
        is_moved = package == __package__ and old_name in MOVED
        return ModuleSpec(name, self) if is_moved else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave the making of a placeholder to Python."""

    def exec_module(self, placeholder: ModuleType) -> None:
        sys.modules[placeholder.__name__] = moved_module(placeholder.__name__.partition(".")[2])
