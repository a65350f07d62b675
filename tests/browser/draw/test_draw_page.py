"""Drawing, uploading and looking at mistakes, in a browser."""

import re
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks import harness
from benchmarks.draw_latency import ANSWERED, write
from benchmarks.handwriting import drawn, encoded
from nn_core import fit
from nn_core.live.address.place import read_place
from nn_core.model import Model, model_bytes

SEVEN = [(0.3, 0.25), (0.7, 0.25), (0.45, 0.8)]
ONE = encoded(drawn([[(250, 100), (245, 400)]]))
RUN = "dataset=mnist&hidden=12&train_size=500&steps=20"
PATIENCE = 20_000


@pytest.fixture(scope="module")
def run():
    return fit(read_place(RUN).config)


def best_reads(page, digit):
    page.wait_for_selector(ANSWERED)
    reading = page.get_by_test_id("reading").last
    expect(reading).to_have_attribute("data-answer", digit, timeout=PATIENCE)


def press(page, name):
    page.get_by_role("button", name=name).click()


def upload(page, key, content):
    file = {"name": "file", "mimeType": "application/octet-stream", "buffer": content}
    with page.expect_file_chooser() as chooser:
        page.locator(f"[class*=st-key-{key}] button:enabled").first.click()
    chooser.value.set_files(file)


def test_drawing_undoing_and_uploading(visit):
    page = visit("/Draw", 1280, 720)
    page.wait_for_selector(ANSWERED)
    write(page, SEVEN)
    best_reads(page, "7")
    evidence, turn = (
        page.get_by_role("img", name="Evidence, gradient").first,
        page.get_by_label("Rotate"),
    )
    upright = evidence.get_attribute("aria-label")
    turn.hover(position={"x": 10, "y": 10})
    page.mouse.down()
    expect(evidence).not_to_have_attribute("aria-label", upright)  # while it is held
    assert "turn=" not in page.url
    page.mouse.up()
    page.go_back()
    expect(evidence).to_have_attribute("aria-label", upright)

    turn.press("ArrowRight")
    press(page, "Clear")
    best_reads(page, "")
    expect(turn).to_have_value("0")
    page.reload()
    press(page, "Undo")
    best_reads(page, "7")
    expect(turn).to_have_value("5")

    upload(page, "draw-file", b"no picture")
    page.get_by_text("This file is not a picture").wait_for()
    press(page, "Undo")
    best_reads(page, "7")
    upload(page, "draw-file", ONE)
    best_reads(page, "1")
    page.get_by_role("link", name="Lessons").click()
    page.locator(".gn-pad").wait_for(state="detached")
    page.get_by_role("link", name="Draw").click()
    best_reads(page, "1")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollHeight") <= 720

    upload(
        page,
        "draw-file",
        encoded(drawn([[(90, 150), (220, 150), (140, 380)], [(390, 150), (385, 380)]])),
    )
    best_reads(page, "7")
    pad = page.locator(".gn-pad")
    side = pad.bounding_box()["width"]
    pad.click(position={"x": 0.78 * side, "y": 0.5 * side})
    best_reads(page, "1")
    write(page, [(0.05, 0.1), (0.3, 0.5), (0.6, 0.9)])  # on a picture, this crops
    best_reads(page, "7")
    expect(page.get_by_role("button", name="Digit 2")).to_have_count(0)
    page.reload()
    press(page, "Whole picture")
    press(page, "Digit 2: 1")
    best_reads(page, "1")
    for key in ["ArrowRight"] * 4 + ["Shift+ArrowLeft"] * 12 + ["Enter"]:
        pad.press(key)
    page.wait_for_url(re.compile("crop=125(:|%3A)0(:|%3A)625(:|%3A)1000"))
    best_reads(page, "7")
    expect(pad).to_be_focused()
    upload(page, "draw-file", ONE)
    best_reads(page, "1")

    stranger = visit(f"/Draw?{urlsplit(page.url).query}")
    stranger.get_by_text("does not have your picture").wait_for()
    upload(stranger, "draw-file", ONE)
    best_reads(stranger, "1")


def touch(page, points):
    """Put a finger on the pad and move it through some points, as shares of the pad's side."""
    box, screen = page.locator(".gn-pad").bounding_box(), page.context.new_cdp_session(page)
    for index, (x, y) in enumerate(points):
        kind = "touchMove" if index else "touchStart"
        finger = {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_phone_draws_picks_and_crops_with_the_answer_in_view(visit):
    page = visit("/Draw", 390, 664, has_touch=True)
    page.wait_for_selector(ANSWERED)
    touch(page, SEVEN)
    answer = page.locator(".gn-glance b").last
    expect(answer).to_have_text("7", timeout=PATIENCE)
    expect(answer).to_be_in_viewport()
    for part in (".gn-pad", ".gn-paper .gn-buttons"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

    touch(page, [(0.9, 0.25), (0.9, 0.8)])
    page.get_by_role("button", name="Digit 2: 1").wait_for()
    touch(page, [(0.9, 0.5)])
    expect(answer).to_have_text("1", timeout=PATIENCE)
    expect(page.get_by_role("img", name="Your drawing: 2 strokes")).to_be_attached()

    upload(page, "draw-file", ONE)
    page.get_by_text("drag to crop").wait_for()
    touch(page, [(0.2, 0.1), (0.5, 0.5), (0.8, 0.9)])
    page.get_by_role("button", name="Whole picture").wait_for()
    press(page, "Clear")

    # The stored format, as version 1 wrote it.
    stored = """{"version": 1, "desk": {"past": [], "now":
        {"strokes": [[[200, 80], [198, 320]]], "choices": {"picture": null, "digit": null}}}}"""
    page.evaluate("text => sessionStorage.setItem('glassnet', text)", stored)
    page.reload()
    best_reads(page, "1")
    press(page, "Clear")
    page.get_by_role("application").focus()
    for key in ["Space", *["ArrowDown"] * 10, "Space"]:
        page.keyboard.press(key)
    best_reads(page, "1")


def test_mistakes_of_an_opened_model_and_then_of_the_run_on_train(visit_still, run):
    other = replace(Model.from_run(run), network=fit(run.config.replace(seed=5)).network)
    page = visit_still("/Draw?view=mistakes&reader=mnist", 390, 664)
    press(page, "4 read as 9:")
    page.get_by_role("heading", name="4 read as 9").wait_for()
    expect(page.locator(".gn-gallery")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Test digit").nth(1).click()
    best_reads(page, "9")
    expect(page.locator(".gn-reading")).to_be_in_viewport(ratio=0.95)

    press(page, "Open a model")
    upload(page, "model-file", b"no model")
    page.get_by_text("not a Glassnet model").wait_for()
    upload(page, "model-file", model_bytes(other))
    page.get_by_text("uses its saved weights").wait_for()
    page.reload()
    page.get_by_text("layers 784-12-10, 500 training digits, from file").wait_for()
    assert parse_qs(urlsplit(page.url).query)["cell"] == ["4,9"]

    page.get_by_role("link", name="Train").click()
    harness.skip_to_end(page)
    page.get_by_role("link", name="See its mistakes").click()
    page.get_by_text(f"Accuracy {run.final.test_accuracy:.2%}:").wait_for()
    assert "model=" not in page.url
