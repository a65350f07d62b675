"""A neural network from scratch, in NumPy.

To see how it learns, read network.py, losses.py, optimizers.py and training.py, in that order.
"""

from .config import Config
from .dataset import Dataset
from .datasets import load_dataset
from .diagnosis import diagnose
from .network import Network, backward, forward
from .presets import preset
from .runs import Run, fit
from .sweeps import sweep
from .training import Snapshot, train

__all__ = [
    "Config",
    "Dataset",
    "Network",
    "Run",
    "Snapshot",
    "backward",
    "diagnose",
    "fit",
    "forward",
    "load_dataset",
    "preset",
    "sweep",
    "train",
]
