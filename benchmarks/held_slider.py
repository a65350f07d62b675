"""Previews while a slider is held: `python -m benchmarks.held_slider [--against CHECKOUT]`.

In the app and on the site, each time on a finished run whose other values nobody has trained.
"""

import statistics
from contextlib import ExitStack
from functools import partial
from itertools import count

from playwright.sync_api import Browser, Page

from .harness import PLAYER, chromium, point_at_slider, serve, skip_to_end, timed
from .site import checkouts, published

TRIES = 7
LAST = 19  # lambda's last stop
_seeds = count(1)
_KEPT = f"[...document.querySelector('{PLAYER}').player.previews.kept.values()].filter(Boolean)"


def grab(browser: Browser, url: str, dataset: str) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(120_000)
    page.goto(f"{url}/?dataset={dataset}&seed={next(_seeds)}")
    skip_to_end(page)
    point_at_slider(page, "Lambda")
    page.wait_for_timeout(500)
    page.mouse.down()
    page.evaluate("window.grabbed = performance.now()")
    return page


def move(page: Page, stop: int) -> float:
    return timed(page, "input", partial(point_at_slider, page, "Lambda", stop / LAST))


def first_value(browser: Browser, url: str, dataset: str) -> float:
    """The ms until a far value shows, when the hand goes there at once."""
    page = grab(browser, url, dataset)
    result = move(page, 12)
    page.close()
    return result


def later_values(browser: Browser, url: str, dataset: str) -> list[float]:
    """The ms until all values are at hand, or 20 s; and the median and most for a move after it."""
    page = grab(browser, url, dataset)
    page.wait_for_function(f"{_KEPT}.length >= {LAST} || performance.now() > grabbed + 20000")
    waited = page.evaluate("performance.now() - grabbed")
    times = [move(page, stop) for stop in (18, 6, 14, 10)]
    page.close()
    return [waited, statistics.median(times), max(times)]


def main() -> None:
    folders = checkouts(__doc__)
    with chromium() as browser, ExitStack() as stack:
        urls = {f"app of {at}": stack.enter_context(serve(root=at)).url for at in folders}
        urls |= {f"site of {at}": stack.enter_context(published(at))[0] for at in folders}
        for dataset in ("moons", "mnist"):
            rounds = [
                [first_value(browser, url, dataset) for url in urls.values()] for _ in range(TRIES)
            ]
            for (name, url), times in zip(urls.items(), zip(*rounds, strict=True), strict=True):
                first = statistics.median(times)
                waited, usual, most = later_values(browser, url, dataset)
                print(
                    f"{dataset}, {name}: the first value in {first:.0f} ms. After holding for "
                    f"{waited / 1000:.1f} s, any other in {usual:.0f} ms, at most {most:.0f}"
                )


if __name__ == "__main__":
    main()
