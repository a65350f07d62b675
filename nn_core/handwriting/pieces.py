"""Connected pieces of ink, and how they go together into digits and rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array
from .imaging import bounds, components, dilated

Box = tuple[int, int, int, int]  # left, top, right, bottom; the last two are just outside

MOST_MARKS = 300  # in one picture; any shorter ones are ignored


@dataclass(frozen=True, eq=False)
class Piece:
    box: Box
    ink: Array  # what is in the box, from 0 to 1

    @property
    def width(self) -> int:
        return self.box[2] - self.box[0]

    @property
    def height(self) -> int:
        return self.box[3] - self.box[1]

    @property
    def size(self) -> int:
        return max(self.ink.shape)

    @cached_property
    def points(self) -> Array:
        """Some hundreds of its pixels, as (x, y)."""
        points = np.argwhere(self.ink > 0.3 * self.ink.max())[:, ::-1] + self.box[:2]
        return points[:: len(points) // 500 + 1]

    def within(self, box: Box) -> Array:
        """Its ink in a larger box."""
        left, top, right, bottom = np.subtract(self.box, box)
        return np.pad(self.ink, ((top, -bottom), (left, -right)))

    def joined(self, other: "Piece") -> "Piece":
        left, top, _, _ = map(min, self.box, other.box)
        _, _, right, bottom = map(max, self.box, other.box)
        box = left, top, right, bottom
        return Piece(box, np.maximum(self.within(box), other.within(box)))


def split(marked: Array, most: int) -> list[tuple[tuple[slice, slice], Array]]:
    """The longest connected marks, each as a window with a margin round it and a mask in that."""
    labels, boxes = components(marked)
    sizes = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    found = []
    for index in np.argsort(sizes, kind="stable")[::-1][:most]:
        top, left, bottom, right = boxes[index].tolist()
        rows, columns = slice(max(top - 6, 0), bottom + 6), slice(max(left - 6, 0), right + 6)
        found.append(((rows, columns), labels[rows, columns] == index + 1))
    return found


def cut_out(ink: Array, window: tuple[slice, slice], mask: Array) -> Piece:
    """The ink under a mask, with the soft edges of its strokes."""
    soft = dilated(mask, 3)
    rows, columns = bounds(soft)
    top, left = window[0].start, window[1].start
    box = left + columns.start, top + rows.start, left + columns.stop, top + rows.stop
    return Piece(box, (ink * soft)[rows, columns].clip(0, 1))


def _overlaps(one: Piece, other: Piece) -> tuple[int, int]:
    """How far two pieces overlap, across and down, in pixels. A gap counts as negative."""
    left, top, _, _ = map(max, one.box, other.box)
    _, _, right, bottom = map(min, one.box, other.box)
    return right - left, bottom - top


def _strain(one: Piece, other: Piece, usual: float) -> float:
    """The gap between two pieces, as a share of the largest gap allowed within one digit."""
    short, tall = sorted((one, other), key=lambda piece: piece.height)
    across, down = _overlaps(short, tall)
    height, width = short.height + tall.height - down, short.width + tall.width - across
    if -min(across, down) > 0.5 * height or (
        usual and height > max(1.6 * usual, 1.25 * tall.height)
    ):
        return np.inf
    share = short.height / height
    if across > 0.6 * min(short.width, tall.width):  # one is over the other
        allowed = 0.4 if share < 0.3 or down > 0 else 0.1
    elif width > 1.5 * height:
        allowed = 0.15 if share < 0.4 else 0
    elif short.height < 0.75 * tall.height:  # the top of a 5, or the arm of a 4
        allowed = 0.35 if short.height < 0.45 * tall.height else 0.2
    else:  # side by side, and as tall as each other
        allowed = 0.06 if width < 0.9 * height else 0
    if not allowed:
        return np.inf
    reach = min(allowed * height, 1.5 * min(one.size, other.size))  # a speck has to be very near
    if -min(across, down) >= reach:  # even their boxes are too far apart
        return np.inf
    x, y = (np.subtract.outer(tall.points[:, axis], short.points[:, axis]) for axis in (0, 1))
    return float(np.sqrt((x * x + y * y).min())) / reach


def group(pieces: list[Piece]) -> list[Piece]:
    """Join the pieces of each digit, the closest first, and drop the specks that are left."""
    tallest = max(piece.height for piece in pieces)
    heights = [piece.height for piece in pieces if piece.height > 0.4 * tallest]
    usual = float(np.median(heights)) if len(heights) > 4 else 0  # with few, any may be a part
    digits: list[Piece] = []
    strains: dict[tuple[Piece, Piece], float] = {}

    def add(new: Piece) -> None:
        strains.update({(old, new): s for old in digits if (s := _strain(old, new, usual)) < 1})
        digits.append(new)

    for piece in pieces:
        add(piece)
    while strains:
        one, other = min(strains, key=strains.__getitem__)
        digits = [digit for digit in digits if digit not in (one, other)]
        strains = {pair: s for pair, s in strains.items() if one not in pair and other not in pair}
        add(one.joined(other))
    least = 0.35 * (usual or max(digit.height for digit in digits))
    return [digit for digit in digits if digit.height >= least]


def in_rows(digits: list[Piece]) -> list[list[Piece]]:
    """Sort digits into rows, in reading order. A row is followed by neighbours, so may slope."""
    rows: list[list[Piece]] = []
    for digit in sorted(digits, key=lambda digit: digit.box[0] + digit.box[2]):
        shared = [
            max(
                _overlaps(digit, last)[1] / min(digit.height, last.height) - 0.1 * back
                for back, last in enumerate(row[:-3:-1])
            )
            for row in rows
        ]
        if max(shared, default=0) > 0.15:
            rows[int(np.argmax(shared))].append(digit)
        else:
            rows.append([digit])
    middles = [np.array([np.add(each.box[:2], each.box[2:]) for each in row]) for row in rows]
    steps = np.concatenate([np.diff(row, axis=0) for row in middles]).sum(axis=0)
    slope = steps[1] / max(steps[0], 1)
    levels = [(row @ (-slope, 1)).mean() for row in middles]
    return [rows[index] for index in np.argsort(levels, kind="stable")]
