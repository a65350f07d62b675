"""A model is a trained network with all that is needed to use it again, kept in one .npz file.

The file holds float32 arrays and one JSON description, and no pickle: see docs/architecture.md.
"""

import hashlib
import io
import json
import math
import os
import sys
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeGuard

import numpy as np

from .arrays import Array
from .config import PARTS, SETTINGS, Config
from .config.controls import layers_text
from .config.kinds import quoted
from .config.maths import BUILT_IN
from .datasets import Dataset, class_targets, load_dataset
from .datasets.arriving import Arriving
from .datasets.dataset import standardised
from .network import Network, usual_layers, weight_shapes, with_dropout
from .own.samples import Samples, differing, own_names, samples
from .refusal import Refusal
from .runs import Run
from .runs.scoring import in_chunks

__all__ = ["Model", "load_model", "model_bytes", "save_model"]

# The newest. A file has the lowest version that can hold it: 2 for convolutions, 3 for pictures.
VERSION = 3
MAX_BYTES = 64_000_000  # of the file, and of its arrays once unpacked
MAX_DESCRIPTION_BYTES = 4_000_000
MAX_CLASSES = 1000

# Named only when they are in use, so that the first release can open every file that it could make.
_LATER_SETTINGS = (
    "validation_share",
    "scaled",
    "hand",
    "momentum",
    "keep",
    "styles",
    "conv",
    "dropout",
    "batch_norm",
    "stratify",
    "rare_share",
    "colour",
    "shortcut",
    "class_weights",
)
_DIGITS = tuple("0123456789")
_DESCRIPTION = "glassnet"
_FOREIGN = "this is not a Glassnet model file"
_DAMAGED = "this model file is damaged"
_OVERSIZED = f"this model file is too large: the limit is {MAX_BYTES // 10**6} MB, unpacked"


class MissingPart(Refusal):
    """A model file names a part of the user's own that is not defined."""


@dataclass(frozen=True, eq=False)
class Model:
    """The fields from `classes` to `image_shape` mean what they do in `Dataset`."""

    config: Config
    network: Network
    classes: tuple[str, ...] = ()
    scale: float = 1.0
    input_names: tuple[str, ...] = ()
    target_name: str = ""
    target_centre: float = 0.0
    target_spread: float = 1.0
    preparation: dict[str, Any] | None = None
    image_shape: tuple[int, ...] = ()
    own_data: bool = False  # it learnt from a caller's arrays, which the config cannot make again
    step: int | None = None  # where the run was paused or stopped early, if it was
    redefined: str = ""  # an own part that would now train otherwise than it did for this file
    is_standardised: bool = False  # as in `Dataset`
    pictures_digest: str = ""  # then of its training set, which `export` must be given again

    def __repr__(self) -> str:
        config, layers = self.config, layers_text(self.network.sizes, len(self.config.conv))
        data = "arrays of your own" if self.own_data else config.source.label
        classes = f"{len(self.classes)} classes" if self.classes else "regression"
        parts = ", ".join(f"{kind} {getattr(config, kind)}" for kind in PARTS)
        steps = config.steps if self.step is None else self.step
        return f"<Model: a {layers} network for {data} ({classes})\n {parts}, {steps:,} steps>"

    def __post_init__(self) -> None:
        if not self.own_data:
            is_images = self.config.source.kind == "images"
            object.__setattr__(self, "image_shape", self.config.example_shape if is_images else ())

    @classmethod
    def from_run(cls, run: Run) -> "Model":
        data, step = run.data, run.kept.step
        return cls(
            run.config,
            run.network,
            classes=tuple(map(str, data.classes)),
            scale=float(data.scale),
            input_names=tuple(map(str, data.input_names)),
            target_name=str(data.target_name),
            target_centre=float(data.target_centre),
            target_spread=float(data.target_spread),
            preparation=data.preparation,
            image_shape=data.image_shape,
            own_data=not _describes(run.config, data),
            step=int(step) if step != run.config.steps and run.diverged_at is None else None,
            is_standardised=data.is_standardised,
            pictures_digest=pictures_digest(data) if data.is_standardised else "",
        )

    @property
    def is_images(self) -> bool:
        return bool(self.image_shape)

    @property
    def reads_digits(self) -> bool:
        """Whether it can be asked about handwriting: 784 pixels in, the ten digits out."""
        return self.image_shape == (28, 28) and self.classes == _DIGITS and not self.is_standardised

    def check_described(self, verb: str) -> None:
        """Files and scripts rebuild a network from its settings, so those must describe it."""
        config, network = self.config, self.network
        usual = usual_layers(len(config.widths) + 1, len(config.conv))
        if config.maths is not BUILT_IN:
            names = ", ".join(own.name for own in config.own_pieces.values())
            raise Refusal(
                f"this model cannot be {verb}: it was trained with {names}, and only an "
                "activation function, a loss function or an optimizer of your own can be"
            )
        if with_dropout(network.layers, 0) != usual:
            cause = "has layers of its own"
        elif (network.activation, network.sizes[1:-1]) != (config.activation, config.widths):
            cause = "has another activation function or other widths"
        else:
            return
        raise Refusal(
            f"this model cannot be {verb}: its network {cause}, which its settings do not describe"
        )

    def check_repeatable(self) -> None:
        """A script or a page trains the network again, and must arrive at this model."""
        if self.redefined:
            raise Refusal(
                f"{self.redefined} has changed since this model was saved, so its training cannot "
                "be repeated: restore the function, or train and save the model again"
            )

    def inputs(self, x: Array) -> Array:
        """Rows like those of the data set's x_train, as the network takes them."""
        if self.is_standardised:
            return standardised(x)
        return x.astype(np.float32) * np.float32(self.scale)

    @np.errstate(all="ignore")
    def scores(self, x: Array) -> Array:
        """The network's scores for rows like those of x_train, (examples, outputs)."""
        scores = in_chunks(self.network, x, self.inputs)
        if not (np.abs(scores) < 1e37).all():
            raise Refusal("the network's scores overflow: its weights or inputs are too large")
        return scores


