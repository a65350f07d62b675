"""Pictures come in as files or as strokes of a pen. Both become a grey image of modest size."""

import threading
import warnings
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageDraw, ImageOps, UnidentifiedImageError

FORMATS = ("PNG", "JPEG", "WEBP", "BMP")
MAX_PIXELS = 30_000_000
LONGEST_SIDE = 1400  # a larger picture is shrunk to this

Stroke = Sequence[Sequence[float]]  # points (x, y), with y downwards

_TOO_LARGE = f"this picture is too large: the limit is {MAX_PIXELS // 10**6} megapixels"
_one_at_a_time = threading.Lock()  # a decoded photograph can take hundreds of megabytes


def read_picture(file: BinaryIO) -> Image.Image:
    """Decode a picture, upright and in 8-bit grey. ValueError says why that cannot be done."""
    with _one_at_a_time, warnings.catch_warnings(action="ignore", category=Warning):
        try:
            image = Image.open(file, formats=FORMATS)  # reads no more than the header
            if image.width * image.height <= MAX_PIXELS:
                return _decode(image)
        except Image.DecompressionBombError:
            pass  # Pillow's own limit, which is above ours
        except UnidentifiedImageError:
            raise ValueError("this file is not a picture: use PNG, JPEG, WebP or BMP") from None
        except Exception:  # each of Pillow's decoders has errors of its own
            raise ValueError("this picture is damaged or cut short") from None
    raise ValueError(_TOO_LARGE)


def _decode(image: Image.Image) -> Image.Image:
    image.draft("L", (LONGEST_SIDE, LONGEST_SIDE))  # a JPEG can skip its colour and finest detail
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):  # 16 bits, of which scanners often use only some
        levels = np.asarray(image)
        image = Image.fromarray((levels // (int(levels.max()) // 256 + 1)).astype(np.uint8))
    image = image.convert("LA" if image.has_transparency_data else "L")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BOX)
    return _back_with_paper(image) if image.mode == "LA" else image


def _back_with_paper(image: Image.Image) -> Image.Image:
    """Fill in a transparent background with a shade against which the digit will show."""
    grey, alpha = image.split()
    opacity = np.asarray(alpha)
    solid = np.asarray(grey)[opacity >= 0.9 * opacity.max()]
    usual = int(np.median(solid))
    left, top, right, bottom = alpha.getbbox() or (0, 0, *image.size)
    is_card = solid.size > 0.7 * (right - left) * (bottom - top) and np.ptp(solid) > 48
    # What is solid is either a card with the digit on it, or else the ink itself.
    paper = Image.new("L", image.size, usual if is_card else 255 if usual < 128 else 0)
    paper.paste(grey, mask=alpha)
    return paper


def draw_strokes(strokes: Sequence[Stroke], side: int, width: float) -> Image.Image:
    """Black strokes of a round pen on a white square."""
    image = Image.new("L", (side, side), 255)
    pen = ImageDraw.Draw(image)
    for stroke in strokes:
        points = [(x, y) for x, y in stroke]
        pen.line(points, fill=0, width=round(width))
        for point in points:
            pen.circle(point, (width - 1) / 2, fill=0)
    return image
