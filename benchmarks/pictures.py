"""How well, and how fast, the default settings learn from a folder of pictures.

    python -m benchmarks.pictures FOLDER [--per-class 20] [--seeds 20] [--colour]

Each seed gives another split, other initial weights and other batches. With `--per-class`, the
network trains on only so many pictures of each class, and is tested on all the others.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from nn_core import fit, preset
from nn_core.albums.album import Album, as_dataset
from nn_core.albums.reading import read_album
from nn_core.datasets.splitting import TEST, TRAINING


def with_few(album: Album, count: int, seed: int) -> Album:
    parts, random = np.full(len(album.labels), TEST), np.random.default_rng(seed)
    for label in range(len(album.classes)):
        parts[random.permutation(np.flatnonzero(album.labels == label))[:count]] = TRAINING
    return replace(album, parts=parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--per-class", type=int)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--colour", action="store_true")
    arguments = parser.parse_args()
    album, scores, seconds = read_album(arguments.folder)[0], [], []
    for seed in range(arguments.seeds):
        config = preset("pictures", seed=seed, data_seed=seed, colour=arguments.colour)
        used = with_few(album, arguments.per_class, seed) if arguments.per_class else album
        start = time.perf_counter()
        scores.append(fit(config, as_dataset(used, config)).final.test_accuracy)
        seconds.append(time.perf_counter() - start)
    print(
        f"mean {np.mean(scores):.1%}, worst {min(scores):.1%}, at least 90% for "
        f"{sum(score >= 0.9 for score in scores)} of {len(scores)} seeds, "
        f"{np.median(seconds):.1f} s a run with its scoring"
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