def pictures_digest(data: Dataset) -> str:
    return hashlib.sha256(data.x_train.tobytes()).hexdigest()[:16]


def _describes(config: Config, data: Dataset) -> bool:
    """Whether these are the examples that the config, or a table's preparation, would make."""
    if config.source.kind == "table":
        return data.preparation is not None
    if config.source.is_own:
        return data.is_standardised and data.image_shape == config.example_shape
    made = load_dataset(config)
    facts, arrays = ("classes", "scale", "augmentation"), ("x_train", "y_train", "x_test", "y_test")
    return all(getattr(made, name) == getattr(data, name) for name in facts) and all(
        _is_same(getattr(made, name), getattr(data, name)) for name in arrays
    )


def _is_same(one: Array | Arriving, other: Array | Arriving) -> bool:
    if isinstance(one, Arriving) or isinstance(other, Arriving):  # reading would download them
        return type(one) is type(other) and one.shape == other.shape
    is_shared = one.__array_interface__ == other.__array_interface__  # spares reading an image set
    return is_shared or (one.dtype == other.dtype and np.array_equal(one, other))


def _is_names(value: object) -> TypeGuard[Sequence[str]]:
    return isinstance(value, list | tuple) and all(isinstance(name, str) for name in value)


def _is_number(value: Any) -> TypeGuard[float]:
    """Whether it is a finite number. JSON also allows NaN, and integers too large for a float."""
    number = value.item() if isinstance(value, np.generic) else value
    is_real = isinstance(number, int | float) and not isinstance(number, bool)
    return is_real and abs(number) <= sys.float_info.max


def _is_image_shape(value: object) -> bool:
    if not isinstance(value, list | tuple) or len(value) > 3:
        return False
    return all(type(side) is int and side >= 1 for side in value)


# What a file says of a model besides its settings: each entry's test, and the type it is held as.
_FACTS: dict[str, tuple[Callable[[Any], bool], Callable[[Any], Any]]] = {
    "classes": (lambda names: _is_names(names) and len(names) <= MAX_CLASSES, tuple),
    "scale": (lambda scale: _is_number(scale) and 0 < scale <= 1e6, float),
    "input_names": (_is_names, tuple),
    "target_name": (lambda name: isinstance(name, str), str),
    "target_centre": (_is_number, float),
    "target_spread": (_is_number, float),
    "preparation": (lambda steps: steps is None or isinstance(steps, dict), dict),
    "image_shape": (_is_image_shape, tuple),
    "own_data": (lambda flag: isinstance(flag, bool), bool),
    "is_standardised": (lambda flag: isinstance(flag, bool), bool),
    "pictures_digest": (lambda digest: isinstance(digest, str), str),
    "step": (lambda step: step is None or (type(step) is int and step >= 0), int),
}
_PICTURE_FACTS = {"is_standardised": False, "pictures_digest": ""}  # in version 3 alone
_OPTIONAL_FACTS = {"image_shape": (), "own_data": False, "step": None, **_PICTURE_FACTS}


