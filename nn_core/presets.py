"""Named configs: each data set's defaults, and the classic networks."""

from typing import Any

from .config import SETTINGS, Config
from .settings import SettingError, quoted

_MNIST = Config(dataset="mnist", hidden=(), learning_rate=0.2, batch_size=100, steps=3000)

DEFAULTS = {
    "moons": Config(),
    "mnist": _MNIST,
    "circles": Config(dataset="circles", noise=0.08, learning_rate=0.1),
    "xor": Config(dataset="xor", noise=0.05, learning_rate=0.1),
    "spiral": Config(
        dataset="spiral",
        points=600,
        noise=0.05,
        hidden=(16, 16),
        optimizer="adam",
        learning_rate=0.01,
        batch_size=30,
    ),
    "blobs": Config(dataset="blobs", classes=3, noise=0.2, learning_rate=0.05),
    "slope": Config(dataset="slope", noise=0.1, loss="squared", learning_rate=0.05),
    "hills": Config(
        dataset="hills",
        points=600,
        noise=0.05,
        loss="squared",
        hidden=(16, 16),
        activation="tanh",
        optimizer="adam",
        learning_rate=0.005,
        batch_size=30,
    ),
    "painted": Config(dataset="painted", train_share=0.8, hidden=(16,), learning_rate=0.1),
    "table": Config(
        dataset="table", train_share=0.8, hidden=(16,), learning_rate=0.05, l2=1e-4, batch_size=32
    ),
}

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
