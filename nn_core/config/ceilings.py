"""The app is shared, so it takes smaller runs than the engine does."""

from ..datasets import REGISTRY
from . import Config
from .kinds import SettingError

MOST_STEPS = 100_000
LARGEST_BATCH = 1024
MOST_PINS = 5
TABLE_BYTES = 30_000_000  # these two are the command line's limits as well
TABLE_ROWS = 500_000
MOST_SWEEP_VALUES = 6


def widest(dataset: str) -> int:
    """The most nodes in one hidden layer."""
    return 256 if REGISTRY[dataset].kind == "images" else 64


def check(config: Config) -> Config:
    """Return the config, or raise SettingError."""
    elsewhere = "in the app (glassnet train takes more)"
    if max(config.hidden, default=0) > widest(config.dataset):
        raise SettingError("hidden", f"can be at most {widest(config.dataset)} a layer {elsewhere}")
    if config.steps > MOST_STEPS:
        raise SettingError("steps", f"can be at most {MOST_STEPS:,} {elsewhere}")
    if config.batch_size > LARGEST_BATCH:
        raise SettingError("batch_size", f"can be at most {LARGEST_BATCH:,} {elsewhere}")
    return config
