"""A run is a pure function of its config, and the defaults work."""

import ast
import math
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

import nn_core
from nn_core import Config, diagnose, fit, load_dataset, preset, train
from nn_core.config.kinds import SettingError
from nn_core.runs.diagnosis import clean_bill
from nn_core.runs.scoring import starts_at_chance
from nn_core.schedules import draw_batches, rates_after
from nn_core.training import begin


def same(first, second):
    pairs = zip(first.weights + first.biases, second.weights + second.biases, strict=True)
    return all(np.array_equal(a, b) for a, b in pairs)


def last(config, **options):
    *_, snapshot = train(config, load_dataset(config), **options)
    return snapshot


@pytest.mark.parametrize("order", ["shuffled", "ordered", "random"])
@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
def test_going_on_from_a_snapshot_gives_the_same_run(order, optimizer):
    config = preset(batch_order=order, optimizer=optimizer, learning_rate=0.01, steps=70)
    middle = last(config, stops=[33])
    kept = middle.network.copy()
    for _ in range(2):
        assert same(last(config, start=middle).network, last(config).network)
    assert same(middle.network, kept)


def test_the_learning_rate_changes_neither_start_nor_batches_but_the_seed_does():
    base, faster, other = preset(), preset(learning_rate=1), preset(seed=1)
    data = load_dataset(base)
    batches = [np.array(list(islice(draw_batches(c, 200), 30))) for c in (base, faster, other)]
    assert same(begin(base, data).network, begin(faster, data).network)
    assert np.array_equal(batches[0], batches[1])
    assert not same(begin(base, data).network, begin(other, data).network)
    assert not np.array_equal(batches[0], batches[2])


def test_a_mid_run_change_leaves_the_steps_before_it_alone():
    plain = preset(steps=60)
    changed = plain.replace(changes=[(40, 0.01, 0.1)])
    assert same(last(plain, stops=[40]).network, last(changed, stops=[40]).network)
    assert not same(last(plain, stops=[41]).network, last(changed, stops=[41]).network)
    assert [rates_after(changed, step) for step in (39, 40)] == [(0.2, 0), (0.01, 0.1)]


@pytest.mark.filterwarnings("error")
def test_a_diverging_run_stops_at_its_step_and_keeps_its_history():
    config = preset("slope", learning_rate=5)
    run = fit(config)
    assert run.diverged_at == last(config).step < 100
    assert run.history[0].step == 0
    assert all(math.isfinite(scores.train_loss) for scores in run.history)


def test_the_first_loss_check_fails_on_either_side():
    assert [starts_at_chance(loss, 10) for loss in (1.0, 2.3026, 9.0)] == [False, True, False]


def test_switching_every_neuron_off_leaves_a_guess():
    run = fit(preset(hidden=2, off=[(1, 1), (1, 2)], steps=300))
    assert run.history[-1].test_accuracy > 0.8 > 0.6 > run.final.test_accuracy


def test_points_can_be_added_and_removed():
    plain, edited = (
        load_dataset(preset()),
        load_dataset(preset(added=[(1, 2, 1)], removed=[0, 399])),
    )
    assert np.array_equal(edited.x_train, [*plain.x_train[1:], [1, 2]])
    assert np.array_equal(edited.x_test, plain.x_test[:-1])
    assert edited.plane.bounds == plain.plane.bounds


def test_features_are_computed_from_the_points():
    config = preset("painted", added=[(2, 3, 0)], features=["x1_squared", "x1_x2", "sin_x2"])
    np.testing.assert_allclose(load_dataset(config).x_train, [[4, 6, math.sin(3)]], rtol=1e-6)


@pytest.mark.parametrize(
    "settings",
    [
        {"learning_rate": float("nan")},
        {"learning_rate": 0},
        {"hidden": (8, 0)},
        {"hidden": (2,) * 7},
        {"steps": 1.5},
        {"features": ()},
        {"pixels": "raw"},
        {"off": [(2, 1)]},
        {"added": [(0, 0, 2)]},
    ],
)
def test_a_bad_setting_is_refused_by_name(settings):
    with pytest.raises(SettingError, match=f"^{next(iter(settings))} "):
        Config(**settings)


@pytest.mark.parametrize(
    ("name", "settings", "at_least"),
    [
        ("moons", {}, 0.97),
        *((name, {}, 0.95) for name in ("spiral", "circles", "xor", "blobs")),
        *((name, {}, 0.9) for name in ("slope", "hills")),
        ("mnist", {}, 0.915),
        ("mnist", {"hidden": 128}, 0.96),
    ],
)
def test_defaults_succeed_and_are_called_healthy(name, settings, at_least):
    run = fit(preset(name, **settings))  # benchmarks/diagnosis.py tries 20 seeds
    assert run.final.test_accuracy >= at_least
    assert (diagnose(run), clean_bill(run)[0]) == (None, "A healthy run")


def test_the_maths_imports_no_library_but_numpy():
    standard = {
        "collections",
        "contextlib",
        "dataclasses",
        "enum",
        "inspect",
        "functools",
        "itertools",
        "math",
        "typing",
        "warnings",
        "__future__",
    }
    names = [
        "layers",
        "network",
        "activations",
        "batch_norm",
        "chance",
        "losses",
        "optimizers",
        "initialization",
        "schedules",
        "training",
    ]
    for name in names:
        tree = ast.parse((Path(nn_core.__file__).parent / f"{name}.py").read_text("utf-8"))
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
                module = getattr(node, "module", None) or node.names[0].name
                assert module.split(".")[0] in standard | {"numpy"}, name
