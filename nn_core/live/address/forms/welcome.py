"""What a newcomer reads first on the Train page: its headline, and the data sets by kind."""

from collections.abc import Mapping

from nn_core.config import SETTINGS, Config
from nn_core.datasets import REGISTRY

from .fields import Field, View

_GROUPS = ("Start here", "Classification", "Regression", "Your own data")
_LEADING = ("moons", "mnist")
_UNLISTED = {"shapes"}  # a lesson or a link leads to it, so that the first screen stays calm
_COUNTS = {2: "two", 3: "three", 4: "four", 5: "five"}


def _group_of(name: str) -> str:
    source = REGISTRY[name]
    if name in _LEADING:
        return "Start here"
    if source.is_own or name == "painted":
        return "Your own data"
    return "Regression" if source.classes == () else "Classification"


def dataset_picker(config: Config, labels: Mapping[str, str]) -> Field:
    labels = {name: labels[name] for name in labels if name not in _UNLISTED - {config.dataset}}

    def part(group: str) -> Field:
        options = [(name, label) for name, label in labels.items() if _group_of(name) == group]
        return Field("datasets", group, group, options=options)

    parts, label = [part(group) for group in _GROUPS], SETTINGS["dataset"].label
    options = [option for each in parts for option in each.options]
    return Field(
        "datasets", "dataset", label, config.dataset, options, parts=parts, unlabelled=True
    )


def _task(config: Config) -> str:
    source = config.source
    if source.task:
        return source.task
    if source.classes == ():
        return "fit the points" if source.kind == "curve" else "predict each point’s value"
    return f"tell {_COUNTS[config.classes]} kinds of point apart"


def welcome(config: Config, has_sliders: bool, offers_tour: bool) -> View:
    next_move = "Move a slider below." if has_sliders else ""
    options = {
        "headline": f"This is a neural network, learning to {_task(config)}.",
        "sentence": f"It learns from its mistakes, by backpropagation. {next_move}".strip(),
        "offersTour": offers_tour,
    }
    return View("train/welcome", options)
