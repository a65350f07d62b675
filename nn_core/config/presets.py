"""Named configs: each data set's defaults, and the classic networks."""

from typing import Any

from ..datasets import REGISTRY
from . import SETTINGS, Config
from .kinds import SettingError, quoted

DEFAULTS = {name: Config(dataset=name, **source.defaults) for name, source in REGISTRY.items()}
_MNIST = DEFAULTS["mnist"]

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
}


def preset(name: str = "moons", /, **settings: Any) -> Config:
    """The config of a preset, or a data set's defaults, with any settings changed."""
    known = PRESETS | DEFAULTS
    if name not in known:
        raise SettingError("preset", f"must be one of {', '.join(known)}, not {quoted(name)}")
    config = known[name]
    dataset = SETTINGS["dataset"].check(settings.get("dataset", config.dataset))
    if dataset != config.dataset:  # keep the network and its training, on the other data's recipe
        recipe = [key for key, setting in SETTINGS.items() if setting.datasets is not None]
        settings = {key: getattr(DEFAULTS[dataset], key) for key in recipe} | settings
    return config.replace(**settings)
