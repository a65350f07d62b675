"""The examples that a network learns from. registry.py lists every data set."""

from ..moved import attributes_of
from .dataset import FEATURES, Curve, Dataset, Level, Plane, accuracy, class_targets
from .mnist import MNIST_CREDIT, MNIST_FILE
from .patterns import REACH
from .registry import REGISTRY, Source, load_dataset, place_points

__all__ = [
    "FEATURES",
    "MNIST_CREDIT",
    "MNIST_FILE",
    "REACH",
    "REGISTRY",
    "Curve",
    "Dataset",
    "Level",
    "Plane",
    "Source",
    "accuracy",
    "class_targets",
    "load_dataset",
    "place_points",
]

__getattr__ = attributes_of(__name__)
