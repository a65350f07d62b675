"""The Train page in a real Chromium."""

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.harness import PLAYER, point_at_slider, skip_to_end, wait_for_step
from nn_core import fit, forward, preset
from nn_core.activations import ACTIVATIONS
from nn_core.config import links
from nn_core.datasets import FEATURES
from nn_core.live.address.recipe import Recipe
from nn_core.model import load_model
from tests.browser.pages import (
    expect_value,
    go,
    link,
    new_run,
    nudge,
    picture,
    press,
    save,
    shown,
    state,
    type_value,
    wait_for_script,
)


def shows(page, config):
    expect(page.locator(PLAYER)).to_have_attribute("data-run", Recipe(config).key)


def test_it_learns_on_opening_and_keeps_a_pause_through_a_reload_and_a_save(visit):
    page = visit(width=1280, height=720)
    wait_for_step(page, 1)  # at 0, Home would not move the timeline, and so would not pause
    page.get_by_label("Timeline").press("Home")
    expect(page.get_by_text("Initial loss 0.6")).to_be_visible()
    expect(
        page.get_by_text("Layers 2–8–2 · ReLU · Gradient descent · batches of 10")
    ).to_be_visible()
    assert page.get_by_role("slider").count() == 4  # three, and the timeline
    page.goto(f"{page.url.partition('?')[0]}?at=16")  # between two frames
    page.wait_for_url("**at=17")
    page.get_by_label("Timeline").focus()
    page.get_by_label("Timeline").blur()
    page.keyboard.press("ArrowRight")
    page.wait_for_url("**at=21")
    page.reload()
    expect(page.locator(PLAYER)).to_have_attribute("data-step", "21")
    expect(page.get_by_text("A healthy run")).to_have_count(0)
    model = load_model(save(page, "Model (.npz)"))
    assert model.network.weights[0].ravel().tolist() == state(
        page, "[...player.playback.frames[16].weights.slice(0, 16)]"
    )

    before = picture(page, ".gn-boundary")
    skip_to_end(page)
    expect(page.locator(".gn-test b")).to_have_text(f"{fit(preset()).final.test_accuracy:.1%}")
    expect(page.get_by_text("A healthy run")).to_be_visible()
    expect(page.get_by_text("Initial loss")).to_have_count(0)
    assert picture(page, ".gn-boundary") != before
    assert page.locator(".gn-timeline span").all_inner_texts() == [
        "0",
        "10",
        "100",
        "1,000",
        "3,000",
    ]
    press(page, "Accuracy")
    expect(page.get_by_role("img", name="Accuracy by step")).to_be_visible()
    before = picture(page, ".gn-overlay")
    page.locator(".gn-boundary").hover()
    page.get_by_label("Show test points").uncheck()
    page.wait_for_function("location.search.includes('test_points')")
    expect(page.locator(PLAYER)).to_have_attribute("data-step", "3000")
    page.wait_for_function(
        f"document.querySelector('.gn-overlay canvas').toDataURL() != {before!r}"
    )
    page.keyboard.press("r")
    page.wait_for_function(f"document.querySelector('{PLAYER}').dataset.step < 100")


def test_a_held_slider_previews_and_a_released_one_plays_from_the_start(visit):
    page = visit("/?steps=300&learning_rate=0.15")
    skip_to_end(page)
    address, first = link(page), shown(page, "run")
    point_at_slider(page, "Lambda")
    page.mouse.down()
    point_at_slider(page, "Lambda", 16 / 19)
    shows(page, preset(steps=300, learning_rate=0.15, l2=0.1))
    assert (shown(page, "step"), link(page)) == ("300", address)
    point_at_slider(page, "Lambda", 0)
    expect(page.locator(PLAYER)).to_have_attribute("data-run", first)
    point_at_slider(page, "Lambda", 13 / 19)
    page.mouse.up()
    page.wait_for_function(f"document.querySelector('{PLAYER}').dataset.step < 100")
    shows(page, preset(steps=300, learning_rate=0.15, l2=0.01))
    expect(page.get_by_text("before (8 nodes, rate 0.15, λ 0)")).to_be_visible()

    # Streamlit's own widgets join in on the address that the sliders have made.
    nudge(page, "Learning rate")
    page.get_by_test_id("stPopoverButton").filter(has_text="Network").click()
    page.get_by_text("Biases", exact=True).click()
    page.get_by_label("Random seed", exact=True).fill("5")
    page.keyboard.press("Enter")
    steps = [{"l2": 0.01}, {"learning_rate": 0.2}, {"bias": False}, {"seed": 5}]
    configs = [preset(steps=300, learning_rate=0.15)]
    for step in steps:
        configs.append(configs[-1].replace(**step))
    for config in reversed(configs[1:]):
        shows(page, config)
        assert link(page) == links.write(config)
        page.go_back()
    expect_value(page.get_by_label("Random seed", exact=True), "0")
    expect(page.get_by_role("slider", name="Lambda")).to_have_attribute("aria-valuetext", "0")


