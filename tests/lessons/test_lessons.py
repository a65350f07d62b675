"""Every claim that a lesson makes is checked by doing the run, and mistakes in a file are named."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pytest

from nn_core import fit, preset, training
from nn_core.datasets import load_dataset
from nn_core.lessons import glossary, markup
from nn_core.lessons.content import as_json, from_json
from nn_core.lessons.measures import MEASURES, Bounds, check, meets
from nn_core.lessons.reading import (
    CARDS,
    FOLDER,
    LessonError,
    all_lessons,
    lesson_files,
    read_lesson,
)
from nn_core.live.address.place import read_place
from nn_core.runs import conclude, untrained
from nn_core.runs.scoring import SAMPLE
from nn_core.runs.sweeps import sweep_in_slices
from nn_core.training import train
from scripts import lesson_cards

LESSONS = {lesson.name: lesson for lesson in map(read_lesson, lesson_files())}
CLAIMS = [
    pytest.param(claim, id=f"{name}: {claim.says[:30]}")
    for name, lesson in LESSONS.items()
    for claim in lesson.claims
]
SHIPPED = [read_lesson(path) for path in sorted(FOLDER.glob("*.toml"))]
RELEASED = FOLDER.parent / "tests/fixtures/release-1"
LINE = (RELEASED / "1-line.toml").read_text("utf-8")
SIGNS = np.array([-1, 1], np.float32)
each_lesson = pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
each_shipped = pytest.mark.parametrize("lesson", SHIPPED, ids=lambda lesson: lesson.name)


@cache
def trained(config):
    """The run as a student's is measured, without the scores along the way."""
    if config.keep == "best":  # which it chooses by them
        return fit(config)
    run = untrained(config, load_dataset(config))
    *_, end = train(run.config, run.data, stops=[config.steps])
    run = replace(run, snapshot=end, diverged_at=end.step if end.diverged else None)
    return conclude(run, SAMPLE)


def from_seeds(config, seeds):
    """Trained side by side, which gives the same runs as one by one."""
    cells, data = [config.replace(seed=seed) for seed in range(seeds)], load_dataset(config)
    runs = [run for part in sweep_in_slices(cells, data) for run in part.finished.values()]
    return [replace(run, history=untrained(run.config, data).history) for run in runs]


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """Save a changed copy of the first lesson, as it was released, in a teacher's folder."""
    monkeypatch.setenv("GLASSNET_LESSONS", str(tmp_path))

    def save(old="", new="", name="my-copy.toml"):
        assert old in LINE
        (tmp_path / name).write_text(LINE.replace(old, new), "utf-8")
        return tmp_path / name

    return save


@pytest.fixture
def roundings(monkeypatch, thorough):
    """Stands in for other processors: the usual start, and then that nudged by a millionth."""

    def each_way(config, is_nudged=thorough):
        yield trained
        for way in range(is_nudged * (1 if config.source.kind == "images" else 5)):
            with monkeypatch.context() as patch:
                patch.setattr(training, "new_network", partial(nudged, training.new_network, way))
                yield trained.__wrapped__

    return each_way


def nudged(new_network, way, *arguments):
    network, random = new_network(*arguments), np.random.default_rng(way)
    factors = [1 + np.float32(1e-6) * random.choice(SIGNS, w.shape) for w in network.weights]
    return network.with_parameters(list(map(np.multiply, network.weights, factors)))


@pytest.mark.parametrize("claim", CLAIMS)
def test_the_claim_is_true_however_it_is_rounded(claim, roundings):
    for train_it in roundings(claim.config):
        if claim.seeds:
            runs = from_seeds(claim.config, claim.seeds)
            assert claim.count.hold(sum(meets(run, claim.expect) for run in runs))
        else:
            run = train_it(claim.config)
            assert meets(run, claim.expect), {n: MEASURES[n].take(run) for n in claim.expect}


