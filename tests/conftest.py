import asyncio
import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # tests run side by side

import pytest
from hypothesis import settings

from benchmarks import harness
from nn_core.config import PARTS
from nn_core.lessons.reading import all_lessons
from nn_core.live import Host, answer
from nn_core.live.protocol.wire import unpack
from nn_core.live.work.scheduler import SLICES, Scheduler
from nn_core.live.work.workers import Thread
from tests.browser.profiles import Profile
from tests.paths import ROOT
from tests.slow import SLOW

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")

IS_CI = os.environ.get("CI") == "true"
REPEATS = "They repeat a test on other data, pages or browsers (make test ARGS=--thorough)."


def pytest_addoption(parser):
    help = "as CI does, try every repeat, every action on every page, and other rounding"
    parser.addoption("--thorough", action="store_true", default=IS_CI, help=help)


@pytest.hookimpl(tryfirst=True)  # before -m chooses by the marks
def pytest_collection_modifyitems(config, items):
    cases = Counter()
    for item in items:
        if (repeats := item.get_closest_marker("repeats")) and not config.getoption("thorough"):
            cases[item.function] += 1
            is_repeat = cases[item.function] > repeats.kwargs["after"]
            item.add_marker(pytest.mark.skipif(is_repeat, reason=REPEATS))
        if "browser" in item.fixturenames or item.path.is_relative_to(ROOT / "tests" / "browser"):
            item.add_marker("browser")
        elif any(part in item.nodeid for part in SLOW):
            item.add_marker("slow")


def reason_for_skipping(report):
    reason = report.longrepr[2].removeprefix("Skipped: ")
    return "PyTorch was not found (make torch)." if "torch" in reason.lower() else reason


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Under CI, a test or a file that is skipped has failed."""
    report = yield
    if IS_CI and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {reason_for_skipping(report)}"
    return report


pytest_make_collect_report = pytest_runtest_makereport


def pytest_unconfigure(config):
    """End with one line that says what was skipped, and how to get it."""
    terminal = config.pluginmanager.get_plugin("terminalreporter")
    if terminal and "passed" in terminal.stats and not hasattr(config, "workerinput"):
        reasons = Counter(map(reason_for_skipping, terminal.stats.get("skipped", [])))
        parts = [f"Skipped {count}: {reason}" for reason, count in reasons.most_common()]
        if "not slow" in config.option.markexpr:
            parts.append("Run make test for the browser tests and those in tests/slow.py.")
        terminal.write_line(" ".join(parts) or "Nothing was skipped.")


@pytest.fixture(scope="session")
def thorough(pytestconfig):
    return pytestconfig.getoption("thorough")


@pytest.fixture
def own_parts():
    """Takes the parts that a test defines out of the engine's tables afterwards."""
    yield
    for parts in PARTS.values():
        for name in parts.keys() - parts.built_in:
            del parts[name]


@pytest.fixture
def host():
    return Host(Scheduler({SLICES: [Thread(), Thread()]}), lambda: all_lessons()[0])


@pytest.fixture(scope="session")
def complete():
    """Run a coroutine to its end, in another thread: Playwright may own this one's event loop."""
    with ThreadPoolExecutor(1) as thread:
        yield lambda work: thread.submit(asyncio.run, work).result()


@pytest.fixture
def ask(host, complete):
    """Put a request to nn_core.live, and get the answer's header and arrays."""
    return lambda **request: unpack(complete(answer(request, host)))


@pytest.fixture(scope="session")
def missing():
    """What to call when a program is not installed, with a sentence on how to get it."""
    return pytest.skip


@pytest.fixture(scope="session")
def browser(missing):
    if not harness.find_chromium():
        missing(harness.NO_CHROMIUM)
    with harness.chromium("--process-per-site") as browser:
        yield browser


@pytest.fixture(scope="session")
def server():
    with harness.serve() as server:
        yield server


@pytest.fixture(scope="session")
def spare_profiles():
    return []


@pytest.fixture
def visit(browser, server, spare_profiles):
    """Open a path of the app as a new visitor. Any error, or request to another host, fails."""
    borrowed, special, faults = [], [], []

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "data:", "blob:")):
            faults.append(f"requested {request.url}")

    def visit(path="/", width=1366, height=768, url=server.url, **options):
        media = {name: options.pop(name, None) for name in ("color_scheme", "reduced_motion")}
        is_spare = spare_profiles and not options
        profile = spare_profiles.pop() if is_spare else Profile(browser, server.url, **options)
        (special if options else borrowed).append(profile)
        page = profile.context.new_page()
        page.set_viewport_size({"width": width, "height": height})
        page.emulate_media(**media)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", note_request)
        page.goto(url + path)
        return page

    yield visit
    for profile in borrowed + special:
        for page in profile.pages:
            failures = page.locator("[data-testid=stException], .st-key-failure")
            faults.extend(failures.all_inner_texts())
    for profile in special:
        profile.context.close()
    for profile in reversed(borrowed):
        profile.empty()
        spare_profiles.append(profile)
    assert faults == []


@pytest.fixture
def visit_still(visit):
    """As `visit`, but runs go straight to their end. Each click costs half as much as in play."""
    return partial(visit, reduced_motion="reduce")
