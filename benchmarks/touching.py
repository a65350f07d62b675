"""How often two digits that touch are noticed, and how often one digit is taken for two.

    python -m benchmarks.touching [PEN_DIGITS.json]

Choose by the first line alone: the rest are test sets. See benchmarks/handwriting.py for the file.
"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from nn_core import load_dataset, preset
from nn_core.arrays import Array
from nn_core.handwriting.doubt import looks_like_two
from nn_core.handwriting.normalising import prepare_ink
from nn_core.handwriting.pictures import draw_strokes
from scripts.touching import LEARNT_FROM, enlarged, random_pair

PAIRS = 2000


def share_called_two(inks: Iterable[Array]) -> float:
    return float(np.mean([looks_like_two(prepare_ink(ink).pixels) for ink in inks]))


def pen_digits(path: Path) -> Array:
    drawings = (draw_strokes(each["strokes"], 500, 15) for each in json.loads(path.read_text()))
    return np.stack([prepare_ink(1 - np.asarray(each) / 255).pixels for each in drawings])


def main() -> None:
    mnist = load_dataset(preset("mnist"))
    sets = {"held-out training digits": mnist.x_train[LEARNT_FROM:], "test digits": mnist.x_test}
    sets |= {path.name: pen_digits(path) for path in map(Path, sys.argv[1:])}
    for name, digits in sets.items():
        random = np.random.default_rng(1)
        pairs = share_called_two(random_pair(digits, random) for _ in range(PAIRS))
        singles = share_called_two(map(enlarged, digits))
        print(f"{name}: {pairs:.1%} of pairs and {singles:.2%} of single digits", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
