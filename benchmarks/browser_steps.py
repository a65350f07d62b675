"""A training step in Chromium's Python: `python -m benchmarks.browser_steps [--against CHECKOUT]`.

The checkouts take turns, and each figure is the median of five rounds.
"""

import statistics
from contextlib import ExitStack

from .browser_python import browser_python
from .harness import chromium
from .site import checkouts

ROUNDS = 5
NETWORKS = {
    "moons": ("preset('moons')", 1000),
    "784-10": ("preset('mnist')", 300),
    "784-128-10": ("preset('mnist', hidden=128)", 60),
    "mnist-conv": ("preset('mnist-conv')", 15),
}
_SETUP = """
import importlib.util, json, time
import numpy as np
from nn_core import Dataset, load_dataset, preset, train
from nn_core.datasets.mnist import MNIST_FILE
if importlib.util.find_spec("nn_core.publishing.simd"):
    importlib.import_module("nn_core.publishing.simd").install()
digits = Dataset(**dict(np.load(MNIST_FILE)), classes=tuple("0123456789"), scale=1 / 255)
for name in ("x_train", "x_test"):
    object.__setattr__(digits, name, getattr(digits, name).reshape(-1, 784))

def step_ms(config, steps):
    data = digits if config.dataset == "mnist" else load_dataset(config)
    snapshots = train(config, data, stops=[1, 1 + steps])
    next(snapshots), next(snapshots)
    start = time.perf_counter()
    next(snapshots)
    return json.dumps(1000 * (time.perf_counter() - start) / steps)
"""


def main() -> None:
    folders = checkouts(__doc__)
    with chromium() as browser, ExitStack() as stack:
        pythons = [stack.enter_context(browser_python(browser, at, "mnist.")) for at in folders]
        for python in pythons:
            python(_SETUP)
        for name, (config, steps) in NETWORKS.items():
            code = f"step_ms({config}, {steps})"
            rounds = [[python(code) for python in pythons] for _ in range(ROUNDS + 1)][1:]
            own, *others = map(statistics.median, zip(*rounds, strict=True))
            against = "".join(
                f", against {ms:.2f} ms: {ms / own:.1f} times as fast" for ms in others
            )
            print(f"{name}: {own:.2f} ms a step{against}")


if __name__ == "__main__":
    main()
