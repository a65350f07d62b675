"""Whole runs: training one to its end, scoring it, sweeping many, and diagnosing problems."""

from ..moved import attributes_of
from .fitting import (
    Run,
    checkpoints,
    conclude,
    fit,
    record,
    step_seconds,
    steps_per_pause,
    unfold,
    untrained,
)

__all__ = [
    "Run",
    "checkpoints",
    "conclude",
    "fit",
    "record",
    "step_seconds",
    "steps_per_pause",
    "unfold",
    "untrained",
]

__getattr__ = attributes_of(__name__)
