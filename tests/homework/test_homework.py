"""Dealing, the worksheet, hand-ins and their marks, without a browser."""

import json
import shutil
import zipfile
from dataclasses import replace

import pytest

from benchmarks.grading import handed_in, solved
from nn_core import fit
from nn_core.cli import main
from nn_core.homework.assignment import Assignment, drawn
from nn_core.homework.hand_in import read_hand_in, written
from nn_core.homework.pencil import number_in, own_sheet, questions
from nn_core.lessons import reading
from nn_core.lessons.measures import Bounds, check
from nn_core.live.address.place import read_place
from nn_core.live.views.homework.replaying import FEW_TRIES, Replayer
from tests.paths import FIXTURES

HAND_INS = FIXTURES / "hand-ins"
MARKS = {"s001": "3.0", "s002": "1.96", "s003": "1.33"}
WEEK = Assignment("Week 1", ("learning-rate",), True)


def test_version_1_is_marked_the_same_whatever_becomes_of_its_lessons(grade, tmp_path, monkeypatch):
    rows, report = grade(HAND_INS)
    assert {student: row["score"] for student, row in rows.items()} == MARKS
    assert "1 × wrong sign" in report
    assert "1 × hidden 1" in report
    text = next(reading.FOLDER.glob("*-learning-rate.toml")).read_text("utf-8")
    (tmp_path / "learning-rate.toml").write_text(
        text.replace("at_most = 0.", "at_most = 1."), "utf-8"
    )
    monkeypatch.setattr(reading, "FOLDER", tmp_path)
    later, report = grade(HAND_INS)
    assert later == rows
    assert "learning-rate differs" in report
    assert "line is not among" in report


def test_a_hand_in_from_before_the_lessons_were_reworded_gets_no_note(grade):
    rows, report = grade(FIXTURES / "release-2" / "hand-ins")
    assert [row["notes"] for row in rows.values()] == ["", ""]
    assert "differs" not in report


def test_each_student_is_dealt_a_fair_challenge_of_their_own(host, complete):
    lesson, starts = host.lessons()["learning-rate"], set()
    for student in ("a1", " A 1", "b2", "c3", "d4"):
        deal = complete(Replayer(host, 1e9).deal(WEEK, student, lesson))
        link = f"lesson={lesson.name}&deal={drawn(WEEK, student, lesson.name, deal)}"
        assert read_place(link, host.lessons).config == lesson.config
        own = read_place(f"{link}&part=Challenge", host.lessons).lesson
        assert [check(fit(run), own.goal)["met"] for run in (own.config, own.solution)] == [0, 1]
        starts.add(own.config)
    assert len(starts) == 4


@pytest.mark.parametrize("name", ["neuron", "backpropagation", "initialization", "depth"])
def test_a_lesson_added_since_the_release_can_be_set_and_solved(ask, host, name):
    work = solved(host, Assignment("Week 1", (name,), False), "a1")
    (card,) = finished(ask, view="homework", **work)["lessons"]
    assert (card["met"], card["card"]) == (True, name)


def test_every_included_lesson_can_be_set_and_one_that_cannot_says_why(ask, host):
    line = host.lessons()["line"]
    lessons = {**host.lessons(), "bare": replace(line, name="bare", solution=line.config)}
    host.lessons = lambda: lessons
    offered = ask(view="homework-choices")[0]["lessons"]
    assert [one["name"] for one in offered if one["leftOff"]] == ["bare"]
    assert "no solution" in ask(view="homework", link="homework=a&tasks=bare")[0]["problem"]
    assert "no such lesson" in ask(view="homework", link="homework=a&tasks=x")[0]["problem"]


def finished(ask, **request):
    while (header := ask(**request)[0]).get("isWorking"):
        pass
    return header


