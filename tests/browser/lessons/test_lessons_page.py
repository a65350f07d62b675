"""A student goes through a lesson in a browser, and loses nothing on the way."""

import re

from playwright.sync_api import expect

from benchmarks.harness import skip_to_end
from tests.browser.pages import expect_value, link, press, type_value
from tests.paths import FIXTURES

SAVED = "JSON.parse(localStorage.glassnet ?? '{}').lessons?.['hidden-nodes']"


def test_a_lesson_runs_only_after_a_guess_and_is_taken_up_where_it_was_left(visit_still):
    page = visit_still("/Lessons?lesson=../app", 1280, 720)
    expect(page.get_by_text("There is no lesson")).to_be_visible()
    card = page.locator(".gn-lesson-card").nth(1)
    expect(card.get_by_role("img")).to_have_accessible_name(re.compile("straight line fails"))
    card.click()
    expect(page.get_by_role("button", name="Lock in")).to_be_disabled()
    expect(page.get_by_role("img", name="circles data")).to_be_visible()
    expect(page.get_by_test_id("player")).to_have_count(0)
    page.get_by_label("Nearly all of them").check()
    page.get_by_role("link", name="Lock in").click()
    press(page, "Explain what happened")
    expect(page.get_by_text("In fact: Little more than half")).to_be_visible()
    press(page, "Try the challenge")

    verdict = page.locator(".gn-verdict").get_by_role("status")
    slider = page.get_by_role("slider", name="Hidden nodes")
    slider.fill("8")
    expect(verdict).to_contain_text(re.compile(r"Not yet.*Hidden nodes: 8 ✗ \(needs at most 3\)"))
    slider.fill("3")
    expect(verdict).to_contain_text("Challenge met")
    expect(verdict).to_be_in_viewport(ratio=1)
    page.go_back()
    expect(verdict).to_contain_text("Not yet")
    page.go_forward()
    expect(verdict).to_contain_text("Challenge met")

    page.get_by_role("link", name="Lessons").click()
    expect(card).to_be_visible()
    page.reload()
    expect(card).to_contain_text("✓ Challenge met")
    expect(page.get_by_text("✓ Challenge met")).to_have_count(1)
    card.click()
    expect(slider).to_have_value("3")
    page.get_by_role("link", name="Reset the settings").click()
    expect(slider).to_have_value("0")
    page.get_by_role("link", name="Next lesson").click()
    expect(page.get_by_role("heading", name="3. How many hidden nodes?")).to_be_visible()


def test_a_newcomer_moves_one_neuron_by_hand_before_training_does(visit):
    page = visit("/Lessons", 1280, 720)
    page.get_by_role("link", name="Start with lesson 1: What is a neural network?").click()
    page.get_by_label("It turns").check()
    page.get_by_role("link", name="Lock in").click()
    player, nodes = page.get_by_test_id("player"), page.locator(".gn-nodes button")
    expect(page.get_by_label("From", exact=True).get_by_role("option")).to_have_text(
        ["bias", "x₁", "x₂"]
    )
    expect(page.get_by_label("To", exact=True).get_by_role("option")).to_have_count(1)
    nodes.last.hover()
    box = nodes.last.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"], box["y"] + box["height"] / 2 + 40, steps=4)
    page.mouse.up()
    page.wait_for_url("**my_hand=0:1:0:1:0,*")  # the bias, at step 0
    for source in "12":
        page.get_by_label("From", exact=True).select_option(source)
        page.get_by_label("Value", exact=True).fill("-2")
        page.keyboard.press("Enter")
    page.wait_for_url("**my_hand=0:1:0:1:0,0:1:1:1:-2,0:1:2:1:-2*")
    press(page, "Explain what happened")
    skip_to_end(page)
    press(page, "Try the challenge")
    expect(player).to_have_attribute("data-step", "0")
    page.get_by_label("Speed").select_option("8")
    press(page, "Play")
    expect(page.locator(".gn-verdict")).to_contain_text("Challenge met")
    page.get_by_role("link", name="Lessons").click()
    expect(page.get_by_role("link", name="Go on to lesson 2")).to_be_in_viewport()


