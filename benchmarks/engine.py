"""Examples a second for the engine and its peers: `python benchmarks/engine.py [--json]`.

All train the same network on the same data, batch size and steps, in float32 on one thread, by
plain gradient descent. PyTorch and JAX are measured if they are installed; convolutions are set
against PyTorch alone, in both of its memory formats.
"""

import argparse
import dataclasses
import importlib.util
import json
import os
import statistics
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

# Thread pools are sized when a library loads. XLA sizes its own by the cores it may use.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
sys.path.insert(0, str(Path(__file__).parents[1]))

import numpy as np

from nn_core import Config, Dataset, fit, load_dataset, preset, sweep, train
from nn_core.convolution import WINDOW
from nn_core.exercises.reading import all_exercises
from nn_core.exercises.student_code import StudentCode
from nn_core.schedules import draw_batches
from nn_core.training import begin

WORK = {
    "softmax": preset("mnist", steps=1200),
    "mlp": preset("mnist", hidden=128, steps=600),
    "moons": preset("moons", points=2000, steps=3000),
    "conv": preset("mnist", conv=(8, 16), hidden=64, learning_rate=0.05, batch_size=64, steps=100),
    "wide-conv": preset(
        "mnist", conv=(16, 32), hidden=128, learning_rate=0.05, batch_size=64, steps=50
    ),
}

Trainer = Callable[[], object]  # does all the steps once; preparing the data is not timed


def glassnet(config: Config, data: Dataset) -> Trainer:
    return lambda: list(train(config, data, stops=[config.steps]))


def release_in(folder: Path) -> Callable[[Config, Dataset], Trainer]:
    """The engine of another checkout, loaded beside this one so that the two can take turns."""
    spec = importlib.util.spec_from_file_location("release", folder / "nn_core" / "__init__.py")
    assert spec and spec.loader
    sys.modules["release"] = engine = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(engine)

    def release(config: Config, data: Dataset) -> Trainer:
        names = [field.name for field in dataclasses.fields(engine.Config)]
        theirs = engine.Config(**{name: getattr(config, name) for name in names})
        data = engine.load_dataset(theirs)
        return lambda: list(engine.train(theirs, data, stops=[config.steps]))

    return release


def sklearn(config: Config, data: Dataset) -> Trainer:
    from sklearn.neural_network import MLPClassifier

    epochs = config.steps * config.batch_size // len(data.x_train)
    model = MLPClassifier(
        config.hidden,
        solver="sgd",
        alpha=0,
        batch_size=config.batch_size,
        momentum=0,
        learning_rate_init=config.learning_rate,
        max_iter=epochs,
        n_iter_no_change=epochs,
    )
    warnings.filterwarnings("ignore", "Stochastic Optimizer")
    return partial(model.fit, data.inputs(data.x_train), data.y_train)


def torch(config: Config, data: Dataset, channels_last: bool = False) -> Trainer:
    import torch

    torch.set_num_threads(1)
    x, y = torch.tensor(data.inputs(data.x_train)), torch.tensor(data.y_train, dtype=torch.long)

    def run() -> None:
        nn, layers = torch.nn, []
        for channels in pairwise((1, *config.conv)):  # pooling before the ReLU suits it best
            layers += [nn.Conv2d(*channels, WINDOW), nn.MaxPool2d(2), nn.ReLU()]
        if layers:
            layers = [nn.Unflatten(1, (1, *data.image_shape)), *layers, nn.Flatten()]
        for weights in begin(config, data).network.weights[len(config.conv) :]:
            layers += [nn.Linear(*weights.shape), nn.ReLU()]
        model = nn.Sequential(*layers[:-1])
        if channels_last:
            model = model.to(memory_format=torch.channels_last)
        optimizer = torch.optim.SGD(model.parameters(), config.learning_rate)
        for rows in map(torch.from_numpy, islice(draw_batches(config, len(x)), config.steps)):
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(model(x.index_select(0, rows)), y[rows]).backward()
            optimizer.step()

    return run


def torch_channels_last(config: Config, data: Dataset) -> Trainer:
    return torch(config, data, channels_last=True)


def jax(config: Config, data: Dataset) -> Trainer:
    """One jitted step, called from a Python loop as the others' steps are."""
    import jax

    x, y = jax.numpy.asarray(data.inputs(data.x_train)), jax.numpy.asarray(data.y_train, "int32")

    def loss(layers: Any, values: Any, labels: Any) -> Any:
        for weights, biases in layers[:-1]:
            values = jax.nn.relu(values @ weights + biases)
        logs = jax.nn.log_softmax(values @ layers[-1][0] + layers[-1][1])
        return -jax.numpy.take_along_axis(logs, labels[:, None], axis=1).mean()

    @partial(jax.jit, donate_argnums=0)
    def step(layers: Any, x: Any, y: Any, rows: Any) -> Any:
        gradients = jax.grad(loss)(layers, x[rows], y[rows])
        return jax.tree.map(lambda value, g: value - config.learning_rate * g, layers, gradients)

    def run() -> None:
        network = begin(config, data).network
        layers = jax.device_put(list(zip(network.weights, network.biases, strict=True)))
        for rows in islice(draw_batches(config, len(x)), config.steps):
            layers = step(layers, x, y, rows)
        jax.block_until_ready(layers)

    return run


