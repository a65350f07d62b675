"""A stacked run is the run it would be alone."""

import csv
import io
import pickle
from dataclasses import astuple, replace
from urllib.parse import parse_qsl

import numpy as np
import pytest

from nn_core import fit, load_dataset, preset, sweep
from nn_core.config import links
from nn_core.runs.sweeps import (
    advance,
    grid,
    parse_axes,
    results_csv,
    spread,
    stacks,
    sweep_in_slices,
)

RATES = {"learning_rate": [0.013, 0.07]}


def assert_is_its_own_run(run):
    alone = fit(run.config, run.data)
    assert (run.diverged_at, run.snapshot.step) == (alone.diverged_at, alone.snapshot.step)
    np.testing.assert_array_equal(astuple(run.final), astuple(alone.final))
    ours, wanted = ((*each.network.weights, *each.network.biases) for each in (run, alone))
    assert [array.tobytes() for array in ours] == [array.tobytes() for array in wanted]


@pytest.mark.parametrize(
    ("name", "base", "axes"),
    [
        ("moons", {}, {"hidden": [0, 1, 8]} | RATES),
        ("moons", {"optimizer": "momentum", "decay": "cosine"}, {"l2": [0, 0.1], "seed": [0, 1]}),
        ("spiral", {"decay": "linear", "steps": 300}, RATES),
        ("xor", {"activation": "sigmoid", "l1": 0.01, "bias": False}, {"seed": [3, 4]} | RATES),
        ("moons-hinge", {"features": ["x1_x2"]}, {"seed": [0, 1], "l2": [0, 0.03]}),
        ("hills", {"batch_size": 999, "batch_order": "ordered"}, {"seed": [0, 1]} | RATES),
        ("blobs", {"activation": "leaky_relu", "points": 2000}, {"l2": [0, 0.1]}),
        ("xor", {}, {"activation": ["tanh", "relu"], "depth": [0, 3]}),
        ("line", {"optimizer": "momentum"}, {"momentum": [0, 0.5], "scaled": [True, False]}),
        ("xor", {"hand": [(0, 1, 1, 1, 2), (9, 2, 0, 1, 3)]}, {"hidden": [8, 2]} | RATES),
        ("moons", {"validation_share": 0.2, "keep": "best"}, {"learning_rate": [0.1, 9, 1e12]}),
        ("moons", {"validation_share": 0.2}, {"dataset": ["moons", "wave"], "noise": [0, 0.3]}),
        ("mnist", {"train_size": 900, "steps": 3}, {"hidden": [0, 4]}),
        ("mnist", {"train_size": 50, "steps": 3, "batch_size": 2}, {"seed": [0, 1]}),
        (
            "mnist",
            {"train_size": 50, "steps": 3, "batch_size": 2, "distortion": 1},
            {"seed": [0, 1]},
        ),
    ],
)
def test_each_cell_is_its_own_run_to_the_last_bit(name, base, axes):
    runs = sweep(preset(name, **{"steps": 25} | base), axes)
    assert len({run.config for run in runs}) == np.prod([len(values) for values in axes.values()])
    for run in runs:
        np.testing.assert_array_equal(run.data.y_test, load_dataset(run.config).y_test)
        assert_is_its_own_run(run)


def test_a_cell_diverges_where_its_own_run_does():
    runs = sweep(preset("slope", steps=400), {"learning_rate": [0.02, 1.5, 9, 1e12], "l2": [0, 9]})
    assert len({run.diverged_at for run in runs}) > 3
    for run in runs:
        assert_is_its_own_run(run)


def test_an_overflow_on_the_last_step_is_a_divergence_too():
    runs = sweep(preset("slope", steps=1, hidden=(8, 8)), {"learning_rate": [0.1, 1e12]})
    assert [run.diverged_at for run in runs] == [None, 1]
    assert_is_its_own_run(runs[1])


def test_only_cells_of_one_shape_are_stacked():
    cells, data = grid(preset(), {"hidden": [2, 8]} | RATES), load_dataset(preset())
    assert stacks(cells, data) == [[0, 1], [2, 3]]
    with pytest.raises(ValueError, match="cannot be trained together"):
        advance(cells, data, None, 0)


def test_cells_with_changes_nodes_off_or_double_precision_are_their_own_runs():
    config = preset("slope", steps=20, off=[(1, 2)])
    data, cells = load_dataset(config), [config, config.replace(l2=0.1)]
    changed = [cell.replace(changes=[(5, 0.1, 0.01)]) for cell in cells]
    for each in (data, replace(data, y_train=data.y_train.astype(float))):
        runs = {}
        for progress in sweep_in_slices(cells + changed, each):
            runs |= progress.finished
        assert (len(runs), progress.share) == (4, 1)
        for run in runs.values():
            assert_is_its_own_run(run)


