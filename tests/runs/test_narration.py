"""The line under the pictures claims only what the run's scores show."""

import re

import pytest

from nn_core import fit, preset
from nn_core.runs.narration import initial_weights, narrate
from nn_core.runs.scoring import Scores
from nn_core.training import begin


def lines(losses):
    history = [Scores(10 * at, loss, 0, 0, 0, 0, 0) for at, loss in enumerate(losses)]
    return [narrate(history, at, len(losses) + 1, "random weights") for at in range(len(losses))]


def test_it_tells_of_the_start_and_then_of_a_fall_a_rise_or_neither():
    assert "begins with random weights" in lines([0.6931, 0.5])[0]
    assert lines([0.6931, *[0.5] * 5])[1].endswith("was then 0.693.")
    assert "fallen from 0.7 at step 0 to 0.25 now, as" in lines([0.7, 0.25])[1]
    assert "risen from 0.7 at step 0 to 1,230 now" in lines([0.7, 1234])[1]
    assert "is 0.699, about what it was at step 0" in lines([0.7, 0.699])[1]
    assert lines([0.7, *[9] * 10, 5])[-1].endswith("to 5 now, but began lower still.")
    ending = narrate([Scores(at, 2 - at, 0, 0, 0, 0, 0) for at in (0, 1)], 1, 2, "")
    assert ending == "Training has ended. It took the loss from 2 to 1."
    assert lines([0.7, float("inf")])[1] == ""


@pytest.mark.parametrize(
    ("name", "settings"),
    [("moons", {}), ("moons", {"init": "zeros"}), ("line", {}), ("line", {"init": "small"})],
)
def test_weights_are_called_random_only_if_they_are(name, settings):
    run = fit(preset(name, steps=1, **settings))
    is_random = any(layer.any() for layer in begin(run.config, run.data).network.weights)
    assert initial_weights(run.config) == (
        "random weights" if is_random else "every weight at zero"
    )
    assert "by hand" in initial_weights(run.config.replace(hand=[(0, 1, 1, 1, 2.0)]))


@pytest.mark.parametrize("link", ["steps=300", "steps=300&learning_rate=10", "dataset=line"])
def test_each_frames_line_holds_that_frames_own_loss(ask, link):
    header, _ = ask(view="run", link=link)
    frames = header["frames"]
    frames += ask(view="run", link=link, film=header["film"], have=frames[-1]["step"], want=48)[0][
        "frames"
    ]
    losses, checked = {frame["step"]: frame["train_loss"] for frame in frames}, 0
    for frame in frames:
        found = re.search(r"(fallen|risen) from (\S+) at step (\S+) to (\S+) now", frame["says"])
        if found:
            then, step, now = (float(text.replace(",", "")) for text in found.groups()[1:])
            assert (then, now) == pytest.approx((losses[step], frame["train_loss"]), rel=0.006)
            assert (now < then) == (found[1] == "fallen")
            checked += 1
    assert checked
