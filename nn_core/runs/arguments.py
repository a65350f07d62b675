"""The ways in which `fit` and `sweep` can be given their examples."""

from collections.abc import Callable
from typing import Any

from ..config import Config
from ..config.kinds import quoted
from ..config.presets import DEFAULTS
from ..datasets import Dataset, load_dataset
from ..refusal import Refusal


def examples_for(
    config: Any, data: Any, y: Any, target: Any, task: str
) -> tuple[Config, Callable[[Config], Dataset]]:
    """The config to train, and the function that gives its examples."""
    if isinstance(config, str):
        raise Refusal(f"give a config or some data, not {quoted(config)}: try preset(NAME)")
    if not isinstance(config, Config):
        if y is not None or isinstance(data, Config):
            raise Refusal("give the config first, and then x and y")
        config, data, y = DEFAULTS["table"], config, data
    if data is None or isinstance(data, Dataset):
        if y is not None or target is not None or task != "auto":
            raise Refusal("y, target and task go with arrays or a DataFrame of your own")
        return config, (lambda _: data) if data else load_dataset
    from ..tables.arrays import Examples  # which needs more than NumPy

    examples = Examples(data, y, target, task)
    return examples.suited(config), examples.dataset
