"""The Code page on a published site, where every page shares one Python."""

from benchmarks.file_host import host_files
from benchmarks.harness import wait_for_step
from tests.browser.code.student import (
    check,
    expect_training,
    stop_when_stuck,
    wait_for_python,
    write,
    written,
)
from tests.browser.pages import press
from tests.browser.site.conftest import PATIENCE_MS, published  # noqa: F401

# It passes its checks, and then goes wrong in training.
LATE = """import glassnet

@glassnet.optimizer
def late(gradient, memory, step):
    while step > 50:
        {}
    return gradient, memory
"""


def test_code_that_fails_in_training_leaves_the_site_working(published, browser):  # noqa: F811
    assert (published / "course/net/licences/CodeMirror.txt").stat().st_size
    with host_files(published) as host, browser.new_context() as context:
        faults = []
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.set_default_timeout(PATIENCE_MS)
        page, host.withheld = context.new_page(), "python.bin"
        page.goto(f"{host.url}/course/net/Code/")
        wait_for_step(page, 1)
        page.get_by_role("link", name="Your own ideas").click()
        expect_training(page, "built-in")
        host.release()
        wait_for_python(page)

        check(page, LATE.format("1 / 0"), "Training stopped. Line 6: ZeroDivisionError")
        write(page, looping := LATE.format("pass"))
        press(page, "Check and train")
        page.get_by_text("Passed.").wait_for()
        address = page.url
        page.get_by_text("taking a long time").wait_for()
        page.get_by_role("link", name="Train", exact=True).click()
        page.get_by_role("button", name="XOR").wait_for()
        wait_for_step(page, 0)
        page.get_by_role("slider", name="Hidden nodes").press("ArrowRight")
        page.wait_for_url("**&hidden=9&*")  # which only Python can work out

        page.goto(address)
        stop_when_stuck(page)
        expect_training(page, "built-in")
        page.get_by_role("button", name="Train with it again").wait_for()
        assert written(page) == looping
        assert faults == []
