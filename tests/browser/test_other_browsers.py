"""One visit to the app each, in Firefox and WebKit."""

import pytest

# It opens with the older browsers' gap, moves a slider, and counts the colours in each picture.
VISIT = """(async () => {
  delete CanvasRenderingContext2D.prototype.reset;
  const until = async (find) => {
    for (let left = 900; !find() && left; left--) await new Promise((go) => setTimeout(go, 100));
    return find();
  };
  const player = await until(() => document.querySelector("[data-testid=player][data-run]"));
  const slider = await until(() => document.querySelector(".gn-setting:not([hidden]) input"));
  const run = player.dataset.run;
  slider.value = 3;
  slider.dispatchEvent(new Event("change"));
  await until(() => player.dataset.run !== run && player.dataset.step >= 3);
  const colours = (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
  };
  const pictures = [...player.querySelectorAll(".gn-surface > canvas")];
  return JSON.stringify([location.search, pictures.map(colours)]);
})()"""


@pytest.mark.repeats(after=0)
def test_a_slider_moves_and_every_picture_is_drawn(server, run_at):
    address, colours = run_at(f"{server.url}/?steps=20", VISIT)
    assert "hidden=3" in address
    assert len(colours) == 4 and min(colours) > 20
