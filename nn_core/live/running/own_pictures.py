"""A visitor's pictures: taken from their browser in pieces, and split as their address says.

An album's bytes are a line of JSON that lists its classes, and then a `_RECORD` for each picture.
static/train/pictures/album.js writes them.
"""

import hashlib
import json

import numpy as np

from nn_core.albums.album import UNSPLIT, Album, as_dataset
from nn_core.albums.limits import MOST_PICTURES
from nn_core.config import Config
from nn_core.config.presets import DEFAULTS
from nn_core.datasets.distortion import SIDE
from nn_core.live.address.recipe import Recipe
from nn_core.live.work.host import Host
from nn_core.live.work.scheduler import ERRANDS
from nn_core.live.work.uploads import Gone, Upload
from nn_core.refusal import Refusal

from .scenes import Scenery

KIND, _PIECES = "pictures", "pieces of pictures"
_RECORD = np.dtype(
    [("label", "u1"), ("part", "u1"), ("burst", "<u4"), ("pixels", "u1", (3, SIDE, SIDE))]
)
PIECE_BYTES = 270_000  # in base 64, this fits in one request
MOST_PIECES = MOST_PICTURES * _RECORD.itemsize // PIECE_BYTES + 2
_LOST = "some of the pictures were lost on the way: try again"
_SPLIT = ("train_share", "validation_share", "data_seed", "colour")
_PROCESS_BYTES, _TIMES = 30_000_000, 12  # splitting takes a process, and so many times the album


def _album(content: bytes) -> Album:
    names, _, rest = content.partition(b"\n")
    try:
        classes, records = json.loads(names), np.frombuffer(rest, _RECORD)
        "".join(classes).encode()  # which fails unless each is a text that can be shown
        is_sound = isinstance(classes, list) and (records["label"] < len(classes)).all()
    except (ValueError, TypeError, RecursionError):
        is_sound = False
    if not is_sound or (records["part"] > UNSPLIT).any():
        raise Refusal("these pictures arrived damaged: reload the page")
    labels, bursts, parts = (records[name].astype(int) for name in ("label", "burst", "part"))
    return Album(tuple(classes), records["pixels"], labels, bursts, parts)


def _joined(pieces: list[bytes]) -> Upload:
    _album(content := b"".join(pieces)).check()
    return Upload.of(content)


async def take_piece(
    host: Host, token: str, batch: str, piece: bytes, number: int, count: int
) -> str | None:
    """Keep one of the `count` pieces of an album, from 0 up. The last gives the album's digest."""
    uploads, name = host.uploads, hashlib.sha256(repr((token, batch)).encode()).hexdigest()
    if number == 0:
        (empty := Upload(name, b"")).let_go()  # so the pieces are its size, and are never evicted
        uploads.add(token, _PIECES, "", empty)
    try:
        held, _ = uploads.get(token, name, _PIECES)
        if len(held.made) < number:
            raise Gone
        uploads.check(len(piece))
    except Refusal as error:
        uploads.drop(token, name, _PIECES)
        raise Gone(_LOST) if isinstance(error, Gone) else error from None
    uploads.remember(held, number, piece)
    if number < count - 1:
        return None
    pieces = [uploads.recall(held, at) for at in range(count)]
    uploads.drop(token, name, _PIECES)
    with uploads.working(4 * sum(map(len, pieces))):
        album = await host.scheduler.run(_joined, pieces, lane=ERRANDS)
    return uploads.add(token, KIND, KIND, album)


def _scenery(content: bytes, config: Config) -> Scenery:
    return Scenery(as_dataset(_album(content), config))


async def scenery_of_pictures(host: Host, token: str, recipe: Recipe) -> Scenery:
    if not (digest := recipe.table.pictures):
        raise Refusal("there are no pictures to learn from: add some on the Train page")
    try:
        upload, _ = host.uploads.get(token, digest, KIND)
    except Gone:
        problem = "this browser does not have this run's pictures: add them on the Train page"
        raise Gone(problem, lacking=[digest]) from None
    config = recipe.config
    split = DEFAULTS[config.dataset].replace(**{name: getattr(config, name) for name in _SPLIT})
    return await host.opened(upload, _PROCESS_BYTES + _TIMES * upload.length, _scenery, split)
