"""The live view in a real Chromium."""

import io
import zipfile
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.harness import PLAYER, ROOT, serve, skip_to_end, wait_for_step
from nn_core import fit, forward, preset
from nn_core.activations import ACTIVATIONS
from nn_core.config import links
from nn_core.datasets import FEATURES
from ui.workspace import live_run

expect.set_options(timeout=30_000)


def shown(page, name):
    return page.locator(PLAYER).get_attribute(f"data-{name}")


def state(page, expression):
    return page.evaluate(f"(player => {expression})(document.querySelector('{PLAYER}').player)")


def link(page):
    return {name: value for name, (value, *_) in parse_qs(urlsplit(page.url).query).items()}


def new_run(page, act):
    before = shown(page, "run")
    act()
    expect(page.locator(PLAYER)).not_to_have_attribute("data-run", before)


def nudge(page, label, key="ArrowRight"):
    new_run(page, lambda: page.get_by_role("slider", name=label).press(key))


def picture(page, selector):
    return page.locator(f"{selector} canvas").first.evaluate("canvas => canvas.toDataURL()")


def test_it_learns_on_opening_and_can_be_paused_stepped_scrubbed_and_restarted(visit):
    page = visit()
    wait_for_step(page, 5)
    page.get_by_label("Pause").click()
    expect(page.get_by_label("Play", exact=True)).to_be_visible()
    paused, before = int(shown(page, "step")), picture(page, ".gn-boundary")
    page.keyboard.press("ArrowRight")
    wait_for_step(page, paused + 1)
    skip_to_end(page)
    expect(page.locator(".gn-test b")).to_have_text(f"{fit(preset()).final.test_accuracy:.1%}")
    expect(page.get_by_text("A healthy run")).to_be_visible()
    assert picture(page, ".gn-boundary") != before
    page.locator(".gn-chart canvas").hover()
    expect(page.locator(".gn-chart .gn-tip")).to_contain_text("training: 0.0")
    page.get_by_label("Timeline").press("Home")
    expect(page.locator(PLAYER)).to_have_attribute("data-step", "0")
    page.keyboard.press("r")
    wait_for_step(page, 3)


def test_a_slider_restarts_from_the_same_weights_leaves_a_ghost_and_updates_the_link(visit):
    page = visit("/?learning_rate=0.15")
    wait_for_step(page, 5)
    start = state(page, "[...player.playback.frames[0].weights]")
    nudge(page, "Learning rate")
    assert state(page, "[...player.playback.frames[0].weights]") == start
    expect(page.get_by_text("before (8 nodes, rate 0.15, λ 0)")).to_be_visible()
    new_run(page, lambda: page.keyboard.press("ArrowRight"))  # the slider kept the focus
    assert link(page)["learning_rate"] == "0.5"
    other = visit(page.url, url="")
    expect(other.locator(PLAYER)).to_have_attribute("data-run", shown(page, "run"))
    new_run(page, page.go_back)


def test_the_rest_of_the_page_keeps_up_with_a_slider(visit):
    page = visit("/?hidden=5&steps=100")
    wait_for_step(page, 0)
    for key, width in [("ArrowRight", 6), ("ArrowLeft", 5), ("ArrowLeft", 4)]:
        nudge(page, "Hidden nodes", key)
        assert state(page, "player.playback.scene.sizes") == [2, width, 2]
        page.wait_for_url(f"**hidden={width}*")
    page.get_by_role("link", name="Compare").click()
    page.get_by_role("button", name="Run the sweep").wait_for()
    assert link(page) == links.write(preset(hidden=4, steps=100))


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_the_browsers_forward_pass_agrees_with_the_engines(visit, activation):
    config = preset(
        "blobs",
        hidden=(5, 4),
        activation=activation,
        features=list(FEATURES),
        off=[(1, 2)],
        learning_rate=0.02,
        steps=40,
    )
    page = visit(f"/?{links.query(links.write(config))}")
    skip_to_end(page)
    page.wait_for_function(f"document.querySelector('{PLAYER}').player.view.fine")
    scores = np.array(state(page, "player.view.fine.values.at(-1).map((row) => [...row])")).T
    run, side = fit(config), round(len(scores) ** 0.5)
    left, right, bottom, top = run.data.plane.bounds
    grid = np.stack(np.meshgrid(np.linspace(left, right, side), np.linspace(top, bottom, side)), -1)
    wanted = forward(run.network, run.data.plane.inputs(grid.reshape(-1, 2)))[-1]
    np.testing.assert_allclose(scores, wanted, atol=1e-4)
    expect(page.locator(".gn-test")).to_contain_text(f"{run.outcome}with 1 node off")
    expect(page.locator(".gn-train b")).to_have_text(f"{run.final.train_accuracy:.1%}")


