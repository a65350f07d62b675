"""The Code page's answers: a server runs no code, and a browser's run is keyed by it."""

import json

import pytest

from nn_core.config import PARTS
from nn_core.exercises.reading import all_exercises
from nn_core.exercises.student_code import StudentCode

EXERCISES = all_exercises()
SOLUTIONS = {name: each.solution for name, each in EXERCISES.by_name.items()}
SWISH = EXERCISES.free["examples"][0]["code"]


@pytest.fixture
def in_browser(host):
    host.student_code = StudentCode(EXERCISES, print)


def code(current, count=8, **changed):
    return {"current": current, "sources": dict([*SOLUTIONS.items()][:count]) | changed}


def test_a_server_lists_the_exercises_and_runs_no_code(ask, tmp_path):
    listed = ask(view="exercises")[0]
    assert listed["alone"] == [*SOLUTIONS][:5]
    assert ask(view="place", link=listed["exercises"][-1]["links"]["mnist"])[0]["notes"] == []
    assert json.loads(ask(view="exercises-file")[1]["file"].tobytes())["nbformat"] == 4
    source = f"open({str(tmp_path / 'ran')!r}, 'w')"
    for view in ("check", "pieces", "run", "preview", "save"):
        header, _ = ask(view=view, exercise="relu", source=source, code=code("relu", relu=source))
        assert "never on the server" in header["problem"]
    assert not (tmp_path / "ran").exists()


def test_a_run_is_keyed_by_its_code(ask, in_browser):
    def key(given):
        return ask(view="run", link="steps=10", code=given)[0]["run"]

    doubled = SOLUTIONS["update"].replace("rate *", "2 * rate *")
    free = {"current": "free", "sources": {"free": SWISH}}
    keys = [
        key(each)
        for each in (None, code("relu", 1), code("update"), code("update", update=doubled), free)
    ]
    assert len(set(keys)) == 5 and key(code("update")) == keys[2]
    assert key(code("relu", 0)) == keys[0]
    assert all(parts.keys() == parts.built_in for parts in PARTS.values())


@pytest.mark.parametrize(
    "link", ["l2=0.01&steps=10", "dataset=mnist&hidden=4&steps=5&train_size=50"]
)
@pytest.mark.parametrize("view", ["run", "preview", "landscape", "layers"])
def test_the_players_views_work_on_a_students_code(view, link, ask, in_browser):
    for _ in range(200):
        header, arrays = ask(view=view, link=link, code=code("update"), tab="gradients")
        if "share" not in header:
            break
    assert "problem" not in header and arrays


@pytest.mark.parametrize(
    ("link", "given", "said"),
    [
        ("", code("relu", 0), "none of yours"),
        ("", code("backward", 4), "4 functions of yours"),
        ("", code("update", 5), "your code alone"),
        ("dataset=mnist", code("update", 5), "your code alone"),
        ("l2=0.1", code("l2-penalty", 6), "The rest is Glassnet's"),
        ("optimizer=adam", code("adam", 7), "The rest is Glassnet's"),
        ("dropout=0.1", code("update"), "The rest is Glassnet's"),
        ("optimizer=adam&l2=0.1", code("adam"), "your code alone"),
    ],
)
def test_it_says_whose_code_trains(link, given, said, ask, in_browser):
    assert said in ask(view="pieces", link=link, code=given)[0]["says"]


def test_an_error_in_training_has_its_exercise_and_line(ask, in_browser):
    source = SOLUTIONS["update"].replace("    return", "    assert len(weights) < 3\n    return")
    assert ask(view="check", exercise="update", source=source)[0]["passed"]
    header, _ = ask(view="run", link="", code=code("adam", update=source))
    assert header["error"] == {"exercise": "update", "line": 3, "text": "AssertionError"}
    assert header["problem"].startswith("update.py, line 3")


def test_long_code_is_refused(ask, in_browser):
    assert "at most 20,000" in ask(view="check", exercise="relu", source="#" * 20_001)[0]["problem"]
