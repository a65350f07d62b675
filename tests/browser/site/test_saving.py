"""What a visitor takes away from the published site: files from Save, and printed worksheets."""

import io
import re
import subprocess
import sys

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from benchmarks.file_host import host_files
from benchmarks.harness import skip_to_end
from nn_core import fit
from nn_core.by_hand.paper import numbered_page
from nn_core.cli import main
from nn_core.datasets.mnist import MNIST_FILE
from nn_core.export import export_files
from nn_core.export.frameworks import framework_files
from nn_core.live.running.pretrained import FILMED
from nn_core.live.running.scenes import flat_weights
from nn_core.model import load_model
from nn_core.publishing.packages import unzipped
from tests.browser.pages import go, press, save
from tests.browser.site.conftest import PATIENCE_MS
from tests.browser.train.test_first_screen import CONTROLS
from tests.browser.train.test_your_pictures import keep_pictures


def has_a_calm_first_screen(page):
    skip_to_end(page)
    press(page, "Pin to compare")
    expect(page.get_by_role("button", name="Pin to compare (1)")).to_be_visible()
    assert page.locator(CONTROLS).count() <= 50
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert Image.open(io.BytesIO(save(page, "Pictures on screen"))).width == 3840


def saves_the_apps_files(page, folder):
    go(page, "dataset=xor&activation=gelu&optimizer=adam&learning_rate=0.01&steps=60")
    (folder / "model.npz").write_bytes(save(page, "Model"))
    model = load_model(folder / "model.npz")
    native = fit(model.config)
    assert (model.config.activation, model.config.steps) == ("gelu", 60)
    np.testing.assert_allclose(model.network.weights[0], native.network.weights[0], atol=1e-4)
    (folder / "rows.csv").write_text("x1,x2\n1,-1\n")
    assert main(["predict", str(folder / "model.npz"), str(folder / "rows.csv")]) == 0

    code, others = unzipped(save(page, "Get the code")), unzipped(save(page, "PyTorch, notebook"))
    assert code == export_files(model)
    assert others == {k: v for k, v in framework_files(model).items() if "onnx" not in k.lower()}
    (folder / "network.py").write_bytes(code["network.py"])
    output = subprocess.check_output([sys.executable, "network.py"], cwd=folder, text=True)
    assert f"{native.final.test_accuracy:.2%}" in output.splitlines()[-1]


def saves_a_recorded_run_with_its_images(page):
    """The recording holds the final weights, so nothing is trained."""
    go(page, "preset=mnist-conv")
    page.get_by_text("a recording").wait_for(state="attached")
    model = load_model(save(page, "Model"))
    assert model.reads_digits and not model.own_data
    with np.load(FILMED[model.config]) as film:
        assert np.array_equal(flat_weights(model.network), film["network"])
    code = unzipped(save(page, "Get the code"))
    assert code["network.py"] == export_files(model)["network.py"]
    with np.load(io.BytesIO(code["mnist-digits.npz"])) as saved, np.load(MNIST_FILE) as whole:
        assert all(np.array_equal(saved[name], whole[name]) for name in whole)


def printed(page, label):
    """The texts on paper. There must be one sheet of it, whatever its size."""
    page.evaluate("() => { window.prints = 0; window.print = () => window.prints++; }")
    press(page, label)
    page.wait_for_function("window.prints === 1")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter"))) == 1
    page.emulate_media(media="print")
    expect(page.locator("main")).to_be_hidden()
    expect(page.locator(".gn-paper svg")).to_be_visible()
    texts = page.locator(".gn-paper text").all_text_contents()
    page.emulate_media(media="null")
    page.keyboard.press("Shift")
    expect(page.locator(".gn-paper")).to_have_count(0)
    return texts


def prints_worksheets(page, url):
    page.get_by_role("link", name="Step by step").click()
    page.get_by_label("Sheet number").fill("7")
    for label, answers in (("Print worksheet", False), ("Print answer key", True)):
        assert printed(page, label) == [text["text"] for text in numbered_page(7, answers)["texts"]]

    page.evaluate(
        """(address) => {
          history.pushState(null, "", address);
          dispatchEvent(new PopStateEvent("popstate"));
        }""",
        f"{url}Homework/?homework=<b>Week</b>&worksheet=1&stage=1",
    )
    page.get_by_label("Student ID").fill("s1")
    page.get_by_label("Name").fill("<i>Zoë</i>")
    press(page, "Start")
    page.get_by_text("Your numbers").wait_for()
    assert "<b>Week</b>: <i>Zoë</i>, ID s1" in printed(page, "Print")


def trains_on_kept_pictures(page):
    go(page, keep_pictures(page))
    expect(page.locator(".gn-collector")).to_contain_text("Split 2 pictures")
    expect(page.locator(".gn-collector").get_by_text("There is no test set")).to_be_visible()
    assert save(page, "Model").startswith(b"PK")


def test_a_student_saves_and_prints(published, browser, tmp_path, thorough):
    """One visit, since Python takes seconds to start."""
    with host_files(published) as host, browser.new_context() as context:
        url, faults = f"{host.url}/course/net/", []
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.goto(url)
        has_a_calm_first_screen(page)
        saves_the_apps_files(page, tmp_path)
        trains_on_kept_pictures(page)
        if thorough:
            saves_a_recorded_run_with_its_images(page)
        prints_worksheets(page, url)
        assert faults == []
