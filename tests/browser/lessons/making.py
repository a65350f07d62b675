"""A teacher's steps in the form that makes a lesson, on the app or on a site."""

from playwright.sync_api import expect

from benchmarks.harness import wait_for_step
from tests.browser.pages import press, type_value

TITLE = "Rings <b>& lines</b>"
RUN = "dataset=circles&hidden=0&steps=1000"


def begin(page):
    """From the run on the Train page."""
    wait_for_step(page, 0)
    press(page, "Share")
    page.get_by_role("link", name="Make a lesson from this run").click()


def write(page):
    page.get_by_label("Title").fill(TITLE)
    page.get_by_label("Introduction").fill("One class *surrounds* the other.\n\nNo hidden nodes.")
    page.get_by_label("Question, asked").fill("How many points will it get right?")
    page.get_by_label("Option 1", exact=True).fill("Nearly all")
    page.get_by_label("Option 2", exact=True).fill("About half")
    page.get_by_label("Option 2 is right").check()
    press(page, "2. Run")
    page.get_by_label("Explanation").fill("No straight line can enclose a ring.")
    press(page, "3. Challenge")
    page.get_by_label("Challenge, in your words").fill("Reach 90% test accuracy.")


def solve(page):
    page.get_by_label("Add a measure").select_option("test_accuracy")
    page.get_by_label("Goal for Test accuracy").fill("90")
    expect(page.locator(".gn-maker-status")).to_contain_text("Now solve it once")
    type_value(page, "Hidden nodes", 6)
    expect(page.locator(".gn-maker-status")).to_contain_text("Your solution is Hidden nodes: 6.")


def tick_every_control(page):
    press(page, "2. Run")
    page.get_by_text("More controls").click()
    for box in page.locator(".gn-maker-ticks input").all():
        box.check()


def has_room(page):
    """The sliders and the player are large enough to use."""
    page.wait_for_function("""() => {
        const size = (selector) => document.querySelector(selector)?.getBoundingClientRect();
        return size(".gn-setting")?.width > 150 && size("[data-testid=player]")?.height > 350;
    }""")


def handed_out(page):
    press(page, "4. Hand out")
    box = page.get_by_role("textbox", name="Link", exact=True)
    expect(box).to_be_visible()
    return box.input_value()
