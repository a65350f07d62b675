"""What the browser needs to draw a run: a scene, sent once, and arrays for each frame.

There are three kinds of scene. A "plane" gets the weights and runs the network itself; "images"
(MNIST) and "columns" (a wider table) get finished pictures.
"""

from functools import cached_property
from typing import Any

import numpy as np

from nn_core import Config, Dataset, Network
from nn_core.arrays import Array
from nn_core.config import PLANAR
from nn_core.datasets import MNIST_CREDIT, place_points
from nn_core.runs.explanations import class_examples, class_images
from nn_core.runs.scoring import SAMPLE, class_scores, confusion, probabilities, sample, scores_for

FIRST_LAYER_TILES = 30
DIGITS_SHOWN = 20
PACE = {"plane": 6, "images": 2, "columns": 4}  # frames played a second; the browser eases between


def flat_weights(network: Network) -> Array:
    """Each layer's weights, row by row, and then its biases: the order static/network.js reads."""
    layers = zip(network.weights, network.biases, strict=True)
    return np.concatenate([array.ravel() for layer in layers for array in layer])


def quantise(images: Array, saturate: bool = True) -> tuple[Array, float]:
    """Images as int8, and the value that 127 stands for.

    With `saturate`, the few most extreme pixels are clipped so that the rest are not washed out.
    """
    limit = float(np.abs(images).max())
    if saturate:
        limit = min(limit, 3.5 * float(np.sqrt((images**2).mean())))
    if not 1e-30 < limit < np.inf:
        return np.zeros(images.shape, np.int8), 0.0
    return np.rint(images * (127 / limit)).clip(-127, 127).astype(np.int8), limit


class Pictures:
    """Draws any network on one data set."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.kind = "plane" if data.plane else "images" if data.is_images else "columns"
        self.pace = PACE[self.kind]
        self._drawn: Array | None = None

    @cached_property
    def _examples(self) -> list[Array]:
        return class_examples(self.data)

    def scene(self, config: Config) -> tuple[dict[str, Any], dict[str, Array]]:
        data = self.data
        scene: dict[str, Any] = {
            "kind": self.kind,
            "pace": self.pace,
            "dataset": config.dataset,
            "classes": data.classes,
            "inputs": data.input_names,
            "target": [data.target_name, data.target_centre, data.target_spread],
            "rows": [len(data.x_train), len(data.x_test)],
            "sample": SAMPLE,
            "loss": config.loss,
            "activation": config.activation,
        }
        if data.is_images:
            digits = {"digits": data.x_test[:DIGITS_SHOWN], "labels": data.y_test[:DIGITS_SHOWN]}
            return scene | {"credit": MNIST_CREDIT}, digits
        if not data.plane:
            return scene, {"truth": sample(data.y_test, 300).astype(np.float32)}
        names = ("bounds", "axes", "features", "centre", "spread")
        scene["plane"] = {name: getattr(data.plane, name) for name in names}
        if self._drawn is None:
            self._drawn = self._points(config)
        return scene, {"points": self._drawn}

    def _points(self, config: Config) -> Array:
        """A row for each point drawn: x1, x2, answer, 1 if training, its number for edits."""
        data = self.data
        if config.dataset in PLANAR:
            return np.column_stack(place_points(config)[:4]).astype(np.float32)
        assert data.plane
        parts = [(data.plane.train, data.y_train, 1), (data.plane.test, data.y_test, 0)]
        rows = [
            np.column_stack([sample(points), sample(y), np.full((len(sample(y)), 2), training)])
            for points, y, training in parts
        ]
        return np.concatenate(rows).astype(np.float32)

    @np.errstate(all="ignore")  # the last frame before diverging may overflow
    def thumbnail(self, network: Network) -> dict[str, Array]:
        """The main picture alone."""
        if self.kind == "plane":
            return {"weights": flat_weights(network)}
        tiles, limit = quantise(class_images(network, self._examples), self.kind == "images")
        return {"tiles": tiles, "limit": np.array([limit], np.float32)}

    @np.errstate(all="ignore")
    def frame(self, network: Network) -> dict[str, Array]:
        arrays, data = self.thumbnail(network), self.data
        if self.kind == "images":
            odds = probabilities(scores_for(network, data, data.x_test[:DIGITS_SHOWN]))
            arrays["guesses"] = odds.argmax(axis=1).astype(np.uint8)
            arrays["odds"] = odds.max(axis=1)
            if len(network.weights) > 1:
                arrays["nodes"], limit = quantise(network.weights[0].T[:FIRST_LAYER_TILES])
                arrays["nodeLimit"] = np.array([limit], np.float32)
        elif self.kind == "columns" and data.classes:
            guesses = class_scores(scores_for(network, data, sample(data.x_test))).argmax(axis=1)
            counts = confusion(sample(data.y_test), guesses, len(data.classes))
            arrays["confusion"] = counts.astype(np.int32)
        elif self.kind == "columns":
            arrays["predicted"] = scores_for(network, data, sample(data.x_test, 300))[:, 0]
        return arrays
