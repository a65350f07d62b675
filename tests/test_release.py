"""Whatever the first release gave, this one gives. scripts/pin_release.py made the record."""

import dataclasses
import importlib
import inspect
import json
import pickle
from functools import reduce
from urllib.parse import parse_qsl

import numpy as np
import pytest

import nn_core
from nn_core.by_hand.problem import pencil_problem
from nn_core.by_hand.stages import stages
from nn_core.cli import main
from nn_core.config import links
from nn_core.lessons.reading import read_lesson
from nn_core.model import load_model
from tests.paths import FIXTURES

FOLDER = FIXTURES / "release-1"
PINNED = json.loads((FOLDER / "results.json").read_text("utf-8"))
FIGURES = ["last_loss", "test_loss", "penalty", "train_accuracy", "test_accuracy", "test_r2"]
FIGURES += ["train_r2", "margin_accuracy", "steps", "diverged", "rows"]


def close(value):
    return pytest.approx(value, rel=1e-3, abs=1e-5)  # another processor rounds differently


def figures(summary):
    return {name: float(summary[name]) for name in FIGURES if summary[name] is not None}


@pytest.fixture
def glassnet(monkeypatch, capsys):
    monkeypatch.chdir(FOLDER)

    def command(words):
        assert main([*words.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return command


@pytest.mark.parametrize("name", PINNED["modules"])
def test_a_module_keeps_its_names_and_arguments(name):
    module = importlib.import_module(name)
    assert reduce(getattr, name.split(".")[1:], nn_core) is module
    for path, arguments in PINNED["modules"][name].items():
        value = reduce(getattr, path.split("."), module)
        if arguments is not None:
            now = inspect.signature(value).parameters
            keywords = [key for key in now if now[key].kind is inspect.Parameter.KEYWORD_ONLY]
            placed = [key for key in arguments if key not in keywords]
            assert set(arguments) <= set(now) and list(now)[: len(placed)] == placed, path
            added = [now[key] for key in now if key not in arguments]
            assert all(each.default is not inspect.Parameter.empty for each in added), path


@pytest.mark.parametrize("link", PINNED["links"])
def test_a_link_gives_its_run(link):
    pinned = PINNED["links"][link]
    config, notes = links.read(dict(parse_qsl(link)))
    assert pinned["settings"].items() <= json.loads(json.dumps(dataclasses.asdict(config))).items()
    assert (links.write(config), len(notes)) == (pinned["written"], pinned["notes"])
    run = nn_core.fit(config)
    assert run.diverged_at == pinned["diverged_at"]
    final = [run.final.train_loss, run.final.test_loss, run.final.test_accuracy]
    np.testing.assert_allclose(final, pinned["final"], rtol=1e-3)
    assert [np.abs(layer).mean() for layer in run.network.weights] == close(pinned["weights"])


@pytest.mark.parametrize("flags", PINNED["flags"])
def test_flags_give_their_figures(glassnet, flags):
    now, pinned = glassnet(f"train {flags}"), PINNED["flags"][flags]
    assert set(pinned) <= set(now)
    assert now["classes"] == pinned["classes"]
    assert figures(now) == close(figures(pinned))


def test_a_sweep_gives_its_figures(glassnet):
    ((flags, cells),) = PINNED["sweep"].items()
    for now, pinned in zip(glassnet(f"train {flags}")["runs"], cells, strict=True):
        assert (now["hidden"], now["learning_rate"]) == (pinned["hidden"], pinned["learning_rate"])
        assert figures(now) == close(figures(pinned))


@pytest.mark.parametrize("name", PINNED["models"])
def test_a_saved_model_gives_its_scores(name):
    model = load_model(FOLDER / name)
    rows = np.random.default_rng(0).random((2, model.network.sizes[0]))
    np.testing.assert_allclose(model.scores(rows), PINNED["models"][name], rtol=1e-4, atol=1e-6)


def test_a_saved_table_model_prepares_rows_as_it_did(glassnet):
    answers = glassnet("predict values.npz table.csv")[:5]
    labels = [[float(row["label"]) for row in rows] for rows in (answers, PINNED["predict"])]
    assert labels[0] == close(labels[1])


@pytest.mark.filterwarnings("ignore:Trying to unpickle")
def test_a_pickled_estimator_still_predicts():
    estimator = pickle.loads((FOLDER / "estimator.pickle").read_bytes())
    rows = np.random.default_rng(0).normal(size=(3, 2))
    np.testing.assert_allclose(estimator.predict_proba(rows), PINNED["estimator"], rtol=1e-5)
    assert estimator.config_.replace(steps=7).hidden == (3,)


@pytest.mark.parametrize("name", PINNED["lessons"])
def test_a_lesson_file_opens_whole(name):
    lesson = read_lesson(FOLDER / name)
    assert PINNED["lessons"][name] == {
        "name": lesson.name,
        "run": links.write(lesson.config),
        "solution": links.write(lesson.solution),
        "goal": {
            key: [str(end) for end in vars(ends).values()] for key, ends in lesson.goal.items()
        },
        "claims": [links.write(claim.config) for claim in lesson.claims],
    }


@pytest.mark.parametrize("sheet", PINNED["worksheets"])
def test_a_worksheet_keeps_its_numbers(sheet):
    results = [line.result for stage in stages(pencil_problem(int(sheet))) for line in stage.lines]
    assert " ".join(results) == PINNED["worksheets"][sheet]