@each_lesson
def test_the_challenge_can_be_met_but_not_by_doing_nothing(lesson, roundings):
    for train_it in roundings(lesson.config):
        solved = train_it(lesson.solution)
        assert meets(solved, lesson.goal), {n: MEASURES[n].take(solved) for n in lesson.goal}
        assert not meets(train_it(lesson.config), lesson.goal)


def test_the_nudges_are_enough_to_show_up_a_chaotic_run(roundings):
    config = LESSONS["vanishing-gradients"].config.replace(activation="tanh")
    losses = [train_it(config).final.train_loss for train_it in roundings(config, is_nudged=True)]
    assert max(losses) - min(losses) > 0.001


def test_the_input_scale_challenge_asks_only_what_it_says():
    lesson = LESSONS["input-scale"]
    lines = check(trained(lesson.config.replace(pixels="unit")), lesson.goal)["lines"]
    assert [(line["label"], line["met"]) for line in lines] == [
        ("Validation loss", True),
        ("Largest input", False),
    ]


@pytest.mark.parametrize("init", ["zeros", "small"])
def test_a_clean_start_does_not_pass_for_cleaning_the_images(init):
    lesson = LESSONS["weight-images"]
    lines = check(trained(lesson.solution.replace(init=init)), lesson.goal)["lines"]
    assert [line["label"] for line in lines if not line["met"]] == ["Border noise at the start"]


@each_shipped
def test_no_shipped_challenge_is_tuned_on_the_test(lesson):
    assert not [name for name in lesson.goal if name.startswith("test_")]
    if any(name.startswith(("validation_", "shifted_")) for name in lesson.goal):
        assert lesson.config.validation_share


def test_moved_digits_are_validation_digits_if_there_are_any():
    run, take = trained(LESSONS["your-own-digit"].config), MEASURES["shifted_accuracy"].take
    blanked = replace(run.data, x_test=0 * run.data.x_test)
    assert take(replace(run, data=blanked)) == take(run)


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.toml")), ids=lambda path: path.stem)
def test_a_released_link_to_a_solution_still_solves_its_lesson(path):
    old = read_lesson(path)
    mine = "".join(f"&my_{n}={old.solution.text(n)}" for n in old.solution.differences(old.config))
    place = read_place(f"lesson={old.name}&guess={old.answer}{mine}", lambda: LESSONS)
    assert (place.config, place.lesson.answer) == (place.lesson.solution, old.answer)


@pytest.mark.parametrize(
    "path", sorted(RELEASED.with_name("release-2").glob("*.toml")), ids=lambda path: path.stem
)
def test_a_released_lesson_keeps_all_that_links_guesses_and_hand_ins_rely_on(path):
    def relied_on(lesson):
        return lesson.config, lesson.controls, lesson.looks, len(lesson.options), lesson.answer

    old = read_lesson(path)
    assert relied_on(LESSONS[old.name]) == relied_on(old)
    assert LESSONS[old.name].goal == old.goal or old.name == "input-scale"  # now checks its pixels
    assert old.unit in {lesson.unit for lesson in SHIPPED}  # which a teacher's lesson may name
    assert (old.summary, old.card) == (old.question, "")


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("activation function", "line"),
        ("ReLU", "line"),
        ("validation", "line"),
        ("seed", "hidden-nodes"),
        ("tanh", "any-curve"),
        ("gradient", "downhill"),
        ("learning rate", "downhill"),
        ("batch", "downhill"),
        ("optimizer", "momentum"),
        ("standardised", "momentum"),
        ("backpropagation", "backpropagation"),
        ("sigmoid", "vanishing-gradients"),
        ("overfitting", "overfitting"),
        ("lambda", "overfitting"),
        ("softmax", "softmax"),
    ],
)
def test_a_term_first_appears_in_the_lesson_that_explains_it_and_is_marked_there(words, name):
    texts = {
        one.name: " ".join(
            [one.intro, one.question, one.watch, one.explain, one.challenge, one.hint]
        )
        for one in LESSONS.values()
    }
    assert next(one for one in texts if words.lower() in texts[one].lower()) == name
    assert f'data-term="{glossary.look_up(words).title}"' in texts[name]