def _checked_facts(entries: dict[str, Any], refusal: str) -> dict[str, Any]:
    entries, facts = _OPTIONAL_FACTS | entries, {}
    for name, (is_right, held_as) in _FACTS.items():
        if name not in entries or not is_right(entries[name]):
            raise Refusal(f"{refusal}: its {name} entry is missing or wrong")
        facts[name] = None if entries[name] is None else held_as(entries[name])
    return facts


def _samples(model: Model, kind: str) -> Samples:
    if kind == "activation" and not model.config.widths:  # it is never applied
        return {}
    once, again = (
        samples(kind, getattr(model.config, kind), model.network.sizes[-1]) for _ in range(2)
    )
    random = differing(once, again)  # those could never be recognised
    return {what: values for what, values in once.items() if what not in random}


def model_bytes(model: Model) -> bytes:
    """The contents of a model's file."""
    model.check_described("saved")
    settings = {
        name: value
        for name, value in ((name, getattr(model.config, name)) for name in SETTINGS)
        if name not in _LATER_SETTINGS or value != getattr(Config, name)
    }
    version = 3 if model.is_standardised else 2 if model.config.conv else 1
    description = {"version": version, "settings": settings}
    description |= _checked_facts(vars(model), "this model cannot be saved")
    if not model.is_standardised:
        description = {k: v for k, v in description.items() if k not in _PICTURE_FACTS}
    if own := [kind for kind in PARTS if settings[kind] not in PARTS[kind].built_in]:
        description["own_parts"] = {kind: _samples(model, kind) for kind in own}
    arrays: dict[str, Any] = {
        _DESCRIPTION: np.frombuffer(json.dumps(description).encode(), np.uint8)
    }
    for layer, weights in enumerate(model.network.weights):
        arrays[f"weights_{layer}"] = np.ascontiguousarray(weights, "<f4")
        arrays[f"biases_{layer}"] = np.ascontiguousarray(model.network.biases[layer], "<f4")
    file = io.BytesIO()
    np.savez(file, **arrays)
    if file.tell() > MAX_BYTES or arrays[_DESCRIPTION].size > MAX_DESCRIPTION_BYTES:
        raise Refusal("this model is too large to save: it could not be opened again")
    return file.getvalue()


def save_model(model: Model, path: str | os.PathLike[str]) -> None:
    """Write a model's file. If that fails part way, any file already there is left whole."""
    content = model_bytes(model)
    draft = Path(path).parent / f".glassnet-{os.urandom(8).hex()}.tmp"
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
    return read_model(source, own_names())


def read_model(content: bytes, defined: Sequence[tuple[str, str]]) -> Model:
    """As `load_model`, given `own_names()`, since a worker's tables do not list own parts."""
    archive = _open_archive(content)
    description = _read_description(archive)
    own = description.get("own_parts", {})
    if not (isinstance(own, dict) and own.keys() <= PARTS.keys()):
        raise Refusal(f"{_DAMAGED}: its own_parts entry is wrong")
    config = _read_config(description.get("settings"), list(own), defined)
    facts = _checked_facts(description, _DAMAGED)

    layers = range(len(config.widths) + 1)
    weights = tuple(_read_array(archive, f"weights_{layer}", "<f4", 2) for layer in layers)
    biases = tuple(_read_array(archive, f"biases_{layer}", "<f4", 2) for layer in layers)
    kinds = with_dropout(usual_layers(len(weights), len(config.conv)), config.dropouts)
    network = Network(weights, biases, config.activation, kinds)
    model = Model(config, network, **facts)
    _check_fit(model)
    return replace(model, redefined=_redefined(model, own))


def _redefined(model: Model, saved: dict[str, Any]) -> str:
    """The name of a part that now trains otherwise. One that also predicts otherwise is refused."""
    found = ""
    for kind in saved:
        name, now = getattr(model.config, kind), _samples(model, kind)
        try:
            changes = differing(saved[kind], now)
        except (TypeError, ValueError, OverflowError):
            raise Refusal(f"{_DAMAGED}: its own_parts entry is wrong") from None
        if "outputs" in changes:
            raise Refusal(
                f"the activation function {name} gives other outputs than it did when this model "
                "was saved: restore the function, or train and save the model again"
            )
        found = str(name) if changes else found
    return found


