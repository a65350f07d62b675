"""Arrays, lists and DataFrames go in as people have them, and predictions come out likewise."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from glassnet import Refusal, fit, load_dataset, preset, sweep
from nn_core.cli import main
from nn_core.config.presets import DEFAULTS, PRESETS
from nn_core.model import Model, load_model, model_bytes, save_model
from nn_core.tables import load_table
from tests.paths import ROOT

RANDOM = np.random.default_rng(0)
X = RANDOM.normal([5000, 0.02], [1000, 0.01], (200, 2))
IS_HIGH = X[:, 0] > 5000
NAMES = np.where(IS_HIGH, "high", "low")
FRAME = pd.DataFrame(
    {
        "id": range(200),
        "mass": np.where(np.arange(200) == 7, np.nan, X[:, 0]),
        "kind": NAMES,
        "island": pd.Categorical(RANDOM.choice(["north", "south", None], 200)),
        "count": pd.array([None, *RANDOM.integers(0, 5, 199)], "Int64"),
        "seen": pd.date_range("2020", periods=200, tz="UTC"),
        "ringed": RANDOM.random(200) < 0.5,
    }
)
SHORT = preset("table", steps=150)


@pytest.mark.parametrize(
    "y",
    [
        NAMES,
        NAMES.tolist(),
        IS_HIGH,
        IS_HIGH * 2 - 1,
        IS_HIGH + 0.5,
        (IS_HIGH * 7)[:, None],
        pd.Series(NAMES, dtype="category"),
        pd.DataFrame({"kind": NAMES}),
    ],
)
def test_classes_come_back_as_they_went_in(y):
    run, given = fit(SHORT, X.tolist(), y), np.ravel(y)
    assert run.data.plane.bounds[1] > 7000
    assert (run.predict(X) == given).mean() > 0.93
    assert run.predict([9000, 0.02]).tolist() == [given[X[:, 0].argmax()]]


def test_values_come_back_in_their_units():
    run = fit(SHORT, X[:, 0], 3 * X[:, 0] + 1e5)
    assert run.data.curve and run.predict([4500, 5500]) == pytest.approx([113_500, 116_500], 3e-3)
    assert not fit(SHORT, X, IS_HIGH, task="values").data.classes


def test_a_truth_table_is_learned_whole():
    corners = [[0, 0], [0, 1], [1, 0], [1, 1]]
    run = fit(corners, [0, 1, 1, 0])
    assert run.predict(pd.DataFrame(corners)).tolist() == [0, 1, 1, 0]


def test_each_way_of_calling_gives_the_same_run():
    table, calls, frame = preset("table"), [], {"x1": X[:, 0], "x2": X[:, 1], "y": NAMES}
    runs = [
        fit(SHORT, (X, NAMES), calls.append),
        fit(SHORT, X, NAMES, progress=calls.append),
        fit(SHORT, pd.DataFrame(frame), target="y"),
        fit(SHORT, pd.DataFrame(frame), pd.Series(NAMES, name="y")),
        fit(SHORT, X, pd.get_dummies(NAMES)),
        *sweep(SHORT, {"seed": [0]}, X, NAMES, repeats=1),
        *sweep(SHORT, {"seed": [0]}, frame, target="y"),
        *sweep({"steps": [150]}, X, NAMES),
        *sweep(X, NAMES, {"steps": [150]}),
    ]
    runs.append(fit(runs[0].config, runs[0].data))
    assert len({run.final.test_loss for run in runs}) == 1 and calls
    assert fit(X, NAMES).config == table
    shares = sweep(SHORT, {"train_share": [0.5, 0.9]}, X, NAMES)
    assert [len(run.data.y_train) for run in shares] == [100, 180]


def test_a_frame_is_prepared_as_its_file_would_be():
    frame = FRAME[["count", "kind", "mass"]]
    from_file = load_table(frame.to_csv(index=False).encode(), "t.csv", "kind", SHORT)[0]
    np.testing.assert_allclose(fit(SHORT, frame, target="kind").data.x_test, from_file.x_test, 1e-5)


def test_a_frame_predicts_and_its_saved_model_reads_a_file(tmp_path, capsys):
    run = fit(preset("moons", hidden=4, steps=300, validation_share=0.2), FRAME, target="kind")
    assert run.config.dataset == "table" and len(run.data.input_names) == 7
    assert sum(note.startswith("Left out") for note in run.data.notes) == 2
    answers = run.predict(FRAME[FRAME.columns[::-1]]).tolist()
    assert (answers == NAMES).mean() > 0.9
    assert run.predict(FRAME.drop(columns="kind").to_numpy()).tolist() == answers
    assert run.predict(FRAME.iloc[3]).tolist() == answers[3:4]
    with pytest.warns(UserWarning, match="no input for 'west'"):
        run.predict(FRAME.assign(island="west"))
    save_model(Model.from_run(run), tmp_path / "m.npz")
    FRAME.to_csv(tmp_path / "new.csv", index=False)
    assert main(["predict", str(tmp_path / "m.npz"), str(tmp_path / "new.csv"), "--json"]) == 0
    assert [row["label"] for row in json.loads(capsys.readouterr().out)] == answers


@pytest.mark.parametrize("shape", [(28, 28), (1, 28, 28), (784,)])
def test_images_go_in_at_any_scale(shape):
    digits = load_dataset(preset("mnist", train_size=300))
    x, y = digits.x_train.reshape(-1, *shape), digits.y_train
    runs = [fit(preset("mnist", steps=40), each, y) for each in (x, x / 255, x / 127.5 - 1)]
    assert len({run.final.test_loss for run in runs}) == 1
    assert (runs[2].predict(x / 127.5 - 1) == y).mean() > 0.8
    assert load_model(model_bytes(Model.from_run(runs[0]))).reads_digits


@pytest.mark.filterwarnings("ignore:The setting")
def test_any_config_trains_on_own_data():
    images = RANDOM.random((20, 28, 28))
    for config in {*PRESETS.values(), *DEFAULTS.values()}:
        config = config.replace(steps=1)
        for x in [images] + [X[:20]] * (not config.conv):
            assert load_model(model_bytes(Model.from_run(fit(config, x, NAMES[:20])))).classes


def test_a_built_in_set_predicts_in_the_units_of_its_picture():
    run = fit(preset("circles", features=("x1_squared", "x2_squared"), steps=300))
    assert (run.predict(run.data.plane.test) == run.data.y_test).mean() == run.final.test_accuracy


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((X, NAMES[1:]), {}, "200 rows, but y has 199"),
        ((X,), {}, "give y"),
        (("moons",), {}, "try preset"),
        ((SHORT, "iris.csv"), {}, "not one str"),
        (([], []), {}, "empty"),
        (([[1, 2], [3]], [0, 1]), {}, "same length"),
        ((X, X), {}, "one target for each row"),
        ((X, np.ones(200)), {}, "nothing to learn"),
        ((X, np.full(200, np.nan)), {}, "missing in every row"),
        ((X, [f"n{n}" for n in range(200)]), {}, "too many to be classes"),
        ((X, NAMES), {"task": "values"}, "should hold numbers"),
        (([*X[1:].tolist(), ["?", 1]], NAMES), {}, "'x1' should hold numbers.* row 199"),
        ((X * [np.inf, 1], NAMES), {}, "'x1' has inf in row 0"),
        ((X * 0, NAMES), {}, "no feature is left"),
        ((FRAME,), {}, "give target="),
        ((FRAME,), {"target": "sort"}, "no column 'sort'"),
        ((FRAME[["kind"]],), {"target": "kind"}, "no column to learn from"),
        ((X, np.arange(200).astype("datetime64[D]")), {}, "dates or times"),
        ((np.ones((200, 32, 32, 3)), NAMES), {}, "square and grey"),
        ((preset("mnist-conv"), X, NAMES), {}, "filters need images"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, options, cause):
    with pytest.raises(Refusal, match=cause):
        fit(*arguments, **options)


def test_new_rows_that_do_not_fit_are_refused():
    run = fit(SHORT, FRAME, target="kind")
    with pytest.raises(Refusal, match="lacks 'mass'"):
        run.predict(FRAME.drop(columns="mass"))
    with pytest.raises(Refusal, match="needs 6 values"):
        run.predict(X)


def test_a_script_is_silent_and_loads_neither_pandas_nor_ipython():
    code = """if True:
        import sys, glassnet
        heavy = {"pandas", "IPython", "matplotlib"}
        assert not {*heavy, "pydantic", "nn_core.live"} & set(sys.modules)
        rows = [[n, "ab"[n % 2], None if n == 3 else n / 2] for n in range(20)]
        run = glassnet.fit(glassnet.preset(steps=50), rows, ["even", "odd"] * 10)
        assert run.predict([4, "b", None]).tolist() == ["odd"]
        assert not heavy & set(sys.modules)
    """
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout + done.stderr == ""


def test_a_target_made_from_a_column_does_not_take_that_column_away():
    frame = pd.DataFrame({"price": np.linspace(-1, 1, 60), "rooms": np.arange(60) % 7})
    run = fit(preset("table", steps=5), frame, frame.price > 0)
    assert run.data.input_names == ("price", "rooms")
    run = fit(preset("table", steps=5), frame, frame.price)
    assert run.data.input_names == ("rooms",) and "it is the target" in run.data.notes[0]
    with pytest.warns(UserWarning, match="different orders"):
        fit(preset("table", steps=5), frame[::-1], frame.price > 0)


def test_spaces_and_truths_with_gaps_are_read_as_in_the_frames_own_file(tmp_path, capsys):
    frame = pd.DataFrame(
        {
            "work": [" State", " Private"] * 30,
            "ok": [True, False, None] * 20,
            "y": ["lo", "hi"] * 30,
        }
    )
    run = fit(preset("table", steps=200), frame, target="y")
    save_model(Model.from_run(run), tmp_path / "m.npz")
    frame.to_csv(tmp_path / "rows.csv", index=False)
    assert main(["predict", str(tmp_path / "m.npz"), str(tmp_path / "rows.csv"), "--json"]) == 0
    assert [each["label"] for each in json.loads(capsys.readouterr().out)] == list(frame.y)