def test_the_list_opens_version_1_storage_and_leads_to_the_latest_lesson(visit_still):
    page = visit_still("/Lessons")
    stored = (FIXTURES / "storage-v1.json").read_text("utf-8")
    page.evaluate("text => localStorage.setItem('glassnet', text)", stored)
    page.reload()
    expect(page.locator(".gn-lesson-card", has_text="A line is not")).to_contain_text("✓")
    expect(page.get_by_role("link", name="Go on to lesson 3")).to_be_visible()
    url = page.url.partition("?")[0]
    for name in ("downhill", "momentum", "downhill"):
        page.goto(f"{url}?lesson={name}&guess=1&part=Explain")
        page.wait_for_function(
            f"Object.keys(JSON.parse(localStorage.glassnet).lessons).at(-1) === '{name}'"
        )
    page.goto(url)
    page.get_by_role("link", name="Continue lesson 6: Gradient descent").click()
    expect(page.get_by_text("You were right")).to_be_visible()


def test_backpropagation_waits_at_step_0_and_leads_into_step_by_step(visit):
    page = visit("/Lessons?lesson=backpropagation&guess=2")
    page.wait_for_url("**at=0*")
    press(page, "Explain what happened")
    page.get_by_role("link", name="Step by step page").click()
    expect(page.get_by_test_id("walkthrough")).to_be_visible()


def test_xor_wiring_outlasts_back_and_a_new_guess_and_undo_leaves_the_lessons_own(visit):
    page = visit("/Lessons?lesson=xor-by-hand&guess=2&part=Challenge", 1280, 720)
    verdict, value = page.locator(".gn-verdict"), page.get_by_label("Value", exact=True)
    expect(verdict).to_contain_text("Not yet")
    expect(value).to_have_value("1")
    first = [("1:3", "1", "1"), ("1:3", "2", "-1"), ("1:4", "1", "-1"), ("1:4", "2", "1")]
    for node, source, typed in [*first, ("2:1", "3", "1"), ("2:1", "4", "1"), ("2:1", "0", "0")]:
        page.get_by_label("To", exact=True).select_option(node)
        page.get_by_label("From", exact=True).select_option(source)
        value.fill(typed)  # some are what the box held for the weight before
        value.press("Enter")
    expect(verdict).to_contain_text("Challenge met")
    wiring = link(page)["my_hand"]
    while "_hand" in page.url:
        page.go_back()
    expect(verdict).to_contain_text("Not yet")
    page.reload()
    expect(verdict).to_contain_text("Not yet")
    page.keyboard.press("PageUp")
    expect(page.get_by_text("You were right")).to_be_visible()
    page.keyboard.press("PageUp")
    expect(page.get_by_text("You guessed")).to_be_visible()
    page.keyboard.press("PageUp")
    page.get_by_role("link", name="Lock in").click()
    assert link(page)["my_hand"] == wiring
    press(page, "Undo all")
    expect(page.get_by_text("7 set by hand")).to_be_visible()
    expect(page.get_by_role("button", name="Undo all")).to_be_hidden()


def test_a_clicker_takes_a_class_through_lessons_on_the_projector(visit_still):
    page = visit_still("/Lessons?lesson=learning-rate", 1280, 720)
    press(page, "Projector")
    expect(page.get_by_role("link", name="Run it")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page.get_by_role("img", name="Contours of the loss")).to_be_visible()
    slider = page.get_by_role("slider", name="Learning rate")
    slider.click(position={"x": 3, "y": 8})
    expect(page).to_have_url(re.compile("my_learning_rate=1e-06"))
    page.keyboard.press("ArrowRight")  # the slider has the focus, and must not take the key
    expect(page.get_by_text("The answer: End worse")).to_be_visible()
    expect(slider).to_have_value("0")
    press(page, "Network")
    expect(page.get_by_role("img", name="Contours of the loss")).to_have_count(0)
    page.keyboard.press("PageUp")
    expect(page.get_by_text("The map shows")).to_be_visible()
    page.keyboard.press("PageUp")
    expect(page.get_by_role("link", name="Run it")).to_be_visible()
    page.keyboard.press("PageUp")
    expect(page.get_by_text("one example a step")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page.get_by_role("link", name="Run it")).to_be_visible()
    press(page, "Leave projector")
    expect(page.get_by_role("button", name="Lock in")).to_be_disabled()