@pytest.mark.parametrize(("loss", "fault"), [(0, "solution does not"), (1e99, "starting settings")])
def test_an_unfair_lesson_cannot_be_set_and_stops_no_hand_in(ask, host, complete, loss, fault):
    fair = host.lessons()["learning-rate"]
    unfair = replace(fair, name="unfair", goal={"train_loss": Bounds(at_most=loss)})
    host.lessons = lambda: {fair.name: fair, unfair.name: unfair}
    assert finished(ask, view="homework-choices", link=f"tasks={fair.name}")["faults"] == []
    assert fault in finished(ask, view="homework-choices", link="tasks=unfair")["faults"][0]
    work = solved(host, WEEK._replace(lessons=("unfair", fair.name)), "a1")
    assert fault in finished(ask, view="homework", **work)["lessons"][0]["leftOut"]
    assert sum(key[0] == "verdict" for key in host.cache) < 4 * FEW_TRIES
    assert read_hand_in(complete(handed_in(host, work))).assignment == WEEK


def test_a_run_that_met_the_challenge_counts_whether_it_came_first_or_last(ask, host):
    work = solved(host, WEEK, "a1")
    good, bad = work["runs"], {"learning-rate": "lesson=learning-rate&my_learning_rate=1e-6"}
    for met, runs in ((good, bad), (bad, good), ({}, good)):
        (card,) = finished(ask, view="homework", **work | {"met": met, "runs": runs})["lessons"]
        assert (card["met"], card["run"]) == (True, good["learning-rate"])


def test_a_point_outlasts_an_edit_to_its_lesson_that_would_deal_another_seed(ask, host):
    work = solved(host, WEEK, "a1")
    (first,) = finished(ask, view="homework", **work)["lessons"]
    lesson = host.lessons()["learning-rate"]
    edited = replace(lesson, solution=lesson.config.replace(learning_rate=0.01))
    host.lessons = lambda: {lesson.name: edited}
    kept = {"deals": {lesson.name: first["deal"]}, "met": work["runs"]}
    (card,) = finished(ask, view="homework", **work | kept)["lessons"]
    assert (card["met"], card["seed"]) == (True, first["seed"])


def test_each_edition_has_its_own_numbers_and_a_link_with_none_keeps_its_own(ask, host):
    work = solved(host, WEEK, "a1")
    assert own_sheet(WEEK, "a1") == 845_665_471

    def sheet(more):
        return ask(view="own-sheet", **work | {"link": work["link"] + more})[0]

    assert len(sheet("")["right"]) == 27
    assert len(sheet("&edition=0123abcd")["right"]) < 14
    assert sheet("&edition=0123abcd")["labels"] != sheet("&edition=0123abce")["labels"]
    assert "damaged" in sheet("&edition=0123abcd.")["problem"]


def test_other_tasks_under_the_same_title_are_marked_and_named(grade, host, complete, tmp_path):
    name, later = "علی\u200cرضا", Assignment("Week 1", (), True)
    for student in ("a1", "s001"):
        work = solved(host, later, student) | {"name": name}
        work["link"] += "&edition=0123abcd"
        (tmp_path / f"{student}.json").write_bytes(complete(handed_in(host, work)))
    rows, report = grade(tmp_path, HAND_INS)
    assert {student: rows[student]["score"] for student in MARKS} == MARKS
    assert [rows["a1"][column] for column in ("out of", "line: met")] == ["1", ""]
    assert "(worksheet), and marked on those tasks" in rows["a1"]["notes"]
    assert "s001.json: for other homework: “Week 1 #0123abcd”" in report
    assert name in report


def test_the_worksheet_shows_no_number_until_it_is_answered(ask, host):
    work = solved(host, WEEK, "a1")
    blank = ask(view="own-sheet", **work | {"answers": {}})[0]
    assert {tuple(line[1:]) for each in blank["stages"][1:] for line in each["lines"]} == {
        ("", "?")
    }
    assert {node[part] for node in blank["nodes"][1] for part in ("sum", "slope")} == {"?"}
    assert {label["after"] for label in blank["labels"].values()} == {"?"}
    typed = {"sum 1:0": "2*0.5", "sum 1:1": "99"}
    assert ask(view="own-sheet", **work | {"answers": typed})[0]["unread"] == ["sum 1:0"]
    done = ask(view="own-sheet", **work)[0]
    for question in questions(own_sheet(WEEK, "a1")):  # each key names that number of the diagram
        part, _, place = question.key.partition(" ")
        level, *rest = place.split(":")
        texts = {"loss": done["losses"][0]}
        if rest:
            texts = done["labels"].get(place) or done["nodes"][int(level)][int(rest[0])]
        assert number_in(texts[part]) == question.answer
    assert len(ask(view="own-sheet", **work | {"student": "b2"})[0]["right"]) < 14


