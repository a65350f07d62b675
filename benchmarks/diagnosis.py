"""Judge the diagnosis over a seeded grid of settings: are bad runs caught, and do fixes help?

python -m benchmarks.diagnosis --seed 100 --runs 400    # a few minutes
python -m benchmarks.diagnosis --defaults               # each data set's defaults, on 20 seeds
python -m benchmarks.diagnosis --tables                 # rare classes, and large tables
python -m benchmarks.diagnosis --levels                 # the table in nn_core/datasets/mnist.py

A run is far below its data's level if its test score is 10 points (0.15 of R²) under that of a
yardstick which the diagnosis never sees: scikit-learn's best of three models on the same rows.
Where a class is rare, a fix helps if it raises the balanced accuracy.
"""

import argparse
import functools
import statistics
import string
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets, ensemble, linear_model, svm

from nn_core import Config, Dataset, Run, diagnose, fit, load_dataset, preset
from nn_core.config import GENERATED, ceilings
from nn_core.datasets import fashion, mnist
from nn_core.runs.diagnosis import clean_bill
from nn_core.runs.metrics import class_report
from nn_core.runs.standards import standard
from nn_core.tables import load_table

TABLES = ("iris", "wine", "breast_cancer", "diabetes", "friedman", "rare", "noise")
RARE_TABLES = {
    "fraud": (2600, 8, 0.04, 2.4),
    "2%": (4000, 4, 0.02, 2.0),
    "10%": (2000, 10, 0.1, 1.5),
    "0.3%": (30_000, 10, 0.003, 2.5),
    "small": (400, 20, 0.05, 2.5),
    "easy": (3000, 6, 0.03, 6.0),
    "one of four": (4000, 8, 0.03, 2.2),
    "no signal": (4000, 6, 0.03, 0.0),
}
LARGE_TABLES = ("letters", "noisy letters", "noisy line", "large friedman")
NAMES = (*GENERATED, "moons", "mnist", "mnist", "painted", "table", "table", "table")
CHOICES: dict[str, list[Any]] = {
    "hidden": [0, 1, 2, 3, 4, 16, 64, (4, 4), (8, 2), (16, 16), (8,) * 4, (8,) * 6],
    "learning_rate": [1e-5, 1e-4, 0.0005, 0.002, 0.01, 0.05, 0.5, 1, 2, 5, 10],
    "l2": [1e-4, 0.001, 0.005, 0.02, 0.1, 0.5],
    "l1": [1e-4, 0.002, 0.02, 0.2],
    "activation": ["relu", "leaky_relu", "tanh", "sigmoid", "linear"],
    "init": ["zeros", "small", "large", "uniform", "mixed"],
    "optimizer": ["sgd", "momentum", "adam"],
    "loss": ["hinge", "squared"],
    "bias": [False],
    "decay": ["linear", "cosine"],
    "batch_size": [1, 2, 5, 100],
    "steps": [10, 100, 300, 1000],
    "changes": [[(50, 1e-4, 0)], [(500, 5, 0)], [(500, 0.05, 0.2)]],
    "features": [["x1"], ["x2"], ["x1_x2"], ["x1_squared", "x2_squared"], ["x1", "sin_x2"]],
    "noise": [0, 0.2, 0.3, 0.5, 1],
    "points": [20, 40, 100, 1000],
    "train_share": [0.1, 0.3, 0.9],
    "classes": [4, 5],
    "train_size": [30, 100, 500, 3000, 20_000],
    "pixels": ["raw"],
    "distortion": [2],
}
SLIDERS = ["hidden", "learning_rate", "l2"]  # drawn more often, as they are moved more often

Trainer = Callable[[Config, str], Run]


@functools.cache
def table_file(name: str) -> bytes:
    random = np.random.default_rng(0)
    if name == "friedman":
        x, y = datasets.make_friedman1(1500, noise=1, random_state=0)
    elif name == "rare":
        x, y = datasets.make_classification(
            4000, 12, n_informative=5, weights=[0.9], random_state=0
        )
    elif name in RARE_TABLES:
        x, y = rare_table(name, random)
    elif name.endswith("letters"):
        x, y = letters(random, 0.6 if name == "letters" else 2.5)
    elif name == "noisy line":
        x = random.normal(size=(10_000, 10))
        y = x[:, :4].sum(axis=1) + random.normal(0, 2, len(x)) > 0
    elif name == "large friedman":
        x, y = datasets.make_friedman1(10_000, noise=2, random_state=0)
    elif name == "noise":
        x, y = random.normal(size=(400, 4)), random.integers(2, size=400)
    else:
        x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    return str(pd.DataFrame(x).add_prefix("x").assign(y=y).to_csv(index=False)).encode()


