"""Image processing with NumPy alone, so that the drawing pad also works in a browser.

An image is a 2-D array. Most operations are separable: they work down the columns, transpose the
image, and do the same again.
"""

import numpy as np

from ..arrays import Array


def resized(image: Array, factor: float) -> Array:
    """Scale an image by linear interpolation. Shrinking averages every pixel, to avoid aliasing."""
    image = image.astype(np.float32, copy=False)
    for _ in range(2):
        old, new = len(image), max(1, round(len(image) * factor))
        centres, reach = (np.arange(new)[:, None] + 0.5) * old / new, max(old / new, 1)
        rows = (centres - reach + 0.5).clip(0).astype(int) + np.arange(int(2 * reach) + 1)
        weights = (1 - np.abs(rows + 0.5 - centres) / reach).clip(0) * (rows < old)
        weights = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
        image = np.einsum("nr,nrc->cn", weights, image[rows.clip(0, old - 1)], order="C")
    return image


def blurred(image: Array, sigma: float) -> Array:
    """A Gaussian blur, with a standard deviation of `sigma` pixels."""
    reach = round(4 * sigma)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1, dtype=np.float32) / sigma) ** 2)
    image = np.pad(image.astype(np.float32), reach, mode="symmetric")
    for _ in range(2):
        shifted = (image[at : len(image) - 2 * reach + at] for at in range(len(weights)))
        image = (sum(map(np.multiply, weights, shifted)) / weights.sum()).T
    return image


def dilated(image: Array, size: int) -> Array:
    """The maximum over a square round each pixel. The square's side is `size`, which is odd."""
    image = np.pad(image, size // 2, mode="edge")
    for _ in range(2):
        covered = 1
        while shift := min(covered, size - covered):  # each round doubles the rows covered
            image, covered = np.maximum(image[:-shift], image[shift:]), covered + shift
        image = image.T
    return image


def distance_to(mask: Array, most: float) -> Array:
    """The distance transform: how far each pixel is from the nearest in the mask, up to `most`."""
    squares = np.where(mask, 0, most**2).astype(np.float32)
    for _ in range(2):
        nearest = squares.copy()
        for shift in range(1, min(int(most) + 1, len(squares))):
            np.minimum(nearest[shift:], squares[:-shift] + shift**2, out=nearest[shift:])
            np.minimum(nearest[:-shift], squares[shift:] + shift**2, out=nearest[:-shift])
        squares = nearest.T.copy()
    return np.sqrt(squares)


def sampled(image: Array, rows: Array, columns: Array) -> Array:
    """The image's values between its pixels, by bilinear interpolation. Outside it they are 0."""
    padded = np.pad(image, (1, 2))
    top, down = np.divmod((rows + 1).clip(0, image.shape[0] + 1), 1)
    left, across = np.divmod((columns + 1).clip(0, image.shape[1] + 1), 1)
    top, left = top.astype(int), left.astype(int)
    upper, lower = (
        padded[row, left] * (1 - across) + padded[row, left + 1] * across for row in (top, top + 1)
    )
    return upper * (1 - down) + lower * down


def bounds(mask: Array) -> tuple[slice, slice]:
    """The rows and columns of the smallest box that holds a mask."""
    rows, columns = (np.flatnonzero(mask.any(axis=axis)).tolist() for axis in (1, 0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def centre_of_mass(image: Array) -> Array:
    """The mean row and the mean column, weighted by the pixels' values."""
    totals = (image.sum(axis=axis, dtype=float) for axis in (1, 0))
    return np.array([np.average(np.arange(len(each)), weights=each) for each in totals])


def components(mask: Array) -> tuple[Array, Array]:
    """Number a mask's connected components from 1, counting diagonal neighbours as connected.

    Returns each pixel's number, and each component's box as (top, left, bottom, right). It works
    on runs, the unbroken stretches of a row, of which there are far fewer than pixels.
    """
    width = mask.shape[1] + 1
    starts, stops = np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2).T
    # Each run touches the runs of the next row from `first` up to `last`.
    first, last = np.searchsorted(stops, starts + width), np.searchsorted(starts, stops + width + 1)
    upper = np.repeat(np.arange(len(starts)), last - first)
    lower = first[upper] + np.arange(len(upper)) - np.searchsorted(upper, upper)
    _, numbers = np.unique(_roots(len(starts), upper, lower), return_inverse=True)

    labels = np.zeros(mask.shape, np.int32)
    labels[mask] = np.repeat(numbers + 1, stops - starts)
    boxes = np.tile([*mask.shape, 0, 0], (numbers.max(initial=-1) + 1, 1))
    np.minimum.at(boxes[:, :2], numbers, np.stack([starts // width, starts % width], axis=1))
    np.maximum.at(boxes[:, 2:], numbers, np.stack([stops // width + 1, stops % width], axis=1))
    return labels, boxes


def _roots(count: int, one: Array, other: Array) -> Array:
    """Union-find: for each of `count` items, the lowest item that these pairs connect it to."""
    roots = np.arange(count)
    while (roots[one] != roots[other]).any():
        low, high = np.sort([roots[one], roots[other]], axis=0)
        np.minimum.at(roots, high, low)
        while (roots != roots[roots]).any():
            roots = roots[roots]
    return roots