def test_a_typed_value_is_used_or_refused_and_a_side_effect_can_be_undone(visit_still):
    start = preset("line", hidden=3, hand=[(0, 1, 1, 1, 2), (0, 1, 1, 3, 2)], steps=10)
    page = visit_still(f"/?{links.query(links.write(start))}", 1280, 720)
    shows(page, start)
    notice, box = page.locator(".gn-notice"), page.locator(".gn-stage").bounding_box()
    type_value(page, "Learning rate", "fast")
    expect(notice).to_contain_text("“Learning rate” must be a number")
    expect(page.get_by_label("Type a value for Learning rate")).to_have_value("0.1")
    type_value(page, "Learning rate", 0.15)
    shows(page, start := start.replace(learning_rate=0.15))
    expect(notice).to_be_hidden()

    nudge(page, "Hidden nodes", "ArrowLeft")
    expect(notice).to_contain_text("dropped 1 weight set by hand")
    assert page.locator(".gn-stage").bounding_box() == box
    press(page, "Undo")
    shows(page, start)
    expect(notice).to_be_hidden()

    press(page, "Learning", exact=True)
    expect_value(page.get_by_label("Type a value for Batch size"), "all 50")
    type_value(page, "Batch size", 7)
    shows(page, start := start.replace(batch_size=7))

    page.keyboard.press("Escape")
    page.get_by_test_id("stPopoverButton").filter(has_text="Network").click()
    page.get_by_role("slider", name="Hidden layers").press("ArrowLeft")
    page.get_by_role("button", name="Undo").click(delay=100)  # with the menu still open
    for _ in range(2):  # a repeated edit would come with the first of these reruns
        wait_for_script(page)
        page.get_by_test_id("stPopoverButton").filter(has_text="Data").click()
    assert link(page)["hidden"] == "3"


@pytest.mark.repeats(after=1)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_the_boundary_is_drawn_from_the_engines_scores(visit_still, activation):
    config = preset("blobs", hidden=(5, 4), activation=activation, off=[(1, 2)], steps=40)
    config = config.replace(features=list(FEATURES), learning_rate=0.02)
    page, run = visit_still(f"/?{links.query(links.write(config))}&at=40"), fit(config)
    shows(page, config.replace(off=()))
    expect(page.locator(".gn-test")).to_contain_text(f"{run.outcome}with 1 node off")
    page.wait_for_function(f"document.querySelector('{PLAYER}').player.playback.atEnd")
    scores = np.array(state(page, "player.view.fine.values.at(-1).map((row) => [...row])")).T
    side, (left, right, bottom, top) = round(len(scores) ** 0.5), run.data.plane.bounds
    grid = np.meshgrid(np.linspace(left, right, side), np.linspace(top, bottom, side))
    wanted = forward(run.network, run.data.plane.inputs(np.stack(grid, -1).reshape(-1, 2)))[-1]
    np.testing.assert_allclose(scores, wanted, atol=1e-4)


def test_mnist_shows_what_was_learned_and_menus_leave_its_run_alone(visit_still):
    page = visit_still("/?dataset=mnist&hidden=40&steps=50")
    expect(page.get_by_text("Learned: the change from the initial weights")).to_be_visible()
    page.evaluate(f"window.kept = document.querySelector('{PLAYER}').player.playback")
    for _ in range(3):
        press(page, "Learning", exact=False)
        expect(page.get_by_role("combobox", name="Learning rate decay")).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.get_by_role("combobox", name="Learning rate decay")).to_have_count(0)
    assert state(page, "player.playback === window.kept")
    skip_to_end(page)
    expect(page.locator(".gn-test")).to_contain_text("all 10,000")
    expect(page.locator(".gn-test b")).to_have_text(
        fit(preset("mnist", hidden=40, steps=50)).outcome
    )
    press(page, "Raw")
    expect(page.get_by_text("First-layer weights, 30 of 40")).to_be_visible()
    expect(page.locator(PLAYER)).to_have_attribute("data-step", "50")


def test_continuing_from_here_and_training_longer_keep_the_past(visit):
    page = visit("/?steps=200")
    skip_to_end(page)
    new_run(page, page.get_by_text("Train longer").click)
    assert int(shown(page, "step")) >= 200
    page.get_by_label("Timeline").fill("60")
    step = state(page, "player.playback.step")
    press(page, "Continue from here")
    expect(page.get_by_text(f"Paused at step {step}")).to_be_visible()
    for rate in (0.5, 1):
        nudge(page, "Learning rate")
        assert int(shown(page, "step")) >= step
        assert link(page)["changes"] == f"{step}:{rate}:0"

    run, node = shown(page, "run"), page.get_by_label("Switch off layer 1 node 3")
    skip_to_end(page)
    page.locator(".gn-diagram").hover()
    node.click()
    expect(node).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".gn-zoom")).to_contain_text("bias")
    assert (link(page)["off"], shown(page, "run"), shown(page, "step")) == ("1:3", run, "400")


