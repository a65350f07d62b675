"""The Mistakes tab in the app: its threshold, and its agreement with the rest of the screen."""

import re

from playwright.sync_api import expect
from sklearn.metrics import precision_score, recall_score, roc_auc_score

from benchmarks.harness import wait_for_step
from nn_core.live.address.place import read_place
from nn_core.runs import fit
from nn_core.runs.scoring import probabilities, scores_for
from tests.browser.pages import go, link, passes_axe, picture

RARE = "rare_share=0.1&noise=0.3&steps=200"


def test_the_threshold_moves_everything_together_and_only_while_it_is_in_sight(
    visit_still, missing
):
    page = visit_still(f"/?{RARE}&tab=mistakes", 1280, 720)
    wait_for_step(page, 200)
    run = fit(read_place(RARE).config)
    answers = run.data.y_test
    odds = probabilities(scores_for(run.network, run.data, run.data.x_test))[:, 1]
    expect(page.get_by_text(f"AUC {roc_auc_score(answers, odds):.3f}")).to_be_visible()
    slider, readout = page.get_by_role("slider", name="Threshold"), page.locator(".gn-readout")
    panels = (".gn-boundary", ".gn-counted", ".gn-trade-offs")
    before, requests, box = [picture(page, each) for each in panels], [], slider.bounding_box()

    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.on("request", lambda request: requests.append(request.url))
    page.mouse.move(box["x"] + box["width"] / 5, box["y"] + box["height"] / 2, steps=4)
    threshold = slider.input_value()
    predicted = odds > float(threshold)
    expect(readout).to_contain_text(f"{(predicted == answers).mean():.1%}at threshold {threshold}")
    figures = precision_score(answers, predicted), recall_score(answers, predicted)
    said = page.locator(".gn-counted canvas").get_attribute("aria-label")
    assert re.findall(r"([\d.]+)%", said)[-2:] == [f"{100 * x + 1e-9:.1f}" for x in figures]
    assert all(picture(page, each) != old for each, old in zip(panels, before, strict=True))
    assert not [url for url in requests if "api/view" in url]
    page.mouse.up()
    page.wait_for_url(f"**threshold={threshold}*")
    passes_axe(page, missing)

    slider.press("ArrowRight")
    page.wait_for_url(lambda url: f"threshold={threshold}" not in url)
    assert link(page)["steps"] == "200"
    page.go_back()
    expect(slider).to_have_value(threshold)
    page.locator("[name=network]").click()
    expect(readout).not_to_contain_text("threshold")
    expect(page.locator(".gn-unsure")).to_be_visible()

    go(page, f"{RARE}&tab=mistakes&loss=hinge&threshold=-0.4&validation_share=0.2")
    expect(slider).to_have_attribute("aria-valuetext", "score −0.4")
    expect(page.locator(".gn-summary")).to_contain_text("all 40 validation points")

    go(page, "dataset=mnist&steps=20&at=5&tab=mistakes")
    summary = page.locator(".gn-summary")
    expect(summary).to_contain_text("all 10,000 test images.")
    wrong = int(re.search(r"([\d,]+) mistakes", summary.inner_text())[1].replace(",", ""))
    shown = float(page.locator(".gn-test b").inner_text().rstrip("%"))
    assert abs(shown - (100 - wrong / 100)) < 0.051
    expect(page.get_by_role("img", name="Misclassified images")).to_be_visible()
    expect(slider).to_be_hidden()
