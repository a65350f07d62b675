"""One visit to the published site each, in Firefox and WebKit."""

import pytest

from benchmarks.file_host import host_files
from nn_core import fit
from nn_core.live.address.place import read_place

DIGITS = "dataset=mnist&hidden=16&activation=tanh&steps=10"
# The site's main path. Each wait names itself if it fails.
SITE_VISIT = """(async () => {
  const until = async (what, find) => {
    for (let left = 900; !find() && left; left--) await new Promise((go) => setTimeout(go, 100));
    if (!find()) throw new Error(`${what}: ${document.body.innerText}`);
    return find();
  };
  const find = (selector) => document.querySelector(selector);
  const player = () => find("[data-testid=player][data-run]");
  await until("the recording plays", () => player()?.dataset.step >= 3);
  await until("Python starts", () => document.body.dataset.python === "ready");
  const nextRun = async (what, act) => {
    const before = player().dataset.run;
    act();
    await until(what, () => player()?.dataset.run !== before && player()?.dataset.step >= 3);
  };
  await nextRun("a slider trains", () => {
    const slider = find(".gn-setting:not([hidden]) input");
    slider.value = 3;
    slider.dispatchEvent(new Event("change"));
  });
  const moved = await until("the address settles", () => /\\bhidden=3/.exec(location.search)?.[0]);
  await nextRun("MNIST trains", () => {
    history.pushState(null, "", "?DIGITS");
    dispatchEvent(new PopStateEvent("popstate"));
  });
  const end = await until("MNIST ends", () => player().player.playback.end);
  find("nav a[href*=Step_by_step]").click();
  await until("another page opens", () => find("[data-testid=walkthrough][data-stage]"));
  return JSON.stringify([moved, end.final.test_loss, location.pathname]);
})().catch((error) => JSON.stringify(String(error)))""".replace("DIGITS", DIGITS)


@pytest.mark.repeats(after=0)
def test_the_site_plays_trains_and_changes_page(published, run_at):
    with host_files(published) as host:
        result = run_at(f"{host.url}/course/net/", SITE_VISIT)
    loss = pytest.approx(fit(read_place(DIGITS).config).final.test_loss, abs=2e-4)
    assert result == ["hidden=3", loss, "/course/net/Step_by_step/"]
