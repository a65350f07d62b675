"""What holds for every page: it fits, it can be read aloud, and it loads without a blank."""

import pytest
from playwright.sync_api import expect

from benchmarks.harness import wait_for_step
from tests.browser.pages import new_run, passes_axe, state

SCREENS = [
    "/?steps=5",
    "/?dataset=mnist&hidden=16&steps=5",
    "/?projector=1&steps=5",
    "/Compare?sweep=seed=0,1&steps=50",
    "/Compare?view=pins&steps=50",
    "/Step_by_step",
    "/Lessons?lesson=line&guess=1&at=5",
    "/Draw",
]


@pytest.mark.parametrize("path", SCREENS)
def test_a_screen_fits_a_laptop_and_a_phone_and_passes_axe(visit, missing, path):
    page = visit(path, 1280, 720, color_scheme="dark" if "mnist" in path else "light")
    page.locator(".gn canvas").first.wait_for()
    expect(page.locator(".gn[aria-busy=true]")).to_have_count(0)  # Compare is dimmed as it waits
    main = page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollHeight - main.clientHeight") <= 0

    passes_axe(page, missing)

    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function(
        "(main => main.scrollWidth <= 390)(document.querySelector('[data-testid=stMain]'))"
    )


def test_a_picture_shows_before_any_script_has_run(visit):
    assert visit("/Compare", java_script_enabled=False).locator("#splash svg").is_visible()


def test_on_a_projector_the_boundary_is_the_largest_picture_and_the_scores_fit(visit):
    page = visit("/Lessons?lesson=xor-by-hand&guess=1&projector=1", 1024, 768)
    wait_for_step(page, 0)
    for width, height, least in ((1024, 768, 220), (1280, 720, 280)):
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function(
            f"document.querySelector('.gn-player').player.view.boundary.box.width > {least}"
        )
        widths = page.locator(".gn-stage > :visible").evaluate_all(
            "all => all.map(e => e.offsetWidth)"
        )
        assert page.locator(".gn-boundary").evaluate("e => e.offsetWidth") == max(widths)
        figures = page.locator(".gn-figure")
        assert figures.evaluate_all("all => all.every(e => e.scrollWidth <= e.clientWidth)")


def test_the_keys_play_after_a_click_but_press_a_control_that_was_tabbed_to(visit):
    page = visit("/?steps=100000", 1280, 720, reduced_motion="reduce")
    wait_for_step(page, 0)
    pills = page.locator(".st-key-datasets")
    new_run(page, pills.get_by_text("XOR").click)
    for _ in range(2):
        was_playing = state(page, "player.playback.playing")
        page.keyboard.press("Space")
        assert state(page, "player.playback.playing") != was_playing
    page.keyboard.press("ArrowRight")
    expect(pills.locator(":focus")).to_contain_text("XOR")

    page.get_by_role("button", name="Loss", exact=True).click()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Accuracy")).to_have_attribute("aria-pressed", "true")


def test_menus_open_under_their_buttons_and_a_phone_shows_the_whole_boundary(visit):
    page = visit("/?steps=5", 1280, 720)
    wait_for_step(page, 0)
    boundary, body = page.locator(".gn-boundary canvas").first, page.get_by_test_id("stPopoverBody")
    for name in ("Data", "Network", "Learning"):
        button = page.get_by_test_id("stPopoverButton").filter(has_text=name)
        button.click()
        body.get_by_test_id("stCaptionContainer").first.wait_for()
        expect(body).to_be_in_viewport(ratio=1)
        above, menu, picture = (each.bounding_box() for each in (button, body, boundary))
        assert 0 < menu["y"] - above["y"] < 50
        assert picture["x"] + picture["width"] < menu["x"] < above["x"]
        page.keyboard.press("Escape")
        expect(body).to_have_count(0)
    page.set_viewport_size({"width": 390, "height": 664})
    expect(boundary).to_be_in_viewport(ratio=0.97)


def test_a_lost_connection_puts_no_box_over_the_page(visit):
    page = visit("/Teach?part=board")
    sockets = []
    page.route_web_socket(
        "**/stream", lambda each: (sockets.append(each), each.connect_to_server())
    )
    page.add_init_script(
        "onmessage = ({ data }) => window.gaveUp ||= data.type === 'CLIENT_ERROR_DIALOG'"
    )
    page.reload()
    page.get_by_role("button", name="Open a room").wait_for()
    page.route("**/_stcore/health", lambda route: route.abort())
    sockets[-1].close()  # the page before the reload may have opened one too
    page.wait_for_function("window.gaveUp")  # Streamlit says so when it would open its box
    expect(page.get_by_role("dialog")).to_have_count(0)
