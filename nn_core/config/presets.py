"""Named configs: each data set's defaults, and the classic networks."""

from typing import Any

from ..datasets import REGISTRY
from . import DATA_SETTINGS, SETTINGS, Config
from .kinds import SettingError, quoted

DEFAULTS = {name: Config(dataset=name, **source.defaults) for name, source in REGISTRY.items()}
_MNIST = DEFAULTS["mnist"]
_CONV: dict[str, Any] = {"optimizer": "adam", "decay": "linear", "batch_size": 64}

PRESETS = {
    "moons": DEFAULTS["moons"],
    "mnist": _MNIST,
    "moons-hinge": Config(
        points=200,
        noise=0.05,
        hidden=(5,),
        init="mixed",
        loss="hinge",
        learning_rate=0.01,
        batch_size=1,
        batch_order="random",
        steps=20_000,
    ),
    "softmax-plain": _MNIST.replace(
        init="uniform", learning_rate=0.5, batch_order="ordered", steps=1000
    ),
    "softmax-l2": _MNIST.replace(
        pixels="raw",
        init="zeros",
        bias=False,
        learning_rate=1e-5,
        l2=0.5,
        batch_size=256,
        batch_order="random",
        steps=250,
    ),
    "mnist-best": _MNIST.replace(
        hidden=(256, 256),
        distortion=1.0,
        optimizer="momentum",
        learning_rate=0.18,
        decay="linear",
        l2=7e-5,
        batch_size=256,
        steps=5000,
    ),
    "mnist-conv": _MNIST.replace(
        conv=(8, 16), hidden=(64,), learning_rate=0.01, steps=700, **_CONV
    ),
    "mnist-conv-best": _MNIST.replace(
        conv=(16, 32),
        hidden=(256,),
        distortion=0.8,
        styles=0.25,
        dropout=0.1,
        learning_rate=0.004,
        steps=12_000,
        **_CONV,
    ),
    "fashion-conv": DEFAULTS["fashion"].replace(
        conv=(16, 32), hidden=(256,), dropout=0.2, learning_rate=0.004, steps=7000, **_CONV
    ),
}
# Each preset's title, and a line that says what it is.
PRESET_TITLES = {
    "moons": ("Two moons", "Eight hidden nodes separate two classes."),
    "mnist": ("Digits, no hidden layer", "Its weight images are the easiest to read."),
    "moons-hinge": ("Moons with hinge loss", "Five hidden nodes, which often get stuck."),
    "softmax-plain": ("Softmax regression", "It reads digits, from random initial weights."),
    "softmax-l2": ("Softmax with L2 regularisation", "It reads digits from unscaled pixels."),
    "mnist-best": ("Digits, two hidden layers", "A dense network of 512 hidden nodes."),
    "mnist-conv": ("Digits, small convolutional network", "It is quick enough to watch."),
    "mnist-conv-best": (
        "Digits, large convolutional network",
        "The most accurate, and the slowest.",
    ),
    "fashion-conv": ("Clothes, convolutional network", "It learns Fashion-MNIST, with dropout."),
}


def preset(name: str = "moons", /, **settings: Any) -> Config:
    """The config of a preset, or a data set's defaults, with any settings changed."""
    known = PRESETS | DEFAULTS
    if name not in known:
        raise SettingError("preset", f"must be one of {', '.join(known)}, not {quoted(name)}")
    config = known[name]
    dataset = SETTINGS["dataset"].check(settings.get("dataset", config.dataset))
    if dataset != config.dataset:  # keep the network and its training, on the other data's recipe
        settings = {key: getattr(DEFAULTS[dataset], key) for key in DATA_SETTINGS} | settings
    return config.replace(**settings)
