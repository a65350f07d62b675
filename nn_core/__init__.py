"""A neural network from scratch, in NumPy.

To see how it learns, read layers.py, network.py, losses.py and training.py, in that order.
"""

import sys

from . import moved
from .config import Config
from .config.presets import preset
from .datasets import Dataset, load_dataset
from .network import Network, backward, forward
from .own.checking import check_gradients
from .own.decorators import activation, loss, optimizer
from .own.steps import using
from .refusal import Refusal
from .runs import Run, fit
from .runs.diagnosis import diagnose
from .runs.sweeps import sweep
from .training import Snapshot, step, train

__all__ = [
    "Config",
    "Dataset",
    "Network",
    "Refusal",
    "Run",
    "Snapshot",
    "activation",
    "backward",
    "check_gradients",
    "diagnose",
    "fit",
    "forward",
    "load_dataset",
    "loss",
    "optimizer",
    "preset",
    "step",
    "sweep",
    "train",
    "using",
]

sys.meta_path.append(moved.OldNames())
__getattr__ = moved.attributes_of(__name__)
