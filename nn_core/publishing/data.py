"""The files of nn_core/data as browsers fetch them, when Python finds that it lacks one.

A set of images is cut into parts, in the order in which a run with the default seed first reads
them. So it can begin after a fortieth of the download, and no file is too large for any host.
"""

import gzip
import hashlib
import io
from itertools import pairwise
from pathlib import Path
from tempfile import NamedTemporaryFile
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
# The training images in each part after the first. Frames are dense at first, and then far apart.
_GROWTH = (1000, 2000, 4000, 8000, 15_000, 15_000, 15_000)
_TEST_PART = len(_GROWTH) + 1


def parts_of(config: Config) -> Array:
    """The part of each training image, and then of each test image."""
    data = load_dataset(config)
    count = len(data.y_train)
    train, test = np.empty(count, np.uint8), np.full(len(data.y_test), _TEST_PART, np.uint8)
    order = next(draw_batches(config.replace(batch_size=count), count))
    train[order] = np.repeat(np.arange(1, _TEST_PART), _GROWTH)
    train[sample(np.arange(count), SAMPLE)] = 1  # the Layers tab measures these
    # The first part has all that a frame scores or shows.
    train[np.concatenate([live_rows(data, "train")[0], example_rows(data), *class_rows(data)])] = 0
    test[live_rows(data, "test")[0]] = test[:DIGITS_SHOWN] = 0
    return np.concatenate([train, test])


def _compressed(pixels: bytes) -> bytes:
    """All the images take seconds, so the result is cached."""
    kept = cache_folder() / f"images-{hashlib.sha256(pixels).hexdigest()[:12]}.gz"
    if not kept.exists():
        with NamedTemporaryFile(dir=kept.parent, delete=False) as fresh:
            fresh.write(gzip.compress(pixels, 6, mtime=0))
        Path(fresh.name).replace(kept)
    return kept.read_bytes()


def _images(config: Config, whole: Path) -> Files:
    data, parts, index = load_dataset(config), parts_of(config), io.BytesIO()
    np.savez_compressed(index, y_train=data.y_train, y_test=data.y_test, part=parts)
    files = {index_file(whole).name: index.getvalue()}
    for number in range(_TEST_PART + 1):
        train, test = np.split(parts == number, [len(data.y_train)])
        pixels = data.x_train[train].tobytes() + data.x_test[test].tobytes()
        files[part_file(whole, number).name] = _compressed(pixels)
    return files


def published_data() -> tuple[Files, dict[str, Any]]:
    """The files by their address, and the listing by which static/site/worker.js finds them.

    A file's `next` is worth fetching after it, before Python asks. The test images come last, so
    Draw, which needs only them, fetches no others.
    """
    images = {each.source.file: each for each in DEFAULTS.values() if each.source.file}
    contents: Files = {}
    following: dict[str, str] = {}
    for path in sorted(FOLDER.glob("*.npz")):
        if path in images:
            contents |= _images(images[path], path)
            following |= pairwise(part_file(path, 1 + at).name for at in range(_TEST_PART))
        else:
            contents[path.name] = path.read_bytes()
    files, listing = {}, {}
    for name, content in contents.items():
        url = f"glassnet/data-{hashlib.sha256(content).hexdigest()[:10]}/{name}"
        files[url] = content
        listing[name] = {"url": url, "size": len(content), "next": following.get(name)}
    return files, listing