def test_every_shipped_lesson_has_a_card_and_a_line_of_its_own():
    assert {one.card for one in SHIPPED} == {one.name for one in SHIPPED} == {*lesson_cards.MAKERS}
    cards = [json.loads(path.read_bytes()) for path in CARDS.iterdir()]
    assert len({json.dumps(card["panels"]) for card in cards}) == len(SHIPPED)
    assert all(one.summary != one.question for one in SHIPPED)


@pytest.mark.parametrize("name", ["neuron", "downhill", "vanishing-gradients", "input-scale"])
def test_a_card_holds_the_numbers_of_its_lessons_runs(name):
    """If this fails, run `python -m scripts.lesson_cards`."""

    def split(text):
        number = r"-?\d[\d.e+-]*"
        return re.sub(number, "", text), [float(each) for each in re.findall(number, text)]

    saved, now = split((CARDS / f"{name}.json").read_text("utf-8")), lesson_cards.recorded(name)
    assert split(now) == (saved[0], pytest.approx(saved[1], rel=2e-3, abs=1e-3))


def test_the_first_step_of_the_backpropagation_lesson_moves_only_the_outputs_weights():
    config = LESSONS["backpropagation"].config.replace(steps=2)
    steps = [each.network.weights for each in train(config, load_dataset(config))]
    moved = [[(a != b).all() for a, b in zip(steps[0], now, strict=True)] for now in steps[1:]]
    assert moved == [[False, True], [True, True]]
    assert (steps[0][0] == steps[1][0]).all()


@each_shipped
def test_every_percentage_that_a_shipped_lesson_states_has_a_claim(lesson):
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
        ("at_least = 0.95", "at_least = 95", "goal.test_accuracy.at_least .* 95%, write 0.95"),
        ("at_least = 0.5,", "at_least = 0.7,", r"claims\[1\].expect.test_accuracy.at_least must"),
        ("{ at_most = 3 }", "{}", "challenge.goal.hidden_nodes needs at_least or at_most"),
        ("{ at_most = 3 }", "3", "challenge.goal.hidden_nodes must be a table"),
        ("hidden_nodes =", "border_noise =", "challenge.goal.border_noise is not known here"),
        ("hidden = 0,", "hiden = 0,", "run.settings.hiden is not known here"),
        ('"circles"', "3", "run.settings.dataset must be one of"),
        ('"Nearly all of them"', "1", r"predict.options\[1\] must be text in quotes"),
        ("Nearly all of them", "About three in four", "predict.options must be a list of diff"),
        ("[predict]", 'picture = "shifted"\n[predict]', "picture can name only data"),
        ("settings = { hidden = 2 }", "seeds = 2", r"claims\[3\].count is missing"),
        ("[run]", '[run]\ntab = "hand"', "run.tab can name only network, landscape"),
        ("[run]", "[run]\nrace = 1", "run.race must be true or false"),
        ('["hidden"]', '["seed"]\ndepth = true', "run.depth needs hidden in run.controls"),
        ("[predict]", 'card = "../x"\n[predict]', "card can name only any-curve"),
    ],
)
def test_a_mistake_is_reported_by_file_and_field(mine, old, new, message):
    with pytest.raises(LessonError, match=f"^my-copy.toml: .*{message}"):
        read_lesson(mine(old, new))


def test_a_teachers_folder_adds_lessons_in_order_and_a_broken_file_spoils_no_other(mine):
    mine(name="2-my-first.toml").write_text(
        LINE, "utf-8-sig", newline="\r\n"
    )  # as Notepad saves it
    mine(name="10-my-second.toml")
    mine(name="broken.toml").write_text("title = 3")
    lessons, problems = all_lessons()
    assert list(lessons)[-2:] == ["my-first", "my-second"]
    assert lessons["my-first"].explain == read_lesson(RELEASED / "1-line.toml").explain
    (problem,) = problems
    assert problem.startswith("broken.toml: it has 6 mistakes. (1) title must be text in quotes. ")


