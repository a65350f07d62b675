"""Each condition is built, found and helped by its fix; healthy runs raise no alarm."""

import pytest

from nn_core import diagnose, fit, preset

CASES = [
    ("diverged", "slope", {"learning_rate": 5}),
    ("diverged", "moons", {"learning_rate": 1, "l2": 5}),
    ("diverged", "mnist", {"pixels": "raw", "steps": 300}),
    ("oscillating", "moons", {"learning_rate": 5, "hidden": 0}),
    ("oscillating", "mnist", {"learning_rate": 10, "steps": 500}),
    ("too_slow", "moons", {"learning_rate": 1e-4}),
    ("too_slow", "moons", {"changes": [(100, 0.001, 0)]}),
    ("too_slow", "mnist", {"learning_rate": 1e-5, "steps": 500}),
    (
        "stuck",
        "moons-hinge",
        {
            "points": 400,
            "learning_rate": 0.1,
            "batch_size": 10,
            "batch_order": "shuffled",
            "steps": 2000,
        },
    ),
    ("stuck", "circles", {"hidden": (16,) * 5, "activation": "sigmoid"}),
    ("underfitting", "circles", {"hidden": 0}),
    ("underfitting", "xor", {"activation": "linear"}),
    ("underfitting", "moons", {"l2": 0.2}),
    ("overfitting", "moons", {"points": 60, "noise": 0.4, "hidden": 64, "steps": 6000}),
    ("overfitting", "mnist", {"train_size": 200, "hidden": 32, "steps": 1500}),
    ("dead", "circles", {"learning_rate": 3, "optimizer": "adam"}),
    ("identical", "moons", {"init": "zeros"}),
    ("identical", "moons", {"init": "zeros", "activation": "sigmoid", "learning_rate": 1}),
]


@pytest.mark.parametrize(("name", "base", "settings"), CASES)
def test_a_condition_is_found_and_its_fix_helps(name, base, settings):
    sick = fit(preset(base, **settings))
    finding = diagnose(sick)
    assert finding.name == name
    mended = fit(finding.apply(sick.config))
    assert mended.diverged_at is None
    assert mended.final.test_loss < 0.9 * sick.final.test_loss


def test_a_fix_that_is_not_about_the_rates_keeps_mid_run_changes():
    sick = fit(preset("circles", hidden=0, changes=[(100, 0.1, 0)]))
    assert diagnose(sick).apply(sick.config) == sick.config.replace(hidden=16)


@pytest.mark.parametrize("name", ["moons", "circles", "xor", "spiral", "blobs", "slope", "hills"])
def test_healthy_runs_raise_no_alarm(name):
    assert [diagnose(fit(preset(name, seed=seed))) for seed in range(20)] == [None] * 20


def test_healthy_mnist_runs_raise_no_alarm():
    configs = [preset("mnist", seed=seed, steps=1000) for seed in range(20)]
    configs += [preset("softmax-plain"), preset("softmax-l2"), preset("mnist", hidden=32)]
    assert [diagnose(fit(config)) for config in configs] == [None] * 23


def test_noise_that_nothing_could_learn_is_not_blamed_on_the_network():
    assert diagnose(fit(preset(noise=0.6, points=1000, learning_rate=0.05))) is None
