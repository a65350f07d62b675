"""What makes homework worth credit: numbers, code, points, written answers and restoring."""

import base64
import math
import re
import tomllib
import zipfile
from dataclasses import replace

import pytest

from benchmarks.copying import dealt_to, measure
from benchmarks.grading import handed_in, solved
from nn_core.cli import main
from nn_core.exercises import dealt
from nn_core.exercises.reading import all_exercises
from nn_core.exercises.trials import defined
from nn_core.homework.assignment import Assignment, code_task, drawn
from nn_core.homework.hand_in import read_hand_in, written
from nn_core.homework.pencil import numbers_in
from nn_core.lessons import carried, drafts
from nn_core.lessons.reading import FOLDER, LessonError, read_lesson
from nn_core.lessons.writing import as_toml
from nn_core.live.address.place import read_place
from nn_core.live.views.homework.replaying import Replayer
from tests.homework.test_homework import HAND_INS, MARKS, finished
from tests.paths import FIXTURES

WEEK = Assignment(
    "Week 2",
    ("learning-rate",),
    False,
    ("relu",),
    has_project=True,
    has_numbers=True,
    points=(("learning-rate", 3.0), ("relu.py", 2.5)),
    written=(("learning-rate", "Why, at 2?"),),
)
RATES = (FOLDER / "7-learning-rate.toml").read_text("utf-8")


def program(assignment, student, exercise, text=None):
    """What the Code page keeps after a check."""
    own = defined(text or exercise.solution, exercise.function)
    seed = drawn(assignment, student, code_task(exercise.name))
    return {"text": text or exercise.solution, "outputs": dealt.outputs(exercise.piece, own, seed)}


@pytest.fixture
def answered(host, complete):
    """The work of a student who got everything right."""

    def answered(assignment, student):
        lessons = [host.lessons()[name] for name in assignment.lessons]
        work, replayer = solved(host, assignment, student), Replayer(host, math.inf)
        deals = [complete(dealt_to(replayer, assignment, student, one)) for one in lessons]
        numbers = [f"{complete(replayer.key(one)).answer:.3g}" for one in deals]
        exercises = [host.exercises().by_name[name] for name in assignment.exercises]
        return work | {
            "numbers": dict(zip(assignment.lessons, numbers, strict=True)),
            "programs": {code_task(e.name): program(assignment, student, e) for e in exercises},
            "written": {task: "=It overshoots.\nTwice." for task, _ in assignment.written},
        }

    return answered


@pytest.fixture
def hand_in(host, complete, tmp_path):
    def hand_in(work):
        (path := tmp_path / "class" / f"{work['student']}.json").parent.mkdir(exist_ok=True)
        path.write_bytes(complete(handed_in(host, work)))
        return path

    return hand_in


def test_own_work_earns_its_points_and_copied_numbers_and_outputs_do_not(answered, hand_in, grade):
    mine = answered(WEEK, "a1")
    hand_in(mine)
    rows, report = grade(hand_in(mine | {"student": "b2"}).parent)
    assert [(row["score"], row["out of"]) for row in rows.values()] == [
        ("5.5", "5.5"),
        ("1.5", "5.5"),
    ]
    assert rows["a1"]["learning-rate: written answer"] == "'=It overshoots.\nTwice."
    assert rows["b2"]["relu.py: code"] == mine["programs"]["relu.py"]["text"]
    wanted = answered(WEEK, "b2")["numbers"]["learning-rate"]
    assert rows["b2"]["learning-rate: number wanted"] == wanted
    assert "The learning rate: number: 1 of 2 right" in report


def test_version_2_is_marked_as_it_was(grade):
    path = FIXTURES / "hand-in-v2.json"
    (row,) = grade(path)[0].values()
    assert (row["score"], row["notes"]) == ("5.5", "")
    assert read_hand_in(path.read_bytes()).assignment == WEEK


def test_a_student_cannot_gain_by_editing_their_link(answered, hand_in, grade):
    for student in ("a1", "b2"):
        hand_in(answered(WEEK, student))
    greedy = WEEK._replace(points=(("learning-rate", 100.0),), has_numbers=False)
    row = grade(hand_in(answered(greedy, "c3")).parent)[0]["c3"]
    assert (row["score"], row["out of"]) == ("4.0", "5.5")
    assert "the class's points are used" in row["notes"]


def test_a_students_latest_hand_in_counts_though_its_points_have_changed(answered, hand_in, grade):
    for student in ("a1", "b2", "c3"):
        path = hand_in(answered(WEEK, student) | {"numbers": {}})
    first = replace(read_hand_in(path.read_bytes()), saved="2000")
    path.with_name("first.json").write_bytes(written(first))
    rows, report = grade(hand_in(answered(WEEK._replace(points=(), written=()), "c3")).parent)
    assert [row["score"] for row in rows.values()] == ["4.0", "4.0", "5.5"]
    assert "first.json: duplicate" in report


