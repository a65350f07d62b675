"""Which settings have controls, the values that each slider offers, and how values are shown."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..datasets import load_dataset
from ..datasets.splitting import validation_count
from . import SETTINGS, Config, ceilings
from .kinds import Choice, Several

SLIDERS = ("hidden", "learning_rate", "l2")
MOST_LAYERS = 6
GROUPS = {
    "Data": (
        "noise",
        "points",
        "train_share",
        "validation_share",
        "stratify",
        "scaled",
        "classes",
        "rare_share",
        "colour",
        "shortcut",
        "train_size",
        "pixels",
        "distortion",
        "styles",
    ),
    "Network": ("activation", "batch_norm", "features", "init", "bias", "seed"),
    "Learning": (
        "loss",
        "class_weights",
        "optimizer",
        "momentum",
        "batch_size",
        "batch_order",
        "steps",
        "decay",
        "l1",
        "dropout",
        "keep",
    ),
}


def _one_two_five(low: int, high: int) -> list[float]:
    """Stops evenly spread on a logarithmic scale, from 10^low to 10^high."""
    return [float(f"{m}e{power}") for power in range(low, high) for m in (1, 2, 5)] + [10.0**high]


WITH_CONTROLS = (*SLIDERS, *(name for names in GROUPS.values() for name in names))
STOPS: dict[str, Sequence[float]] = {
    "learning_rate": _one_two_five(-6, 1),
    "l2": [0.0, *_one_two_five(-6, 0)],
    "l1": [0.0, *_one_two_five(-6, 0)],
    "noise": [step / 20 for step in range(21)],
    "train_share": [step / 10 for step in range(1, 10)],
    "validation_share": [step / 10 for step in range(6)],
    "momentum": [0.0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999],
    "distortion": [step / 4 for step in range(9)],
    "styles": [step / 10 for step in range(11)],
    "dropout": [step / 10 for step in range(10)],
    "rare_share": [0.0, 0.01, 0.02, 0.05, 0.1, 0.2],
    "shortcut": [step / 10 for step in range(11)],
    "classes": [2, 3, 4, 5],
    "points": [10, 20, 40, 60, 100, 200, 400, 600, 1000, 2000],
    "train_size": [10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 60_000],
    "batch_size": [1, 2, 5, 10, 20, 30, 50, 100, 256, 512, ceilings.LARGEST_BATCH],
    "steps": [10, 30, 100, 300, 1000, 3000, 6000, 10_000, 30_000, ceilings.MOST_STEPS],
}


def number_text(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else np.format_float_positional(value, trim="-")


def significant(value: float, digits: int) -> str:
    """A number rounded to so many significant digits, with no exponent."""
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:,.0f}" if abs(rounded) >= 1000 else number_text(rounded)


def training_examples(config: Config) -> int:
    """The size of the training set, or 0 for a visitor's own data, which alone can say."""
    if config.source.file:
        return config.train_size - validation_count(config.train_size, config)
    return 0 if config.source.is_own else len(load_dataset(config).y_train)


def stops_for(config: Config, name: str, examples: int = 0) -> dict[float, str]:
    """Where a setting's slider stops for this run, and how each stop reads.

    The run's own value has a stop. All batches as large as the training `examples` are one stop.
    """
    value, most = getattr(config, name), ceilings.most(config).get(name, math.inf)
    stops = {min(stop, most) for stop in (*STOPS[name], value)}
    if name == "batch_size" and 1 < (examples := examples or training_examples(config)) <= most:
        smaller = {stop: number_text(stop) for stop in sorted(stops) if stop < examples}
        return smaller | {max(value, examples): f"all {examples:,}"}
    return {stop: number_text(stop) for stop in sorted(stops)}


def deepened(hidden: tuple[int, ...], depth: int) -> tuple[int, ...]:
    """Cut or extend the hidden layers to `depth`. A new one is as wide as the last."""
    return (*hidden, *(hidden[-1:] or (8,)) * depth)[:depth]


def summary(config: Config) -> str:
    """The values of the three main sliders, in one line."""
    nodes = ", ".join(map(str, config.hidden)) or "0"
    if config.conv:
        nodes = f"{', '.join(map(str, config.conv))} filters, {nodes}"
    nodes += " node" if config.hidden == (1,) else " nodes"
    return f"{nodes}, rate {number_text(config.learning_rate)}, λ {number_text(config.l2)}"


def label_of(config: Config, name: str) -> str:
    """The label shown for a choice's current value."""
    return SETTINGS[name].kind.labels[getattr(config, name)]  # type: ignore[union-attr]


def filter_choices(config: Config) -> dict[tuple[int, ...], str]:
    """What the Filters menu offers, with this run's own, and how each reads."""
    usual = [(), (4,), (8,), (16,), (8, 16), (16, 32)]
    return {each: ", then ".join(map(str, each)) or "None" for each in [*usual, config.conv]}


def layers_text(sizes: Sequence[int], convolutions: int = 0) -> str:
    """Such as 784–8 filters–16 filters–64–10."""
    return "–".join(
        f"{size} filter{'s' * (size > 1)}" if 0 < at <= convolutions else str(size)
        for at, size in enumerate(sizes)
    )


def recipe_line(config: Config, sizes: Sequence[int], rows: int) -> str:
    """The layers, activation, optimizer and batch, which the first screen has no controls for."""
    parts = [
        "Layers " + layers_text(sizes, len(config.conv)),
        label_of(config, "activation") if config.widths else "no activation function",
        label_of(config, "optimizer"),
        f"batches of {min(config.batch_size, rows or config.batch_size):,}",
    ]
    if config.dropouts:
        parts.insert(2, f"dropout {number_text(config.dropout)}")
    if config.is_normalised:
        parts.insert(2, "batch normalisation, folded into the weights shown")
    return " · ".join(parts)


def value_text(name: str, value: Any) -> str:
    """A setting's value as people read it."""
    kind = SETTINGS[name].kind if name in SETTINGS else None
    if name in ("added", "removed"):
        return f"{len(value):,}"
    if name == "changes" and value:
        said = "rate {1}, λ {2} from step {0}"
        return "; ".join(said.format(*map(number_text, change)) for change in value)
    if isinstance(value, tuple) and isinstance(kind, Several):
        item = kind.item
        texts = [item.labels[v] if isinstance(item, Choice) else item.format(v) for v in value]
        return listed(texts, 7) or kind.none or "none"
    if isinstance(kind, Choice):
        return kind.labels[value]
    return ("yes" if value else "no") if isinstance(value, bool) else number_text(value)


def listed(names: Sequence[str], most: int = 3) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