def _open_archive(content: bytes) -> zipfile.ZipFile:
    if len(content) > MAX_BYTES:
        raise Refusal(_OVERSIZED)
    # The second mark opens each entry of a zip's index, which would be costly to list if huge.
    if not content.startswith(b"PK\x03\x04") or content.count(b"PK\x01\x02") > 1000:
        raise Refusal(_FOREIGN)
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except Exception:  # zipfile meets bad bytes with half a dozen kinds of error
        raise Refusal(f"{_DAMAGED} or cut short") from None
    if f"{_DESCRIPTION}.npy" not in archive.namelist():
        raise Refusal(_FOREIGN)
    if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
        raise Refusal(_OVERSIZED)
    return archive


def _read_array(archive: zipfile.ZipFile, name: str, kind: str, axes: int) -> Array:
    """Read one array. Unlike np.load, it does not trust the header to say how much to allocate."""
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
        raise Refusal(f"{_DAMAGED}: its {name} array cannot be read") from None


def _read_description(archive: zipfile.ZipFile) -> dict[str, Any]:
    text = _read_array(archive, _DESCRIPTION, "u1", 1).tobytes()
    if len(text) > MAX_DESCRIPTION_BYTES:
        raise Refusal("this model file's description is too large")
    try:
        description = json.loads(text)
        json.dumps(description, ensure_ascii=False).encode()  # refuses half a surrogate pair
    except (ValueError, RecursionError):
        raise Refusal(f"{_DAMAGED}: its description is not JSON") from None
    version = description.get("version") if isinstance(description, dict) else None
    if type(version) is not int or version < 1:
        raise Refusal(f"{_DAMAGED}: it has no version number")
    if version > VERSION:
        raise Refusal(
            f"this model file is version {quoted(version)}, newer than the version {VERSION} "
            "that this Glassnet reads: upgrade Glassnet"
        )
    return description


def _own_name(kind: str, name: Any, defined: Sequence[tuple[str, str]]) -> Any:
    """The name that a file gives to an own part, pinned to its present definition."""
    if (kind, name) in defined:
        return defined[defined.index((kind, name))][1]
    if not isinstance(name, str) or name in PARTS[kind].built_in:
        return name
    raise MissingPart(
        f"this model needs your own {kind}, {quoted(name)}, and a model file holds no code: "
        f"define that function under @glassnet.{kind} first, or give its file with --parts FILE.py"
    )


def _read_config(settings: Any, own: list[str], defined: Sequence[tuple[str, str]]) -> Config:
    if not isinstance(settings, dict):
        raise Refusal(f"{_DAMAGED}: it has no settings")
    if unknown := sorted(settings.keys() - SETTINGS.keys()):
        raise Refusal(
            f"this model file has a setting, {quoted(unknown[0])}, from a newer Glassnet: upgrade"
        )
    names = {kind: _own_name(kind, settings.get(kind), defined) for kind in own}
    try:
        return Config(**settings | names).pinned()
    except Refusal as error:
        raise Refusal(f"{_DAMAGED}: its setting {error}") from None


def _check_fit(model: Model) -> None:
    """Refuse a model whose parts disagree."""
    config, network, classes = model.config, model.network, len(model.classes)
    source = config.source
    if source.kind != "table" and not model.own_data:
        if classes == 1:
            raise Refusal(f"{_DAMAGED}: it names only one class")
        if source.is_own and not (classes and model.is_standardised):
            raise Refusal(f"{_DAMAGED}: it is for pictures, but does not say how to read them")
        if source.kind == "images" and not source.is_own and model.classes != source.classes:
            wanted = "the ten digits" if source.classes == _DIGITS else f"those of {source.label}"
            raise Refusal(f"{_DAMAGED}: its classes are not {wanted}")
        named = len(model.input_names) or network.sizes[0]
        if source.kind == "points" and named != len(config.features):
            raise Refusal(f"{_DAMAGED}: its inputs do not match its features")
        if source.kind == "curve" and (named != 1 or classes):
            raise Refusal(f"{_DAMAGED}: {source.label} has one input and no classes")
    inputs = math.prod(model.image_shape) if model.is_images else len(model.input_names)
    outputs = class_targets(classes, config.loss).shape[1] if classes else 1
    try:
        sizes = (inputs or network.sizes[0], *config.widths, outputs)
        shapes = weight_shapes(sizes, network.convolutions)
    except Refusal as error:
        raise Refusal(f"{_DAMAGED}: {error}") from None
    for shape, weights, biases in zip(shapes, network.weights, network.biases, strict=True):
        if weights.shape != shape or biases.shape != (1, shape[1]):
            raise Refusal(f"{_DAMAGED}: its weights are not the shape that its settings give")
        if not (np.isfinite(weights).all() and np.isfinite(biases).all()):
            raise Refusal(f"{_DAMAGED}: some of its weights are not finite numbers")
