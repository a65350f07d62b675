"""Pictures come in as files or as strokes of a pen. Both become a grey image of modest size."""

import io
import math
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import Any, BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from ..refusal import Refusal
from .drawing import Stroke as Stroke
from .drawing import stroke_image

READS_HEIC = find_spec("pillow_heif") is not None  # it is an optional extra
FORMATS = ("PNG", "JPEG", "WEBP", "BMP", *(["HEIF"] if READS_HEIC else []))
FORMAT_NAMES = f"JPEG, {'HEIC, ' if READS_HEIC else ''}PNG, WebP or BMP"
MAX_PIXELS = 30_000_000
MAX_PHOTO_PIXELS = 65_000_000  # for a JPEG or a HEIC, which take less memory to decode
LONGEST_SIDE = 1400  # a larger picture is shrunk to this

_BAND = 32  # rows of the shrunken picture that are made at a time
_PHOTOS = ("JPEG", "MPO", "HEIF")  # an MPO is a JPEG with a second picture in it
_FOR_PHOTOS = f", or {MAX_PHOTO_PIXELS // 10**6} for JPEG and HEIC"
_NO_HEIC = ". HEIC needs Glassnet's optional extra, which is not installed: pip install pillow-heif"
_one_at_a_time = threading.Lock()  # a decoded photograph can take hundreds of megabytes

if READS_HEIC:
    import pillow_heif

    pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def read_picture(file: BinaryIO) -> Image.Image:
    """Decode a picture, upright and in 8-bit grey. A Refusal says why that cannot be done.

    Its `info["full_size"]` is the upright width and height before it was shrunk.
    """
    with _one_at_a_time, opened(file) as image:
        size = image.size
        small = _shrink(_load(image, file))
        before = small.size
        with suppress(Exception):  # a sound picture can have faulty EXIF metadata
            tag = ExifTags.Base.Orientation
            small.getexif()[tag] = image.getexif()[tag]
            ImageOps.exif_transpose(small, in_place=True)
    small = _back_with_paper(small) if small.mode == "LA" else small
    small.info["full_size"] = size if small.size == before else size[::-1]
    return small


def decoding_bytes(file: BinaryIO) -> int:
    """The most memory that `read_picture` will take, judged without decoding any pixel.

    The file is left where it was. A Refusal is raised as `read_picture` would for its header.
    """
    start = file.tell()
    try:
        length = file.seek(0, io.SEEK_END)
        with opened(file) as image:
            area = image.width * image.height
            image.draft("L", (LONGEST_SIDE, LONGEST_SIDE))
    finally:
        file.seek(start)
    width, height = image.size
    depth = {"1": 1, "L": 1, "P": 1, "I;16": 2}.get(image.mode, 4)  # as Pillow keeps a pixel
    needed = (depth * width + 8) * height
    if image.format == "WEBP":  # its decoder has two canvases, and copies one and the file
        needed += 12 * area + 2 * length
    elif image.format == "HEIF":  # measured: the decoder's planes, and then their colours
        needed = (16 if image.info["bit_depth"] > 8 or image.has_transparency_data else 5) * area
    elif image.info.get("progressive"):  # such a JPEG is kept whole, at 16 bits a sample
        samples = [across * down for _, across, down, _ in getattr(image, "layer", [])]
        needed += 2 * area * sum(samples) // max(1, *samples)
    elif image.format == "BMP" and image.info["compression"] in (1, 2):  # run lengths
        needed += 2 * area
    scale = max(1, width / LONGEST_SIDE, height / LONGEST_SIDE)
    band = width * min(height, _BAND * scale)
    return int(needed + 24 * band + 12 * area / scale**2 * image.has_transparency_data) + 8_000_000


@contextmanager
def opened(
    file: BinaryIO, formats: tuple[str, ...] = FORMATS, most_pixels: int = MAX_PIXELS
) -> Iterator[Image.Image]:
    """A picture that is not yet decoded. Whatever is wrong with it becomes a Refusal."""
    with warnings.catch_warnings(action="ignore", category=Warning):
        try:
            image = Image.open(file, formats=formats)
            most = MAX_PHOTO_PIXELS if image.format in _PHOTOS else most_pixels
            if image.width * image.height > most:
                raise Image.DecompressionBombError  # as for Pillow's own limit, which is higher
            yield image
        except Image.DecompressionBombError:
            limit = f"this picture is too large: the limit is {most_pixels // 10**6} megapixels"
            raise Refusal(limit + _FOR_PHOTOS * (most_pixels < MAX_PHOTO_PIXELS)) from None
        except UnidentifiedImageError:
            problem = f"this file is not a picture that can be read: use {FORMAT_NAMES}"
            raise Refusal(problem if READS_HEIC else problem + _NO_HEIC) from None
        except MemoryError:
            raise
        except Exception:  # each of Pillow's decoders has errors of its own
            raise Refusal("this picture is damaged or cut short") from None


def _load(image: Any, file: BinaryIO) -> Image.Image:
    if image.format == "HEIF" and image.mode == "RGB":  # `load` would copy it, at 4 bytes a pixel
        file.seek(0)
        photo = pillow_heif.open_heif(file, remove_stride=False)
        data, (width, height) = photo.data, photo.size
        colours = Image.frombuffer("L", (3 * width, height), data, "raw", "L", photo.stride, 1)
        return colours.reduce((3, 1))
    image.draft("L", (LONGEST_SIDE, LONGEST_SIDE))  # a JPEG can skip its colour and finest detail
    image.load()
    return image


def _shrink(image: Image.Image) -> Image.Image:
    """A small grey copy. It is made band by band, so no second full-size copy is needed."""
    scale = max(1, max(image.size) / LONGEST_SIDE)
    width, height = (max(1, round(side / scale)) for side in image.size)
    small = Image.new("LA" if image.has_transparency_data else "L", (width, height))
    is_deep = image.mode.startswith("I")  # 16 bits, of which scanners often use only some
    divisor = int(np.max(image.getextrema())) // 256 + 1 if is_deep else 1
    for row in range(0, height, _BAND):
        rows = min(_BAND, height - row)
        top, bottom = (edge * image.height / height for edge in (row, row + rows))
        band = image.crop((0, int(top), image.width, math.ceil(bottom)))
        if is_deep:
            band = Image.fromarray((np.asarray(band) // divisor).astype(np.uint8))
        box = (0, top - int(top), image.width, bottom - int(top))
        band = band.convert(small.mode).resize((width, rows), Image.Resampling.BOX, box)
        small.paste(band, (0, row))
    return small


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
    return Image.fromarray(stroke_image(strokes, side, width))