def test_a_painting_is_kept_offline_and_on_other_data_and_stops_at_its_limit(visit_still):
    page = visit_still("/?dataset=painted&steps=100")
    expect(page.get_by_text("Paint some points")).to_be_visible()
    plot = page.locator(".gn-paintable")
    new_run(page, lambda: plot.click(position={"x": 120, "y": 100}))
    page.context.set_offline(True)
    page.get_by_role("button", name="class 0").last.click()
    for across in (150, 200):
        plot.click(position={"x": across, "y": 250})
    expect(page.get_by_text("Reconnecting. Your changes")).to_be_visible()
    page.context.set_offline(False)
    added = link(page)["added"]
    assert [point[-1] for point in added.split(",")] == ["1", "0", "0"]
    page.get_by_text("Moons", exact=True).click()
    page.wait_for_url("**?dataset=moons*")
    page.reload()
    wait_for_step(page, 0)
    new_run(page, page.get_by_text("Paint", exact=True).click)
    assert link(page)["added"] == added
    press(page, "Data", exact=False)
    new_run(page, page.get_by_role("button", name="Clear my edits").click)
    page.keyboard.press("Escape")
    new_run(page, page.go_back)
    for name in ("Moons", "Paint"):
        new_run(page, page.get_by_text(name, exact=True).click)
    assert link(page)["added"] == added

    full = ",".join(f"{-2 + n / 100:.2f}:-2:1" for n in range(299))
    page.goto(f"{page.url.split('?')[0]}?dataset=painted&steps=10&controls=dataset&added={full}")
    for across in (150, 200):
        page.locator(".gn-paintable").click(position={"x": across, "y": 100})
    expect(page.get_by_text("Full: at most 300 points can be added")).to_be_visible()
    assert link(page)["added"].count(",") + 1 == state(page, "player.view.boundary.points.length")


def test_sharing_gives_the_chosen_controls_and_panels_also_from_inside_a_frame(visit_still, server):
    host = visit_still("/_stcore/health")
    host.set_content(f'<iframe src="{server.url}/?hidden=3&embed=true" width=760 height=760>')
    page = host.frames[1]
    wait_for_step(page, 1)
    for panel in (".gn-diagram", ".gn-boundary", ".gn-chart"):
        box = page.locator(panel).bounding_box()
        assert box["y"] + box["height"] < 770
    nudge(page, "Hidden nodes")
    press(page, "Share")
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_alt_text("A QR code of the link")).to_be_visible()
    dialog.get_by_text("Hidden nodes").click()
    dialog.get_by_text("Network", exact=True).click()
    text = dialog.get_by_label("Link", exact=True)
    wanted = "?dataset=moons&hidden=4&learning_rate=0.2&l2=0"
    wanted += "&controls=dataset,learning_rate,l2,more&panels=result,curves"
    expect(text).to_have_value(f"{server.url}/{wanted}")
    page.evaluate(
        "addEventListener('copy', () => { window.copied = document.activeElement.value })"
    )
    dialog.get_by_label("Copy: Link").click()
    student = visit_still(page.evaluate("window.copied"), url="")
    shows(student, preset(hidden=4))
    expect(student.get_by_role("slider", name="Hidden nodes")).to_have_count(0)
    expect(student.locator(".gn-diagram")).to_be_hidden()


def test_a_bad_link_is_named_and_a_bad_run_has_its_fix_in_sight(visit_still):
    link_ = "/?hidden=![x](http://example.org/x.png)&learning_rate=10&steps=300&controls=all"
    page = visit_still(link_, 1280, 720)
    expect(page.get_by_text("hidden must be")).to_contain_text("![x](http://example.org")
    expect(page.get_by_text("controls must be")).to_be_visible()
    page.goto(f"{page.url.split('?')[0]}?learning_rate=10&steps=300")
    wait_for_step(page, 300)
    assert state(page, "player.paints") < 30
    expect(page.get_by_label("Log scale")).to_be_checked()
    fix = page.locator(".gn-verdict button:visible")
    expect(fix).to_be_in_viewport(ratio=1)
    new_run(page, fix.click)
    assert float(link(page)["learning_rate"]) < 10


def open_each_menu(page, *names):
    for name in names:
        page.get_by_test_id("stPopoverButton").filter(has_text=name).click()
        body = page.get_by_test_id("stPopoverBody")
        body.get_by_test_id("stCaptionContainer").first.wait_for()
        expect(body).to_be_in_viewport(ratio=1)
        page.keyboard.press("Escape")
        expect(body).to_have_count(0)


def test_on_a_phone_every_menu_opens_on_the_screen(visit_still):
    page = visit_still("/?dataset=mnist&steps=5", 390, 720)
    wait_for_step(page, 0)
    open_each_menu(page, "Data", "Network", "Learning", "Presets", "Save")
    new_run(page, lambda: go(page, "dataset=blobs&steps=5"))
    open_each_menu(page, "Data", "Network", "Learning")  # which differ with the data
    press(page, "Presets")
    press(page, "Moons with hinge loss")
    shows(page, preset("moons-hinge"))
    press(page, "Presets")
    press(page, "Moons with hinge loss")  # this changes nothing, so it is no step for Back
    page.wait_for_function("navigation.canGoForward")
    page.go_back()
    shows(page, preset("blobs", steps=5))
