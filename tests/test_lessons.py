"""Every claim that a lesson makes is checked by doing the run, and mistakes in a file are named."""

import re
from functools import cache

import pytest

from nn_core import fit
from nn_core.lessons.measures import MEASURES, meets
from nn_core.lessons.reading import FOLDER, LessonError, all_lessons, lesson_files, read_lesson

LESSONS = [read_lesson(path) for path in lesson_files()]
CLAIMS = [
    pytest.param(c, id=f"{lesson.name}: {c.says[:30]}") for lesson in LESSONS for c in lesson.claims
]
each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
trained = cache(fit)


@pytest.mark.parametrize("claim", CLAIMS)
def test_the_claim_is_true(claim):
    if claim.seeds:
        runs = [fit(claim.config.replace(seed=seed)) for seed in range(claim.seeds)]
        assert claim.count.hold(sum(meets(run, claim.expect) for run in runs))
    else:
        run = trained(claim.config)
        assert meets(run, claim.expect), {name: MEASURES[name].take(run) for name in claim.expect}


@each_lesson
def test_the_challenge_can_be_met_but_not_by_doing_nothing(lesson):
    solved = trained(lesson.solution)
    assert meets(solved, lesson.goal), {name: MEASURES[name].take(solved) for name in lesson.goal}
    assert not meets(trained(lesson.config), lesson.goal)


@each_lesson
def test_every_percentage_that_a_lesson_states_has_a_claim(lesson):
    claimed = " ".join(claim.says for claim in lesson.claims)
    for figure in re.findall(r"[\d.]+%", lesson.intro + lesson.watch + lesson.explain):
        assert figure in claimed


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("answer = 3", "answer = 4", "predict.answer must be from 1 to 3"),
        ("answer = 3", 'answer = "3"', "predict.answer must be a whole number"),
        ("answer = 3", "", "predict.answer is missing"),
        ("answer = 3", "anwser = 3", "predict.anwser is not known here"),
        ("answer = 3", "answer = ", r"line \d+"),
        ("hidden = 0,", "hidden = -1,", "run.settings.hidden must be"),
        ("hidden = 0,", "hidden = 999,", "run.settings.hidden can be at most 64"),
        ('["hidden"]', '["pixels"]', "run.controls can name only"),
        (
            "{ at_most = 3 }",
            '{ at_most = "3" }',
            "challenge.goal.hidden_nodes.at_most must be a number",
        ),
        ("{ hidden = 3 }", "{ seed = 3 }", "challenge.solution can change only"),
        ('says = "fewer', 'says = "less', r"claims\[1\].says must repeat"),
    ],
)
def test_a_mistake_is_reported_by_file_and_field(tmp_path, old, new, message):
    path = tmp_path / "mine.toml"
    path.write_text((FOLDER / "1-line.toml").read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(LessonError, match=f"^mine.toml: .*{message}"):
        read_lesson(path)


def test_a_teachers_folder_adds_lessons_and_a_broken_file_spoils_no_other(tmp_path, monkeypatch):
    text = (FOLDER / "1-line.toml").read_text("utf-8")
    (tmp_path / "9-mine.toml").write_text(text, "utf-8-sig", newline="\r\n")  # as Notepad saves it
    (tmp_path / "broken.toml").write_text("title = 3")
    monkeypatch.setenv("GLASSNET_LESSONS", str(tmp_path))
    lessons, problems = all_lessons()
    assert len(lessons) == 9
    assert lessons["mine"].explain == lessons["line"].explain
    assert problems == ["broken.toml: predict is missing"]
