"""Film the Train page for the README, into docs/train.gif: `python -m scripts.screenshot`."""

import io

import numpy as np
from PIL import Image

from benchmarks.harness import PLAYER, ROOT, chromium, serve, skip_to_end

SCENES = {"/": range(0, 84, 4), "/?dataset=mnist": (1, 2, 3, 5, 8, 12, 17, 24, 34)}


def main() -> None:
    pictures, durations = [], []
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        for path, frames in SCENES.items():
            page.goto(server.url + path)
            skip_to_end(page)
            timeline = page.get_by_label("Timeline")
            for frame in (*frames, timeline.get_attribute("max")):
                timeline.fill(str(frame))
                timeline.blur()
                page.locator(PLAYER).evaluate("() => new Promise(requestAnimationFrame)")
                pictures.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
                durations.append(220)
            durations[-1] = 2200
    # One palette for all the frames, or what stands still would flicker.
    strip = Image.fromarray(np.concatenate(pictures[::5]))
    palette = strip.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    first.save(
        ROOT / "docs" / "train.gif", save_all=True, append_images=rest, duration=durations, loop=0
    )


if __name__ == "__main__":
    main()
