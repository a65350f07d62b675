"""The form that makes a lesson, and what it writes and opens."""

import html
import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import glassnet
from nn_core.lessons import carried, drafts, schema
from nn_core.lessons.content import as_json, from_json
from nn_core.lessons.measures import check
from nn_core.lessons.reading import FOLDER, LessonError, all_lessons, read_lesson
from nn_core.lessons.writing import as_toml
from nn_core.live.views.forms import OFFERED

WORDS = {
    "title": "Rings",
    "intro": 'A *ring*, "quoted" \\ and <b>.\nSecond line.\n\n:term[no such] $x$ -> [a](b)',
    "predict": {"question": "How many?", "options": ["All", "1. Half"], "answer": 2},
    "explain": {"text": "# No line can."},
}
TEXTS = ("title", "intro", "question", "options", "watch", "explain", "challenge", "hint")
TABLE = "\n".join(
    ["size,age,hue,kind", *(f"{n % 7},{n % 5},{n % 3},{'ab'[n % 7 > 3]}" for n in range(90))]
)


@pytest.fixture
def described(ask):
    def describe(values, link, **more):
        request = {"view": "lesson-draft", "values": values, "link": link, "isJudging": True}
        while "share" in (header := ask(**request, **more)[0]):
            pass
        return header

    return describe


@pytest.fixture
def written(ask):
    """A draft on a link's run, with its words and a goal; and that run's own link."""

    def write(link, **more):
        header = ask(view="lesson-draft", link=link, **more)[0]
        challenge = {"text": "Reach 90%.", "goal": {"test_accuracy": {"at_least": 0.9}}}
        return header["values"] | WORDS | {"challenge": challenge}, header["start"]

    return write


@pytest.fixture
def saved(ask, tmp_path, monkeypatch):
    """Put a draft's file in the teacher's folder."""
    monkeypatch.setenv("GLASSNET_LESSONS", str(tmp_path))

    def save(values, **more):
        header, arrays = ask(view="lesson-file", values=values, **more)
        (tmp_path / header["file"]).write_bytes(arrays["file"].tobytes())
        return tmp_path / header["file"]

    return save


def test_a_run_becomes_a_link_and_a_file_that_agree_and_open_again(ask, written, described, saved):
    values, start = written("dataset=circles&hidden=0&steps=1000")
    header = described(values, f"{start}&set_width=6")
    assert {run: each["met"] for run, each in header["verdicts"].items()} == {
        "shown": True,
        "start": False,
        "solution": False,
    }
    values["challenge"]["solution"] = header["changes"]
    header = described(values, start)
    assert header["verdicts"]["solution"]["met"] and header["toDo"] == []

    linked, path = carried.opened(header["name"]), saved(values)
    filed = read_lesson(path)
    assert path.name == "rings.toml" and filed.solution.hidden == (6,)
    assert vars(filed) == vars(linked) | {"name": "rings"}
    assert "*ring*" in filed.intro and "&lt;b&gt;" in filed.intro
    for opening in ({"text": path.read_text("utf-8")}, {"pasted": f"a?lesson={linked.name}&b=1"}):
        assert ask(view="lesson-draft", **opening)[0]["values"] == values
    assert saved(values) == path  # it replaces the one that is installed


def test_a_file_is_not_named_as_an_included_lesson_or_an_exercise(written, saved):
    values = written("")[0]
    for title, name in [("Line", "my-line"), ("2. Line", "my-2-line"), ("3. Rings", "3-rings")] * 2:
        assert saved(values | {"title": title}).stem == name
    assert saved(values, fileName="a.exercise.toml").name == "a-exercise.toml"
    assert from_json(as_json(all_lessons()[0]["line"])).is_included  # as a site has it


@pytest.mark.parametrize("dataset", sorted(set(OFFERED) - {"painted", "pictures"}))
def test_every_data_set_offers_measures_that_have_values(written, described, dataset):
    values, start = written(f"dataset={dataset}&steps=3&validation_share=0.2")
    header = described(values, start)
    offered = {each["name"]: each["text"] for each in header["measures"] if "text" in each}
    assert "validation_loss" in offered and "test_loss" not in offered
    offered.pop("precision", None)  # which has no value until that class is predicted
    assert "not measured" not in offered.values()
    assert header["outOfReach"] == [] and header["name"]


