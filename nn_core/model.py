"""A model is a trained network with all that is needed to use it again, kept in one .npz file.

The file holds float32 arrays and one JSON description, and no pickle: see docs/model-file.md.
"""

import dataclasses
import io
import json
import os
import secrets
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from .arrays import Array
from .config import SETTINGS, Config
from .config.kinds import quoted
from .datasets import class_targets
from .network import Network, forward
from .runs import Run

VERSION = 1
MAX_BYTES = 64_000_000  # of the file, and of its arrays once unpacked
MAX_DESCRIPTION_BYTES = 4_000_000
MAX_CLASSES = 1000

_DESCRIPTION = "glassnet"
_FOREIGN = "this is not a Glassnet model file"
_DAMAGED = "this model file is damaged"
_OVERSIZED = f"this model file is too large: the limit is {MAX_BYTES // 10**6} MB, unpacked"


@dataclass(frozen=True, eq=False)
class Model:
    """The fields after `network` mean what they do in `Dataset`."""

    config: Config
    network: Network
    classes: tuple[str, ...] = ()
    scale: float = 1.0
    input_names: tuple[str, ...] = ()
    target_name: str = ""
    target_centre: float = 0.0
    target_spread: float = 1.0
    preparation: dict[str, Any] | None = None

    @classmethod
    def from_run(cls, run: Run) -> "Model":
        return cls(run.config, run.network, **{name: getattr(run.data, name) for name in _FACTS})

    @property
    def is_images(self) -> bool:
        return self.config.dataset == "mnist"

    def inputs(self, x: Array) -> Array:
        """Rows like those of the data set's x_train, as the network takes them."""
        return x.astype(np.float32) * np.float32(self.scale)

    @np.errstate(all="ignore")
    def scores(self, x: Array) -> Array:
        """The network's scores for rows like those of x_train, (examples, outputs)."""
        scores = forward(self.network, self.inputs(x))[-1]
        if not (np.abs(scores) < 1e37).all():
            raise ValueError("the network's scores overflow: its weights or inputs are too large")
        return scores


def _is_names(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) for name in value)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e308


# What a model remembers of its data set, each with the test that a file's value must pass.
_FACTS: dict[str, Callable[[Any], bool]] = {
    "classes": lambda value: _is_names(value) and len(value) <= MAX_CLASSES,
    "scale": lambda value: _is_number(value) and 0 < value <= 1e6,
    "input_names": _is_names,
    "target_name": lambda value: isinstance(value, str),
    "target_centre": _is_number,
    "target_spread": _is_number,
    "preparation": lambda value: value is None or isinstance(value, dict),
}


def model_bytes(model: Model) -> bytes:
    """The contents of a model's file."""
    description = {"version": VERSION, "settings": dataclasses.asdict(model.config)}
    description |= {name: getattr(model, name) for name in _FACTS}
    arrays: dict[str, Any] = {
        _DESCRIPTION: np.frombuffer(json.dumps(description).encode(), np.uint8)
    }
    for layer, weights in enumerate(model.network.weights):
        arrays[f"weights_{layer}"] = np.ascontiguousarray(weights, "<f4")
        arrays[f"biases_{layer}"] = np.ascontiguousarray(model.network.biases[layer], "<f4")
    file = io.BytesIO()
    np.savez(file, **arrays)
    if file.tell() > MAX_BYTES or arrays[_DESCRIPTION].size > MAX_DESCRIPTION_BYTES:
        raise ValueError("this model is too large to save: it could not be opened again")
    return file.getvalue()


def save_model(model: Model, path: str | os.PathLike[str]) -> None:
    """Write a model's file. If that fails part way, any file already there is left whole."""
    content = model_bytes(model)
    draft = Path(path).parent / f".glassnet-{secrets.token_hex(8)}.tmp"
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None  # the name given
    finally:
        if draft.exists():
            draft.unlink()


def load_model(source: str | os.PathLike[str] | bytes) -> Model:
    """Read a model from a path or from a file's contents. ValueError says what is wrong with it."""
    if not isinstance(source, bytes):
        with open(source, "rb") as file:
            source = file.read(MAX_BYTES + 1)
    archive = _open_archive(source)
    description = _read_description(archive)
    config = _read_config(description.get("settings"))
    facts: dict[str, Any] = {}
    for name, is_valid in _FACTS.items():
        if name not in description or not is_valid(value := description[name]):
            raise ValueError(f"{_DAMAGED}: its {name} entry is missing or wrong")
        facts[name] = tuple(value) if isinstance(value, list) else value

    layers = range(len(config.hidden) + 1)
    weights = tuple(_read_array(archive, f"weights_{layer}", "<f4", 2) for layer in layers)
    biases = tuple(_read_array(archive, f"biases_{layer}", "<f4", 2) for layer in layers)
    model = Model(config, Network(weights, biases, config.activation), **facts)
    _check_fit(model)
    return model


