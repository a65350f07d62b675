"""Save's PNG of the pictures on screen, compared with the browser's own screenshot."""

import io

import numpy as np
import pytest
from PIL import Image

from benchmarks.harness import skip_to_end
from tests.browser.pages import save

MARGIN = 12  # around the panels, in CSS pixels
RESOLUTIONS = "[...document.querySelectorAll('.gn-surface > canvas')].map(({ width }) => width)"


def blurred(picture, size):
    return np.asarray(picture.convert("RGB").resize(size, Image.Resampling.BOX), int)


@pytest.mark.parametrize(
    ("link", "scheme", "background"),
    [
        ("steps=50&off=1:2", "light", (255, 255, 255)),
        ("dataset=mnist&hidden=4&steps=5&train_size=500", "dark", (16, 21, 28)),
    ],
)
def test_the_png_is_what_the_screen_shows_but_larger(visit_still, link, scheme, background):
    page = visit_still(f"/?{link}", color_scheme=scheme)
    skip_to_end(page)
    resolutions = page.evaluate(RESOLUTIONS)
    saved = Image.open(io.BytesIO(save(page, "Pictures on screen"))).convert("RGBA")
    assert saved.width == 3840 and saved.getpixel((0, 0)) == (*background, 255)
    assert saved.getchannel("A").getextrema() == (255, 255)
    assert page.evaluate(RESOLUTIONS) == resolutions

    page.locator("[data-testid=stPopoverBody]").wait_for(state="hidden")
    stage = page.locator(".gn-stage").bounding_box()
    scale = saved.width / (stage["width"] + 2 * MARGIN)
    for part in page.locator(".gn-stage :is(.gn-surface, .gn-figure, .gn-chart .gn-legend)").all():
        box = part.bounding_box()
        left, top = box["x"] - stage["x"] + MARGIN, box["y"] - stage["y"] + MARGIN
        edges = np.array([left, top, left + box["width"], top + box["height"]]) * scale
        size = round(box["width"] / 10), round(box["height"] / 10)
        shown = blurred(Image.open(io.BytesIO(page.screenshot(clip=box))), size)
        ink = np.abs(shown - background).mean()
        assert np.abs(blurred(saved.crop(tuple(edges)), size) - shown).mean() < ink / 2, box