def test_a_project_alone_puts_no_zero_in_the_gradebook(answered, hand_in, tmp_path, capsys):
    path = hand_in(answered(Assignment("Project", (), False, has_project=True), "a1"))
    (roster := tmp_path / "roster.csv").write_text("Name,ID\nA student,a1\n")
    output = tmp_path / "marks.csv"
    assert main(["grade", str(path), "--roster", str(roster), "--csv", str(output)]) == 0
    assert output.read_text() == "Name,ID,Project\nA student,a1,\n"
    assert "no points that Glassnet can mark" in capsys.readouterr().out


def test_a_linked_lesson_that_cannot_be_set_is_listed_with_the_reason(ask):
    values = drafts.for_link(tomllib.loads(RATES))
    del values["challenge"]["solution"]
    name = carried.pack(values)
    for ticked, reason in ((name, "no solution"), (name[:-9], "cut short")):
        header = finished(ask, view="homework-choices", link=f"tasks={ticked}")
        assert reason in header["faults"][0]
        assert (header["lessons"][-1]["name"], header["lessons"][-1]["leftOff"]) == (ticked, "")
        assert reason in ask(view="homework", link=f"homework=a&tasks={ticked}")[0]["problem"]


def test_a_teacher_is_told_if_their_lessons_number_is_the_same_for_everyone(ask):
    values = drafts.for_link(tomllib.loads((FOLDER / "2-line.toml").read_text("utf-8")))
    usual = {key: value for key, value in values.items() if key != "number"}
    for lesson, count in ((values, 0), (usual, 1)):
        header = finished(ask, view="homework-choices", link=f"tasks={carried.pack(lesson)}")
        assert (header["faults"], len(header["cautions"])) == ([], count)


def test_marking_never_runs_the_code(answered, hand_in, grade, tmp_path):
    work, trace = answered(WEEK, "a1"), tmp_path / "ran"
    work["programs"]["relu.py"]["text"] = f"open({str(trace)!r}, 'w')"
    assert grade(hand_in(work))[0]["a1"]["relu.py: passed"] == "1"
    assert not trace.exists()


@pytest.mark.parametrize("exercise", all_exercises().by_name.values(), ids=lambda one: one.name)
def test_only_right_code_on_the_students_own_inputs_passes(exercise):
    def fault(student, text=None):
        outputs = program(WEEK, student, exercise, text)["outputs"]
        return dealt.first_wrong(exercise, drawn(WEEK, "a1", code_task(exercise.name)), outputs)

    assert not fault("a1") and fault("b2")
    assert all(fault("a1", text) for text, _ in exercise.slips)


