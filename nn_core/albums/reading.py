"""Reads a folder or a zip of pictures into an album, for the command line.

The browser shrinks pictures by the same rule, in static/train/pictures/, so change both together.
"""

import io
import math
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from PIL import Image, ImageOps

from ..arrays import Array
from ..config import Config
from ..config.controls import listed
from ..datasets import Dataset
from ..datasets.distortion import SIDE
from ..datasets.small_pictures import GREY
from ..handwriting.pictures import FORMATS, opened
from ..refusal import Refusal
from ..tables.wording import counted
from .album import Album, as_dataset, check_counts
from .folders import BURST, HIDDEN, PICTURE, sort_folders
from .limits import FILE_BYTES, MOST_ENTRIES, MOST_PIXELS, UNPACKED_BYTES

_FORMATS = (*FORMATS, "GIF", "TIFF", *["AVIF"] * (".avif" in Image.registered_extensions()))
_WORKING_SIDE = 280
_LAYOUT = "give a folder or a zip that has one folder of pictures for each class"


def _opaque(image: Image.Image) -> Image.Image:
    """In RGB. Transparency becomes white, or black if the rest is nearly white."""
    if not image.has_transparency_data:
        return image.convert("RGB")
    pixels = np.asarray(image := image.convert("RGBA"), float)
    is_white = (pixels[..., :3] @ GREY / 1000 * pixels[..., 3]).sum() > 230 * pixels[..., 3].sum()
    paper = Image.new("RGBA", image.size, "black" if is_white else "white")
    return Image.alpha_composite(paper, image).convert("RGB")