def test_a_run_that_diverges_can_be_a_lesson(written, described):
    header = described(*written("dataset=slope&learning_rate=10"))
    assert header["verdicts"]["start"] == {"met": False, "lines": {}}
    texts = {each["name"]: each.get("text") for each in header["measures"]}
    assert (texts["learning_rate"], texts["train_loss"]) == ("10", "diverges")
    assert "not measured" not in texts.values()


@pytest.mark.parametrize("link", ["hidden=4", "hidden=0", "activation=tanh"])
def test_dead_nodes_are_offered_only_where_a_node_can_die(written, described, link):
    measures = described(*written(f"{link}&steps=3"))["measures"]
    offered = [each["name"] for each in measures if "text" in each]
    assert ("dead_nodes" in offered) == (link == "hidden=4")


def test_a_lesson_that_cannot_be_homework_says_why(written, described):
    values, start = written("dataset=painted&steps=3&added=0:0:0,1:1:1,2:0:0,0:2:1")
    values["challenge"]["solution"] = {"hidden": "3"}
    assert described(values, start)["noHomework"] == ""
    values["run"]["controls"].append("seed")
    assert "no random seed" in described(values, start)["noHomework"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"title": "a" * 81}, "1 to 80 characters, and this one's has 81."),
        ({"predict": WORDS["predict"] | {"options": list("abcdefg")}}, "at most 6 options"),
    ],
)
def test_a_file_may_exceed_a_links_limits(written, described, saved, change, cause):
    values, start = written("steps=3")
    assert cause in described(values | change, start)["noLink"]
    read_lesson(saved(values | change))


@pytest.mark.parametrize(
    ("tab", "kept"),
    [("mistakes", "mistakes"), ("hand", "hand"), ("layers", "gradients"), ("filters", None)],
)
def test_a_lesson_opens_on_the_tab_that_was_open(written, described, tab, kept):
    values, start = written(f"steps=3&tab={tab}")
    assert carried.opened(described(values, start)["name"]).looks.get("tab") == kept
    values["run"]["controls"] = ["hidden"]
    assert described(values, start)["toDo"] == []


def test_what_belongs_to_old_words_or_an_old_run_does_not_block_a_draft(ask):
    opened = ask(view="lesson-draft", text=(FOLDER / "2-line.toml").read_text("utf-8"))[0]
    values = opened["values"] | {"explain": {"text": "In other words."}}
    values["run"] |= {"tab": "landscape", "paused": True}
    (item,) = ask(view="lesson-draft", values=values)[0]["toDo"]
    assert "Its claims" in item["text"]
    moved = ask(view="lesson-draft", values=values, takesRun=True, link="dataset=xor")[0]["values"]
    header = ask(view="lesson-draft", values=moved)[0]
    assert (header["toDo"], list(dict(header["unseen"]))) == ([], ["unit"])


@pytest.mark.parametrize("bound", ["at_most = inf", "at_least = -inf", f"at_most = {10**20}"])
def test_a_bound_may_be_as_wide_as_in_the_release(written, bound):
    text = as_toml(written("")[0]).replace("goal = {", f"goal = {{ train_loss = {{ {bound} }},")
    file = schema.File.model_validate(values := tomllib.loads(text))
    assert schema.File.model_validate(file.model_dump()) == file
    run = glassnet.fit(glassnet.preset("moons", steps=3))
    assert check(run, drafts.read(values)[0].goal)["lines"][0]["met"]
    assert drafts.read(drafts.from_file("a", text)[0])[1].problems == {}


def test_a_full_painting_fits_in_a_link_but_a_book_does_not(written, described):
    points = ",".join(
        f"{n * 37 % 601 / 100 - 3:.2f}:{n**2 % 599 / 100 - 3:.2f}:{n % 2}" for n in range(300)
    )
    values, start = written(f"dataset=painted&steps=5&added={points}")
    assert len(carried.opened(described(values, start)["name"]).config.added) == 300
    header = described(values | {"intro": " ".join(str(n**5) for n in range(600))}, start)
    assert "name" not in header and "too long for a link" in header["noLink"]


