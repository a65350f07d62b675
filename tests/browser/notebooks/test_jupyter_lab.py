"""One visit to a real JupyterLab."""

import nbformat
from playwright.sync_api import expect

from tests.browser.notebooks.lab import command, jupyter_lab, open_notebook, run_cell

CELLS = [
    "import glassnet\nglassnet.fit(glassnet.preset('moons', steps=500))",
    "glassnet.sweep(glassnet.preset(steps=50), {'hidden': [2, 4]})",
    "for seed in range(3):\n    glassnet.fit(glassnet.preset('spiral', steps=10**6, seed=seed))",
    "interrupted_run",
]


def test_runs_play_sweeps_show_and_training_can_be_interrupted(browser, tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, CELLS)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python"}
    nbformat.write(notebook, tmp_path / "new.ipynb")
    with jupyter_lab(tmp_path) as address, browser.new_context() as context:
        page, hosts = context.new_page(), set()
        page.set_default_timeout(60_000)
        page.on("request", lambda request: hosts.add(request.url.split(":")[1][:11]))
        open_notebook(page, address, "new.ipynb")

        output = run_cell(page, 0)
        frame = output.frame_locator("iframe")
        player = frame.get_by_test_id("player")
        output.scroll_into_view_if_needed()
        frame.locator("[data-testid=player][data-step]:not([data-step='0'])").wait_for()
        expect(output.locator("img")).to_be_hidden()
        frame.get_by_label("Timeline").press("End")
        expect(player).to_have_attribute("data-step", "500")
        assert player.evaluate("() => document.body.scrollHeight <= innerHeight + 1")
        page.evaluate("document.body.style.setProperty('--jp-content-font-color1', '#eee')")
        expect(player).to_have_attribute("data-theme", "dark")

        run_cell(page, 1).locator("img").wait_for()

        output = run_cell(page, 2)
        output.get_by_text("of 1,000,000, training loss").wait_for()
        command(page, "notebook:interrupt-kernel")
        output.get_by_text("kept in the variable interrupted_run").wait_for()
        expect(output.locator("progress")).to_have_count(0)
        output = run_cell(page, 3)
        output.get_by_text("Interrupted at step").wait_for()
        output.frame_locator("iframe").get_by_text("Decision boundary").wait_for()

        # A notebook from someone else runs no scripts, and shows the still picture.
        saved = nbformat.from_dict(page.evaluate("jupyterapp.shell.currentWidget.model.toJSON()"))
        nbformat.write(saved, tmp_path / "untrusted.ipynb")
        command(page, "docmanager:open", path="untrusted.ipynb")
        still = page.locator("img[alt^=Moons]:visible")
        still.wait_for()
        assert still.evaluate("async (img) => (await img.decode(), img.naturalWidth)") > 500
        expect(page.locator("iframe:visible")).to_have_count(0)
        assert {host for host in hosts if host.startswith("//")} == {"//127.0.0.1"}