def rare_table(name: str, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A table with a rare class: its rows, features, share, and distance from the other rows."""
    rows, features, share, distance = RARE_TABLES[name]
    x, is_rare = random.normal(size=(rows, features)), np.arange(rows) < share * rows
    x[is_rare, :3] += distance / np.sqrt(3)
    if name != "one of four":
        return x, np.where(is_rare, "rare", "usual")
    kinds = random.integers(3, size=rows)
    x[:, 3:6] += 4 * np.eye(3)[kinds]
    return x, np.where(is_rare, "rare", np.array(["a", "b", "c"])[kinds])


def letters(random: np.random.Generator, spread: float) -> tuple[np.ndarray, np.ndarray]:
    """20,000 rows in 26 classes, each of three clusters. Wide clusters overlap, as noise does."""
    clusters, centres = random.integers(78, size=20_000), random.normal(size=(78, 16))
    x = centres[clusters] + random.normal(0, spread, (len(clusters), 16))
    return x, np.array(list(string.ascii_uppercase))[clusters % 26]


def data_for(config: Config, table: str) -> Dataset:
    if config.dataset != "table":
        return load_dataset(config)
    return load_table(table_file(table), "table.csv", "y", config)[0]


def trained(config: Config, table: str) -> Run:
    return fit(config, data_for(config, table))


def painting(random: np.random.Generator) -> list[tuple[float, float, int]]:
    """Dabs of ten points, in two colours by turns."""
    dabs = random.uniform(-2.5, 2.5, (random.integers(4, 16), 1, 2))
    points = (dabs + random.normal(0, 0.2, (len(dabs), 10, 2))).round(2)
    return [(x1, x2, at % 2) for at, dab in enumerate(points.tolist()) for x1, x2 in dab]


def case(seed: int, number: int) -> tuple[Config, str]:
    """A data set's defaults with one to four settings changed, and the name of a table."""
    random = np.random.default_rng([seed, number])
    name, table = NAMES[number % len(NAMES)], TABLES[random.integers(len(TABLES))]
    config = preset(name, seed=int(random.integers(1000)))
    if name == "mnist":
        config = config.replace(steps=1000, hidden=[0, 0, 32][random.integers(3)])
    elif name == "painted":
        config = config.replace(added=painting(random))
    else:
        config = config.replace(data_seed=int(random.integers(1000)))
    if random.random() < 0.1:  # depth and activation matter most together
        depth, activation = random.integers(2, 7), random.choice(["sigmoid", "sigmoid", "tanh"])
        config = config.replace(hidden=(12,) * depth, activation=str(activation))
    changes = random.integers(1, 5)
    while changes:
        key = str(random.choice([*CHOICES, *SLIDERS * 3]))
        try:
            config = config.replace(**{key: CHOICES[key][random.integers(len(CHOICES[key]))]})
            changes -= 1
        except ValueError:  # the setting is not one of this data set's
            continue
    return config, table if name == "table" else ""


def yardstick(data: Dataset) -> float:
    if data.is_images and len(data.y_train) > 3000:
        return 0.95
    x, x_test = data.inputs(data.x_train), data.inputs(data.x_test[:2000])
    if data.plane:
        x, x_test = data.plane.train, data.plane.test
    if not data.classes:
        models = [
            linear_model.Ridge(),
            svm.SVR(C=10),
            ensemble.ExtraTreesRegressor(30, random_state=0),
        ]
    elif len(set(data.y_train)) > 1:
        models = [linear_model.RidgeClassifier(), svm.SVC(C=10)]
        models += [ensemble.ExtraTreesClassifier(30, random_state=0)]
    else:
        return 0.0
    return float(max(m.fit(x, data.y_train).score(x_test, data.y_test[:2000]) for m in models))


def result(run: Run) -> float:
    return -np.inf if run.diverged_at is not None else run.final.test_accuracy


def balanced_result(run: Run) -> float:
    if run.diverged_at is not None or not run.data.classes:
        return result(run)
    recalls = [each["recall"] for each in class_report(run)["per_class"].values()]
    return statistics.mean(recall for recall in recalls if recall is not None)


def grid(seed: int, runs: int, trainer: Trainer = trained) -> None:
    counts: Counter[str] = Counter()
    offered: Counter[str] = Counter()
    helped: Counter[str] = Counter()
    seconds, longest = [], 0
    for number in range(runs):
        config, table = case(seed, number)
        run = trainer(config, table)
        started = time.process_time()
        finding = diagnose(run)
        seconds.append(time.process_time() - started)
        changed = [key for key in config.differences(preset(config.dataset)) if key != "added"]
        label = " ".join(f"{key}={config.text(key)}" for key in changed if "seed" not in key)
        label = f"{number} {table or config.dataset} {label}: {run.outcome}"
        shortfall = yardstick(run.data) - result(run)
        far_below = shortfall > (0.1 if run.data.classes else 0.15)
        counts["far below their level"] += far_below
        if finding is None:
            title, sentence = clean_bill(run)
            counts[title] += 1
            if far_below:
                counts[f"far below, yet {title!r}"] += 1
                print(f"MISSED {label}, {shortfall:.2f} short. {title}: {sentence}")
            continue
        longest = max(longest, len(finding.evidence))
        counts["findings"] += 1
        if finding.fix:
            mended = trainer(ceilings.check(finding.apply(config)), table)
            measure = balanced_result if standard(run).balance else result
            offered[finding.name] += 1
            helped[finding.name] += measure(mended) > measure(run)
            counts["fixes that gain 2 points"] += measure(mended) > measure(run) + 0.02
            if not measure(mended) > measure(run):
                print(f"NO HELP {label} -> {mended.outcome}. {finding.evidence} {finding.fix}")
    print(f"{runs} runs:", dict(counts))
    print(", ".join(f"{name} {helped[name]}/{count}" for name, count in offered.most_common()))
    print(f"{helped.total()} of {offered.total()} fixes raise the test score")
    print(f"CPU: median {statistics.median(seconds) * 1000:.0f} ms, most {max(seconds) * 1000:.0f}")
    print(f"longest evidence: {longest} characters")


def defaults() -> None:
    for name in (*GENERATED, "mnist"):
        runs = [fit(preset(name, seed=seed)) for seed in range(20)]
        scores = sorted(run.final.test_accuracy for run in runs)
        verdicts = Counter(f.title if (f := diagnose(run)) else clean_bill(run)[0] for run in runs)
        print(f"{name}: worst {scores[0]:.3f}, median {scores[10]:.3f}", dict(verdicts))


def tables() -> None:
    """Follow the advice on tables with a rare class and on large ones, over five splits."""

    def title(run: Run) -> str:
        return finding.title if (finding := diagnose(run)) else clean_bill(run)[0]

    for table in (*RARE_TABLES, *LARGE_TABLES):
        runs = [trained(preset("table", seed=seed, data_seed=seed), table) for seed in range(5)]
        print(f"{table}:", dict(Counter(map(title, runs))))
        for run in runs:
            if (finding := diagnose(run)) and finding.fix:
                mended = trained(ceilings.check(finding.apply(run.config)), table)
                scores = f"{balanced_result(run):.3f} -> {balanced_result(mended):.3f}"
                print(f"  {finding.advice}: {scores}, {title(mended)}")


def levels() -> None:
    for name, measured in (("mnist", mnist.MEASURED), ("fashion", fashion.MEASURED)):
        for size, *_ in measured:
            config = preset(name, train_size=size, steps=3000 if size > 500 else 1000)
            both = config, config.replace(hidden=128, learning_rate=0.3)
            print(name, (size, *(round(fit(each).final.test_accuracy, 3) for each in both)))


def main() -> None:
    parser = argparse.ArgumentParser(description="Judge the diagnosis.")
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--defaults", action="store_true")
    parser.add_argument("--levels", action="store_true")
    parser.add_argument("--tables", action="store_true")
    arguments = parser.parse_args()
    if arguments.defaults:
        defaults()
    elif arguments.tables:
        tables()
    elif arguments.levels:
        levels()
    else:
        grid(arguments.seed, arguments.runs)


if __name__ == "__main__":
    main()