def test_mnist_shows_its_images_and_ends_on_all_the_test_digits(visit):
    page = visit("/?steps=50")
    wait_for_step(page, 0)
    new_run(page, page.get_by_text("MNIST", exact=True).click)
    expect(page.get_by_text("First loss 2.303 ≈ ln 10")).to_be_visible()
    expect(page.get_by_text("Weights: what each digit")).to_be_visible()
    page = visit("/?dataset=mnist&hidden=40&steps=50")
    skip_to_end(page)
    expect(page.get_by_text("First-layer weights, 30 of 40")).to_be_visible()
    expect(page.get_by_text("Gradient of each digit’s score")).to_be_visible()
    expect(page.locator(".gn-test")).to_contain_text("all 10,000")
    expect(page.locator(".gn-test b")).to_have_text(
        fit(preset("mnist", hidden=40, steps=50)).outcome
    )


def test_requests_for_frames_never_undo_a_change_of_data_set(visit):
    page = visit()
    wait_for_step(page, 0)
    flood = "player.transport.send('need', { run: player.playback.run, have: 0, want: 1 })"
    state(page, f"setInterval(() => {flood}, 15)")
    for name in ("Spiral", "MNIST", "Blobs"):
        new_run(page, page.get_by_text(name, exact=True).click)
        page.wait_for_timeout(300)
        expect(page.locator(PLAYER)).to_have_attribute(
            "data-run", live_run(preset(name.lower()), None).key
        )
    nudge(page, "Hidden nodes")
    assert link(page) == links.write(preset("blobs", hidden=9))


def test_continuing_from_here_and_training_longer_keep_the_past(visit):
    page = visit("/?steps=200")
    skip_to_end(page)
    new_run(page, page.get_by_text("Train longer").click)
    assert int(shown(page, "step")) >= 200
    page.get_by_label("Timeline").fill("60")
    expect(page.get_by_label("Play", exact=True)).to_be_visible()
    step = int(shown(page, "step"))
    page.get_by_text("Continue from here").click()
    expect(page.get_by_text(f"Paused at step {step}")).to_be_visible()
    nudge(page, "Learning rate")
    assert int(shown(page, "step")) >= step
    assert link(page)["changes"] == f"{step}:0.5:0"
    skip_to_end(page)
    wanted = fit(preset(steps=400, changes=[(step, 0.5, 0)])).final.test_loss
    assert state(page, "player.playback.end.final.test_loss") == pytest.approx(wanted)


def test_a_neuron_is_enlarged_on_focus_and_switched_off_by_a_click(visit):
    page = visit("/?steps=200")
    skip_to_end(page)
    run, node = shown(page, "run"), page.get_by_label("Switch off layer 1 node 3")
    node.focus()
    expect(page.locator(".gn-zoom")).to_contain_text("bias")
    node.click()
    page.wait_for_url("**off=1%3A3*")
    expect(node).to_have_attribute("aria-pressed", "true")
    assert (shown(page, "run"), shown(page, "step")) == (run, "200")


def test_points_are_painted_from_nothing_and_removed_by_a_click(visit):
    page = visit("/?dataset=painted&steps=100")
    expect(page.get_by_text("Paint some points")).to_be_visible()
    wait_for_step(page, 0)
    plot = page.locator(".gn-paintable")
    new_run(page, lambda: plot.click(position={"x": 120, "y": 100}))
    page.get_by_role("button", name="class 0").last.click()
    ends = {"source_position": {"x": 150, "y": 250}, "target_position": {"x": 300, "y": 250}}
    new_run(page, lambda: plot.drag_to(plot, **ends))
    assert [point[-1] for point in link(page)["added"].split(",")] == ["1", "0", "0"]
    new_run(page, lambda: plot.click(position={"x": 120, "y": 100}))
    assert [point[-1] for point in link(page)["added"].split(",")] == ["0", "0"]


def test_the_figures_download(visit):
    page = visit("/?steps=100")
    page.get_by_role("button", name="Save").click()
    with page.expect_download(timeout=60_000) as download:
        page.get_by_text("Figures (PNG and SVG)").click()
    names = zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes())).namelist()
    assert set(names) == {"loss.png", "loss.svg", "boundary.png", "boundary.svg"}


def test_sharing_gives_a_link_with_the_chosen_controls_and_a_qr_code(visit):
    page = visit("/?hidden=3")
    page.get_by_role("button", name="Share").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_alt_text("A QR code of the link")).to_be_visible()
    dialog.get_by_text("Hidden nodes").click()
    expect(dialog.locator("code").first).to_contain_text("controls=")
    student = visit(dialog.locator("code").first.inner_text(), url="")
    expect(student.locator(PLAYER)).to_have_attribute("data-run", shown(page, "run"))
    expect(student.get_by_role("slider", name="Hidden nodes")).to_have_count(0)


def test_a_sweep_fills_in_and_a_cell_opens_its_run(visit):
    page = visit("/Compare?steps=100")
    page.get_by_role("button", name="Run the sweep").click()
    expect(page.get_by_text("25 of 25 trained")).to_be_visible()
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_text("Results (CSV)").click()
    assert len(download.value.path().read_text().splitlines()) == 26
    page.keyboard.press("Escape")
    page.get_by_label("Hidden nodes 4, Learning rate 1:").click()
    wait_for_step(page, 0)
    assert link(page) == links.write(preset(hidden=4, learning_rate=1, steps=100))


