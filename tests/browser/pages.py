"""Ways to look at the Train page, and to work it, for the browser tests."""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from benchmarks.harness import PLAYER, ROOT

expect.set_options(timeout=30_000)


def shown(page, name):
    return page.locator(PLAYER).get_attribute(f"data-{name}")


def state(page, expression):
    return page.evaluate(f"(player => {expression})(document.querySelector('{PLAYER}').player)")


def passes_axe(page, missing):
    """No view on the page has a serious fault of accessibility."""
    axe = ROOT / "node_modules" / "axe-core" / "axe.min.js"
    if not axe.exists():
        missing("axe-core was not found. Install Node.js, then run: npm install")
    page.evaluate(axe.read_text("utf-8"))
    expect(page.locator(".gn-behind")).to_have_count(0)  # a player fades while its answer is late
    faults = page.evaluate("axe.run('.gn')")["violations"]
    serious = [fault for fault in faults if fault["impact"] in ("serious", "critical")]
    assert not serious, [(fault["id"], fault["nodes"][0]["html"]) for fault in serious]


def link(page):
    """The address's parameters, once every edit in it has been carried out."""
    page.wait_for_function("location.search && !location.search.includes('set_')")
    query = urlsplit(page.evaluate("location.href")).query
    return {name: value for name, (value, *_) in parse_qs(query).items()}


def go(page, query):
    """To another address of the same page, as Back would: nothing is loaded again."""
    page.evaluate(
        """(query) => {
          history.pushState(null, "", `?${query}`);
          dispatchEvent(new PopStateEvent("popstate"));
        }""",
        query,
    )


def new_run(page, act):
    before = shown(page, "run")
    act()
    expect(page.locator(PLAYER)).not_to_have_attribute("data-run", before)


def nudge(page, label, key="ArrowRight"):
    new_run(page, lambda: page.get_by_role("slider", name=label).press(key))


def type_value(page, label, value):
    box = page.get_by_role("textbox", name=f"Type a value for {label}")
    box.fill(str(value))
    box.press("Enter")


def wait_for_script(page):
    """Waits until Streamlit is not running the page's script."""
    page.wait_for_selector("[data-test-script-state=notRunning]")


def expect_value(widget, value):
    """Streamlit adds a new widget before it takes the old away, so wait for there to be one."""
    expect(widget.first).to_have_value(value)
    wait_for_script(widget.page)
    expect(widget).to_have_count(1)


def picture(page, selector):
    return page.locator(f"{selector} canvas").first.evaluate("canvas => canvas.toDataURL()")


def press(page, name, **options):
    page.get_by_role("button", name=name, **options).click()


def save(page, label):
    """A file from the Save menu."""
    press(page, "Save")
    with page.expect_download(timeout=60_000) as download:
        press(page, label)
    page.keyboard.press("Escape")
    return download.value.path().read_bytes()


SECRET = "![x](http://127.0.0.1:9/x) <i>secret</i>"
ROWS = [f"{n % 7},{n % 2 * 5 + n % 3},{n % 5},{['**a**', '<b>b</b>'][n % 2]}" for n in range(60)]
TABLE = "\n".join([f"{SECRET},size,age,kind", *ROWS])


def upload(page, text, name="*mine*.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    wait_for_script(page)
    uploader = page.locator("input[type=file]:enabled")
    expect(uploader).to_have_count(1)  # Streamlit adds a new widget, then takes the old away
    uploader.set_input_files(file)
