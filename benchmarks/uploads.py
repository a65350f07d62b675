"""The server's memory when a class gives it files: `python -m benchmarks.uploads`.

Thirty visitors upload different files through the real pages, on a server that has trained MNIST.
"""

import io
from collections import Counter
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageDraw

from .harness import chromium, peak_memory, serve, skip_to_end
from .tables import made_up

_OUTCOME = """() => {
  const refusal = document.body.innerText.match(/is busy|needs about|must be [\\d.]+MB or smaller/);
  const done = document.querySelector("[data-testid=player][data-step], [data-answer='1']");
  return refusal?.[0] ?? (done && "opened");
}"""


def photograph(size: tuple[int, int], kind: str) -> bytes:
    grain = np.random.default_rng(0).integers(190, 200, (size[1] // 2, size[0] // 2, 3), np.uint8)
    image, file = Image.fromarray(grain).resize(size), io.BytesIO()
    stroke = [(size[0] / 2, size[1] / 4), (size[0] / 2, 3 * size[1] / 4)]
    ImageDraw.Draw(image).line(stroke, "black", size[1] // 40)
    image.save(file, kind, quality=90, method=0)
    return file.getvalue()


SCENES: dict[str, tuple[str, int, Callable[[], bytes]]] = {
    "30 tables of 5 MB": ("/?dataset=table&at=0", 30, lambda: made_up("csv", 83_000, 10)),
    "a table of 20 MB": ("/?dataset=table&at=0", 1, lambda: made_up("csv", 330_000, 10)),
    "a table of 24 MB": ("/?dataset=table&at=0", 1, lambda: made_up("csv", 400_000, 10)),
    "30 photos of 12 megapixels": ("/Draw", 30, lambda: photograph((4000, 3000), "JPEG")),
    "a WebP of 30 megapixels": ("/Draw", 1, lambda: photograph((6300, 4725), "WEBP")),
}


def measure(path: str, visitors: int, content: bytes) -> str:
    outcomes = Counter[str]()
    with serve() as server, chromium() as browser, peak_memory(server) as peak:
        page = browser.new_page()
        page.goto(f"{server.url}/Compare?dataset=mnist&steps=20&sweep=hidden=8,16,32,64")
        page.get_by_text("4 of 4").wait_for()
        page.goto(f"{server.url}/?dataset=mnist&hidden=128")
        skip_to_end(page)
        for number in range(visitors):
            page.evaluate("localStorage.clear(), sessionStorage.clear()")  # another visitor
            page.goto(server.url + path)
            file = {"name": "file", "mimeType": "", "buffer": content + b"\n" * number}
            page.locator("input[type=file]:enabled").first.set_input_files(file)
            outcomes[page.wait_for_function(_OUTCOME, timeout=120_000).json_value()] += 1
    once, each = peak
    return f"{dict(outcomes)}; peak {once} MB ({each} MB with shared pages counted in each process)"


if __name__ == "__main__":
    for name, (path, visitors, make) in SCENES.items():
        print(f"{name}: {measure(path, visitors, make())}", flush=True)
