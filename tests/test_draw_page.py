import pytest
from playwright.sync_api import expect

from benchmarks.draw_latency import ANSWERED, write
from benchmarks.handwriting import drawn, encoded
from nn_core import fit, preset
from nn_core.model import Model, model_bytes
from ui.draw_mistakes import Review
from ui.draw_pad import Desk

SEVEN = [(0.3, 0.25), (0.7, 0.25), (0.45, 0.8)]
PATIENCE = 20_000


@pytest.mark.parametrize(
    "change",
    [
        {"strokes": [[[0, 401]]]},
        {"strokes": [[[0, float("nan")]]]},
        {"strokes": [[[1, 2, 3]]]},
        {"strokes": [[]]},
        {"strokes": "abc"},
        {"strokes": [7]},
        {"strokes": [[[1, 1]]] * 41},
        {"strokes": [[[1, 1]] * 1600] * 2},
        {"row": 10_000},
        {"right": 99},
        {"source": []},
        {"invert": "yes"},
    ],
)
def test_the_pad_refuses_a_bad_state_whole_but_answers(change):
    desk = Desk()
    desk.hear({"ticket": 5, "state": desk.state | {"down": 1} | change})
    assert (desk.ticket, desk.state) == (5, Desk().state)


@pytest.mark.parametrize(
    "request_",
    [
        [],
        "text",
        {"ticket": 1},
        {"ticket": 1, "state": None},
        {"ticket": 1, "state": {"reader": 0, "cell": [3], "place": 0}},
        {"ticket": 1, "state": {"reader": 0, "cell": [3, 10], "place": 0}},
    ],
)
@pytest.mark.parametrize("kind", [Desk, Review])
def test_nonsense_from_the_browser_changes_nothing(kind, request_):
    listener = kind()
    listener.hear(request_)
    assert listener.state == kind().state


def best_reads(page, digit):
    reading = page.get_by_test_id("reading").last
    expect(reading).to_have_attribute("data-answer", digit, timeout=PATIENCE)


def upload(page, key, content):
    file = {"name": "file", "mimeType": "application/octet-stream", "buffer": content}
    page.locator(f".st-key-{key} input").set_input_files(file)


def test_drawing_by_mouse_keyboard_and_touch_and_uploading(visit):
    page = visit("/Draw", has_touch=True)
    page.wait_for_selector(ANSWERED)
    write(page, SEVEN)
    best_reads(page, "7")
    expect(page.get_by_role("heading", name="pixel × weight")).to_contain_text("Why 7")

    evidence = page.get_by_role("img", name="Evidence, gradient")
    before = evidence.get_attribute("aria-label")
    page.get_by_label("Shift right").press("End")
    expect(evidence).not_to_have_attribute("aria-label", before, timeout=PATIENCE)
    page.get_by_role("button", name="Reset").click()
    expect(evidence).to_have_attribute("aria-label", before, timeout=PATIENCE)
    page.get_by_role("button", name="Undo").click()
    best_reads(page, "")

    page.get_by_role("application").focus()
    for key in ["Space", *["ArrowDown"] * 10, "Space"]:
        page.keyboard.press(key)
    best_reads(page, "1")
    page.get_by_role("button", name="Clear").click()
    best_reads(page, "")

    box, screen = page.locator(".gn-pad").bounding_box(), page.context.new_cdp_session(page)
    for kind, (x, y) in zip(("touchStart", "touchMove", "touchMove"), SEVEN, strict=True):
        finger = {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    best_reads(page, "7")

    upload(page, "draw-file", b"no picture")
    page.get_by_text("This file is not a picture").wait_for()
    upload(page, "draw-file", encoded(drawn([])))
    page.get_by_text("This picture is blank").wait_for()
    upload(page, "draw-file", encoded(drawn([[(250, 100), (245, 400)]])))
    best_reads(page, "1")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollHeight") <= 768


def test_mistakes_of_a_linked_run_and_then_of_an_opened_model(visit):
    page = visit("/Draw?view=mistakes&dataset=mnist&train_size=200&steps=10")
    page.wait_for_selector(ANSWERED)
    page.get_by_role("button", name="4 read as 9:").click()
    page.get_by_role("heading", name="4 read as 9").wait_for()
    page.get_by_role("button", name="Test digit").nth(1).click()
    best_reads(page, "9")
    expect(page.get_by_test_id("reading")).to_contain_text("200 digits")

    run = fit(preset("mnist", hidden=(12,), steps=20, train_size=500))
    page.get_by_role("button", name="Open a model").click()
    upload(page, "model-file", b"no model")
    page.get_by_text("not a Glassnet model").wait_for()
    upload(page, "model-file", model_bytes(Model.from_run(run)))
    page.get_by_text(f"{run.final.test_accuracy:.2%} right").wait_for()
    expect(page.get_by_test_id("reading")).to_contain_text("784-12-10, 500 digits, from a file")
    page.wait_for_url("**hidden=12**")
