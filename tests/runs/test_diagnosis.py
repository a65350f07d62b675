"""Each condition is built, found and helped by its fix; a verdict says only what was checked.

benchmarks/diagnosis.py tries hundreds more.
"""

import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_iris

from benchmarks.diagnosis import case, result, trained, yardstick
from nn_core import Dataset, diagnose, fit, load_dataset, preset
from nn_core.config import GENERATED, ceilings
from nn_core.runs.diagnosis import clean_bill
from nn_core.runs.standards import nearest_score
from nn_core.tables import load_table

CASES = [
    ("diverged", "slope", {"learning_rate": 5}),
    ("input_scale", "mnist", {"pixels": "raw", "steps": 500}),
    ("oscillating", "moons", {"learning_rate": 5, "hidden": 0}),
    ("too_slow", "moons", {"learning_rate": 1e-4}),
    ("too_slow", "moons", {"changes": [(100, 0.001, 0)]}),
    ("too_slow", "moons", {"steps": 1}),
    ("too_slow", "mnist", {"learning_rate": 0.0005, "steps": 1000}),
    ("vanishing", "moons", {"hidden": (8,) * 6, "activation": "sigmoid"}),
    ("vanishing", "moons", {"hidden": (8,) * 4, "init": "small", "steps": 1000}),
    ("missing_inputs", "moons", {"features": ["x1"]}),
    ("underfitting", "circles", {"hidden": 0}),
    ("underfitting", "xor", {"activation": "linear", "hidden": 2}),
    ("underfitting", "moons", {"l2": 0.2}),
    ("underfitting", "mnist", {"hidden": 4, "steps": 500}),
    ("underfitting", "mnist", {"l2": 0.5, "steps": 500}),
    ("overfitting", "moons", {"points": 60, "noise": 0.4, "hidden": 64}),
    ("overfitting", "mnist", {"train_size": 100, "l2": 0.01, "steps": 500}),
    ("dead", "circles", {"learning_rate": 3, "optimizer": "adam"}),
    ("zero_start", "moons", {"init": "zeros", "hidden": 1}),
    ("identical", "moons", {"init": "zeros", "activation": "sigmoid", "learning_rate": 1}),
]


@pytest.mark.parametrize(("name", "base", "settings"), CASES)
def test_a_condition_is_found_and_its_first_fix_helps(name, base, settings):
    sick = fit(preset(base, **settings))
    finding = diagnose(sick)
    assert finding.name == name
    assert len(finding.evidence) <= 170 and not re.search(r"\de[+-]|nan|inf", finding.evidence)
    assert result(fit(ceilings.check(finding.apply(sick.config)))) > result(sick) + 0.03


@pytest.mark.repeats(after=0)
def test_over_a_grid_no_bad_run_is_healthy_and_fixes_help():
    helped = []
    for number in range(10):
        config, table = case(7, number)
        run = trained(config, table)
        if (finding := diagnose(run)) is None:
            assert result(run) > yardstick(run.data) - 0.1
        elif finding.fix:
            helped.append(result(trained(finding.apply(config), table)) > result(run))
    assert len(helped) >= 4 and np.mean(helped) >= 0.9


def test_scaling_the_pixels_brings_a_rate_that_suits_them():
    run = fit(preset("mnist", pixels="raw", learning_rate=2e-5, decay="linear", steps=600))
    assert run.final.test_accuracy > 0.9
    assert diagnose(run).fix == {"pixels": "unit", "learning_rate": 0.1}


def test_a_run_that_ends_on_a_jump_is_not_healthy():
    run = fit(preset("spiral", steps=1500))
    early = fit(run.config.replace(steps=100))
    last = replace(early.final, step=1500)
    jumped = replace(run, snapshot=early.snapshot, history=(*run.history[:-1], last), final=last)
    assert diagnose(run) is None
    assert diagnose(jumped).fix == {"decay": "linear"}


def test_a_fix_that_is_not_about_the_rates_keeps_mid_run_changes():
    sick = fit(preset("circles", hidden=0, changes=[(100, 0.1, 0)]))
    assert diagnose(sick).apply(sick.config) == sick.config.replace(hidden=16)


@pytest.mark.parametrize("name", GENERATED)
def test_a_pattern_s_level_follows_its_noise_and_is_not_beaten(name):
    levels = []
    for noise in (0, 0.15, 0.6):
        data = load_dataset(preset(name, noise=noise, points=2000))
        levels.append(data.level(data).best)
        assert -0.01 < levels[-1] - nearest_score(data) < 0.08
    assert levels[0] == pytest.approx(1) and levels[2] < min(levels[1], 0.92)


def test_mnist_s_level_follows_the_number_of_digits():
    sets = [load_dataset(preset("mnist", train_size=size)) for size in (100, 3000, 60_000)]
    assert [data.level(data).best for data in sets] == [0.68, 0.92, 0.97]


def test_noise_that_nothing_could_learn_is_not_blamed_on_the_network():
    assert diagnose(fit(preset(noise=0.6, points=1000, learning_rate=0.05))) is None


