"""Finding each digit in a photograph, among everything else that is darker than the paper."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from ..arrays import Array
from ..refusal import Refusal
from .drawing import drawn_digits as drawn_digits
from .ink import (
    BLANK,
    FAINTEST,
    bare_paper,
    contrast_with,
    has_dark_ink,
    small_shades,
    smoothed,
    wipe_dark_strokes,
)
from .normalising import stroke_width
from .pieces import MOST_MARKS, Piece, cut_out, group, in_rows, split
from .ruling import erase_ruling

MOST_DIGITS = 120
NO_DIGIT = "no digit was found in this picture: write larger and darker, or crop it closer"

_WIDEST_PEN = 1 / 14  # of the picture, unless that is a close-up


@dataclass(frozen=True, eq=False)
class _Mark:
    """A connected dark region, with the measurements that tell whether a pen made it."""

    piece: Piece
    pen: float  # how wide its strokes are
    length: float  # of all its strokes
    strength: float  # its contrast
    paper: float  # how light it is around it, where 1 is the picture's lightest
    sheet: int  # which smooth patch of the picture it lies on
    is_in_the_open: bool  # clear of other things' edges, and too fine to be a thing itself
    is_straight: bool
    is_cut: bool  # by the edge of the picture, or if it is straight, of its sheet

    @property
    def merit(self) -> float:
        """How much it looks like writing: large, thin, curved, dark, on light paper and not cut."""
        fineness = min(self.length / self.pen / 30, 1)
        shape = (0.2 if self.is_straight else 1) * (0.1 if self.is_cut else 1)
        upright = min(1.5 * self.piece.height / self.piece.width, 1) ** 2
        return self.piece.size**0.5 * fineness * shape * upright * self.strength * self.paper**2

    def is_like(self, other: "_Mark") -> bool:
        """Whether it could be by the same pen, on the same paper."""
        near = 1 if self.sheet == other.sheet else 0.5
        return (
            0.4**near < (self.pen + 1) / (other.pen + 1) < 1.9**near
            and (self.length > 4 * self.pen or self.pen < 1.3 * other.pen)
            and self.strength > 0.4**near * other.strength
            and self.paper > 0.45 * other.paper
            and self.piece.size < (2 if self.is_straight else 3) * other.piece.size
            and (other.is_cut or not self.is_cut or not self.is_straight)
        )


def find_digits(picture: Image.Image) -> list[list[Piece]]:
    """The rows of digits in a grey picture, in reading order. A Refusal if there are none."""
    if min(picture.size) < 3:
        raise Refusal(BLANK)
    shades, grey = small_shades(picture), smoothed(picture)
    marks = _marks(shades, grey, True)
    options = [_writing(marks or [], picture.size)]
    if not has_dark_ink(shades):  # chalk, unless it is a small white sheet in a dark room
        marks = _marks(1 - shades, 1 - grey, False)
        options.append(_writing(marks or [], picture.size))
    writing = max(options, key=lambda marks: sum(mark.merit for mark in marks))
    if not writing:
        raise Refusal(BLANK if marks is None else NO_DIGIT)
    digits = group([mark.piece for mark in writing])
    if len(digits) > MOST_DIGITS:
        raise Refusal(f"this picture has more than {MOST_DIGITS} marks: crop it to fewer")
    return in_rows(digits)


def _paper(shades: Array) -> Array:
    """Estimate the blank paper. Except in a close-up, only thin strokes go, so shadows stay."""
    bare, fine = bare_paper(shades), wipe_dark_strokes(shades, _WIDEST_PEN)
    depth = bare - shades
    deep = depth > 0.5 * depth.max()
    if not deep.any() or max(shades.shape) < 64:
        return bare
    missed = (bare - fine)[deep] > 0.25 * depth.max()
    blurred = ndimage.maximum_filter(deep, max(shades.shape) // 14)
    is_plain = ((depth > 0.12 * depth.max()) & ~blurred).mean() < 0.02
    return bare if is_plain and missed.mean() > 0.01 else fine


def _marks(shades: Array, grey: Array, is_dark: bool) -> list[_Mark] | None:
    """The marks that have paper all round them and are not specks. None if the picture is blank."""
    paper = _paper(shades)
    contrast, grain = contrast_with(paper, grey, is_dark)
    floor = max(FAINTEST, 5 * grain)
    if (contrast > floor).sum() < 4:
        return None
    clean, ruling = erase_ruling(contrast, max(0.025, 2 * grain))
    grey, contrast = grey / (1 - (contrast - clean.clip(0)).clip(0, 0.9)), clean
    floor = max(floor, 0.35 * ruling)
    # Each stroke is judged against the darkest nearby, so that faint ones survive dark ones afar.
    nearby = ndimage.maximum_filter(contrast, max(grey.shape) // 30 + 5)
    steps = ndimage.morphological_gradient(paper, 5) > 0.1 * np.maximum(paper, 0.3)
    sheets, edges = ndimage.label(~steps)[0], ndimage.maximum_filter(steps, 7)
    shares = np.bincount(sheets.ravel()) / sheets.size
    shrink, lightest = np.divide(paper.shape, grey.shape), max(np.percentile(paper, 95), 0.01)

    marks = []
    for window, mask in split(contrast > np.maximum(0.33 * nearby, 0.8 * floor), MOST_MARKS):
        strength = float(np.percentile(contrast[window][mask], 80))
        if strength < 1.4 * floor or mask.sum() < 4 or _is_attached(grey[window], mask, strength):
            continue
        piece = cut_out(contrast[window] / strength, window, mask)
        pen = stroke_width(np.pad(mask, 2))
        if ndimage.minimum_filter(mask, int(3.2 * pen) + 3, mode="constant").any():
            continue  # no pen is so much wider in one place
        under = tuple((piece.points[:, ::-1] * shrink).astype(int).T)
        _, across = np.linalg.svd(piece.points - piece.points.mean(axis=0), compute_uv=False)
        is_straight = across / len(piece.points) ** 0.5 < 0.4 * pen + 0.02 * piece.size
        is_cut = mask[[0, -1]].any() or mask[:, [0, -1]].any()
        if is_straight and piece.height > len(grey) / 4:  # a margin runs to the sheet's edge
            is_cut |= edges[under][[0, -1]].any()
        sheet = int(np.bincount(sheets[under]).argmax())
        light = min(float(np.median(paper[under]) / lightest), 1)
        length = mask.sum() / pen
        is_open = shares[sheet] > 0.9 or length > (7 if edges[under].mean() < 0.3 else 40) * pen
        if is_dark or shares[sheet] > 0.4:  # a board must fill the picture: a room has many lights
            facts = length, strength, light, sheet, is_open, is_straight, bool(is_cut)
            marks.append(_Mark(piece, pen, *facts))
    return marks


def _is_attached(grey: Array, mask: Array, strength: float) -> bool:
    """Whether it is only the tip of something larger, as a thumb is, with no paper beyond."""
    ring = ndimage.maximum_filter(mask, 11) & ~ndimage.maximum_filter(mask, 7)
    beside = ndimage.minimum_filter(np.where(mask, grey, 1), 11)
    paper = np.median(grey[ring] if ring.any() else 1)
    is_dark = grey[ring] < beside[ring] + 0.12 * strength * paper
    return bool(is_dark.sum() > 0.15 * is_dark.size)


def _writing(marks: list[_Mark], size: tuple[int, int]) -> list[_Mark]:
    """The mark that is most likely to be writing, and all the marks that resemble it."""
    leaders = [mark for mark in marks if _could_be_a_digit(mark, size)]
    leaders = sorted(leaders, key=lambda mark: -mark.merit)[:12]
    if not leaders:
        return []

    def support(leader: _Mark) -> float:
        others = [mark.merit for mark in leaders if mark.is_like(leader) and mark is not leader]
        return leader.merit + 0.25 * sum(min(merit, leader.merit) for merit in others)

    leader = max(leaders, key=support)
    return [
        mark
        for mark in marks
        if mark.is_like(leader) and (mark.sheet == leader.sheet or mark.merit > 0.1 * leader.merit)
    ]


def _could_be_a_digit(mark: _Mark, size: tuple[int, int]) -> bool:
    piece = mark.piece
    if piece.size > 0.5 * max(size) and mark.paper > 0.8:  # a close-up, of any pen
        return piece.width < 4 * piece.height
    return (
        max(9, 0.015 * max(size), piece.width / 3) < piece.height
        and mark.is_in_the_open
        and mark.paper > 0.45
        and (not mark.is_cut or (piece.height > 0.4 * size[1] and not mark.is_straight))
    )
