import dataclasses
import io
import json
import os
import tracemalloc
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nn_core import Dataset, fit, load_dataset, preset
from nn_core.export import script
from nn_core.model import MAX_BYTES, Model, load_model, model_bytes, save_model
from nn_core.runs import unfold, untrained
from nn_core.runs.scoring import scores_for
from tests.paths import FIXTURES

FIXTURE = FIXTURES / "moons-v1.npz"
GOOD = FIXTURE.read_bytes()


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def repacked(method=zipfile.ZIP_STORED, **members):
    """The fixture with some arrays' bytes replaced; None leaves one out."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(GOOD)) as old, zipfile.ZipFile(file, "w", method) as new:
        kept = {name.removesuffix(".npy"): old.read(name) for name in old.namelist()}
        for name, content in (kept | members).items():
            if content is not None:
                new.writestr(f"{name}.npy", content)
    return file.getvalue()


def description():
    with np.load(FIXTURE) as file:
        return json.loads(file["glassnet"].tobytes())


def described(**entries):
    text = json.dumps(description() | entries).encode()
    return repacked(glassnet=npy(np.frombuffer(text, np.uint8)))


def lying_array():
    file = io.BytesIO()
    header = {"descr": "<f4", "fortran_order": False, "shape": (50_000, 50_000)}
    np.lib.format.write_array_header_1_0(file, header)
    return file.getvalue() + bytes(64)


@pytest.mark.parametrize(
    "config",
    [
        preset("mnist", hidden=(8,), steps=5, train_size=100, pixels="raw", learning_rate=1e-4),
        preset("moons-hinge", steps=20, off=((1, 2),), changes=((5, 0.1, 0.01),)),
        preset("blobs", steps=20, features=("x1", "sin_x2", "x1_x2"), added=((1, 1, 2),)),
        preset("hills", steps=20),
    ],
    ids=lambda config: config.dataset,
)
def test_a_saved_model_scores_as_its_run_did(config, tmp_path):
    run = fit(config)
    save_model(Model.from_run(run), tmp_path / "model.npz")
    model = load_model(tmp_path / "model.npz")
    rows = run.data.x_test[:50]
    assert (model.config, model.classes) == (run.config, run.data.classes)
    assert np.array_equal(model.scores(rows), scores_for(run.network, run.data, rows))
    assert os.listdir(tmp_path) == ["model.npz"]
    assert (model.step, model.own_data) == (None, False)
    assert model.reads_digits == model.is_images == (config.dataset == "mnist")


def own_arrays(inputs, kind, classes):
    x = np.random.default_rng(0).integers(0, 256, (30, inputs)).astype(kind)
    y = np.arange(30) % len(classes) if classes else np.linspace(-1, 1, 30, dtype=np.float32)
    return Dataset(x[:20], y[:20], x[20:], y[20:], classes, scale=np.float32(1 / 255))


@pytest.mark.parametrize("name", ["mnist", "moons", "hills", "table"])
@pytest.mark.parametrize(
    ("inputs", "kind", "classes", "shape", "reads_digits"),
    [
        (64, "u1", ("a", "b", "c"), (8, 8), False),
        (784, "u1", ("a", "b", "c"), (28, 28), False),
        (784, "u1", tuple("0123456789"), (28, 28), True),
        (64, "u1", tuple("0123456789"), (8, 8), False),
        (12, "u1", ("only",), (), False),
        (2, "f4", ("0", "1"), (), False),
        (9, "f8", (), (), False),
    ],
)
def test_a_model_of_ones_own_arrays_opens_but_is_not_exported(
    name, inputs, kind, classes, shape, reads_digits
):
    run = fit(preset(name, steps=2, learning_rate=0.01), own_arrays(inputs, kind, classes))
    model, rows = load_model(model_bytes(Model.from_run(run))), run.data.x_test
    assert (model.classes, model.image_shape, model.reads_digits) == (classes, shape, reads_digits)
    assert np.array_equal(model.scores(rows), scores_for(run.network, run.data, rows))
    with pytest.raises(ValueError, match="arrays of your own"):
        script(model)


def test_a_data_set_with_one_answer_changed_is_ones_own():
    config = preset(steps=1)
    data = load_dataset(config)
    answers = np.append(1 - data.y_train[0], data.y_train[1:])
    assert Model.from_run(fit(config, dataclasses.replace(data, y_train=answers))).own_data


def test_a_model_remembers_where_it_was_paused():
    start = untrained(preset(), load_dataset(preset()))
    paused = next(run for run in unfold(start) if run.snapshot.step >= 10)
    diverged = fit(preset(learning_rate=1e9))
    models = [load_model(model_bytes(Model.from_run(run))) for run in (start, paused, diverged)]
    assert [model.step for model in models] == [0, 10, None]


def test_a_model_that_could_not_be_opened_is_not_saved():
    with pytest.raises(ValueError, match="cannot be saved: its scale"):
        model_bytes(dataclasses.replace(load_model(GOOD), scale=-1.0))


def test_a_table_keeps_its_names_units_and_preparation():
    facts = {
        "preparation": {"columns": [{"name": "größe", "mean": 1.5, "levels": None}]},
        "input_names": ("größe", "<b>"),
        "target_name": "price",
        "target_centre": 250.0,
        "target_spread": 40.0,
    }
    data = dataclasses.replace(load_dataset(preset("slope")), plane=None, **facts)
    model = load_model(model_bytes(Model.from_run(fit(preset("table", steps=5), data))))
    assert {name: getattr(model, name) for name in facts} == facts


def test_a_version_1_file_still_opens_and_predicts():
    model = load_model(FIXTURE)
    assert model.config.hidden == (8,)
    assert model.scores(np.array([[-1.0, 1.0], [1.0, -1.0]])).argmax(axis=1).tolist() == [0, 1]


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "model.npz"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"model\.npz"):
        save_model(load_model(GOOD), path)
    assert path.read_bytes() == b"old"
    assert os.listdir(tmp_path) == ["model.npz"]


BAD_FILES = {
    "empty": (lambda: b"", "not a Glassnet model"),
    "one array": (lambda: npy(np.zeros(3)), "not a Glassnet model"),
    "another npz": (lambda: repacked(glassnet=None), "not a Glassnet model"),
    "cut short": (lambda: GOOD[:-40], "cut short"),
    "too long": (lambda: GOOD + bytes(MAX_BYTES), "too large"),
    "zip bomb": (lambda: repacked(zipfile.ZIP_DEFLATED, extra=bytes(MAX_BYTES)), "too large"),
    "bzip2": (lambda: repacked(zipfile.ZIP_BZIP2), "cannot be read"),
    "lying header": (lambda: repacked(weights_0=lying_array()), "weights_0"),
    "pickle": (lambda: repacked(weights_0=npy(np.array([[{}]], object))), "weights_0"),
    "missing layer": (lambda: repacked(biases_1=None), "biases_1"),
    "wrong shape": (lambda: repacked(weights_1=npy(np.zeros((7, 2), "f4"))), "shape"),
    "NaN": (lambda: repacked(weights_1=npy(np.full((8, 2), np.nan, "f4"))), "not finite"),
    "deep JSON": (lambda: repacked(glassnet=npy(np.full(99_999, ord("["), "u1"))), "not JSON"),
    "newer": (lambda: described(version=4), "newer"),
    "new setting": (lambda: described(settings={"attention": 0.5}), "'attention', from a newer"),
    "bad setting": (lambda: described(settings={"steps": -1}), "steps must be"),
    "extra class": (lambda: described(classes=["a", "b", "c"]), "shape"),
    "number as text": (lambda: described(scale="1"), "its scale entry is missing or wrong"),
    "huge number": (lambda: described(target_centre=10**400), "its target_centre entry"),
    "numbers as names": (lambda: described(classes=[0, 1]), "its classes entry"),
    "true as a number": (lambda: described(scale=True), "its scale entry"),
    "not a number": (lambda: described(target_spread=float("nan")), "its target_spread entry"),
    "text as names": (lambda: described(input_names="ab"), "its input_names entry"),
    "list as preparation": (lambda: described(preparation=[]), "its preparation entry"),
    "four sides": (lambda: described(image_shape=[1, 1, 1, 2]), "its image_shape entry"),
    "number as a flag": (lambda: described(own_data=1), "its own_data entry"),
    "step before 0": (lambda: described(step=-1), "its step entry"),
    "step as code": (lambda: described(step="1/0"), "its step entry"),
    "wrong images": (lambda: described(own_data=True, image_shape=[8, 8]), "shape"),
    "not digits": (lambda: described(settings={"dataset": "mnist"}), "ten digits"),
}


@pytest.mark.parametrize("case", BAD_FILES)
def test_a_bad_file_is_refused_in_one_line_and_little_memory(case):
    make, message = BAD_FILES[case]
    content = make()
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=message) as refusal:
            load_model(content)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()
    assert "\n" not in str(refusal.value)


def opens_whole_or_is_refused(content):
    try:
        model = load_model(content)
    except ValueError as error:
        return "model file" in str(error) and "\n" not in str(error)
    return model.scores(np.zeros((1, 2))).shape == (1, 2)


@given(st.lists(st.tuples(st.integers(0, len(GOOD) - 1), st.integers(0, 255)), max_size=4))
def test_any_changed_bytes(changes):
    content = bytearray(GOOD)
    for place, byte in changes:
        content[place] = byte
    assert opens_whole_or_is_refused(bytes(content))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=5,
)


@given(st.sampled_from([*sorted(description()), "image_shape", "own_data", "step"]), JSON)
def test_any_value_in_the_description(name, value):
    assert opens_whole_or_is_refused(described(**{name: value}))


@given(st.sampled_from(sorted(description()["settings"])), JSON)
def test_any_value_of_a_setting(name, value):
    settings = description()["settings"] | {name: value}
    assert opens_whole_or_is_refused(described(settings=settings))
