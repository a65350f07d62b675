"""Recordings of the convolutional presets, which a browser would take many minutes to train.

`python -m scripts.films` writes them. Only the published site plays them; the app trains its own.
"""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nn_core.arrays import Array
from nn_core.config import Config, links
from nn_core.config.presets import PRESETS
from nn_core.refusal import Refusal
from nn_core.runs import Run
from nn_core.runs.diagnosis import Finding
from nn_core.runs.scoring import Scores
from nn_core.training import Snapshot

from .scenes import flat_weights, network_from, records_from, stacked_by_name

VERSION = 1
FOLDER = Path(__file__).parents[2] / "data"
FILMED = {config: FOLDER / f"film-{name}.npz" for name, config in PRESETS.items() if config.conv}


class Film(NamedTuple):
    """A recorded run: its final state, its picture at each checkpoint, and its diagnosis."""

    run: Run  # at its end
    pictures: list[dict[str, Array]]  # for each step of its history
    verdict: Finding | tuple[str, str]


def save_film(film: Film, path: Path) -> None:
    run, pictures, verdict = film
    facts = {
        "version": VERSION,
        "settings": links.write(run.config),
        "scores": [asdict(scores) for scores in (*run.history, run.final)],
        "verdict": asdict(verdict) if isinstance(verdict, Finding) else verdict,
    }
    arrays = stacked_by_name(pictures)
    arrays |= {"facts": np.array(json.dumps(facts)), "network": flat_weights(run.network)}
    np.savez_compressed(path, allow_pickle=False, **arrays)


def _layers_file(config: Config) -> Path:
    """The Layers tab's figures have a file of their own, as most visitors never open that tab."""
    return FILMED[config].with_suffix(".layers.npz")


def save_layers(config: Config, records: dict[int, dict[str, Array]]) -> None:
    arrays = stacked_by_name(list(records.values()))
    np.savez_compressed(_layers_file(config), allow_pickle=False, steps=list(records), **arrays)


def load_layers(config: Config) -> dict[int, dict[str, Array]]:
    """The statistics of a recorded run's layers, by step."""
    with np.load(_layers_file(config)) as file:
        arrays = dict(file)
    steps = arrays.pop("steps").tolist()
    return dict(zip(steps, records_from(arrays), strict=True))


def load_film(start: Run, path: Path) -> Film:
    """Load the recording of a run. `start` is the same run, untrained."""
    with np.load(path) as file:
        arrays = dict(file)
    facts, config = json.loads(arrays.pop("facts").item()), start.config
    if (facts["version"], facts["settings"]) != (VERSION, links.write(config)):
        raise Refusal(f"{path.name} is out of date: run python -m scripts.films")
    *history, final = (Scores(**scores) for scores in facts["scores"])
    end = Snapshot(config.steps, network_from(arrays.pop("network"), start.network))
    verdict = facts["verdict"]
    return Film(
        replace(start, snapshot=end, history=tuple(history), final=final),
        records_from(arrays),
        Finding(**verdict) if isinstance(verdict, dict) else tuple(verdict),
    )