def test_a_blank_draft_lists_all_that_it_lacks(ask, described):
    opened = ask(view="lesson-draft", link="")[0]
    header = described(opened["values"], opened["start"])
    assert [each["step"] for each in header["toDo"]] == [
        *["question"] * 4,
        "run",
        *["challenge"] * 2,
    ]
    assert "name" not in header
    assert (
        "predict.answer" in ask(view="lesson-file", values=opened["values"])[0]["problem"].lower()
    )


def test_a_solution_counts_only_for_its_run_and_its_controls(ask, written, described):
    values, start = written("dataset=circles&hidden=0&steps=10")
    values["challenge"]["solution"] = {"hidden": "6"}
    assert described(values, f"{start}&set_noise=0.3&set_depth=2")["outOfReach"] == [
        "Noise",
        "Hidden layers",
    ]
    fewer = values | {"run": values["run"] | {"controls": ["l2"]}}
    assert described(fewer, start)["solution"] is None
    values["challenge"]["solution"] = {"hidden": "6,6,6"}
    assert described(values | {"run": values["run"] | {"depth": True}}, start)["solution"]
    assert described(values, start)["solution"] is None
    moved = ask(view="lesson-draft", values=values, takesRun=True, link="dataset=xor")[0]["values"]
    assert (moved["title"], moved["challenge"]["solution"]) == ("Rings", {})


def test_a_run_that_no_lesson_can_hold_is_refused(ask, own_parts):
    @glassnet.activation
    def doubled(sums):
        return 2 * sums, 2 + 0 * sums

    causes = {
        "dataset=pictures": "own pictures",
        "activation=doubled": "own code",
        "dataset=painted": "no points",
        "dataset=table": "no table",
    }
    for link, cause in causes.items():
        assert cause in ask(view="lesson-draft", link=link)[0]["problem"]


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.toml")), ids=lambda path: path.stem)
def test_a_shipped_lesson_loses_nothing_and_its_link_has_its_words(ask, saved, path):
    def words(text):
        return html.unescape(re.sub(r"</?(p|li|br)>", " ", str(text)))

    def bare(text):
        return re.sub(r"<[^>]*>", "", words(text)).replace("- ", "").split()

    values = ask(view="lesson-draft", text=path.read_text("utf-8"))[0]["values"]
    lesson = read_lesson(path)
    assert read_lesson(saved(values, fileName=path.name)) == lesson
    header = ask(view="lesson-draft", values=values)[0]
    assert "claims" in dict(header["unseen"])
    linked = carried.opened(header["name"])
    assert (linked.solution, linked.goal, linked.number) == (
        lesson.solution,
        lesson.goal,
        lesson.number,
    )
    for name in TEXTS:
        if not re.search("<math|<table", str(text := getattr(lesson, name))):
            assert bare(getattr(linked, name)) == bare(text)


@given(st.text())
def test_any_text_is_written_as_toml(text):
    values = {"title": text, "run": {"settings": {text: text * 30}}, "claims": [{"a": {"b": 1e-9}}]}
    assert tomllib.loads(as_toml(values)) == values


def test_comments_are_noticed_but_not_a_hash_in_a_text(written):
    text = as_toml(written("")[0])
    assert [drafts.from_file("a", each)[1] for each in (text, f"# why\n{text}")] == [False, True]


def test_a_files_mistakes_come_all_at_once_and_none_follows_from_another(tmp_path):
    text = (FOLDER.parent / "tests/fixtures/release-1/1-line.toml").read_text("utf-8")
    slips = {
        "answer = 3": "answer = 7",
        "question =": "questoin =",
        "controls = [": 'controls = ["speed", "size", ',
        "hidden = 0,": 'hiden = 0, noise = 9, "Hidden layers" = 2,',
        "at_least = 0.95": "at_least = 95",
        "[explain]": "[explian]",
        "One class": ":term[klass]",
    }
    for old, new in slips.items():
        text = text.replace(old, new)
    (tmp_path / "a.toml").write_text(text, "utf-8")
    with pytest.raises(LessonError) as error:
        read_lesson(tmp_path / "a.toml")
    assert set(re.findall(r"\(\d+\) (\S+)", str(error.value))) == {
        "explian",
        "explain",
        "predict.answer",
        "predict.question",
        "predict.questoin",
        "run.controls",
        "run.settings.Hidden",
        "run.settings.hiden",
        "run.settings.noise",
        "challenge.goal.test_accuracy.at_least",
        ":term[klass]",
    }
    for words in ("hiden is not known here; write hidden", "not speed or size", 'hidden = "8,8"'):
        assert words in str(error.value)