def bound(config: Config, data: Dataset) -> Trainer:
    """The five matrix products of a step with one hidden layer, into arrays made beforehand."""
    first, second = begin(config, data).network.weights
    x = data.inputs(data.x_train[: config.batch_size])
    hidden = x @ first
    scores = hidden @ second
    pairs = [(x, first), (hidden, second), (hidden.T, scores), (scores, second.T), (x.T, hidden)]
    products = [(left, right, left @ right) for left, right in pairs]

    def run() -> None:
        for _ in range(config.steps):
            for left, right, out in products:
                np.matmul(left, right, out=out)

    return run


def median_seconds(trainers: dict[str, Trainer], rounds: int) -> dict[str, float]:
    """They take turns, so that a slow spell on the machine falls on all. Round 0 warms up."""
    times: dict[str, list[float]] = {name: [] for name in trainers}
    for _ in range(rounds + 1):
        for name, trainer in trainers.items():
            started = time.process_time()
            trainer()
            times[name].append(time.process_time() - started)
    return {name: statistics.median(seconds[1:]) for name, seconds in times.items()}


def measure(name: str, rounds: int, peer: Any = None) -> dict[str, float | None]:
    config = WORK[name]
    data = load_dataset(config)
    makers = [glassnet, sklearn, *(m for m in (torch, jax) if importlib.util.find_spec(m.__name__))]
    if config.conv:
        makers = [glassnet, *([torch, torch_channels_last] if torch in makers else [])]
    makers += [bound] if name == "mlp" else []
    makers = [glassnet, peer] if peer else makers
    seconds = median_seconds({make.__name__: make(config, data) for make in makers}, rounds)
    examples = config.steps * config.batch_size
    speeds = {who: round(examples / taken) for who, taken in seconds.items()}
    return dict.fromkeys(["glassnet", "sklearn", "torch", "jax"]) | speeds


def sweep_costs(rounds: int) -> dict[str, float]:
    """What a 5×5 sweep of the moons default costs, in single runs."""
    config, rates = preset(), [0.002, 0.02, 0.2, 0.5, 1]
    others = {"hidden": [1, 2, 4, 8, 16], "l2": [0, 1e-4, 1e-3, 0.01, 0.1], "seed": [0, 1, 2, 3, 4]}
    trainers: dict[str, Trainer] = {"single": partial(fit, config)}
    for name, values in others.items():
        trainers[f"{name}_by_rate"] = partial(sweep, config, {name: values, "learning_rate": rates})
    seconds = median_seconds(trainers, rounds)
    single = seconds.pop("single")
    return {name: round(taken / single, 2) for name, taken in seconds.items()}


def own_code_costs(rounds: int) -> dict[str, float]:
    """What a whole run costs on the first five exercises' solutions, in built-in runs."""
    exercises = all_exercises()
    sources = {name: each.solution for name, each in [*exercises.by_name.items()][:5]}
    costs = {}
    for name in ("moons", "mnist"):
        own = StudentCode(exercises, print).applied(preset(name), "", sources)
        trainers: dict[str, Trainer] = {
            "usual": partial(fit, preset(name)),
            "own": partial(fit, own),
        }
        seconds = median_seconds(trainers, rounds)
        costs[name] = round(seconds["own"] / seconds["usual"], 2)
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument(
        "--only", nargs="+", choices=[*WORK, "sweep", "own"], default=[*WORK, "sweep"]
    )
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="in place of the peers")
    arguments = parser.parse_args()
    peer = arguments.against and release_in(arguments.against)
    results = {
        name: measure(name, arguments.rounds, peer) for name in WORK if name in arguments.only
    }
    costs = sweep_costs(arguments.rounds) if "sweep" in arguments.only else {}
    own = own_code_costs(arguments.rounds) if "own" in arguments.only else {}
    if arguments.json:
        print(json.dumps({**results, "sweep": costs, "own": own}))
        return
    for name, speeds in results.items():
        ours = speeds.pop("glassnet") or 0
        peers = [f"{ours / speed:.2f}× {who} ({speed:,})" for who, speed in speeds.items() if speed]
        print(f"{name}: {ours:,} examples a second; {', '.join(peers)}")
    if costs:
        print("5×5 sweeps, in single runs:", costs)
    if own:
        print("A run on a student's functions, in built-in runs:", own)


if __name__ == "__main__":
    main()
