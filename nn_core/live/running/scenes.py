"""What the browser needs to draw a run: a scene, sent once, and arrays for each frame.

There are four kinds of scene. A "plane" and a "curve" (one input) get the weights, and run the
network themselves; "images" and "columns" (a wider table) get finished pictures. Where there are
validation rows, those pictures are of them, and never of the test rows.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from nn_core.activations import ACTIVATIONS
from nn_core.arrays import Array
from nn_core.config import DATA_SETTINGS, Config
from nn_core.config.controls import layers_text
from nn_core.config.presets import DEFAULTS, PRESETS
from nn_core.datasets import FEATURES, Dataset, load_dataset, place_points
from nn_core.losses import LOSSES
from nn_core.network import Network, weight_shapes
from nn_core.runs.explanations import class_examples, class_images, hides_in_start, learned_weights
from nn_core.runs.scoring import (
    class_scores,
    confusion,
    probabilities,
    sample,
    sample_size,
    scores_for,
)
from nn_core.tracing import for_drawing, traced

FIRST_LAYER_TILES = 30
DIGITS_SHOWN = 20
# Frames played a second. The browser interpolates between them.
PACE = {"plane": 6, "curve": 6, "images": 2, "columns": 4}
RAW = "raw:"  # begins the names of the arrays that the switch for raw values puts in place
KEPT = "kept:"  # begins the names of those that stay on the server

Filters = list[tuple[Array, Array]]  # each convolution's weights and biases


def flat_weights(network: Network) -> Array:
    """Each layer's weights, row by row, and then its biases: as static/lib/network.js reads."""
    layers = zip(network.weights, network.biases, strict=True)
    return np.concatenate([array.ravel() for layer in layers for array in layer])


def network_from(flat: Array, like: Network) -> Network:
    """The reverse of `flat_weights`."""
    shapes = [array.shape for pair in zip(like.weights, like.biases, strict=True) for array in pair]
    parts = np.split(flat, np.cumsum([np.prod(shape) for shape in shapes])[:-1])
    arrays = [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]
    return like.with_parameters(arrays[::2] + arrays[1::2])


def stacked_by_name(records: Sequence[dict[str, Array]]) -> dict[str, Array]:
    """Like records as one array for each name, with a row for each record."""
    return {name: np.stack([each[name] for each in records]) for name in (records or [{}])[0]}


def records_from(arrays: dict[str, Array]) -> list[dict[str, Array]]:
    """The reverse of `stacked_by_name`."""
    return [dict(zip(arrays, rows, strict=True)) for rows in zip(*arrays.values(), strict=True)]


def quantise(images: Array, saturate: bool = True) -> tuple[Array, Array]:
    """Images as int8, and the value that 127 stands for.

    With `saturate`, the few most extreme pixels are clipped so that the rest are not washed out.
    """
    limit = float(np.abs(images).max())
    if saturate:
        limit = min(limit, 3.5 * float(np.sqrt((images**2).mean())))
    if not 1e-30 < limit < np.inf:
        return np.zeros(images.shape, np.int8), np.zeros(1, np.float32)
    tiles = np.rint(images * (127 / limit)).clip(-127, 127).astype(np.int8)
    return tiles, np.array([limit], np.float32)


def looking(arrays: dict[str, Array], raw: bool) -> dict[str, Array]:
    """A frame's arrays, showing either the raw weights or their change since initialization."""
    learned = {name: array for name, array in arrays.items() if not name.startswith((RAW, KEPT))}
    return learned | {name: arrays.get(RAW + name, learned[name]) for name in learned if raw}


def tiles_label(arrays: dict[str, Array], raw: bool) -> str:
    """A label for what has been subtracted from a frame's weight images, or "" if nothing has."""
    if raw or "left" not in arrays:
        return ""
    part = "" if arrays["left"] == 1 else "what is left of the "
    return f"current minus {part}initial weights"


def _kept_filters(network: Network) -> dict[str, Array]:
    """Each convolution's weights stacked on its biases, as float16 to halve their size."""
    return {
        f"{KEPT}{at}": np.vstack([network.weights[at], network.biases[at]]).astype(np.float16)
        for at in range(network.convolutions)
    }