@pytest.mark.parametrize("name", ["neuron", "backpropagation", "initialization", "depth"])
def test_a_teachers_lesson_keeps_its_link_though_a_later_shipped_one_has_its_name(mine, name):
    theirs = read_lesson(mine(name=f"3-{name}.toml"))
    lessons, problems = all_lessons()
    assert (lessons[name], problems) == (theirs, [])
    assert lessons[f"glassnet-{name}"].title == LESSONS[name].title


def test_a_teachers_lesson_cannot_take_a_released_lessons_link(mine):
    mine(name="line.toml")
    lessons, problems = all_lessons()
    assert lessons["line"] == LESSONS["line"]
    assert problems == ["line.toml: another lesson is already called line"]


def test_only_a_lesson_that_asks_for_it_has_a_control_for_depth(ask):
    def fields(name):
        header = ask(view="lessons-page", link=f"lesson={name}&guess=1")[0]
        return [field["name"] for field in header["fields"]]

    assert (fields("depth"), fields("line")) == (["depth", "batch_norm"], [])
    assert read_place("lesson=depth&set_depth=2", lambda: LESSONS).config.hidden == (8, 8)


def test_a_lesson_joins_the_unit_that_it_names(mine):
    mine("[predict]", f'unit = "{LESSONS["line"].unit}"\n[predict]')
    names = list(all_lessons()[0])
    assert names[names.index("any-curve") + 1] == "my-copy"


def test_a_lesson_opens_on_its_tab_unless_the_link_says_otherwise(ask):
    def racers(link):
        while {"share", "unfinished"} & set(header := ask(view="landscape", link=link)[0]):
            pass
        return len(header["paths"])

    link = "lesson=momentum&guess=1"
    assert ask(view="run", link=link)[0]["options"]["looks"] == {"tab": "landscape", "race": "1"}
    assert (racers(link), racers(f"{link}&race=0")) == (3, 1)


def test_an_accuracy_of_at_most_100_is_no_limit(mine):
    lesson = read_lesson(mine("at_least = 0.95", "at_least = 0.95, at_most = 100"))
    result = check(trained(lesson.solution), lesson.goal)
    assert result["met"] and result["lines"][0]["needs"] == "at least 95%"


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("$x^2$", "<msup><mi>x</mi><mn>2</mn></msup>"),
        ("$$\n\\frac{a_1}{b_1}\n$$", 'display="block"><mrow><mfrac>'),
        ("$a<b$", "<mo>&lt;</mo>"),
        ("$5 and $10", "$5 and $10"),
        ("$x^$", "<code>x^</code>"),
        (":blue[a **b** [c]]", '<span data-mark="blue">a <strong>b</strong> [c]</span>'),
        (":red-background[$x$]", '<span data-mark="red background"><span class="math'),
        ("`:blue[a] -> b` -> :mauve[c] :blue[", "<code>:blue[a] -&gt; b</code> → :mauve[c] :blue["),
    ],
)
def test_maths_and_streamlits_marks_are_read(text, html):
    assert html in markup.paragraphs(text)


def test_html_in_maths_stays_text_and_maths_has_no_links():
    html = markup.phrase(r"$\text{<b>&lt;i&gt;} \href{page}{x} \style{top:0}{y} \class{gn}{z}$")
    assert "&lt;b&gt;&lt;i&gt;" in html
    assert not re.search("href|style=|gn", html)


@pytest.mark.parametrize(
    ("link", "shown"),
    [
        ("", []),
        ("&sliders=l2,hidden", ["hidden", "l2"]),
        ("&controls=dataset,l2,more", ["l2"]),
        ("&controls=l2&sliders=none", []),
    ],
)
def test_the_projector_keeps_the_chosen_sliders(ask, link, shown):
    header, _ = ask(view="train-page", link=f"projector=1{link}")
    assert (header["shown"], header["notes"]) == (shown, [])


