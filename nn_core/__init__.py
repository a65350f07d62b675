"""A neural network from scratch, in NumPy.

To see how it learns, read network.py, losses.py, optimizers.py and training.py, in that order.
"""

from .config import Config
from .dataset import Dataset
from .datasets import load_dataset
from .network import Network, backward, forward
from .presets import preset
from .runs import Run, fit
from .training import Snapshot, train

__all__ = [
    "Config",
    "Dataset",
    "Network",
    "Run",
    "Snapshot",
    "backward",
    "fit",
    "forward",
    "load_dataset",
    "preset",
    "train",
]