def filters_in(arrays: dict[str, Array]) -> Filters:
    """The filters that a frame has stored: each convolution's weights and biases."""
    layers = [array.astype(np.float32) for name, array in arrays.items() if name.startswith(KEPT)]
    return [(layer[:-1], layer[-1:]) for layer in layers]


def _weight_counts(config: Config, data: Dataset) -> dict[str, Any]:
    """How many weights this network, its filters and the best dense network have, biases aside."""
    inputs, outputs = data.x_train.shape[1], data.outputs(config.loss)
    shapes = weight_shapes((inputs, *config.widths, outputs), len(config.conv))
    own, dense = np.prod(shapes, axis=1), (inputs, *PRESETS["mnist-best"].hidden, outputs)
    return {
        "all": own.sum(),
        "inFilters": own[: len(config.conv)].sum(),
        "dense": np.prod(weight_shapes(dense), axis=1).sum(),
        "denseLayers": layers_text(dense),
    }


def part_facts(config: Config) -> dict[str, Any]:
    """What the browser needs to know about the activation function and the loss function."""
    activation, loss = ACTIVATIONS[config.activation], LOSSES[config.loss]
    return {
        "activationFacts": {
            "formula": for_drawing(activation.apply),
            "label": activation.label,
            "bound": activation.bound,
            "stuck": "dead" if activation.can_die else activation.limits and "saturated",
        },
        "lossFacts": {
            "margin": loss.margin,
            "logOdds": loss.log_odds,
            "isProbability": bool(loss.probability),
        },
    }


