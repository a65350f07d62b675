"""Images as a browser gets them: in parts, so that training can begin before all have come.

Reading an image whose part is missing raises `FileNotFoundError`, upon which the browser fetches
that part and asks again. nn_core/publishing/data.py decides which images go in which part.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from ..arrays import Array

PIXELS = 28 * 28


def index_file(whole: Path) -> Path:
    """It holds the labels, and the `part` of each training image and then of each test image."""
    return whole.with_suffix(".index.npz")


def part_file(whole: Path, number: int) -> Path:
    """It holds the bare pixels of its images, in their order."""
    return whole.with_suffix(f".{number}.bin")


class _Store:
    def __init__(self, whole: Path, parts: Array) -> None:
        self.whole, self.parts = whole, parts
        self.pixels = np.empty((len(parts), PIXELS), np.uint8)
        self.missing = set(np.unique(parts).tolist())

    def read(self, rows: Array | slice) -> Array:
        for number in sorted(
            self.missing and self.missing & set(self.parts[rows].ravel().tolist())
        ):
            path = part_file(self.whole, number)
            self.pixels[self.parts == number] = np.fromfile(path, np.uint8).reshape(-1, PIXELS)
            self.missing.remove(number)
            path.unlink()  # a browser's files are held in its memory
        return self.pixels[rows] if isinstance(rows, slice) else self.pixels.take(rows, axis=0)


class Arriving(NDArrayOperatorsMixin):
    """Stands in for an array of images. Picking rows needs only those; anything else needs all."""

    dtype, ndim = np.dtype(np.uint8), 2

    def __init__(self, store: _Store, rows: range) -> None:
        self._store, self._rows, self.shape = store, rows, (len(rows), PIXELS)
        self._places = np.arange(rows.start, rows.stop, rows.step)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, rows: Any) -> Any:
        if isinstance(rows, slice) and rows.step is None:
            return Arriving(self._store, self._rows[rows])
        return self._whole()[rows] if isinstance(rows, tuple) else self.take(rows, axis=0)

    def take(self, rows: Any, axis: int | None = None) -> Array:
        return self._store.read(self._places[rows]) if axis == 0 else self._whole().take(rows, axis)

    def reshape(self, *shape: Any) -> Any:
        return self if shape == (-1, PIXELS) else self._whole().reshape(*shape)

    def _whole(self) -> Array:
        pixels = self._store.read(slice(self._rows.start, self._rows.stop))
        pixels.setflags(write=False)
        return pixels

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self._whole(), dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **named: Any) -> Any:
        arrays = (each._whole() if isinstance(each, Arriving) else each for each in inputs)
        return getattr(ufunc, method)(*arrays, **named)

    def __reduce__(self) -> Any:
        return self._whole().__reduce__()

    def __getattr__(self, name: str) -> Any:
        return (
            getattr(self._whole(), name) if name[0] != "_" else object.__getattribute__(self, name)
        )


def arriving_arrays(whole: Path) -> dict[str, Any]:
    """What the whole file would give."""
    with np.load(index_file(whole)) as file:
        arrays = dict(file)
    store, count = _Store(whole, arrays.pop("part")), len(arrays["y_train"])
    images = Arriving(store, range(len(store.parts)))
    return arrays | {"x_train": images[:count], "x_test": images[count:]}
