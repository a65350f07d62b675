"""The files of nn_core/data as browsers fetch them, when Python finds that it lacks one.

A set of images is cut into parts, in the order in which the usual runs first read them. So those
can begin early in the download, and no file is too large for any host.
"""

import gzip
import hashlib
import io
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ..arrays import Array
from ..config import Config
from ..config.presets import DEFAULTS
from ..datasets import load_dataset
from ..datasets.arriving import index_file, part_file
from ..live.running.scenes import DIGITS_SHOWN
from ..live.views.train.layers import example_rows
from ..runs.explanations import class_rows
from ..runs.scoring import SAMPLE, live_rows, sample
from ..schedules import draw_batches
from .packages import Files, cache_folder

FOLDER = Path(__file__).parents[1] / "data"
_VALIDATION_SHARES = (0.1, 0.05, 0.2)  # the lessons' two, and the one that sweeps have


def _drawn(config: Config, count: int) -> Array:
    """The first so many training rows that a run learns from."""
    examples = len(load_dataset(config).y_train)
    return next(draw_batches(config.replace(batch_size=examples), examples))[:count]


def _framed(config: Config) -> Array:
    """The rows that each frame scores or shows. Validation rows follow the training ones."""
    data = load_dataset(config)
    held = [live_rows(data, "validation")[0], np.arange(len(data.y_validation))[:DIGITS_SHOWN]]
    rows = [live_rows(data, "train")[0], example_rows(data), *class_rows(data)]
    return np.concatenate([*rows, *(len(data.y_train) + each for each in held)])


def parts_of(config: Config) -> Array:
    """The part of each training image, and then of each test image."""
    data = load_dataset(config)
    every = np.arange(len(data.y_train))
    validated = [config.replace(validation_share=share) for share in _VALIDATION_SHARES]
    # An image goes in the first of these that has it. Frames are dense at first, then far apart.
    wanted = [
        _framed(config),
        np.concatenate([_drawn(config, 1000), sample(every, SAMPLE)]),  # and the Layers tab's
        _drawn(config, 3000),
        every[:2000],  # all that a small `train_size` has
        *(np.concatenate([_framed(each), _drawn(each, 1000)]) for each in validated),
        *(_drawn(config, count) for count in (7000, 15_000, 30_000, 45_000)),
        every,
    ]
    train, test = np.empty(len(every), np.uint8), np.full(len(data.y_test), len(wanted), np.uint8)
    for number, rows in reversed(list(enumerate(wanted))):
        train[rows] = number
    test[live_rows(data, "test")[0]] = test[:DIGITS_SHOWN] = 0
    return np.concatenate([train, test])


def _compressed(pixels: bytes) -> bytes:
    """All the images take seconds, so the result is cached."""
    kept = cache_folder() / f"images-{hashlib.sha256(pixels).hexdigest()[:12]}.gz"
    if not kept.exists():
        with TemporaryDirectory(dir=kept.parent) as work:
            (Path(work) / kept.name).write_bytes(gzip.compress(pixels, 6, mtime=0))
            (Path(work) / kept.name).replace(kept)
    return kept.read_bytes()


def _images(config: Config, whole: Path) -> Files:
    data, parts, index = load_dataset(config), parts_of(config), io.BytesIO()
    np.savez_compressed(index, y_train=data.y_train, y_test=data.y_test, part=parts)
    files = {index_file(whole).name: index.getvalue()}
    for number in range(parts.max() + 1):
        train, test = np.split(parts == number, [len(data.y_train)])
        pixels = data.x_train[train].tobytes() + data.x_test[test].tobytes()
        files[part_file(whole, number).name] = _compressed(pixels)
    return files


def published_data() -> tuple[Files, dict[str, Any]]:
    """The files by their address, and the listing by which static/site/data-fetcher.js finds them.

    A file's `next` is worth fetching after it, before Python asks. The test images come last, so
    Draw, which needs only them, fetches no others.
    """
    images = {each.source.file: each for each in DEFAULTS.values() if each.source.file}
    contents: Files = {}
    following: dict[str, str] = {}
    for path in sorted(FOLDER.glob("*.npz")):
        if path in images:
            contents |= (parts := _images(images[path], path))
            following |= pairwise(list(parts)[2:])  # after the index and the first part
        else:
            contents[path.name] = path.read_bytes()
    files, listing = {}, {}
    for name, content in contents.items():
        url = f"glassnet/data-{hashlib.sha256(content).hexdigest()[:10]}/{name}"
        files[url] = content
        listing[name] = {"url": url, "size": len(content), "next": following.get(name)}
    return files, listing
