"""The digits found in a picture or a drawing, as the pad is told of them."""

import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nn_core.arrays import Array
from nn_core.handwriting.doubt import Sighting
from nn_core.handwriting.pieces import Piece

WHOLE = 1000  # a crop's edges are in thousandths of the picture


@dataclass(frozen=True)
class Picture:
    """An uploaded picture, or a part of one."""

    copy: str = ""  # as a data URL; there is none if the file could not be decoded
    size: tuple[int, int] = (0, 0)
    found: list[dict[str, Any]] = field(default_factory=list)  # see `described`
    inks: tuple[bytes, ...] = ()  # see `packed_ink`
    problem: str = ""

    def ink(self, index: int) -> Array:
        """One digit's ink, on a blank image the size of the whole picture. Call it in a worker."""
        _, top, _, bottom = box = self.found[index]["box"]
        levels = np.frombuffer(zlib.decompress(self.inks[index]), np.uint8)
        piece = Piece(box, levels.reshape(bottom - top, -1) / np.float32(255))
        return piece.within((0, 0, *self.size))


def packed_ink(seen: Sighting) -> bytes:
    """What is in a digit's box, at a byte a pixel and compressed."""
    return zlib.compress(np.rint(255 * seen.piece.ink).astype(np.uint8).tobytes())


def described(seen: Sighting) -> dict[str, Any]:
    """A found digit's box, row, prediction and any doubt, as static/draw/found.js reads them."""
    return {"box": seen.piece.box, "row": seen.row, "answer": seen.answer, "doubt": seen.doubt}
