"""Runs are repeatable, so visitors share them. A visitor's own table never comes in here."""

import threading
from collections import OrderedDict
from functools import lru_cache
from weakref import WeakValueDictionary

from nn_core import Config, load_dataset
from nn_core.config import SETTINGS
from nn_core.config.presets import DEFAULTS

from .live import LiveRun
from .pictures import Pictures

MOST_BYTES = 48 * 2**20

_lock = threading.Lock()
_runs: OrderedDict[Config, tuple[LiveRun, int]] = OrderedDict()  # least recently asked for first
_making: WeakValueDictionary[Config, threading.Lock] = WeakValueDictionary()
_RECIPE = [name for name, setting in SETTINGS.items() if setting.datasets is not None]


@lru_cache(maxsize=16)
def _pictures(recipe: Config) -> Pictures:
    return Pictures(load_dataset(recipe))


def shared_pictures(config: Config) -> Pictures:
    """A built-in data set, made once for every run that uses it."""
    recipe = DEFAULTS[config.dataset].replace(**{name: getattr(config, name) for name in _RECIPE})
    with _lock:  # or a class that arrives together would each load MNIST
        return _pictures(recipe)


def shared_run(config: Config, shorter: LiveRun | None = None) -> LiveRun:
    with _lock:
        making = _making.setdefault(config, threading.Lock())
    with making:  # the first to ask makes the run, and the rest find it made
        return _find_or_make(config, shorter)


def _find_or_make(config: Config, shorter: LiveRun | None) -> LiveRun:
    with _lock:
        if config in _runs:
            _runs.move_to_end(config)
            return _runs[config][0]
    run = LiveRun(config, shared_pictures(config), shorter)
    with _lock:
        _runs[config] = run, run.size
        held = sum(size for _, size in _runs.values())
        while held > MOST_BYTES:
            held -= _runs.popitem(last=False)[1][1]
    return run
