"""A picture that a visitor has given. Only its ink and a small copy are kept."""

from __future__ import annotations

import base64
import io
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array
from .host import Host

if TYPE_CHECKING:
    from PIL.Image import Image

_COPY_SIDE = 400
_SEARCH_BYTES = 70_000_000  # what finding the ink takes, in a picture of the largest size kept


@dataclass(frozen=True)
class Picture:
    copy: str = ""  # as a data URL; there is none if the file could not be decoded
    packed_ink: bytes = b""  # as a PNG, which is small since nearly all of it is paper
    problem: str = ""

    def ink(self) -> Array:
        """In a worker. ValueError if there is none."""
        from PIL import Image

        if self.problem:
            raise ValueError(self.problem)
        return np.asarray(Image.open(io.BytesIO(self.packed_ink)), np.float32) / 255


def small_copy(image: Image) -> str:
    image, file = image.copy(), io.BytesIO()
    image.thumbnail((_COPY_SIDE, _COPY_SIDE))
    image.save(file, "JPEG", quality=100 if max(image.size) < 100 else 75)
    return "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()


def _memory(content: bytes) -> int:
    from ..handwriting.pictures import decoding_bytes

    return len(content) + max(decoding_bytes(io.BytesIO(content)), _SEARCH_BYTES)


def _read(content: bytes) -> Picture:
    from PIL import Image

    from ..handwriting.ink import find_ink
    from ..handwriting.pictures import read_picture

    copy, file = "", io.BytesIO()
    try:
        image = read_picture(io.BytesIO(content))
        copy = small_copy(image)
        Image.fromarray(np.rint(255 * find_ink(image)).astype(np.uint8)).save(file, "PNG")
    except ValueError as error:
        return Picture(copy, problem=str(error))
    return Picture(copy, file.getvalue())


async def picture_of(host: Host, token: str, digest: str) -> Picture:
    upload, _ = host.uploads.get(token, digest, "picture")
    memory = await host.opened(upload, len(upload.content), _memory)
    picture = await host.opened(upload, memory, _read)
    if picture.copy:  # anything else may be a table or a model, which someone still needs
        upload.content = b""
    return picture
