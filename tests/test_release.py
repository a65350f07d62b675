"""Whatever an earlier release gave, this one gives. scripts/pin_release.py made the records."""

import dataclasses
import importlib
import inspect
import json
import pickle
from functools import cache, reduce
from urllib.parse import parse_qsl

import numpy as np
import pytest

import nn_core
from nn_core.by_hand.problem import pencil_problem
from nn_core.by_hand.stages import stages
from nn_core.config import links
from nn_core.lessons.reading import read_lesson
from nn_core.model import load_model
from scripts import pin_release
from tests.paths import FIXTURES

# Internal names that were released and are gone, or take other arguments now, each with the reason.
# A module or a class stands for all that is in it: {"nn_core.live.wire.pack": "Why it went."}
WITHDRAWN: dict[str, str] = {}

RECORDS = {
    path.parent.name: json.loads(path.read_text("utf-8"))
    for path in sorted(FIXTURES.glob("release-*/results.json"))
}
FIGURES = ["last_loss", "test_loss", "penalty", "train_accuracy", "test_accuracy", "test_r2"]
FIGURES += ["train_r2", "margin_accuracy", "steps", "diverged", "rows"]
FIGURES += ["validation_loss", "validation_accuracy", "validation_r2", "best_step", "kept_step"]


def close(value):
    return pytest.approx(value, rel=1e-3, abs=1e-5)  # another processor rounds differently


def figures(summary, pinned):
    names = [name for name in FIGURES if name in pinned]
    return {name: float(summary[name]) for name in names if summary[name] is not None}


def for_each(section):
    """One test for each `name` in that section of each record, with what was `pinned` for it."""
    cases = [
        pytest.param(FIXTURES / release, name, pinned, id=f"{release}-{name}")
        for release, record in RECORDS.items()
        for name, pinned in record.get(section, {}).items()
    ]
    return pytest.mark.parametrize(("folder", "name", "pinned"), cases)


def for_whole(section):
    """One test for each record that has that section."""
    cases = [
        pytest.param(FIXTURES / release, record[section], id=release)
        for release, record in RECORDS.items()
        if section in record
    ]
    return pytest.mark.parametrize(("folder", "pinned"), cases)


@pytest.fixture
def glassnet(folder, monkeypatch):
    monkeypatch.chdir(folder)
    return pin_release.command


def is_withdrawn(path):
    return any(f"{path}.".startswith(f"{name}.") for name in WITHDRAWN)


def takes(function, arguments):
    """Whether a call that suited these arguments, by position or by name, still suits it."""
    now = dict(inspect.signature(function).parameters)
    if function is nn_core.step:  # it hands all after the rate on to `Extras`
        del now["more"], now["named"]
        now |= inspect.signature(nn_core.training.Extras).parameters
    keywords = [key for key in now if now[key].kind is inspect.Parameter.KEYWORD_ONLY]
    placed = [key for key in arguments if key not in keywords]
    added = [now[key] for key in now if key not in arguments]
    return (
        set(arguments) <= set(now)
        and list(now)[: len(placed)] == placed
        and all(each.default is not inspect.Parameter.empty for each in added)
    )


@for_each("modules")
def test_a_module_keeps_its_names_and_arguments(folder, name, pinned):
    if is_withdrawn(name):
        return
    module, broken = importlib.import_module(name), []
    assert reduce(getattr, name.split(".")[1:], nn_core) is module
    for path, arguments in pinned.items():
        if is_withdrawn(f"{name}.{path}"):
            continue
        try:
            value = reduce(getattr, path.split("."), module)
        except AttributeError:
            broken.append(f"{name}.{path} is gone")
            continue
        if arguments is not None and not takes(value, arguments):
            broken.append(f"{name}.{path} no longer takes ({', '.join(arguments)})")
    assert not broken, "\n".join(broken)


def test_only_released_names_are_withdrawn_and_each_for_a_reason():
    modules = [each for record in RECORDS.values() for each in record["modules"].items()]
    released = {f"{name}.{path}".rstrip(".") for name, paths in modules for path in ("", *paths)}
    assert set(WITHDRAWN) <= released
    assert all(WITHDRAWN.values())


@for_whole("engine")
def test_calls_on_the_engine_give_their_results(folder, pinned):
    now = pin_release.engine_calls()
    for name, results in pinned.items():
        assert now[name] == pytest.approx(results, rel=1e-6, abs=1e-8), name


