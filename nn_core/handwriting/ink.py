"""Telling ink from paper, whichever is the darker and however the light falls."""

import numpy as np
from PIL import Image
from scipy import ndimage

from ..arrays import Array
from ..refusal import Refusal

FAINTEST = 0.05  # the least contrast with its paper that counts as ink
BLANK = "this picture is blank: there is no digit in it"

_PAPER_SIDE = 350  # light changes slowly, so the paper is judged on a copy about this size
_MOST_PIECES = 40


def find_ink(picture: Image.Image) -> Array:
    """All the ink, taken as one digit, from 0 on paper to 1 in full ink. A Refusal if none."""
    if min(picture.size) < 3:
        raise Refusal(BLANK)
    shades, grey = small_shades(picture), smoothed(picture)
    if not (is_dark := has_dark_ink(shades)):
        shades, grey = 1 - shades, 1 - grey
    contrast, grain = contrast_with(bare_paper(shades), grey, is_dark)
    marked = contrast[contrast > max(FAINTEST, 6 * grain)]
    if marked.size < 4:
        raise Refusal(BLANK)
    full = np.percentile(marked, 100 - min(10, 100 * 300 / marked.size))  # not one dark speck's
    ink = np.clip(contrast / full, 0, 1)
    digit = _digit_pieces(ink > max(0.35, 4 * grain / full))
    return ink * ndimage.maximum_filter(digit, 3)  # with the soft edges of its strokes


def smoothed(picture: Image.Image) -> Array:
    grey = np.asarray(picture, np.float32) / 255
    return ndimage.gaussian_filter(grey, max(picture.size) / 1400)


def small_shades(picture: Image.Image) -> Array:
    """A small, soft copy from 0 to 1, on which to judge the paper."""
    small = picture.reduce(max(1, round(max(picture.size) / _PAPER_SIDE)))
    return ndimage.gaussian_filter(np.asarray(small, np.float32) / 255, max(small.size) / 500)


def has_dark_ink(shades: Array) -> bool:
    """Whether the ink is darker than the paper: erasing dark strokes works better than light."""
    dark_wiped, light_wiped = wipe_dark_strokes(shades), 1 - wipe_dark_strokes(1 - shades)
    return _neatness(shades, dark_wiped) >= _neatness(shades, light_wiped)


def wipe_dark_strokes(shades: Array, widest: float = 1 / 3) -> Array:
    """Fill every dark valley narrower than a share of the picture (a morphological closing)."""
    reach = int(max(shades.shape) * widest / 2) + 1
    padded = np.pad(shades, reach, mode="edge")  # so a dark border counts as wide, not as a stroke
    closed = ndimage.grey_closing(padded, size=2 * reach + 1, mode="nearest")
    return closed[reach:-reach, reach:-reach]


def bare_paper(shades: Array) -> Array:
    """Estimate the blank paper, by erasing dark strokes of any width."""
    paper = wipe_dark_strokes(shades)
    if _is_close_crop(paper - shades):
        return np.full_like(paper, np.percentile(paper, 75))
    return paper


def contrast_with(paper: Array, grey: Array, is_dark: bool) -> tuple[Array, float]:
    """How much darker each pixel is than the paper around it, and the level of noise in that."""
    # Where the paper's shade jumps, at a shadow or a desk, trust the darker side.
    small = Image.fromarray(ndimage.minimum_filter(paper, 5))
    paper = np.asarray(small.resize(grey.shape[::-1], Image.Resampling.BILINEAR))
    contrast = paper - grey
    if is_dark:  # such ink takes a share of the light, so in shadow less difference means as much
        contrast /= np.maximum(paper, max(0.5 * paper.max(), 0.2))
    contrast -= np.percentile(contrast[::2, ::2], 25)
    return contrast, 1.5 * float(np.median(np.abs(contrast[::2, 2::2] - contrast[::2, :-2:2])))


def _neatness(before: Array, after: Array) -> float:
    """How much sharp edge an erasure removed, relative to its change. A stroke is mostly edge."""
    edges = [
        (ndimage.morphological_gradient(shades, size=2) ** 2).sum() for shades in (before, after)
    ]
    return float((edges[0] - edges[1]) / (np.linalg.norm(after - before) + 0.1))


def _is_close_crop(contrast: Array) -> bool:
    """Whether the ink fills the picture, so that a dark border is a stroke after all."""
    if contrast.max() < 0.5:
        return False
    spans = np.ptp(np.nonzero(contrast > 0.5 * contrast.max()), axis=1) + 1
    return bool((spans > 0.7 * np.array(contrast.shape)).all() and contrast.mean() > 0.08)


def _digit_pieces(marks: Array) -> Array:
    """The largest mark and the marks near it, without specks and far-off smudges."""
    pieces, count = ndimage.label(marks, np.ones((3, 3)))
    if not count:
        raise Refusal(BLANK)
    areas = np.bincount(pieces[marks])[1:]
    largest = np.argsort(-areas, kind="stable")[:_MOST_PIECES]
    largest = largest[areas[largest] >= 0.03 * areas.max()]
    boxes = ndimage.find_objects(pieces)
    starts = np.array([[side.start for side in boxes[piece]] for piece in largest])
    stops = np.array([[side.stop for side in boxes[piece]] for piece in largest])

    kept = largest == largest[0]
    for _ in largest:  # each round may bring further pieces within reach
        start, stop = starts[kept].min(axis=0), stops[kept].max(axis=0)
        gaps = np.maximum(starts - stop, start - stops).max(axis=1)
        kept = gaps <= 0.4 * (stop - start).max()
    if (stop - start).max() < max(5, 0.008 * max(marks.shape)):
        raise Refusal(BLANK)  # nothing but dust
    is_kept = np.zeros(count + 1, bool)
    is_kept[largest[kept] + 1] = True
    return is_kept[pieces]
