"""A Config is everything that decides a run: the same Config always gives the same weights.

Each setting is declared here once. Validation, flags, links and controls all derive from it.
"""

import dataclasses
import hashlib
import math
from dataclasses import dataclass
from typing import Any

from ..activations import ACTIVATIONS
from ..datasets import FEATURES, REGISTRY, Source, class_targets
from ..initialization import INITIALIZATIONS
from ..losses import LOSSES
from ..network import weight_shapes
from ..optimizers import OPTIMIZERS
from ..own.functions import OwnFunction
from ..parts import Parts, Pinned
from .kinds import Choice, Kind, Number, Record, Setting, SettingError, Several, Switch
from .maths import BUILT_IN, Maths

DATASETS = {name: source.label for name, source in REGISTRY.items()}
PLANAR = tuple(name for name, source in REGISTRY.items() if source.kind == "points")
GENERATED = tuple(name for name in PLANAR if "points" in REGISTRY[name].settings)
SURFACES = tuple(name for name in PLANAR if REGISTRY[name].classes == ())
# The settings that can name a part of the user's own.
PARTS: dict[str, Parts[Any]] = {"activation": ACTIVATIONS, "loss": LOSSES, "optimizer": OPTIMIZERS}

LARGEST_CONV_BATCH = 1024  # every example's feature maps are in memory at once

_RATE = Number(1e-12, 1e12)
_LAMBDA = Number(0, 1e6)
_STEPS = Number(1, 1_000_000, whole=True)
_SEED = Number(0, 2**32 - 1, whole=True)
_PLACE = Number(-10, 10)
_EDIT = {
    "step": Number(0, 1_000_000, whole=True),
    "layer": Number(1, 9, whole=True),
    "from": Number(0, 10_000, whole=True),
    "to": Number(1, 1024, whole=True),
    "value": Number(-1e6, 1e6),
}


def suits_regression(loss: str) -> bool:
    """The other built-in loss functions need classes. What a user's own needs is up to them."""
    return loss == "squared" or loss not in LOSSES.built_in


def _setting(default: Any, label: str, help: str, kind: Kind) -> Any:
    return dataclasses.field(default=default, metadata={"label": label, "help": help, "kind": kind})