def test_only_the_projector_runs_a_lesson_without_a_guess(ask):
    assert "predict" in ask(view="lessons-page", link="lesson=line&guess=0")[0]["views"]
    assert "player" in ask(view="lessons-page", link="lesson=line&guess=0&projector=1")[0]["views"]


def test_markdown_becomes_html_and_html_stays_text(mine):
    intro = read_lesson(mine("One class", "**One** <i>class</i> [a](javascript:b)")).intro
    assert intro.startswith("<p><strong>One</strong> &lt;i&gt;class&lt;/i&gt; [a](javascript:b)")


@each_lesson
def test_a_lesson_goes_to_json_and_back(lesson):
    assert from_json(json.loads(json.dumps(as_json(lesson), allow_nan=False))) == lesson


def test_the_views_of_a_lesson_need_no_file_reader():
    code = "import sys, nn_core.live.views.lessons.lesson_picture;"
    code += "import nn_core.live.views.step_by_step.walkthrough; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=FOLDER.parent, text=True)
    assert not {"markdown_it", "matplotlib", "scipy", "PIL"} & set(loaded.split())


def test_measures_read_as_people_write_them():
    def line(run, name, **ends):
        ((_, value, _, needs),) = map(dict.values, check(run, {name: Bounds(**ends)})["lines"])
        return value, needs

    raw = LESSONS["input-scale"]
    assert re.fullmatch(r"\d,\d\d0", line(trained(raw.config), "validation_loss", at_most=1)[0])
    assert line(trained(raw.solution), "learning_rate", at_most=1e-5) == (
        "0.000005",
        "at most 0.00001",
    )
    run = fit(preset("slope", steps=1))
    near = replace(run, final=replace(run.final, test_loss=0.35002, test_accuracy=0.5))
    assert line(near, "test_loss", at_most=0.35) == ("0.35002", "at most 0.35")
    assert line(near, "test_accuracy", at_least=0.9) == ("0.5", "at least 0.9")  # R²


def test_a_goal_that_is_edited_while_open_is_the_one_checked(mine, ask):
    def labels():
        request = {"view": "run", "link": "lesson=my-copy&guess=1", "have": 1500, "want": 1}
        header = ask(**request)[0]
        while "end" not in header:
            header = ask(**request, film=header["film"])[0]
        return [line["label"] for line in header["end"]["check"]["lines"]]

    mine()
    assert labels() == ["Test accuracy", "Hidden nodes"]
    mine("hidden_nodes =", "test_loss =")
    assert labels() == ["Test accuracy", "Test loss"]


def test_a_lesson_is_described_without_its_solution(ask):
    header, _ = ask(view="lesson", link="lesson=line&guess=2&part=Explain&at=5&set_width=3")
    assert (header["guess"], header["isChanged"], header["following"]) == (2, True, "hidden-nodes")
    assert header["link"] == "lesson=line&guess=2&part=Explain&my_hidden=3"
    assert "solution" not in header
    assert ask(view="lesson", link="lesson=line&guess=4")[0]["guess"] is None
    assert ask(view="lesson", link="lesson=no")[0]["problem"] == "There is no lesson called 'no'."


def test_a_lessons_picture_is_the_data_that_it_asks_about(ask):
    _, arrays = ask(view="glimpse", link="lesson=overfitting")
    assert (len(arrays["points"]), (arrays["points"][:, 3] == 1).sum()) == (72, 36)  # no test point
    _, arrays = ask(view="glimpse", link="lesson=your-own-digit")
    before, after = (arrays[row].reshape(-1, 28, 28) for row in "01")
    assert before.any() and (after[:, :, 3:] == before[:, :, :-3]).all()
    assert ask(view="glimpse", link="lesson=input-scale")[1]["1"].max() > 100
