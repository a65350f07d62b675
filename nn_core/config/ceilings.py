"""The app's limits on a run. Its server is shared, so they are lower than the engine's."""

from ..datasets import REGISTRY
from . import Config
from .kinds import SettingError

MOST_STEPS = 100_000
LARGEST_BATCH = 1024
# A step of a convolution is long, and a worker can turn to someone else only between steps.
MOST_FILTERS = 32
MOST_CONV_STEPS = 20_000
LARGEST_CONV_BATCH = 128
MOST_PINS = 5
TABLE_BYTES = 30_000_000  # these two are the command line's limits as well
TABLE_ROWS = 500_000
MOST_SWEEP_VALUES = 6


def widest(dataset: str) -> int:
    """The most nodes in one hidden layer."""
    return 256 if REGISTRY[dataset].kind == "images" else 64


def most_steps(config: Config) -> int:
    return MOST_CONV_STEPS if config.conv else MOST_STEPS


def most(config: Config) -> dict[str, int]:
    """The most steps, and the largest batch, by the names of those settings."""
    batch = LARGEST_CONV_BATCH if config.conv else LARGEST_BATCH
    return {"steps": most_steps(config), "batch_size": batch}


def check(config: Config) -> Config:
    """Return the config, or raise SettingError."""
    elsewhere = "in the app (glassnet train allows more)"
    if max(config.hidden, default=0) > widest(config.dataset):
        raise SettingError("hidden", f"can be at most {widest(config.dataset)} a layer {elsewhere}")
    if max(config.conv, default=0) > MOST_FILTERS:
        raise SettingError("conv", f"can be at most {MOST_FILTERS} a layer {elsewhere}")
    for name, limit in most(config).items():
        if getattr(config, name) > limit:
            when = "with filters " * bool(config.conv)
            raise SettingError(name, f"can be at most {limit:,} {when}{elsewhere}")
    return config