@dataclass(frozen=True, kw_only=True)
class Config:
    """The defaults are those of `moons`; `preset` gives any other data set's."""

    # The data
    dataset: str = _setting("moons", "Data set", "The examples to learn from.", Choice(DATASETS))
    points: int = _setting(
        400,
        "Points",
        "How many examples there are, training and test together.",
        Number(10, 2000, whole=True),
    )
    noise: float = _setting(
        0.12,
        "Noise",
        "Random scatter that moves the examples away from the true pattern.",
        Number(0, 1),
    )
    train_share: float = _setting(
        0.5,
        "Training share",
        "The share of examples in the training set. The rest are the test set.",
        Number(0.1, 0.9),
    )
    validation_share: float = _setting(
        0.0,
        "Validation share",
        "Training examples held out for choosing settings, so the test set stays unseen.",
        Number(0, 0.5),
    )
    stratify: bool = _setting(
        False,
        "Stratified validation",
        "Gives each class the same share of the validation set as of the training set.",
        Switch(),
    )
    scaled: bool = _setting(
        True,
        "Standardise the input",
        "Rescale x to about mean 0 and standard deviation 1. Training takes fewer steps.",
        Switch(),
    )
    classes: int = _setting(
        2,
        "Classes",
        "How many classes, or kinds of point, the network must tell apart.",
        Number(2, 5, whole=True),
    )
    rare_share: float = _setting(
        0.0,
        "Rare class",
        "Class imbalance: the last class's share of the points. 0 makes them all equal.",
        Number(0, 0.2),
    )
    data_seed: int = _setting(
        0,
        "Data seed",
        "The random seed for the data. Change it to get a new sample of examples.",
        _SEED,
    )
    features: tuple[str, ...] = _setting(
        ("x1", "x2"),
        "Input features",
        "The inputs: the numbers that the network is given for each point.",
        Several(Choice({name: label for name, (label, _) in FEATURES.items()}), 7, least=1),
    )
    added: tuple[tuple[float, float, float], ...] = _setting(
        (),
        "Added points",
        "Points of your own, each with its class number or target value.",
        Several(Record({"x1": _PLACE, "x2": _PLACE, "answer": Number(-4, 4)}), 300),
    )
    removed: tuple[int, ...] = _setting(
        (),
        "Removed points",
        "Generated points to leave out, numbered from 0, training ones first.",
        Several(Number(0, 1999, whole=True), 500),
    )
    train_size: int = _setting(
        60_000,
        "Training images",
        "The size of the training set. A small one makes overfitting more likely.",
        Number(10, 60_000, whole=True),
    )
    pixels: str = _setting(
        "unit",
        "Pixel scale",
        "Large inputs give large gradients, so 0 to 255 needs a tiny learning rate.",
        Choice({"unit": "0 to 1", "raw": "0 to 255"}),
    )
    colour: bool = _setting(
        False,
        "Colour",
        "Gives the network red, green and blue channels, in place of one grey channel.",
        Switch(),
    )
    shortcut: float = _setting(
        0.0,
        "Telltale backgrounds",
        "The share of training pictures whose background gives their class away.",
        Number(0, 1),
    )
    distortion: float = _setting(
        0.0,
        "Distortion",
        "Data augmentation: randomly rotates, stretches and shifts each training image.",
        Number(0, 2),
    )
    styles: float = _setting(
        0.0,
        "Other styles",
        "Data augmentation: the share of digits redrawn in other handwriting styles.",
        Number(0, 1),
    )

    # The network
    conv: tuple[int, ...] = _setting(
        (),
        "Filters",
        "Convolution filters. Each learns a small pattern to look for all over an image.",
        Several(Number(1, 64, whole=True), 2, none="0"),
    )
    hidden: tuple[int, ...] = _setting(
        (8,),
        "Hidden nodes",
        "More nodes can fit more complex patterns.",
        Several(Number(1, 1024, whole=True), 6, none="0"),
    )
    activation: str = _setting(
        "relu",
        "Activation function",
        "It is applied to each hidden node's weighted sum.",
        Choice.of(ACTIVATIONS),
    )
    init: str = _setting(
        "auto",
        "Initialization",
        "How the weights are set before training.",
        Choice.of(INITIALIZATIONS),
    )
    bias: bool = _setting(
        True,
        "Biases",
        "A bias is a constant that a node learns to add to its weighted sum.",
        Switch(),
    )
    batch_norm: bool = _setting(
        False,
        "Batch normalisation",
        "Standardises each hidden node's sums over the batch. Helps deep networks train.",
        Switch(),
    )
    seed: int = _setting(
        0, "Random seed", "It fixes the initial weights and the order of the batches.", _SEED
    )
    off: tuple[tuple[int, int], ...] = _setting(
        (),
        "Nodes off",
        "Hidden nodes to switch off after training. Layers and nodes count from 1.",
        Several(
            Record({"layer": Number(1, 6, whole=True), "node": Number(1, 1024, whole=True)}), 384
        ),
    )
    hand: tuple[tuple[int, int, int, int, float], ...] = _setting(
        (),
        "Set by hand",
        "Weights to set after a given step. Nodes count from 1, and from=0 is the bias.",
        Several(Record(_EDIT), 200),
    )

    # The learning
    loss: str = _setting(
        "softmax",
        "Loss function",
        "The number that training tries to make small.",
        Choice.of(LOSSES),
    )
    class_weights: str = _setting(
        "none",
        "Class weights",
        "Balanced weights make each class count equally in the loss, however rare it is.",
        Choice({"none": "None", "balanced": "Balanced"}),
    )
    learning_rate: float = _setting(
        0.2, "Learning rate", "How far each step moves the weights.", _RATE
    )
    l2: float = _setting(0.0, "Lambda (L2)", "L2 regularisation: keeps the weights small.", _LAMBDA)
    l1: float = _setting(
        0.0,
        "L1 penalty",
        "L1 regularisation: pushes the weights that matter least towards zero.",
        _LAMBDA,
    )
    dropout: float = _setting(
        0.0,
        "Dropout",
        "Reduces overfitting: each step, this share of hidden nodes is off at random.",
        Number(0, 0.9),
    )
    optimizer: str = _setting(
        "sgd",
        "Optimizer",
        "The rule that turns gradients into weight updates.",
        Choice.of(OPTIMIZERS),
    )
    momentum: float = _setting(
        0.9,
        "Momentum",
        "The share of the previous weight update that is carried into the next one.",
        Number(0, 0.999),
    )
    decay: str = _setting(
        "none",
        "Learning rate decay",
        "Lowers the learning rate gradually, to reach zero at the end of training.",
        Choice({"none": "None", "linear": "Linear", "cosine": "Cosine"}),
    )
    batch_size: int = _setting(
        10,
        "Batch size",
        "How many examples are in the mini-batch that gives each step its gradient.",
        Number(1, 60_000, whole=True),
    )
    batch_order: str = _setting(
        "shuffled",
        "Batch order",
        "How mini-batches are picked. An epoch is one pass through the training set.",
        Choice(
            {
                "shuffled": "Shuffled each epoch",
                "ordered": "In file order",
                "random": "Random each step",
            }
        ),
    )
    steps: int = _setting(
        3000,
        "Steps",
        "How long to train. Each step updates the weights once, from one mini-batch.",
        _STEPS,
    )
    changes: tuple[tuple[int, float, float], ...] = _setting(
        (),
        "Mid-run changes",
        "A new learning rate and lambda, which apply from a given step onwards.",
        Several(Record({"step": _STEPS, "learning_rate": _RATE, "l2": _LAMBDA}), 20),
    )
    keep: str = _setting(
        "last",
        "Keep",
        "Early stopping keeps the weights from the step with the lowest validation loss.",
        Choice({"last": "The last step", "best": "The best step"}),
    )

    def __post_init__(self) -> None:
        for name, setting in SETTINGS.items():
            value = setting.check(getattr(self, name))
            if not setting.applies_to(self.dataset) and value != getattr(Config, name):
                raise SettingError(name, f"does not apply to the {self.dataset} data set")
            object.__setattr__(self, name, value)
        object.__setattr__(self, "changes", tuple(sorted(self.changes)))

        latest = {edit[:4]: edit for edit in self.hand}
        object.__setattr__(self, "hand", tuple(sorted(latest.values())))

        if self.source.classes == () and not suits_regression(self.loss):
            raise SettingError(
                "loss", f"must be squared: {self.dataset} is regression, with no classes"
            )
        answers = {answer for _, _, answer in self.added}
        if self.dataset not in SURFACES and not answers <= set(range(self.classes)):
            raise SettingError("added", f"points need a class from 0 to {self.classes - 1}")
        if any(number >= self.points for number in self.removed):
            raise SettingError("removed", f"points must be numbered below {self.points}")
        for layer, node in self.off:
            if layer > len(self.hidden) or node > self.hidden[layer - 1]:
                raise SettingError("off", f"names node {layer}:{node}, which this network lacks")
        for _, layer, source, node, _ in self.hand:
            if not self._has_parameter(layer, source, node):
                problem = f"names {layer}:{source}:{node}, which this network lacks"
                raise SettingError("hand", problem)
        if self.conv and min(self.batch_size, self.train_size) > LARGEST_CONV_BATCH:
            raise SettingError("batch_size", f"can be at most {LARGEST_CONV_BATCH:,} with filters")
        if self.batch_norm and not self.bias:
            raise SettingError("batch_norm", "needs biases, since it shifts each node's sum")
        if self.batch_norm and self.batch_size < 2:
            raise SettingError("batch_norm", "needs a batch size of 2 or more, to find a variance")
        if self.keep == "best" and not self.validation_share:
            raise SettingError(
                "keep", "can be best only with a validation share, which early stopping needs"
            )

    def __repr__(self) -> str:
        """The call that makes it. Caches are keyed by this, so it tells any two configs apart."""
        words = [repr(self.dataset)]
        for name in [*SETTINGS][1:]:
            text = repr(value := getattr(self, name))
            if len(text) > 100:
                text = f"<{len(value)} values, {hashlib.sha256(text.encode()).hexdigest()[:16]}>"
            if text != repr(self.source.defaults.get(name, getattr(Config, name))):
                words.append(f"{name}={text}")
        return f"preset({', '.join(words)})"

    @property
    def widths(self) -> tuple[int, ...]:
        """The filters or nodes of every layer but the last."""
        return (*self.conv, *self.hidden)

    @property
    def dropouts(self) -> int:
        """How many layers have dropout before them: each dense layer that follows a hidden one."""
        return len(self.hidden) + bool(self.conv) if self.dropout else 0

    @property
    def is_normalised(self) -> bool:
        """Whether batch normalisation has any layer to act on."""
        return self.batch_norm and bool(self.hidden)

    @property
    def _sizes(self) -> tuple[Any, ...]:
        """The number of inputs, then each layer's width. Own data decides the two ends."""
        source = self.source
        if source.kind == "table":
            return (math.inf, *self.hidden, math.inf)
        inputs = len(self.features) if source.kind == "points" else math.prod(self.example_shape)
        if source.is_own:
            return (inputs, *self.widths, math.inf)
        classes = self.classes if source.classes is None else len(source.classes)
        return (inputs, *self.widths, class_targets(classes, self.loss).shape[1] if classes else 1)

    @property
    def example_shape(self) -> tuple[int, ...]:
        return (3, *self.source.shape) if self.colour else self.source.shape

    def _has_parameter(self, layer: int, source: int, node: int) -> bool:
        shapes = weight_shapes(self._sizes, len(self.conv))
        if layer > len(shapes):
            return False
        inputs, nodes = shapes[layer - 1]
        return 1 - self.bias <= source <= inputs and node <= nodes

    @property
    def source(self) -> Source:
        """The data set's entry in the registry."""
        return REGISTRY[self.dataset]

    def replace(self, **settings: Any) -> "Config":
        """A copy with some settings changed."""
        return dataclasses.replace(self, **settings)

    def with_new_split(self) -> "Config":
        """With any validation set stratified. A link that does not ask for that never gets it."""
        can_be = SETTINGS["stratify"].applies_to(self.dataset)
        return self.replace(stratify=can_be and self.validation_share > 0)

    def for_regression(self) -> "Config":
        """With squared error in place of a loss function that needs classes."""
        return self if suits_regression(self.loss) else self.replace(loss="squared")

    @property
    def maths(self) -> Maths:
        return BUILT_IN

    @property
    def own_pieces(self) -> dict[str, OwnFunction]:
        """The user's functions that `maths` calls, by their kinds: see own/steps.py."""
        return {}

    @property
    def has_own_code(self) -> bool:
        is_own = (parts[getattr(self, kind)].own for kind, parts in PARTS.items())
        return any(is_own) or self.maths is not BUILT_IN

    def pinned(self) -> "Config":
        """With each of the user's own parts tied to its present definition, unless it is tied."""
        return self._tied([kind for kind in PARTS if type(getattr(self, kind)) is not Pinned])

    def renewed(self) -> "Config":
        """With each of the user's own parts tied to its latest definition."""
        return self._tied(list(PARTS))

    def _tied(self, kinds: list[str]) -> "Config":
        names = {kind: PARTS[kind].latest(getattr(self, kind)) for kind in kinds}
        own = {kind: name for kind, name in names.items() if type(name) is Pinned}
        return self.replace(**own) if own else self

    def varied(self, **settings: Any) -> "Config":
        """As `replace`, but edits by hand and early stopping are dropped if they no longer fit."""
        new = self.replace(**{"hand": (), "keep": "last"} | settings)
        shapes = [
            (
                each.dataset,
                each.features,
                each.conv,
                each._sizes,
                each.source.is_own and each.loss,
            )
            for each in (self, new)
        ]
        hand = [edit for edit in self.hand if shapes[0] == shapes[1] and (new.bias or edit[2])]
        keep = self.keep if new.validation_share else "last"
        if not hand and keep == "last":
            return new
        return new.replace(**{"hand": hand, "keep": keep} | settings)

    def hand_for(self, other: "Config") -> list[tuple[int, int, int, int, float]]:
        """The edits by hand whose weights also exist in another network, renumbered for it."""
        if (self.dataset, self.conv, self.colour) != (other.dataset, other.conv, other.colour):
            return []
        outputs = [
            (len(each.hidden), each._sizes[-1], each.source.is_own and each.loss)
            for each in (self, other)
        ]
        shared_layers = min(len(self.widths), len(other.widths)) + (outputs[0] == outputs[1])
        kept = []
        for step, layer, source, node, value in self.hand:
            if layer == 1 and source and self.features != other.features:
                if (feature := self.features[source - 1]) not in other.features:
                    continue
                source = other.features.index(feature) + 1
            if layer <= shared_layers and other._has_parameter(layer, source, node):
                kept.append((step, layer, source, node, value))
        return kept

    @property
    def data_key(self) -> tuple[Any, ...]:
        """A key that is equal for all configs that learn from the same examples."""
        return (self.dataset, *(getattr(self, name) for name in DATA_SETTINGS))

    def text(self, name: str) -> str:
        """One setting's value as a flag or a link writes it."""
        return SETTINGS[name].kind.format(getattr(self, name))

    def differences(self, other: "Config") -> list[str]:
        """The names of the settings in which two configs differ."""
        return [name for name in SETTINGS if getattr(self, name) != getattr(other, name)]


def _datasets_with(name: str) -> tuple[str, ...] | None:
    """The data sets that a setting applies to. None means all: the setting is not about data."""
    return tuple(key for key, source in REGISTRY.items() if name in source.settings) or None


SETTINGS = {
    field.name: Setting(field.name, datasets=_datasets_with(field.name), **field.metadata)
    for field in dataclasses.fields(Config)
}
# The settings that shape the examples. Filters suit only images, but are part of the network.
DATA_SETTINGS = tuple(name for name, each in SETTINGS.items() if each.datasets and name != "conv")
