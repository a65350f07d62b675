import re
from itertools import pairwise
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PLAYER, skip_to_end, wait_for_step


def address(page, name):
    return parse_qs(urlsplit(page.evaluate("location.href")).query).get(name, [""])[0]


def picture(page, panel):
    return page.locator(f"{panel} canvas").first.evaluate("canvas => canvas.toDataURL()")


def open_tab(page, name):
    page.locator(PLAYER).get_by_role("button", name=name, exact=True).click()


def point_at(page, locator, right=0, down=0):
    box = locator.bounding_box()
    page.mouse.move(
        box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2 + down, steps=3
    )


def drag(page, locator, right, down):
    point_at(page, locator)
    page.mouse.down()
    point_at(page, locator, right, down)


def test_tabs_cost_nothing_until_opened_and_weights_can_be_set_by_hand(visit):
    page = visit("/?dataset=xor&hidden=2&steps=200&at=5", 1280, 720)
    wait_for_step(page, 5)
    player = page.locator(PLAYER)
    assert "/train/tabs/" not in page.evaluate("performance.getEntries().map((e) => e.name).join()")

    open_tab(page, "By hand")
    value = page.get_by_label("Value", exact=True)
    expect(value).not_to_have_value("")
    before, run = picture(page, ".gn-boundary"), player.get_attribute("data-run")
    drag(page, page.locator(".gn-nodes button").nth(2), 0, -80)
    page.wait_for_function("document.querySelector('.gn-hand input').value > 1")
    assert picture(page, ".gn-boundary") != before  # while it is still held
    page.mouse.up()
    expect(player).not_to_have_attribute("data-run", run)
    page.get_by_label("From", exact=True).select_option(label="x₂")
    value.fill("-3.5")
    value.press("Enter")
    expect(player).to_contain_text("2 set by hand")
    page.wait_for_function("!location.search.includes('set_')")
    bias, weight = address(page, "hand").split(",")
    assert (bias[:8], weight, address(page, "off")) == ("5:1:0:1:", "5:1:2:1:-3.5", "")
    assert float(bias[8:]) == pytest.approx(2, abs=0.3)
    page.reload()
    expect(player).to_contain_text("2 set by hand")
    expect(player).to_have_attribute("data-step", "5")

    open_tab(page, "Layers")
    expect(player).to_contain_text("Layer 1’s gradient is")
    for tab, words in [
        ("Outputs", "A dead node"),
        ("Weights", "each layer’s weights at step 5, scaled"),
        ("Activation", "at most 1."),
        ("One example", "Forward pass of a training example, step 5"),
    ]:
        open_tab(page, tab)
        expect(player).to_contain_text(words)
    skip_to_end(page)
    expect(player).to_contain_text("Forward pass of a training example, step 200")
    player.locator(".gn-layers > .gn-caption dfn").first.click()
    expect(page.get_by_role("note")).to_contain_text("one layer at a time")
    page.keyboard.press("Escape")
    open_tab(page, "Landscape")
    expect(player).to_contain_text("slice through 12 parameters")
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    page.go_back()
    expect(player).to_contain_text("Forward pass of a training example")

    open_tab(page, "Network")
    expect(page.locator(".gn-diagram")).to_be_visible()
    asked = []
    page.on("request", lambda request: asked.append(request.post_data or ""))
    page.keyboard.press("r")
    page.wait_for_function(f"document.querySelector('{PLAYER}').dataset.step < 50")
    wait_for_step(page, 3)
    assert not any('"layers"' in each or '"landscape"' in each for each in asked)


def test_a_lines_start_is_dragged_and_a_digit_is_drawn(visit):
    page = visit("/?dataset=line&tab=landscape&at=10")
    player = page.locator(PLAYER)
    wait_for_step(page, 10)
    expect(player).to_contain_text("The loss landscape: the loss of every line")
    run, start = player.get_attribute("data-run"), page.locator(".gn-start")
    drag(page, start, -40, 20)
    page.mouse.up()
    expect(player).not_to_have_attribute("data-run", run)
    page.wait_for_function("!location.search.includes('set_')")
    bias, weight = (float(edit.split(":")[-1]) for edit in address(page, "hand").split(","))
    drawn = page.evaluate(
        f"[...document.querySelector('{PLAYER}').player.playback.frames[0].weights]"
    )
    assert drawn == pytest.approx([weight, bias])
    assert bias < 0
    page.get_by_label("Race the optimizers").check()
    expect(page.locator(".gn-key")).to_contain_text("Adam")

    page.goto(page.url.split("?")[0] + "?dataset=mnist&steps=200&at=200&tab=example")
    wait_for_step(page, 200)
    open_tab(page, "Example 4: 3")
    reading = page.locator(".gn-layers .gn-beside > .gn-surface canvas")
    expect(reading).to_have_attribute("aria-label", "One example’s forward pass: 3 scores highest.")
    open_tab(page, "Draw a digit")
    pad = page.locator(".gn-pad")
    expect(pad).to_have_css("touch-action", "none")
    point_at(page, pad, 0, -50)
    page.mouse.down()
    point_at(page, pad, 0, 50)
    page.mouse.up()
    for _ in range(2):
        expect(player).to_contain_text(
            "your digit, resized and centred, at step 200", timeout=20_000
        )
        expect(reading).to_have_attribute(
            "aria-label", "One example’s forward pass: 1 scores highest."
        )
        page.reload()


def test_layers_say_which_step_they_show_while_they_catch_up(visit):
    page, held = visit("/?steps=3000&at=2000"), []
    wait_for_step(page, 2000)

    def answer_only_the_first(route):
        request = route.request.post_data_json
        is_later = request["view"] == "layers" and request["have"]
        held.append(route) if is_later else route.continue_()

    page.route("**/api/view", answer_only_the_first)
    open_tab(page, "Layers")
    caption = page.locator(".gn-layers > .gn-caption")
    expect(caption).to_contain_text(re.compile(r"from step \d+\. Catching up to step 2,0"))
    page.unroute("**/api/view")
    expect(caption).to_contain_text("The size (root mean square)")


def test_the_probabilities_under_the_digits_keep_apart_and_never_claim_certainty(visit):
    page = visit("/Lessons?lesson=input-scale&guess=3&at=21", 1024, 768)
    page.add_init_script("""
        const { fillText } = CanvasRenderingContext2D.prototype;
        CanvasRenderingContext2D.prototype.fillText = function (text, x, y, ...more) {
          if (this.canvas.closest(".gn-samples") && text.endsWith("%")) {
            (window.odds ??= []).push([text, x, this.measureText(text).width]);
          }
          fillText.call(this, text, x, y, ...more);
        };""")
    page.reload()
    wait_for_step(page, 21)
    odds = page.wait_for_function("window.odds?.slice(-4)").json_value()
    assert ">99%" in [text for text, *_ in odds] and "100%" not in str(odds)
    assert all(right[1] - left[1] > left[2] for left, right in pairwise(odds))