def test_settings_can_have_the_names_on_screen(written):
    values = written("")[0]
    values["run"] |= {
        "settings": {
            "Data set": "XOR",
            "learning rate": 0.1,
            "Lambda": 0.01,
            "Input features": ["x₁"],
        },
        "controls": ["Hidden layers", "Activation function", "Weights, by hand"],
    }
    values["challenge"] |= {
        "goal": {"Training loss": {"at_most": 1}, "Test R²": {"at_least": 0.5}},
        "solution": {"Hidden nodes": [3, 3], "Activation function": "Tanh"},
    }
    lesson, mistakes = drafts.read(values)
    assert mistakes.problems == {}
    settings = {"learning_rate": 0.1, "l2": 0.01, "features": ["x1"]}
    assert lesson.solution == glassnet.preset("xor", hidden=(3, 3), activation="tanh", **settings)
    assert (lesson.controls, lesson.offers_depth) == (["hidden", "activation", "hand"], True)
    assert list(lesson.goal) == ["train_loss", "test_accuracy"]
    values["run"]["settings"]["l2"] = 0
    assert drafts.read(values)[1].problems == {"run.settings.l2": "is given twice"}


def test_a_table_lesson_is_a_file_that_trains_for_everyone(ask, host, written, described, saved):
    digest = host.uploads.add("teacher", "table", "plants.csv", TABLE.encode())
    values, start = written(f"dataset=table&table={digest}&steps=20", token="teacher")
    header = described(values, start, token="teacher")
    assert "name" not in header and "cannot carry a table" in header["noLink"]
    assert header["outOfReach"] == [] and "start" in header["verdicts"]
    preview = f"lesson={header['preview']}&guess=1"
    shown = ask(view="run", link=preview, token="teacher")[0]
    on_train = ask(view="run", link=f"dataset=table&table={digest}&steps=20", token="teacher")[0]
    assert shown["frames"][0] == on_train["frames"][0]
    assert "does not have your table" in ask(view="run", link=preview, token="other")[0]["problem"]
    assert described(values, "", token="other")["start"] == ""

    path = saved(values)
    with pytest.raises(LessonError, match=r"names plants\.csv, which is not"):
        read_lesson(path)
    (table := path.with_name("plants.csv")).write_text(TABLE, "utf-8")
    host.uploads.drop("teacher", digest, "table")
    assert ask(view="run", link="lesson=rings&guess=1")[0]["run"] == shown["run"]
    heading, *rows = ask(view="glimpse", link="lesson=rings")[0]["table"]
    assert dict(zip(heading, rows[4], strict=True)) == {
        "size": "4",
        "age": "4",
        "hue": "1",
        "kind": "b",
    }
    assert "scene" in ask(view="backdrop", link="lesson=rings")[0]
    assert described(values, "", token="other")["start"] == start
    table.write_text(TABLE.replace("kind", "sort"), "utf-8")
    assert "no column called 'kind'" in ask(view="run", link="lesson=rings&guess=1")[0]["problem"]


@pytest.mark.parametrize("file", ["../a.csv", "{folder}/a.csv", "..", "link.csv"])
def test_a_table_is_never_outside_the_lessons_folder(written, tmp_path, file):
    (folder := tmp_path / "lessons").mkdir()
    (tmp_path / "a.csv").write_text(TABLE, "utf-8")
    (folder / "link.csv").symlink_to(tmp_path / "a.csv")
    values = written("")[0] | {"table": {"file": file.format(folder=tmp_path), "target": "kind"}}
    values["run"]["settings"] = {}
    (folder / "a.toml").write_text(as_toml(values), "utf-8")
    with pytest.raises(LessonError, match=r"^a\.toml: table\.file "):
        read_lesson(folder / "a.toml")
