"""What a data set reads of a `Config`. Naming it here lets config/ import datasets/ alone."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, match_args=False)
class DataSettings(Protocol):
    dataset: str
    points: int
    noise: float
    train_share: float
    validation_share: float
    stratify: bool
    scaled: bool
    classes: int
    rare_share: float
    data_seed: int
    features: tuple[str, ...]
    added: tuple[tuple[float, float, float], ...]
    removed: tuple[int, ...]
    train_size: int
    pixels: str
    colour: bool
    shortcut: float
    distortion: float
    styles: float
    seed: int
    loss: str
    class_weights: str

    @property
    def widths(self) -> tuple[int, ...]: ...
