"""Taking the printed lines off school paper: its rules, squares and margin."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ..arrays import Array

_LONGEST_LINES = 150  # in each direction; any others are left
_MOST_JOINED = 8


@dataclass(frozen=True, eq=False)
class _Line:
    """A line that runs more across than down. It may slope and bend."""

    columns: Array
    rows: Array  # its middle, in each of those columns
    width: float
    strength: float

    @property
    def length(self) -> int:
        return len(self.columns)

    def band(self, height: int) -> tuple[Array, Array]:
        """The pixels along it, and a few on each side, as an index into a picture."""
        reach = int(self.width / 2) + 3
        rows = np.rint(self.rows).astype(int) + np.arange(-reach, reach + 1)[:, None]
        return rows.clip(0, height - 1), self.columns


def erase_ruling(contrast: Array, faintest: float) -> tuple[Array, float]:
    """The contrast without its printed lines, and how strong they were (0 if there were none)."""
    views = (contrast, contrast.T)
    lines = [_lines(view, faintest) for view in views]
    families = [_family(each, max(contrast.shape)) for each in lines]
    peak = float(ndimage.uniform_filter(contrast, 2).max())
    printed = [
        [line for line in found if _is_printed(line, own, crossing, view.shape[1], peak)]
        for view, found, own, crossing in zip(views, lines, families, families[::-1], strict=True)
    ]
    if not any(printed):
        return contrast, 0
    clean = contrast.copy()
    for view, chosen in zip((clean, clean.T), printed, strict=True):
        for line in chosen:
            _subtract(view, line)
    mended = clean.copy()
    for line in printed[0]:
        _mend(mended, clean, contrast, line)
    for line in printed[1]:
        _mend(mended.T, clean.T, contrast.T, line)
    strengths = [line.strength for family in families for line in family]
    return mended, float(np.median(strengths)) if strengths else 0


def _slope(marked: Array) -> float:
    """The slope along which the marks line up best."""
    rows, columns = np.nonzero(marked)
    some = np.random.default_rng(0).integers(len(rows), size=8000)
    rows, columns = rows[some] + marked.shape[1], columns[some]
    slopes = np.tan(np.radians(np.arange(-40, 41)))
    heaps = (np.bincount((rows - slope * columns).astype(int) // 3) for slope in slopes)
    return slopes[np.argmax([heap @ heap for heap in heaps])]


def _lines(contrast: Array, faintest: float) -> list[_Line]:
    """The long thin marks that run with the picture's main slope."""
    height, width = contrast.shape
    if min(height, width) < 40 or not (marked := contrast > faintest).any():
        return []
    drops = np.rint(-_slope(marked) * np.arange(width)).astype(int)
    drops -= drops.min()
    level = np.zeros((height + drops.max(), width), np.float32)
    for drop in np.unique(drops):
        start, stop = np.flatnonzero(drops == drop)[[0, -1]]
        level[drop : drop + height, start : stop + 1] = contrast[:, start : stop + 1]

    run = max(15, max(height, width) // 40) | 1
    along = ndimage.uniform_filter1d(level, 5)
    # Against the shade just above and below, so that a line is followed through any stain.
    along -= ndimage.grey_opening(along, (run // 2 | 1, 1))
    marked = along > faintest
    marked[1:] |= marked[:-1].copy()
    marked = ndimage.uniform_filter1d(marked.astype(np.float32), run) > 0.7
    labels, _ = ndimage.label(ndimage.maximum_filter1d(marked, run), np.ones((3, 3)))
    boxes = sorted(
        enumerate(ndimage.find_objects(labels), 1), key=lambda b: b[1][1].start - b[1][1].stop
    )

    lines = []
    for label, box in boxes[:_LONGEST_LINES]:
        columns = np.arange(box[1].start, box[1].stop)
        if len(columns) < 4 * run:
            break
        ink = np.where(labels[box] == label, along[box].clip(0), 0)
        whole = np.where(labels[box] == label, level[box], 0)
        if np.median(whole.max(axis=0)) > 1.5 * np.median(ink.max(axis=0)) + 0.1:
            continue  # only the ridge of a broad stroke
        for rows, breadth, strength in _peeled(ink, faintest, run // 2):
            lines.append(_Line(columns, rows + box[0].start - drops[columns], breadth, strength))
    return [line for line in lines if line.length > 20 * line.width]


def _peeled(ink: Array, faintest: float, reach: int) -> Iterator[tuple[Array, float, float]]:
    """Each line's course, width and strength, from the top: writing may have joined several."""
    rows = np.arange(len(ink))
    for _ in range(_MOST_JOINED):
        marked = ink > max(0.7 * faintest, 0.4 * np.median(ink.max(axis=0)))
        seen = marked.sum(axis=0) > 0
        if seen.mean() < 0.5:
            return
        near = np.abs(rows[:, None] - _course(marked.argmax(axis=0), seen)) <= reach
        line, ink = ink * near + 1e-6, ink * ~near
        if (strength := float(np.median(line.max(axis=0)))) > 0.7 * faintest:
            course = _course(rows @ line**2 / (line**2).sum(axis=0), seen)
            yield course, float(np.median(line.sum(axis=0))) / strength, strength


def _course(rows: Array, seen: Array) -> Array:
    """A gentle curve through a line's points, without those that writing has pulled aside."""
    basis = np.vander(np.linspace(-1, 1, len(rows)), 4)
    weights = seen.astype(float)
    for _ in range(6):
        curve = basis @ np.linalg.lstsq(basis * weights[:, None], rows * weights)[0]
        weights = seen / np.maximum(np.abs(rows - curve), 0.7)
    return curve


def _family(lines: list[_Line], side: int) -> list[_Line]:
    """The lines that look ruled: at least four alike, longer and thinner than a digit's strokes."""
    fine = [line for line in lines if line.length > max(50 * line.width, 0.18 * side)]
    alike = [line for line in fine if line.length > 0.6 * fine[min(2, len(fine) - 1)].length]
    return alike if len(alike) >= 4 else []


def _is_printed(
    line: _Line, own: list[_Line], crossing: list[_Line], side: int, peak: float
) -> bool:
    if line.length > 0.95 * side and (line.strength < 0.7 * peak or line.length > 90 * line.width):
        return True  # from edge to edge
    if own:
        length = np.percentile([each.length for each in own], 75)
        is_faint = line.strength < 1.3 * np.median([each.strength for each in own])
        return bool(line.length > (0.4 if is_faint else 0.85) * length)
    # A margin crosses all the rules.
    return bool(crossing and line.length > 0.85 * np.ptp([each.rows.mean() for each in crossing]))


def _subtract(contrast: Array, line: _Line) -> None:
    """Take away a line's usual profile, in place, so that darker ink along it stays."""
    band = line.band(len(contrast))
    usual = np.stack([ndimage.median_filter(row, line.length // 2 | 1) for row in contrast[band]])
    usual = 1.2 * usual.clip(0, 1.5 * line.strength)
    contrast[band] -= ndimage.maximum_filter1d(usual, 3, axis=0)


def _mend(mended: Array, clean: Array, before: Array, line: _Line) -> None:
    """Put back the strokes that cross a line: those with ink on both sides of it."""
    band = line.band(len(clean))
    sides = ndimage.maximum_filter1d(clean[band][[0, -1]], len(band[0]) + 2)
    mended[band] = np.maximum(mended[band], np.minimum(before[band], sides.min(axis=0)))
