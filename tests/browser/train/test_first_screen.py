"""What a newcomer meets: the headline, a calm screen, the tour and the glossary."""

from playwright.sync_api import expect

from benchmarks.harness import skip_to_end, wait_for_step
from tests.browser.pages import go, link, new_run, press, shown

# Streamlit's skip link is out of view until the keyboard reaches it.
CONTROLS = (
    ":is(a[href], button, input, select, summary, [role=application]):visible"
    ":not(:has-text('Skip to main content'))"
)


def test_it_says_what_it_is_with_at_most_fifty_controls_and_pictures_as_large_as_ever(visit):
    page = visit("/", 1280, 720)
    wait_for_step(page, 0)
    headline, line = page.locator(".gn-welcome h2"), page.locator(".gn-verdict p")
    expect(headline).to_contain_text("neural network, learning to tell two kinds of point apart")
    for key, words in (("Home", "begins with random weights"), ("End", "A healthy run")):
        page.get_by_label("Timeline").press(key)
        expect(line).to_contain_text(words)
        assert page.locator(CONTROLS).count() <= 50
    sizes = page.locator(".gn-stage canvas[role=img]:visible:not([aria-hidden])").evaluate_all(
        "all => all.flatMap((canvas) => [canvas.offsetWidth, canvas.offsetHeight])"
    )
    released = [298, 346, 385, 362, 320, 270]  # the diagram, the boundary and the loss
    assert all(now >= then - 2 for now, then in zip(sizes, released, strict=True)), sizes

    page.get_by_label("Timeline").press("ArrowLeft")
    expect(page.get_by_role("button", name="Continue from here")).to_be_visible()
    expect(page.get_by_role("button", name="Train longer")).to_be_hidden()
    assert page.locator(CONTROLS).count() <= 50
    for dataset, task in (("Blobs", "three kinds"), ("Wave", "fit the"), ("Moons", "two kinds")):
        new_run(page, page.locator(".st-key-datasets").get_by_text(dataset).click)
        expect(headline).to_contain_text(task)
        expect(page.locator(".st-key-datasets [data-selected=true]")).to_have_text([dataset])


def test_a_meaning_stays_open_while_the_figures_beside_its_term_change(visit):
    page = visit("/?steps=100000")
    wait_for_step(page, 1)
    page.locator(".gn-clock dfn").click()
    expect(page.get_by_role("note")).to_contain_text("One pass")
    page.get_by_role("note").locator("p").click()
    wait_for_step(page, int(shown(page, "step")) + 20)
    expect(page.get_by_role("note")).to_contain_text("One pass")


def tour_titles(page):
    tour, titles = page.get_by_role("dialog", name="Tour"), []
    while True:
        expect(tour.locator("header span")).to_contain_text(f"{len(titles) + 1} of")
        expect(tour).to_be_in_viewport(ratio=1)
        titles.append(tour.locator("b").inner_text())
        if tour.get_by_role("button", name="Done").count():
            press(page, "Done")
            expect(tour).to_have_count(0)
            return titles
        press(page, "Next")


def test_the_tour_is_offered_once_and_is_always_under_help(visit_still):
    page = visit_still("/?steps=5&controls=hidden")
    offer = page.locator(".gn-welcome > button")
    for query in ("steps=5&controls=hidden", "steps=5&embed=true", "steps=5&projector=1"):
        page.goto(f"{page.url.partition('?')[0]}?{query}")
        wait_for_step(page, 0)
        expect(page.locator(".gn-welcome h2")).to_have_count(int("projector" not in query))
        expect(offer).to_be_hidden()
    go(page, "steps=5")
    expect(offer).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
    offer.click()
    assert tour_titles(page) == [
        "The data",
        "The network",
        "The decision boundary",
        "The loss",
        "Your turn: move a slider",
    ]

    page.goto(f"{page.url.partition('?')[0]}?dataset=mnist&steps=5&tab=layers")
    wait_for_step(page, 0)
    expect(page.locator(".gn-welcome h2")).to_contain_text("digits")
    expect(offer).to_be_hidden()
    page.get_by_role("link", name="Teach").click()
    page.locator("[data-view=assign]").wait_for()
    press(page, "Help")
    press(page, "Take the tour")
    wait_for_step(page, 0)
    page.locator(".gn-class-images").wait_for()
    assert tour_titles(page)[1:3] == ["One image for each class", "How to read the colours"]


def test_a_term_gives_its_meaning_to_a_tap_or_the_keyboard_and_leads_to_its_lesson(visit_still):
    page = visit_still("/?steps=5")
    skip_to_end(page)
    card = page.get_by_role("note")
    page.locator(".gn-sliders label dfn", has_text="Learning rate").click()
    expect(card).to_contain_text("multiplies the gradient")
    page.keyboard.press("Escape")
    expect(card).to_have_count(0)

    page.get_by_test_id("stPopoverButton").filter(has_text="Network").click()
    page.locator(".field-label dfn", has_text="Activation function").click()
    expect(card).to_contain_text("straight lines")
    page.locator(".gn-verdict").click(position={"x": 2, "y": 2})
    expect(card).to_have_count(0)

    page.locator(".gn-welcome p dfn").focus()
    expect(card).to_contain_text("chain rule")
    for key, focused in (("Tab", "A"), ("Shift+Tab", "DFN"), ("Tab", "A")):
        page.keyboard.press(key)
        assert page.evaluate("document.activeElement.tagName") == focused
    page.keyboard.press("Enter")
    page.locator(".gn-predict h2").wait_for()
    assert link(page) == {"lesson": "backpropagation"}
    expect(card).to_have_count(0)

    page.locator(".gn-predict dfn", has_text="Backpropagation").click()
    expect(card).to_contain_text("chain rule")
    expect(card.get_by_role("link")).to_have_count(0)  # this is its lesson

    press(page, "Help")
    page.get_by_role("searchbox").fill("mini-batch")
    expect(page.locator(".gn-help dt").first).to_have_text("Batch")
