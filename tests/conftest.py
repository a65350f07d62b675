import asyncio
import os
from concurrent.futures import ThreadPoolExecutor

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # tests run side by side

import pytest
from hypothesis import settings

from benchmarks import harness
from nn_core.lessons.reading import all_lessons
from nn_core.live import Host, answer
from nn_core.live.protocol.wire import unpack
from nn_core.live.work.scheduler import SLICES, Scheduler
from nn_core.live.work.workers import Thread

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")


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
    """What to call when a tool is not installed. In CI that is a failure."""
    return pytest.fail if os.environ.get("CI") == "true" else pytest.skip


@pytest.fixture(scope="session")
def browser(missing):
    if not harness.find_chromium():
        missing(harness.NO_CHROMIUM)
    with harness.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with harness.serve() as server:
        yield server


@pytest.fixture
def visit(browser, server):
    """Open a path of the app as a new visitor. Any error, or request to another host, fails."""
    contexts, faults = [], []

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "data:", "blob:")):
            faults.append(f"requested {request.url}")

    def visit(path="/", width=1366, height=768, url=server.url, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", note_request)
        page.goto(url + path)
        return page

    yield visit
    for context in contexts:
        for page in context.pages:
            faults.extend(page.get_by_test_id("stException").all_inner_texts())
        context.close()
    assert faults == []