class Scenery:
    """One data set, with the methods that make the scene and frames for any network on it."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        kinds = {"plane": data.plane, "curve": data.curve, "images": data.is_images}
        self.kind = next((kind for kind, has in kinds.items() if has), "columns")

    @cached_property
    def _examples(self) -> list[Array]:
        return class_examples(self.data.without_test())

    @cached_property
    def _spreads(self) -> Array:
        return self.data.inputs(self.data.x_train).std(axis=0)

    @property
    def _numbered_inputs(self) -> list[str]:
        count = 0 if self.data.is_images else self.data.x_train.shape[1]
        return [f"input {number + 1}" for number in range(count)]

    def scene(self, config: Config) -> tuple[dict[str, Any], dict[str, Array]]:
        data = self.data.without_test()
        scene: dict[str, Any] = {
            "kind": self.kind,
            "pace": PACE[self.kind],
            "dataset": config.dataset,
            "classes": data.classes,
            "inputs": data.input_names or self._numbered_inputs,
            "target": [data.target_name, data.target_centre, data.target_spread],
            "rows": [len(y) for y in (data.y_train, self.data.y_test, self.data.y_validation)],
            "judgedOn": self.data.judged_on,
            "sample": sample_size(data),
            "loss": config.loss,
            "activation": config.activation,
            **part_facts(config),
            "bias": config.bias,
            "hand": config.hand,
        }
        if data.is_images:
            labels = data.y_test[:DIGITS_SHOWN].astype(np.uint8)
            digits = {"digits": data.x_test[:DIGITS_SHOWN], "labels": labels}
            if config.conv:
                scene |= {"conv": config.conv, "weightCounts": _weight_counts(config, data)}
            scene |= {"channels": data.channels, "isPictures": data.is_standardised}
            return scene | {"credit": config.source.credit}, digits
        if curve := data.curve:  # drawn as a plane whose x2 is the target, which is not an input
            scene["plane"] = {"bounds": curve.bounds, "axes": curve.axes, "features": ["x1"]}
            scene["plane"] |= {"centre": [curve.centre, 0], "spread": [curve.spread, 1]}
            scene["plane"]["formulas"] = [traced(FEATURES["x1"][1], 2)]
            scene["inputs"] = (curve.input_name,)
            return scene, {"points": self._points(config)}
        if not data.plane:
            scene["matrixRows"] = len(sample(data.y_test, sample_size(data)))
            return scene, {"truth": sample(data.y_test, 300).astype(np.float32)}
        names = ("bounds", "axes", "features", "centre", "spread")
        scene["plane"] = {name: getattr(data.plane, name) for name in names}
        scene["plane"]["formulas"] = [traced(FEATURES[name][1], 2) for name in data.plane.features]
        return scene, {"points": self._points(config)}

    def _points(self, config: Config) -> Array:
        """A row for each point drawn: x1, x2, target, its part, its number for edits.

        The parts are 0 for test, 1 for training and 2 for validation.
        """
        data = self.data
        if config.source.kind == "points":
            return np.column_stack(place_points(config)[:4]).astype(np.float32)
        places, rows = data.plane or data.curve, []
        for name, part in (("train", 1), ("test", 0), ("validation", 2)):
            x, y = (getattr(places, name), getattr(data, f"y_{name}"))
            columns = [x, y, y] if data.curve else [x, y]
            drawn = np.column_stack([*columns, np.full((len(y), 2), part)])
            rows.append(sample(drawn, 2000) if data.curve else sample(drawn))
        return np.concatenate(rows).astype(np.float32)

    def _tiles(self, network: Network, first: Array, nodes: bool) -> dict[str, Array]:
        images = class_images(network, self._examples, first)
        if self.kind == "columns" and not (self.data.classes or self.data.preparation):
            images = images * self._spreads  # it is shown for one standard deviation of each input
        arrays = dict(zip(("tiles", "limit"), quantise(images, self.kind == "images"), strict=True))
        if nodes and network.convolutions:
            by_channel = first.reshape(-1, self.data.channels, first.shape[1]).T
            arrays["nodes"], arrays["nodeLimit"] = quantise(
                by_channel.reshape(first.T.shape), False
            )
        elif nodes and len(network.weights) > 1:
            arrays["nodes"], arrays["nodeLimit"] = quantise(first.T[:FIRST_LAYER_TILES])
        return arrays

    @np.errstate(all="ignore")  # the last frame before diverging may overflow
    def thumbnail(
        self, config: Config, network: Network, start: Network, nodes: bool = False
    ) -> dict[str, Array]:
        """The main picture alone. Weight images show the change since the network `start`."""
        if self.kind in ("plane", "curve"):
            return {"weights": flat_weights(network)}
        if self.kind == "columns" or not hides_in_start(start):
            return self._tiles(network, network.weights[0], nodes)
        penalised = bool(config.l1 or config.l2 or any(l2 for *_, l2 in config.changes))
        learned, share = learned_weights(network, start, self._examples, penalised)
        return self._tiles(network, learned, nodes) | {"left": np.array([share], np.float32)}

    @np.errstate(all="ignore")
    def frame(self, config: Config, network: Network, start: Network) -> dict[str, Array]:
        arrays = self.thumbnail(config, network, start, self.kind == "images")
        data = self.data.without_test()
        if "left" in arrays:
            raw = self._tiles(network, network.weights[0], nodes=True)
            arrays |= {RAW + name: array for name, array in raw.items()}
        if self.kind == "images":
            scores = scores_for(network, data, data.x_test[:DIGITS_SHOWN])
            arrays["guesses"] = class_scores(scores).argmax(axis=1).astype(np.uint8)
            arrays["odds"] = probabilities(scores, config.loss).max(axis=1)
            arrays |= _kept_filters(network)
        elif self.kind == "columns" and data.classes:
            x, y = (sample(each, sample_size(data)) for each in (data.x_test, data.y_test))
            guesses = class_scores(scores_for(network, data, x)).argmax(axis=1)
            counts = confusion(y, guesses, len(data.classes))
            arrays["confusion"] = counts.astype(np.int32)
        elif self.kind == "columns":
            arrays["predicted"] = scores_for(network, data, sample(data.x_test, 300))[:, 0]
        return arrays


@lru_cache(maxsize=16)
def _built_in(dataset: str, *values: Any) -> Scenery:
    settings = dict(zip(DATA_SETTINGS, values, strict=True))
    return Scenery(load_dataset(DEFAULTS[dataset].replace(**settings)))


def scenery_for(config: Config, own: Scenery | None) -> Scenery:
    """The visitor's own data if given, or else the config's data set. Call it in a worker."""
    return own or _built_in(*config.data_key)