def test_the_projector_keeps_the_sliders_that_the_teacher_picks(visit):
    page = visit("/?projector=1&at=5", 1280, 720)
    expect(page.get_by_test_id("player")).to_have_attribute("data-step", "5")
    page.locator(".st-key-actions").get_by_text("Learning rate").click()
    expect(page).to_have_url(re.compile("sliders=learning_rate"))
    expect(page.locator(".gn-setting")).to_contain_text(["Learning rate"])
    expect(page.get_by_test_id("player")).to_be_in_viewport(ratio=1)


def test_on_a_phone_the_result_is_in_sight_of_the_controls(visit_still):
    link = "/Lessons?lesson=hidden-nodes&guess=2&part=Challenge&my_seed=2"
    page = visit_still(link, 390, 720)
    slider, seed = page.get_by_role("slider", name="Hidden nodes"), page.get_by_label("Random seed")
    verdict = page.locator(".gn-verdict")
    expect(seed).to_have_value("2")
    slider.fill("4")
    expect(verdict).to_contain_text("Challenge met")
    for element in (slider, verdict):
        expect(element).to_be_in_viewport(ratio=0.9)
    page.get_by_role("link", name="Reset the settings").click()
    expect_value(seed, "0")
    expect(verdict).to_contain_text("Not yet")


def test_the_feature_maps_keep_their_keys_in_a_lesson(visit):
    page = visit("/Lessons?lesson=convolutions&guess=3&tab=filters&at=0", 1280, 720)
    expect(page.get_by_text("products add up to")).to_be_visible()
    page.locator(".gn-maps canvas").press("PageDown")
    page.wait_for_url("**map=1*2*")
    expect(page.get_by_role("button", name="Explain what happened")).to_be_visible()


def test_an_edit_that_replaces_saved_settings_can_be_undone(visit_still):
    """The rules themselves are tried in tests/js/saved-settings.test.js."""
    page = visit_still("/Lessons?lesson=hidden-nodes&guess=1&my_hidden=9")
    page.wait_for_function(SAVED)
    page.goto(page.url.replace("my_hidden=9", "my_hidden=5"))
    expect(page.get_by_text("You guessed")).to_be_visible()
    type_value(page, "Hidden nodes", 3)
    expect(page.locator(".gn-notice")).to_contain_text("were saved")
    press(page, "Undo")
    page.wait_for_function(f"{SAVED}.includes('my_hidden=9')")


def test_undoing_a_side_effect_puts_the_saved_settings_back(visit_still):
    page = visit_still("/Lessons?lesson=hidden-nodes&guess=1&my_off=1:1")
    settings = f"String([...new URLSearchParams({SAVED})].filter(([n]) => /^(my|set)_/.test(n)))"
    page.wait_for_function(f"{settings} === 'my_off,1:1'")
    type_value(page, "Hidden nodes", 6)
    expect(page.locator(".gn-notice")).to_contain_text("restored 1 switched-off node")
    press(page, "Undo")
    page.wait_for_function(f"{settings} === 'my_off,1:1'")


def test_on_a_phone_a_notice_leaves_the_verdict_in_sight(visit_still):
    page = visit_still("/Lessons?lesson=hidden-nodes&guess=1&part=Challenge", 390, 740)
    skip_to_end(page)
    type_value(page, "Hidden nodes", "abc")
    notice, verdict = page.locator(".gn-notice"), page.locator(".gn-verdict b").first
    expect(notice).to_contain_text("Not changed")
    expect(verdict).to_contain_text("Not yet")
    box = verdict.bounding_box()
    assert box["y"] + box["height"] <= notice.bounding_box()["y"]


def test_a_lessons_name_in_another_pages_address_does_not_stop_its_player(visit):
    expect(visit("/?lesson=line&at=5").get_by_test_id("player")).to_have_attribute("data-step", "5")


def test_a_player_that_outlasts_its_lesson_does_not_run_the_next(visit):
    page, asked = visit("/Lessons?lesson=line&guess=1&at=5"), []
    expect(page.get_by_test_id("player")).to_have_attribute("data-step", "5")
    page.on("request", lambda request: asked.append(request.post_data or ""))
    script = "document.querySelector('link[href$=\"lib/address.js\"]').href"
    page.evaluate(f"import({script}).then(({{ go }}) => go('lesson=dropout'))")  # and no rerun
    page.wait_for_function("!document.querySelector('.gn-player').player.feed.channel.busy")
    assert any("dropout" in body for body in asked)
    assert not any("dropout" in body and '"run"' in body for body in asked)