def _open_archive(content: bytes) -> zipfile.ZipFile:
    if len(content) > MAX_BYTES:
        raise ValueError(_OVERSIZED)
    # The second mark opens each entry of a zip's index, which would be costly to list if huge.
    if not content.startswith(b"PK\x03\x04") or content.count(b"PK\x01\x02") > 1000:
        raise ValueError(_FOREIGN)
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except Exception:  # zipfile meets bad bytes with half a dozen kinds of error
        raise ValueError(f"{_DAMAGED} or cut short") from None
    if f"{_DESCRIPTION}.npy" not in archive.namelist():
        raise ValueError(_FOREIGN)
    if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
        raise ValueError(_OVERSIZED)
    return archive


def _read_array(archive: zipfile.ZipFile, name: str, kind: str, axes: int) -> Array:
    """Unlike np.load, this sets no memory aside on the word of an array's header."""
    try:
        entry = archive.getinfo(f"{name}.npy")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError  # zipfile unpacks the other methods without a bound
        with archive.open(entry) as member:
            file = io.BytesIO(member.read(entry.file_size))
        np.lib.format.read_magic(file)
        shape, by_column, dtype = np.lib.format.read_array_header_1_0(file)
        if dtype != np.dtype(kind) or len(shape) != axes or min(shape) < 1:
            raise ValueError
        return np.frombuffer(file.read(), dtype).reshape(shape, order="F" if by_column else "C")
    except Exception:  # as above, and NumPy's header parser adds more
        raise ValueError(f"{_DAMAGED}: its {name} array cannot be read") from None


def _read_description(archive: zipfile.ZipFile) -> dict[str, Any]:
    text = _read_array(archive, _DESCRIPTION, "u1", 1).tobytes()
    if len(text) > MAX_DESCRIPTION_BYTES:
        raise ValueError("this model file's description is too large")
    try:
        description = json.loads(text)
        json.dumps(description, ensure_ascii=False).encode()  # refuses half a surrogate pair
    except (ValueError, RecursionError):
        raise ValueError(f"{_DAMAGED}: its description is not JSON") from None
    version = description.get("version") if isinstance(description, dict) else None
    if type(version) is not int or version < 1:
        raise ValueError(f"{_DAMAGED}: it has no version number")
    if version > VERSION:
        raise ValueError(
            f"this model file is version {quoted(version)}, newer than the version {VERSION} "
            "that this Glassnet reads: upgrade Glassnet"
        )
    return description


def _read_config(settings: Any) -> Config:
    if not isinstance(settings, dict):
        raise ValueError(f"{_DAMAGED}: it has no settings")
    if unknown := sorted(settings.keys() - SETTINGS.keys()):
        raise ValueError(
            f"this model file has a setting, {quoted(unknown[0])}, from a newer Glassnet: upgrade"
        )
    try:
        return Config(**settings)
    except ValueError as error:
        raise ValueError(f"{_DAMAGED}: its setting {error}") from None


def _check_fit(model: Model) -> None:
    """Refuse a model whose parts disagree."""
    config, network, classes = model.config, model.network, len(model.classes)
    if classes == 1 and config.dataset != "table":
        raise ValueError(f"{_DAMAGED}: it names only one class")
    if model.is_images and model.classes != tuple("0123456789"):
        raise ValueError(f"{_DAMAGED}: its classes are not the ten digits")
    inputs = 784 if model.is_images else len(model.input_names) or network.sizes[0]
    if config.dataset not in ("mnist", "table") and inputs != len(config.features):
        raise ValueError(f"{_DAMAGED}: its inputs do not match its features")
    outputs = class_targets(classes, config.loss).shape[1] if classes else 1
    shapes = pairwise((inputs, *config.hidden, outputs))
    for shape, weights, biases in zip(shapes, network.weights, network.biases, strict=True):
        if weights.shape != shape or biases.shape != (1, shape[1]):
            raise ValueError(f"{_DAMAGED}: its weights are not the shape that its settings give")
        if not (np.isfinite(weights).all() and np.isfinite(biases).all()):
            raise ValueError(f"{_DAMAGED}: some of its weights are not finite numbers")