def test_back_from_a_cell_returns_to_the_sweep_even_with_a_run_pinned(visit):
    page = visit("/Compare?steps=50&pin=hidden%3D3")
    page.get_by_role("button", name="Unpin run A").wait_for()
    page.get_by_text("Sweep a setting").click()
    page.get_by_role("button", name="Run the sweep").click()
    page.get_by_role("button", name="Hidden nodes 4, Learning rate 0.2:").click()
    wait_for_step(page, 1)
    page.go_back()
    page.wait_for_url("**/Compare*sweep=hidden*")
    expect(page.get_by_role("button", name="Run the sweep")).to_be_visible()


def test_a_spike_turns_the_log_scale_on_until_the_user_chooses(visit):
    page = visit("/?learning_rate=10&steps=300")
    skip_to_end(page)
    switch = page.get_by_label("Log scale")
    expect(switch).to_be_checked()
    switch.uncheck()
    page.get_by_label("Timeline").press("ArrowLeft")
    page.evaluate("new Promise(requestAnimationFrame)")
    expect(switch).not_to_be_checked()


def test_a_sweep_can_be_cancelled(visit):
    page = visit("/Compare?dataset=mnist&steps=100000&sweep=seed=0,1")
    page.get_by_text("Cancel", exact=True).click()
    expect(page.get_by_text("Cancelled with 0 of 2")).to_be_visible()


def test_pinned_runs_are_overlaid_with_what_differs_and_survive_a_reload(visit):
    page = visit("/?steps=100")
    wait_for_step(page, 0)
    page.get_by_text("Pin to compare").click()
    expect(page.get_by_text("Pin to compare (1)")).to_be_visible()
    nudge(page, "Hidden nodes")
    page.get_by_role("link", name="Compare").click()
    for _ in range(2):
        expect(page.locator(".gn-card p")).to_have_text(["Hidden nodes: 8", "Hidden nodes: 9"])
        expect(page.locator(".gn-card b").last).to_have_text(
            fit(preset(steps=100, hidden=9)).outcome
        )
        page.reload()


def test_step_by_step_follows_keys_edits_and_the_step_shown(visit):
    page = visit("/?steps=100")
    skip_to_end(page)
    page.get_by_role("link", name="Step by step").click()
    walk = page.get_by_test_id("walkthrough")
    expect(walk).to_have_attribute("data-stage", "1")
    for key in ["ArrowRight"] * 11 + ["ArrowLeft", "ArrowRight"]:
        page.keyboard.press(key)
    expect(walk).to_contain_text("The loss fell")
    gradient = page.locator(".gn-result b").inner_text()
    page.get_by_label("Its value").fill("3")
    page.keyboard.press("Enter")
    expect(page.locator(".gn-result b")).not_to_have_text(gradient)
    assert page.locator(".gn-result b").inner_text() == page.locator(".gn-check b").inner_text()
    page.get_by_text("My run").click()
    expect(page.get_by_label("At step")).to_have_value("100")


def test_reduced_motion_shows_the_result_without_playing(visit):
    page = visit("/?steps=100", reduced_motion="reduce")
    wait_for_step(page, 100)
    assert state(page, "player.paints") < 30


def test_a_student_is_back_on_the_same_run_after_the_server_is_killed(visit):
    with serve() as server:
        page = visit("/?steps=20000", url=server.url)
        wait_for_step(page, 1)
        nudge(page, "Hidden nodes")
        run = shown(page, "run")
    held = state(page, "player.playback.have")
    with serve(port=server.port):
        page.wait_for_function(
            f"document.querySelector('{PLAYER}')?.dataset.step > {held}", timeout=90_000
        )
        assert shown(page, "run") == run
        page.reload()
        expect(page.locator(PLAYER)).to_have_attribute("data-run", run)


SCREENS = [
    "/",
    "/?dataset=mnist&hidden=16",
    "/?projector=1",
    "/Compare?sweep=seed=0,1&steps=50",
    "/Compare?view=pins&steps=50",
    "/Step_by_step",
    "/Lessons?lesson=line&guess=1",
    "/Draw",
]


@pytest.mark.parametrize("path", SCREENS)
def test_a_screen_fits_a_laptop_and_a_phone_and_passes_axe(visit, missing, path):
    page = visit(path, color_scheme="dark" if "mnist" in path else "light")
    page.locator(".gn canvas").first.wait_for()
    main = page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollHeight - main.clientHeight") <= 0
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function(
        "(main => main.scrollWidth <= 390)(document.querySelector('[data-testid=stMain]'))"
    )
    page.set_viewport_size({"width": 1366, "height": 768})

    axe = ROOT / "node_modules" / "axe-core" / "axe.min.js"
    if not axe.exists():
        missing("axe-core was not found. Install Node.js, then run: npm install")
    page.evaluate(axe.read_text("utf-8"))
    faults = page.evaluate("axe.run('.gn')")["violations"]
    serious = [fault for fault in faults if fault["impact"] in ("serious", "critical")]
    assert [(fault["id"], fault["nodes"][0]["html"]) for fault in serious] == []
