"""Filters in a browser: from the menu to a cell's multiplications."""

from playwright.sync_api import expect

from benchmarks.harness import PLAYER

LOOK = f"document.querySelector('{PLAYER}').player.tabs.tab.look"


def test_choose_filters_and_slide_a_window(visit_still):
    page = visit_still("/?dataset=fashion&steps=2&train_size=200", 1280, 720)
    expect(page.get_by_text("Test items, with the predictions")).to_be_visible()
    page.locator(".st-key-more").get_by_role("button", name="Network").click()
    page.get_by_role("combobox", name="Filters").click()
    page.get_by_role("option", name="8, then 16").click()
    expect(page.get_by_text("5,960 weights, 3,400 in filters")).to_be_visible()
    page.keyboard.press("Escape")
    assert "digit" not in page.locator(PLAYER).inner_text()
    expect(page.locator(".st-key-datasets button").last).to_be_in_viewport(ratio=1)

    page.locator(PLAYER).get_by_role("button", name="Filters").click()
    expect(page.get_by_text("The products add up to")).to_be_visible()
    maps = page.locator(".gn-maps canvas")
    box = maps.bounding_box()
    maps.hover(position={"x": box["width"] / 2 + 1, "y": 0.7 * box["height"]})
    page.wait_for_function(f"{LOOK}.cell[1] === 12")
    maps.press("ArrowRight")
    page.wait_for_function(f"{LOOK}.cell[1] === 13")
    maps.press("PageUp")
    page.wait_for_url("**map=2*16*")
    page.reload()
    expect(page.get_by_text("layer 1’s other feature maps")).to_be_visible()
    page.go_back()
    page.wait_for_function(f"{LOOK}.layer === 0")
