"""Time and memory to load tables of several sizes, and the accuracy reached on a real one.

python -m benchmarks.tables                      # made-up tables, each loaded in a fresh process
python -m benchmarks.tables penguins.csv species
"""

import argparse
import io
import multiprocessing
import re
import statistics
import time
from pathlib import Path

import numpy as np
import pandas as pd

from nn_core import fit, load_dataset, preset
from nn_core.tables import load_table

SIZES = [
    ("pixels", 4000, 785),
    ("csv", 83_000, 10),
    ("csv", 200_000, 10),
    ("csv", 480_000, 10),
    ("csv", 5000, 900),
    ("xlsx", 50_000, 10),
    ("csv", 600_000, 4),
]


def made_up(kind: str, rows: int, columns: int) -> bytes:
    """MNIST's pixels; or numbers to three decimals, one text feature and a text target."""
    if kind == "pixels":
        mnist = load_dataset(preset("mnist"))
        table = pd.DataFrame(mnist.x_train[:rows]).add_prefix("pixel")
        return table.assign(label=mnist.y_train[:rows]).to_csv(index=False).encode()
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(rows, columns - 2)).round(3)).add_prefix("x")
    table["town"] = random.choice(["north", "south", "east", "west"], rows)
    table["label"] = np.where(table["x0"] > 0, "yes", "no")
    file = io.BytesIO()
    (table.to_excel if kind == "xlsx" else table.to_csv)(file, index=False)
    return file.getvalue()


def resident(which: str) -> float:
    """Megabytes, from Linux: "VmRSS" is the memory held now, and "VmHWM" the most ever held."""
    status = Path("/proc/self/status").read_text()
    return int(re.findall(rf"{which}:\s*(\d+)", status)[0]) * 1024 / 1e6


def measure(content: bytes) -> str:
    """CPU seconds, and the whole process's memory before and at its peak."""
    before, started, outcome = resident("VmRSS"), time.process_time(), "loaded"
    try:
        load_table(content, "table", "label", preset("table"))
    except ValueError as error:
        outcome = str(error)
    seconds = time.process_time() - started
    return f"{seconds:.2f} s, from {before:.0f} MB to {resident('VmHWM'):.0f} MB: {outcome}"


def accuracy(path: Path, target: str) -> None:
    results = []
    for seed in range(20):
        config = preset("table", data_seed=seed)
        data, _ = load_table(path.read_bytes(), path.name, target, config)
        results.append(fit(config, data).final.test_accuracy)
    print(f"default settings: {results[0]:.1%} of {len(data.x_test)} test rows")
    print(f"data seeds 0-19: mean {statistics.mean(results):.1%}, worst {min(results):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the loading of tables.")
    parser.add_argument("file", type=Path, nargs="?")
    parser.add_argument("target", nargs="?", default="species")
    arguments = parser.parse_args()
    if arguments.file:
        return accuracy(arguments.file, arguments.target)
    for kind, rows, columns in SIZES:
        content = made_up(kind, rows, columns)
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            result = pool.apply(measure, (content,))
        print(f"{kind} {rows:,} × {columns}, {len(content) / 1e6:.1f} MB: {result}", flush=True)


if __name__ == "__main__":
    main()