def _square(image: Image.Image) -> Image.Image:
    """A drawing, which has a plain border, is trimmed to its ink. A photo keeps its middle."""
    pixels = np.asarray(image, int)
    border = np.concatenate([pixels[0], pixels[-1], pixels[1:-1, 0], pixels[1:-1, -1]])
    paper = np.median(border, axis=0).round().astype(int)
    is_plain = (np.abs(border - paper).max(axis=1) <= 3).mean() >= 0.9
    ink = Image.fromarray(np.abs(pixels - paper).max(axis=2) > 24).getbbox() if is_plain else None
    left, top, right, bottom = ink or (0, 0, *image.size)
    side = math.ceil(1.2 * max(right - left, bottom - top)) if ink else min(image.size)
    square = Image.new("RGB", (side, side), tuple(paper.tolist()))
    square.paste(image, ((side - left - right) // 2, (side - top - bottom) // 2))
    return square


def shrunk(image: Image.Image) -> Array:
    """A picture as the network's (3, 28, 28) bytes. One that is 28×28 already is left alone."""
    image.draft("RGB", (_WORKING_SIDE, _WORKING_SIDE))  # a JPEG can skip its finest detail
    image.load()
    with suppress(Exception):  # a sound picture can have faulty EXIF metadata
        ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith(("I", "F")):  # more than 8 bits, which `convert` would clip
        levels = np.asarray(image, np.float32)
        image = Image.fromarray((levels * (255 / max(levels.max(), 1e-9))).clip(0).astype("u1"))
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((_WORKING_SIDE, _WORKING_SIDE), Image.Resampling.BOX, reducing_gap=None)
    image = _opaque(image)
    if image.size != (SIDE, SIDE):
        image = _square(image).resize((SIDE, SIDE), Image.Resampling.BOX)
    return np.asarray(image).transpose(2, 0, 1)


def read_small(file: IO[bytes]) -> Array:
    """A picture's file, `shrunk`. A Refusal says why it cannot be read."""
    if len(content := file.read(FILE_BYTES + 1)) > FILE_BYTES:
        raise Refusal(f"this file is too large: the limit is {FILE_BYTES // 10**6} MB")
    with opened(io.BytesIO(content), _FORMATS, MOST_PIXELS) as image:
        return shrunk(image)


class _Entry(NamedTuple):
    path: str  # within the folder or the zip
    size: int
    open: Callable[[], IO[bytes]]


def _in_folder(top: Path) -> Iterator[_Entry]:
    seen = set()
    for folder, inner, names in os.walk(top, followlinks=True):
        seen.add(os.path.realpath(folder))  # a link may lead back to where it lies
        unseen = (name for name in inner if os.path.realpath(Path(folder, name)) not in seen)
        inner[:] = sorted(name for name in unseen if not re.search(HIDDEN, f"{name}/"))
        yield _Entry("", 0, io.BytesIO)  # so that empty folders count towards the limit
        for path in (Path(folder, name) for name in names):
            if path.is_file():
                name = path.relative_to(top).as_posix()
                yield _Entry(name, path.stat().st_size, partial(io.FileIO, path))


def _in_zip(archive: zipfile.ZipFile) -> Iterator[_Entry]:
    def unpacked(info: zipfile.ZipInfo) -> IO[bytes]:
        if info.flag_bits & 1:
            raise Refusal("it is protected by a password, so unpack the zip first")
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal("it is compressed in an unusual way, so unpack the zip first")
        return archive.open(info)

    for info in archive.infolist():
        name = info.filename
        with suppress(UnicodeError):  # macOS writes UTF-8 names without marking them so
            name = name if info.flag_bits & 0x800 else name.encode("cp437").decode()
        yield _Entry(name.replace("\\", "/"), info.file_size, partial(unpacked, info))


def _pictures_in(path: Path, stack: ExitStack) -> list[_Entry]:
    """The pictures' files, by name. Limits are checked before any of them is opened."""
    try:
        found = (
            _in_folder(path)
            if path.is_dir()
            else _in_zip(stack.enter_context(zipfile.ZipFile(path)))
        )
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
        raise Refusal(f"{path} is not a folder, or a zip that can be read: {_LAYOUT}") from None
    entries = list(islice(found, MOST_ENTRIES + 1))
    if len(entries) > MOST_ENTRIES:
        raise Refusal(f"{path} holds too many files: the limit is {MOST_ENTRIES:,}")
    pictures = [
        entry._replace(
            path=unicodedata.normalize("NFC", entry.path.encode(errors="replace").decode())
        )
        for entry in entries
        if re.search(PICTURE, entry.path, re.I) and not re.search(HIDDEN, entry.path, re.I)
    ]
    if (size := sum(entry.size for entry in pictures)) > UNPACKED_BYTES:
        limit = f"the limit is {UNPACKED_BYTES / 1e9:g} GB"
        raise Refusal(f"the pictures in {path} come to {size / 1e9:,.1f} GB unpacked: {limit}")
    return sorted(pictures, key=lambda entry: entry.path)


def _read(entry: _Entry) -> Array:
    try:
        with entry.open() as file:
            return read_small(file)
    except (Refusal, MemoryError):
        raise
    except Exception as error:  # zipfile meets bad bytes with half a dozen kinds of error
        raise Refusal(getattr(error, "strerror", None) or "this file is damaged") from None


def _merged(places: dict[str, tuple[str, int]]) -> Iterator[str]:
    """A note for each class that is made of several folders, which may be meant as classes."""
    for name, part in sorted(set(places.values())):
        folders = sorted(folder for folder, place in places.items() if place == (name, part))
        if len(folders) > 1:
            yield f"The class {name} is made of {len(folders):,} folders: {listed(folders)}."


def read_album(path: Path) -> tuple[Album, list[str]]:
    """The pictures of a folder or a zip, and a note on each file that was skipped."""
    rows, notes = [], []
    with ExitStack() as stack:
        entries = _pictures_in(path, stack)
        places = sort_folders({entry.path.rpartition("/")[0] for entry in entries})
        placed = [(entry, places.get(entry.path.rpartition("/")[0])) for entry in entries]
        classes = tuple(sorted({name for name, _ in places.values()}))
        if not classes:
            found = "no folders of pictures" if entries else "no pictures, such as .jpg or .png"
            raise Refusal(f"{path} has {found}: {_LAYOUT}")
        if loose := [entry.path for entry, place in placed if not place]:
            outside = f"{counted(len(loose), 'picture')} in no class's folder"
            notes.append(f"Skipped {outside}: {listed(loose)}.")
        check_counts(classes, len(entries) - len(loose))
        notes += _merged(places)
        for entry, (name, part) in ((entry, place) for entry, place in placed if place):
            burst = re.search(BURST, entry.path, re.I)
            try:
                rows.append(
                    (_read(entry), classes.index(name), int(burst[1]) if burst else 0, part)
                )
            except Refusal as problem:
                notes.append(f"Skipped {entry.path}: {problem}.")
    if unread := [name for at, name in enumerate(classes) if all(row[1] != at for row in rows)]:
        raise Refusal(f"no picture of {listed(unread)} could be read. {notes[-1]}")
    return Album(classes, *map(np.array, zip(*rows, strict=True))), notes


def read_pictures(path: Path, config: Config) -> Dataset:
    """A folder or a zip as a data set. Its `notes` name each file that was skipped."""
    album, skipped = read_album(path)
    data = as_dataset(album, config)
    return replace(data, notes=(*skipped, *data.notes))
