"""The pages' Python, through Streamlit's AppTest. It runs no JavaScript: see test_browser.py."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from nn_core import preset
from nn_core.config import DATASETS
from nn_core.config.presets import PRESETS
from ui import downloads
from ui.frame import PAGES


def open_page(page="Train", **link):
    app = AppTest.from_file(str(Path(__file__).parents[1] / "app.py"), default_timeout=60)
    if page != "Train":
        app.switch_page(PAGES[page])
    app.query_params.update(link)
    app.run()
    assert not app.exception
    return app


def config(app):
    return app.session_state["workspace"].config


def text(app):
    return " ".join(element.value for element in [*app.markdown, *app.warning]).replace("\\", "")


def test_the_first_screen_is_a_data_set_and_three_sliders():
    app = open_page()
    labels = [slider.label for slider in [*app.slider, *app.select_slider]]
    assert labels == ["Hidden nodes", "Learning rate", "Lambda (L2)"]
    assert (app.slider[0].max, open_page(dataset="mnist").slider[0].max) == (64, 256)


def test_a_control_that_misses_its_value_still_starts_at_the_runs():
    app = open_page("Compare", view="pins", dataset="xor", hidden="5", learning_rate="0.05")
    rate, dataset = app.select_slider[0].proto, app.selectbox[0].proto
    assert list(app.slider[0].proto.default) == [5]
    assert (rate.options[int(rate.default[0])], dataset.options[dataset.default]) == ("0.05", "XOR")


def test_sliders_change_the_run_and_the_address_bar_but_keep_an_exact_value():
    app = open_page(learning_rate="0.65025", l2="7.7e-6")
    app.slider[0].set_value(3).run()
    assert config(app) == preset(hidden=3, learning_rate=0.65025, l2=7.7e-6)
    app.run()  # the slider reran only the live view, and AppTest then forgets the rest
    app.select_slider[1].set_value(0.0).run()
    assert config(app) == preset(hidden=3, learning_rate=0.65025)
    assert config(open_page(**app.query_params)) == config(app)


@pytest.mark.parametrize("name", PRESETS)
def test_the_preset_picker_gives_each_preset_exactly(name):
    app = open_page(hidden="2")
    app.selectbox(key="set-preset").set_value(name).run()
    assert config(app) == PRESETS[name]
    assert app.select_slider[0].value == PRESETS[name].learning_rate


@pytest.mark.parametrize("dataset", DATASETS)
def test_every_data_set_opens_on_every_page_and_in_every_menu(dataset):
    app = open_page(dataset=dataset)
    for menu in ("Data", "Network", "Learning", "save"):
        app.session_state[f"menu-{menu}"] = True
        assert not app.run().exception
    assert config(app) == preset(dataset)
    open_page("Compare", dataset=dataset, view="pins")
    open_page("Compare", dataset=dataset, sweep="seed=0,1")
    open_page("Step by step", dataset=dataset, network="run")


def test_a_bad_link_value_is_named_as_plain_text():
    app = open_page(hidden="![x](http://example.org/x.png)", l2="0.01")
    assert "hidden must be" in text(app)
    assert "![" not in app.warning[0].value
    assert config(app) == preset(l2=0.01)


def test_a_diverging_run_says_so_and_its_button_mends_it():
    app = open_page(dataset="slope", learning_rate="10")
    app.session_state["workspace"].run.finish()
    assert "Diverged at step" in text(app.run())
    app.button(key="fix").click().run()
    assert config(app).learning_rate == 0.02


def test_a_teacher_chooses_the_controls():
    app = open_page(controls="learning_rate")
    assert [slider.label for slider in [*app.slider, *app.select_slider]] == ["Learning rate"]
    assert not app.selectbox
    assert "controls must be" in text(open_page(controls="everything"))


@pytest.mark.parametrize("sweep", ["steps=1", "hidden=999", "seed=" + "1," * 50, "l2=", "hidden"])
def test_a_bad_sweep_link_is_explained(sweep):
    assert "No sweep was started" in text(open_page("Compare", sweep=sweep))


def test_a_lesson_runs_only_after_a_guess_and_checks_the_students_own_run():
    app = open_page("Lessons", lesson="line")
    assert not app.slider
    app.radio[0].set_value("Nearly all of them").run()
    app.button[0].click().run()
    progress = app.session_state["progress-line"]
    progress.part = "Challenge"
    for hidden, verdict in ((8, "Not yet"), (3, "Challenge met")):
        app.slider[0].set_value(hidden).run()
        progress.space.run.finish()
        assert verdict in text(app.run())
    assert open_page("Lessons", **app.query_params).slider[0].value == 3


def test_an_unknown_lesson_shows_the_list():
    app = open_page("Lessons", lesson="../app")
    assert "There is no lesson" in text(app)
    assert len(app.button) == 8


def test_a_download_holds_the_finished_run_without_the_neurons_switched_off():
    app = open_page(steps="300", off="1:2")
    run = downloads.finished(app.session_state["workspace"].run, config(app))
    assert run.final.step == 300
    assert not run.network.weights[1][1].any()
