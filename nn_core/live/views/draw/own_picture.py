"""A picture that a visitor has uploaded. Only a small grey copy is kept, and its digits."""

import base64
import io
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from nn_core.handwriting.doubt import sightings
from nn_core.handwriting.pictures import decoding_bytes, read_picture
from nn_core.live.work.host import Host
from nn_core.live.work.scheduler import ERRANDS
from nn_core.refusal import Refusal

from .found import WHOLE, Picture, described, packed_ink

Crop = tuple[int, int, int, int]  # left, top, right, bottom

_COPY_SIDE = 560
_SEARCH_BYTES = 90_000_000  # what finding the digits takes, in a picture of the largest size kept


def _encoded(image: Image.Image, file_format: str, **options: Any) -> bytes:
    file = io.BytesIO()
    image.save(file, file_format, **options)
    return file.getvalue()


def small_copy(image: Image.Image) -> str:
    image = image.copy()
    image.thumbnail((_COPY_SIDE, _COPY_SIDE))
    content = _encoded(image, "JPEG", quality=100 if max(image.size) < 100 else 70)
    return "data:image/jpeg;base64," + base64.b64encode(content).decode()


def _memory(content: bytes) -> int:
    return len(content) + max(decoding_bytes(io.BytesIO(content)), _SEARCH_BYTES)


def _searched(image: Image.Image) -> Picture:
    from nn_core.handwriting.finding import find_digits  # only a worker should load SciPy

    picture = Picture(small_copy(image), image.size)
    try:
        seen = sightings(find_digits(image))
    except Refusal as error:
        return replace(picture, problem=str(error))
    return replace(picture, found=list(map(described, seen)), inks=tuple(map(packed_ink, seen)))


def _read(content: bytes) -> tuple[Picture, bytes]:
    """The whole picture, and a JPEG from which to cut parts."""
    try:
        image = read_picture(io.BytesIO(content))
    except Refusal as error:
        return Picture(problem=str(error)), b""
    return _searched(image), _encoded(image, "JPEG", quality=85)


def _part(kept: bytes, crop: Crop) -> Picture:
    image = Image.open(io.BytesIO(kept))
    corners = np.reshape(crop, (2, 2)) * image.size / WHOLE
    left, top = (int(edge) for edge in np.minimum(corners.min(axis=0), np.subtract(image.size, 1)))
    right, bottom = (int(edge) for edge in np.ceil(corners.max(axis=0)))
    return _searched(image.crop((left, top, max(right, left + 1), max(bottom, top + 1))))


async def picture_of(host: Host, token: str, digest: str, crop: Crop | None = None) -> Picture:
    upload, _ = host.uploads.get(token, digest, "picture")
    memory = await host.opened(upload, upload.length, _memory) if upload.packed else 0
    picture, kept = await host.opened(upload, memory, _read)
    if not kept:  # it may be a table or a model, which someone still needs
        return picture
    upload.let_go()
    return (
        await host.once(("crop", digest, crop), _part, kept, crop, lane=ERRANDS)
        if crop
        else picture
    )