@cache  # most links are in more than one record
def outcome(config):
    run = nn_core.fit(config)
    return run.diverged_at, run.final, [np.abs(layer).mean() for layer in run.network.weights]


@for_each("links")
def test_a_link_gives_its_run(folder, name, pinned):
    config, notes = links.read(dict(parse_qsl(name)))
    assert pinned["settings"].items() <= json.loads(json.dumps(dataclasses.asdict(config))).items()
    assert (links.write(config), len(notes)) == (pinned["written"], pinned["notes"])
    diverged_at, end, weights = outcome(config)
    assert diverged_at == pinned["diverged_at"]
    final = [end.train_loss, end.test_loss, end.test_accuracy]
    np.testing.assert_allclose(final, pinned["final"], rtol=1e-3)
    assert weights == close(pinned["weights"])


@for_each("flags")
def test_flags_give_their_figures(glassnet, name, pinned):
    now = glassnet(f"train {name}")
    assert set(pinned) <= set(now)
    assert now["classes"] == pinned["classes"]
    assert figures(now, pinned) == close(figures(pinned, pinned))


@for_each("sweep")
def test_a_sweep_gives_its_figures(glassnet, name, pinned):
    for now, cell in zip(glassnet(f"train {name}")["runs"], pinned, strict=True):
        assert (now["hidden"], now["learning_rate"]) == (cell["hidden"], cell["learning_rate"])
        assert figures(now, cell) == close(figures(cell, cell))


@for_each("models")
def test_a_saved_model_gives_its_scores(folder, name, pinned):
    model = load_model(folder / name)
    rows = np.random.default_rng(0).random((2, model.network.sizes[0]))
    np.testing.assert_allclose(model.scores(rows), pinned, rtol=1e-4, atol=1e-6)


@for_whole("predict")
def test_a_saved_table_model_prepares_rows_as_it_did(glassnet, pinned):
    answers = glassnet("predict values.npz table.csv")[:5]
    labels = [[float(row["label"]) for row in rows] for rows in (answers, pinned)]
    assert labels[0] == close(labels[1])


@pytest.mark.filterwarnings("ignore:Trying to unpickle")
@for_whole("estimator")
def test_a_pickled_estimator_still_predicts(folder, pinned):
    estimator = pickle.loads((folder / "estimator.pickle").read_bytes())
    rows = np.random.default_rng(0).normal(size=(3, 2))
    np.testing.assert_allclose(estimator.predict_proba(rows), pinned, rtol=1e-5)
    assert estimator.config_.replace(steps=7).hidden == (3,)


@for_whole("pickled")
def test_pickled_networks_still_score_and_a_pickled_snapshot_trains_on(folder, pinned):
    kept = pickle.loads((folder / "engine.pickle").read_bytes())
    assert pin_release.use_pickled(kept) == close(pinned)


@for_each("lessons")
def test_a_lesson_file_opens_whole(folder, name, pinned):
    lesson = read_lesson(folder / name)
    assert pinned == {
        "name": lesson.name,
        "run": links.write(lesson.config),
        "solution": links.write(lesson.solution),
        "goal": {
            key: [str(end) for end in vars(ends).values()] for key, ends in lesson.goal.items()
        },
        "claims": [links.write(claim.config) for claim in lesson.claims],
    }


@for_each("worksheets")
def test_a_worksheet_keeps_its_numbers(folder, name, pinned):
    results = [line.result for stage in stages(pencil_problem(int(name))) for line in stage.lines]
    assert " ".join(results) == pinned


@for_whole("marks")
def test_hand_ins_keep_their_marks(folder, pinned, tmp_path):
    rows = pin_release.marks(folder / "hand-ins", tmp_path / "marks.csv")
    assert list(rows) == list(pinned)
    for student, row in pinned.items():
        assert {column: rows[student][column] for column in row} == row


@for_each("views")
def test_views_answer_their_requests_and_read_every_key(folder, name, pinned, ask):
    outcomes = pin_release.follow(pinned["requests"], ask)
    for request, read, outcome in zip(pinned["requests"], pinned["read"], outcomes, strict=True):
        assert not outcome["problem"], request["view"]
        assert set(read) <= set(outcome["read"]), request["view"]
