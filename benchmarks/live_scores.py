"""How far MNIST's live figures lie from those of the full sets, and what they cost.

python -m benchmarks.live_scores
"""

import time
from dataclasses import astuple, replace

import numpy as np

from nn_core import load_dataset, preset, train
from nn_core.runs import checkpoints
from nn_core.runs.scoring import SAMPLE, sample, score

# None of these runs helped to choose the panels.
RECIPES = [
    {},
    {"hidden": 24},
    {"hidden": 96, "learning_rate": 0.1, "seed": 1},
    {
        "hidden": (20, 20),
        "activation": "leaky_relu",
        "optimizer": "momentum",
        "learning_rate": 0.02,
    },
    {"l2": 0.05, "seed": 2},
    {"train_size": 1234, "hidden": 40},
    {"train_size": 8000, "seed": 3},
    {"train_size": 41_000, "hidden": 12},
]


def main() -> None:
    print("mean error of the losses; of the accuracies; frames with the gap's true sign; CPU")
    for recipe in RECIPES:
        config = preset("mnist", **recipe)
        data = load_dataset(config)
        frames = list(train(config, data, stops=checkpoints(config, data)[::-3][::-1]))[1:]
        figures, seconds = {}, {}
        parts = ("x_train", "y_train", "x_test", "y_test")
        plain = replace(data, **{part: sample(getattr(data, part)) for part in parts})
        ways = {"plain 500": (plain, None), "panel": (data, SAMPLE), "full": (data, None)}
        for way, (rows, limit) in ways.items():
            started = time.process_time()
            scores = [score(config, rows, each.network, each.step, limit, limit) for each in frames]
            seconds[way] = (time.process_time() - started) / len(frames)
            figures[way] = np.array([astuple(each) for each in scores])[:, [1, 2, 4, 5]]
        print(recipe, "ends at", figures["full"][-1].round(3))
        for way in ("plain 500", "panel"):
            errors = np.abs(figures[way] - figures["full"])
            live, full = (figures[key][:, 0] < figures[key][:, 1] for key in (way, "full"))
            print(
                f"  {way:9} {errors[:, :2].mean():.4f}; {errors[:, 2:].mean():.2%}; "
                f"{(live == full).sum()} of {len(frames)}; {seconds[way] * 1000:.1f} ms; "
                f"ends at {figures[way][-1].round(3)}"
            )


if __name__ == "__main__":
    main()