def test_a_printed_worksheet_has_the_students_numbers_and_a_blank_for_each_question(ask):
    asked = {"view": "own-sheet", "link": "homework=Week+1&worksheet=1", "student": "a1"}
    page = ask(**asked, name="Zoë", printed=True)[0]["page"]
    texts = [text["text"] for text in page["texts"]]
    assert "Week 1: Zoë, ID a1" in texts and len(page["blanks"]) == 27
    for name, _, value in ask(**asked)[0]["stages"][0]["lines"]:
        assert f"{name} = {value}" in texts


def test_numbers_are_read_as_people_write_them():
    assert {number_in(text) for text in ("−1.5", " -1,50", "-3/2", "- 1.5")} == {-1.5}
    assert {number_in(text) for text in ("", "1/0", "nan", "1e999", "one")} == {None}


def test_bad_files_are_named_and_do_not_stop_the_rest(grade, host, complete, tmp_path):
    good = complete(handed_in(host, solved(host, WEEK, "a1") | {"name": "=1+1, Zoë"}))
    mine = read_hand_in(good)
    (task,) = mine.tasks

    def forged(student, **changes):
        return written(replace(mine, student=student, tasks=(replace(task, **changes),)))

    easy = replace(task.terms, goal=(("train_loss", Bounds(at_most=99)),))
    other = WEEK._replace(title="Week 2")
    files = {
        "a.txt": (json.dumps(json.loads(good), sort_keys=True).encode("utf-16"), None),
        "twice.json": (written(replace(mine, student="A1", saved="2000")), "duplicate"),
        "copied.json": (good.replace(b'"a1"', b'"b2"'), "edited"),
        "cut.json": (good[:500], "damaged"),
        "essay.pdf": (b"%PDF", "not a Glassnet hand-in"),
        "huge.json": (b" " * 10**6, "too large"),
        "inner.zip": (b"PK", "damaged"),
        "later.json": (good.replace(b'"version": 2', b'"version": 3'), "its version is '3'"),
        "other.json": (written(replace(mine, assignment=other)), "for other homework"),
        "steps.json": (forged("c3", settings={"steps": "9"}), "damaged or edited: it changes"),
        "claim.json": (forged("d4", settings={"learning_rate": "1e-4"}), "learning-rate: it says"),
        "easy.json": (forged("e5", terms=easy), "learning-rate: its challenge is not"),
    }
    with zipfile.ZipFile(tmp_path / "site.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/._a.json", "")
        for name, (content, _) in files.items():
            archive.writestr(f"class/{name}", content)
    rows, report = grade(tmp_path / "site.zip")
    for name, (_, problem) in files.items():
        assert f"/{name}: {problem}" in report if problem else f"/{name}: " not in report
    assert "MACOSX" not in report
    assert (rows["a1"]["name"], rows["a1"]["score"]) == ("'=1+1, Zoë", "2.0")
    assert rows["a1"]["notes"].endswith("/twice.json (=1+1, Zoë)")
    assert (rows["b2"]["score"], rows["d4"]["learning-rate: met"]) == ("", "0")


def test_rounding_is_allowed_for_only_where_the_student_saw_the_goal_met(host, complete):
    config = host.lessons()["learning-rate"].solution
    loss = fit(config).final.train_loss
    for share, claim, is_met in ((0.995, True, True), (0.995, False, False), (0.9, True, False)):
        goal = {"train_loss": Bounds(at_most=share * loss)}
        assert complete(Replayer(host, 1e9).mark(config, goal, claim)).met is is_met


def test_with_nothing_to_mark_there_is_one_line(tmp_path, capsys):
    shutil.copy(__file__, tmp_path)
    for path, cause in ((tmp_path, "no hand-in"), (tmp_path / "lost", "No such file")):
        assert main(["grade", str(path)]) == 2
        assert cause in capsys.readouterr().err