def test_edited_points_and_other_data_are_not_held_to_the_pattern():
    contrary = [(x1 / 4, x2 / 4, 0) for x1 in range(-8, 9) for x2 in range(-8, 9)]
    run = fit(preset(added=contrary, steps=300))
    finding = diagnose(run)
    assert "best possible" not in (finding.evidence if finding else clean_bill(run)[1])
    own = replace(load_dataset(preset("xor")), level=None, plane=None)
    assert "best possible" not in clean_bill(fit(preset(steps=500), own))[1]


def test_a_table_that_bends_is_not_healthy_without_hidden_nodes():
    assert diagnose(trained(preset("table", hidden=0), "friedman")).fix == {"hidden": (16,)}


@pytest.mark.parametrize("classes", [("f", "m"), ()])
def test_columns_without_signal_are_said_to_be_so_with_no_fix(classes):
    random = np.random.default_rng(1)
    x = random.normal(size=(600, 3)).astype(np.float32)
    y = random.integers(2, size=600) if classes else random.normal(size=600).astype(np.float32)
    data = Dataset(x[:300], y[:300], x[300:], y[300:], classes)
    finding = diagnose(fit(preset("table", steps=500), data))
    assert (finding.name, finding.advice, finding.fix) == ("no_signal", "", {})


def test_always_naming_the_common_class_is_not_healthy():
    x = np.random.default_rng(0).normal(size=(2000, 2)).astype(np.float32)
    y = (x[:, 0] > 1.75).astype(int)
    data = Dataset(x[:1000], y[:1000], x[1000:], y[1000:], ("well", "ill"))
    run = fit(preset("table", l2=1, steps=300), data)
    assert run.final.test_accuracy > 0.95
    assert diagnose(run).fix == {"l2": 0}


def test_nodes_switched_off_are_not_the_training_s_fault():
    run = fit(preset(off=[(1, node) for node in range(1, 8)]))
    assert run.final.test_accuracy < 0.9 and diagnose(run) is None
    assert clean_bill(run)[1].startswith("With all nodes on, accuracy is 99%")


@pytest.mark.parametrize(
    ("title", "points"),
    [
        ("Not tested", [(0, 0, 0), (1, 1, 1)]),
        ("Nothing to judge", [(at / 20, 0, 0) for at in range(60)]),
        ("Too few examples to judge", [(at / 20, 0, at // 31) for at in range(60)]),
    ],
)
def test_a_run_that_cannot_be_judged_is_not_called_healthy(title, points):
    run = fit(preset("painted", added=points, steps=300))
    assert (diagnose(run), clean_bill(run)[0]) == (None, title)


def test_vanishing_gradients_are_given_the_figure_that_their_picture_shows(ask):
    run = fit(preset("moons", hidden=(8,) * 6, activation="sigmoid", steps=300))
    link, steps = "hidden=8,8,8,8,8,8&activation=sigmoid&steps=300", []
    header = {"run": ""}
    while 300 not in steps:
        header, arrays = ask(view="layers", link=link, run=header["run"], have=len(steps))
        steps += header["steps"]
    first, *_, last = arrays["gradients"].ravel()[-7:]
    assert f" {float(f'{last / first:.2g}'):,.0f} times smaller" in diagnose(run).evidence


def test_a_line_with_no_bias_is_said_to_cross_zero_where_it_does():
    assert "cross zero at x = 3.5" in diagnose(fit(preset("line", bias=False))).evidence


@pytest.mark.parametrize(("value", "steps"), [(8, 3000), (500, 3000), (50, 3003)])
def test_a_weight_set_by_hand_takes_the_blame_for_what_it_did(value, steps):
    hand = [(3000, 2, node, 1, value) for node in range(1, 9)]
    run = fit(preset(hand=[(5, 1, 1, 1, 0.5), *hand], steps=steps, learning_rate=0.05))
    finding = diagnose(run)
    assert finding.title == "Changed by hand" and "at step 3,000" in finding.evidence
    assert finding.apply(run.config).hand == run.config.hand[:1]


def test_two_mistakes_in_thirty_are_not_a_fault():
    table = load_iris(as_frame=True).frame.to_csv(index=False).encode()
    runs = []
    for config in (preset("table", data_seed=seed) for seed in range(6)):
        runs.append(fit(config, load_table(table, "iris.csv", "target", config)[0]))
    two_wrong = [run for run in runs if round(30 * run.final.test_accuracy) == 28]
    assert two_wrong and not any(map(diagnose, two_wrong))


def test_a_penalty_that_keeps_a_network_from_its_level_is_named():
    finding = diagnose(fit(preset("mnist", hidden=128, l2=0.01)))
    assert "about 97%. The regularisation penalty" in finding.evidence and finding.fix == {"l2": 0}


def test_an_edit_by_hand_takes_the_blame_with_early_stopping_too():
    config = preset(steps=300, hand=[(300, 2, 1, 1, 900)], validation_share=0.2, keep="best")
    assert diagnose(fit(config)).title == "Changed by hand"