def test_a_teachers_own_exercise_is_marked_from_their_folder(answered, hand_in, grade, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setenv("GLASSNET_LESSONS", str(FIXTURES / "exercises"))
        path = hand_in(answered(Assignment("Code", (), False, ("softsign",)), "a1"))
    assert "See --lessons" in grade(path)[0]["a1"]["notes"]
    assert grade(path, "--lessons", FIXTURES / "exercises")[0]["a1"]["score"] == "1.0"


def test_a_lesson_from_a_link_is_homework_that_any_copy_can_mark_and_restore(
    ask, host, hand_in, grade
):
    name = carried.pack(drafts.for_link(tomllib.loads(RATES)))
    lesson = host.lessons()[name]
    work = {"link": f"homework=Own&tasks={name}", "student": "a1"}
    path = hand_in(work | {"runs": {name: f"lesson={name}&my_learning_rate=1"}})
    row = grade(path)[0]["a1"]
    assert (row[f"{lesson.key}: met"], row["notes"]) == ("1", "")
    assert restored(ask, path)["link"] == work["link"]


def test_a_lesson_on_a_table_is_marked_only_with_that_table(
    answered, hand_in, grade, tmp_path, monkeypatch
):
    (folder := tmp_path / "lessons").mkdir()
    rows = (f"{n % 7},{n % 5},{n % 11},{'ab'[n % 7 > 3]}" for n in range(200))
    (table := folder / "plants.csv").write_text("\n".join(["size,age,hue,kind", *rows]))
    values = drafts.blank() | {"title": "Plants", "table": {"file": table.name, "target": "kind"}}
    values["predict"] |= {"options": ["Yes", "No"], "answer": 1}
    values["run"]["settings"] = {"steps": 100, "learning_rate": 1e-5, "optimizer": "sgd"}
    values["challenge"] |= {"goal": {"train_loss": {"at_most": 0.2}}}
    values["challenge"] |= {"solution": {"learning_rate": 0.5}}
    (folder / "plants.toml").write_text(as_toml(values))
    with monkeypatch.context() as patched:
        patched.setenv("GLASSNET_LESSONS", str(folder))
        path = hand_in(answered(Assignment("Table", ("plants",), False, has_numbers=True), "a1"))
    assert grade(path, "--lessons", folder)[0]["a1"]["score"] == "1.0"
    table.write_text(f"{table.read_text()}\n1,1,1,a")
    assert "has been changed" in grade(path, "--lessons", folder)[0]["a1"]["notes"]


def restored(ask, path):
    return ask(view="restore", file=base64.b64encode(path.read_bytes()).decode())[0]


def test_a_restored_hand_in_gives_the_same_hand_in_again(ask, answered, hand_in):
    first = hand_in(answered(WEEK._replace(has_worksheet=True), "a1"))
    before, back = read_hand_in(first.read_bytes()), restored(ask, first)
    work = back["work"] | {"runs": back["work"]["links"]}
    again = hand_in(work | {key: back[key] for key in ("link", "student", "name")})
    assert replace(read_hand_in(again.read_bytes()), saved=before.saved) == before
    again.write_bytes(again.read_bytes().replace(b"overshoots", b"undershoots"))
    assert "edited" in restored(ask, again)["problem"]
    assert "not a Glassnet hand-in" in restored(ask, FIXTURES / "storage-v1.json")["problem"]


def test_a_hand_in_of_version_1_is_restored(ask):
    back = restored(ask, HAND_INS / "s001.json")
    work = back["work"] | {"link": back["link"], "student": back["student"]}
    standing = finished(ask, view="homework", **work)
    assert [card["met"] for card in standing["lessons"]] == [True, True]
    assert standing["worksheet"] == {"right": 27, "of": 27}


def test_the_page_asks_for_the_number_but_never_tells_it(ask, answered):
    work = answered(WEEK, "a1")
    work["link"] += "&lesson=learning-rate"
    right = finished(ask, view="own-number", **work)
    wrong = finished(ask, view="own-number", **work | {"numbers": {"learning-rate": "99"}})
    assert right == wrong
    assert work["numbers"]["learning-rate"] in re.findall(r"\d[\d.]*\d", right["words"])


def test_few_students_share_a_number(host, complete):
    passes, refused = complete(measure(host.lessons()["downhill"], "Test", 8))
    assert passes.mean() < 0.2 and refused == 0


def test_a_figure_is_read_as_the_screen_writes_it():
    for text, value in {"1,234": 1234, "45.5%": 45.5, "1.2e7": 1.2e7, "0,25": 0.25}.items():
        assert value in numbers_in(text)
    assert numbers_in("1e999") == numbers_in("1 or 2") == []


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ('ask = "height"', "can name only loss_at_step"),
        ('ask = "best_step"', "needs a validation_share"),
        ('ask = "dead_nodes"', "needs hidden nodes with ReLU"),
        ('ask = "diverging_rate"', "needs number.between"),
        ('ask = "loss_at_step"\nbetween = [5, 500]', "from 1 to 20"),
        ('ask = "loss_at_step"\nsettings = { steps = 9 }', "only the settings in run.controls"),
    ],
)
def test_a_number_that_cannot_be_asked_is_refused(tmp_path, table, problem):
    text = re.sub(r"(?s)(?<=\[number\]\n).*?\n\n", f"{table}\n\n", RATES)
    (path := tmp_path / "rates.toml").write_text(text, "utf-8")
    with pytest.raises(LessonError, match=problem):
        read_lesson(path)


def test_the_key_comes_only_on_request_and_its_links_solve_the_lessons(ask, host):
    assert "key" not in ask(view="homework-choices")[0]
    key = ask(view="homework-choices", wantsKey=True)[0]["key"]
    for entry, lesson in zip(key, host.lessons().values(), strict=True):
        assert read_place(entry["link"], host.lessons).config == lesson.solution


def test_blackboards_receipts_and_reports_are_no_faults(grade, tmp_path):
    stem = "Week 1_s001_attempt_2027-01-02-09-30-00"
    with zipfile.ZipFile(tmp_path / "site.zip", "w") as archive:
        archive.write(HAND_INS / "s001.json", f"{stem}_Week-1-s001.json")
        for name in (f"{stem}.txt", f"{stem}_glassnet-report-s001.html", f"{stem}_essay.txt"):
            archive.writestr(name, "Name: A student")
    rows, report = grade(tmp_path / "site.zip")
    assert rows["s001"]["score"] == MARKS["s001"]
    assert re.findall(r"site\.zip/(.*): not a", report) == [f"{stem}_essay.txt"]