def test_a_stack_goes_on_from_a_small_pickled_state():
    config = preset("slope", steps=40, points=2000, optimizer="momentum", decay="linear")
    cells, data = grid(config, {"learning_rate": [0.01, 9], "seed": [0, 1]}), load_dataset(config)
    news, shares = advance(cells, data, None, 0), []
    while news.runs is None:
        shares.append(news.share)
        sent = pickle.dumps(news.state)
        assert len(sent) < 10_000 and b"Dataset" not in sent
        advance(cells, data, news.state, 0)
        assert pickle.dumps(news.state) == sent
        news = advance(cells, data, pickle.loads(sent), 0)
    assert len(shares) >= 40 and shares == sorted(shares) and shares[-1] < news.share == 1
    for run in news.runs:
        assert_is_its_own_run(run)


def test_the_csv_names_the_data_and_keeps_it_text():
    runs = sweep(preset(steps=1), {"seed": [0, 1]})
    about = [{"data": '=1+1,"x".csv', "target": "@b"}, {"data": "Moons"}]
    plain, named = (
        list(csv.reader(io.StringIO(results_csv(runs, ["seed"], each)))) for each in (None, about)
    )
    assert [row[:-2] for row in named] == plain
    ends = [["data", "target"], ['\'=1+1,"x".csv', "'@b"], ["Moons", ""]]
    assert [row[-2:] for row in named] == ends


def test_one_diverging_cell_leaves_the_others_alone():
    runs = sweep(preset("slope", steps=400), {"learning_rate": [0.02, 9]})
    rows = list(csv.DictReader(io.StringIO(results_csv(runs, ["learning_rate"]))))
    assert [row["diverged"] for row in rows] == ["false", "true"]
    assert float(rows[0]["test_accuracy_or_r2"]) > 0.9
    assert rows[1]["test_loss"] == ""


@pytest.mark.parametrize("axes", [{}, {"flavour": [1]}, {"seed": range(9)}, {"l2": [-1]}])
def test_a_bad_sweep_is_refused(axes):
    with pytest.raises(ValueError, match=r"sweep|l2"):
        sweep(preset(), axes)


def test_depth_and_lists_are_read_as_axes():
    cells = grid(preset(hidden=(6, 3)), parse_axes(["depth=0,1,4", "features=x1 x1_x2"]))
    assert [cell.hidden for cell in cells] == [(), (6,), (6, 3, 3, 3)]
    assert cells[0].features == ("x1", "x1_x2")


def test_the_csv_of_a_validated_sweep_has_no_test_figures():
    runs = sweep(preset(steps=1, validation_share=0.2), {"depth": [2]})
    (row,) = csv.DictReader(io.StringIO(results_csv(runs, ["depth"])))
    assert not any("test" in name for name in row) and row["depth"] == "2"
    assert float(row["validation_accuracy"]) == runs[0].final.validation_accuracy


@pytest.mark.parametrize(
    ("own", "part", "repeats"),
    [
        ("", "validation", 1),
        ("sweep=l2=0,0.1", "test", 1),
        ("sweep=activation=relu,tanh&sweep=noise=0,0.5&validate=1&repeats=3", "validation", 3),
    ],
)
def test_a_cell_shows_the_mean_of_its_link_over_seeds(ask, own, part, repeats):
    link = f"dataset=xor&steps=5&{own}"
    header, _ = ask(view="sweep", link=link)
    layout, cells = header["layout"], {cell["index"]: cell for cell in header["cells"]}
    while not header["done"]:
        header, _ = ask(view="sweep", link=link, sheet=header["sheet"], have=list(cells))
        cells |= {cell["index"]: cell for cell in header["cells"]}
    assert sorted(cells) == header["wanted"] == list(range(len(layout["links"])))
    config, _ = links.read(dict(parse_qsl(layout["links"][-1])))
    runs = [fit(config.replace(seed=seed)) for seed in range(repeats)]
    scores, last = [getattr(run.final, f"{part}_accuracy") for run in runs], cells[max(cells)]
    assert last["score"] == pytest.approx(np.mean(scores))
    assert last["range"] == spread(runs)[2]
    assert last["range"].endswith(f"{100 * max(scores):.1f}") == (repeats > 1)


def test_a_sweep_of_a_setting_with_no_effect_is_refused(ask):
    link = "dataset=xor&steps=2&sweep=momentum=0,0.9"
    assert "unless the optimizer is Momentum" in ask(view="sweep", link=link)[0]["problem"]
    for more in ("optimizer=momentum", "sweep=optimizer=sgd,momentum"):
        assert "problem" not in ask(view="sweep", link=f"{link}&{more}")[0]


def test_a_test_score_among_validation_scores_is_marked(ask):
    link = "dataset=xor&steps=2&sweep=validation_share=0,0.2&validate=1"
    header, _ = ask(view="sweep", link=link)
    while not header["done"]:
        header, _ = ask(view="sweep", link=link, sheet=header["sheet"])
    assert [cell["outcome"].startswith("test ") for cell in header["cells"]] == [True, False]


def test_no_cell_of_a_sweep_has_weights_set_by_hand(ask):
    link = "dataset=xor&steps=2&hidden=2&sweep=hidden=2,4"
    plain, edited = (ask(view="sweep", link=link + hand)[0] for hand in ("", "&hand=0:1:1:1:3"))
    assert (edited["title"], edited["grid"]) == (plain["title"], plain["grid"])
