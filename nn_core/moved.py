"""Modules that have moved since a release. Each still imports under its old name."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

MOVED = {
    "animation": "figures.animation",
    "comparison": "figures.comparison",
    "dataset": "datasets.arrangement",
    "diagnosis": "runs.diagnosis",
    "distortion": "datasets.distortion",
    "evidence": "handwriting.answers",
    "explain": "runs.explanations",
    "flourishes": "datasets.flourishes",
    "ink": "handwriting.ink",
    "pictures": "handwriting.pictures",
    "preparation": "handwriting.normalising",
    "presets": "config.presets",
    "scoring": "runs.scoring",
    "settings": "config.kinds",
    "shipped": "handwriting.shipped",
    "sweeps": "runs.sweeps",
}


def moved_module(old_name: str) -> ModuleType:
    if old_name not in MOVED:
        raise AttributeError(f"module {__package__!r} has no attribute {old_name!r}")
    return importlib.import_module(f"{__package__}.{MOVED[old_name]}")


class OldNames:
    """A finder and loader for Python's import system: an old name gives the module itself."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        package, _, old_name = name.partition(".")
        is_moved = package == __package__ and old_name in MOVED
        return ModuleSpec(name, self) if is_moved else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave the making of a placeholder to Python."""

    def exec_module(self, placeholder: ModuleType) -> None:
        sys.modules[placeholder.__name__] = moved_module(placeholder.__name__.partition(".")[2])
