"""What a notebook shows for a run and for a sweep.

A run's HTML holds a still picture, and a script that puts the player in its place. So a viewer
that removes scripts, as GitHub and an untrusted notebook do, still shows the picture.
"""

import base64
import gzip
import html
import io
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from ..figures import render
from ..figures.comparison import sweep_figure
from ..figures.plots import overview_figure
from ..refusal import Refusal
from ..runs import Run
from ..runs.scoring import score
from ..runs.sweeps import Sweep
from . import in_notebook, shell
from .recording import data_name, recorded, title

_DPI = 110
_CHANGED = "your own functions now give other results than in training"
_ALL_ON = "The player's figures were measured with all nodes on, unless they say otherwise."
# The frame is sandboxed, so it shares no styles, keys or address with the notebook. Once the
# player has drawn, it keeps reporting its height, and is told if the text around it is light.
_SCRIPT = """<script>
for (const still of document.querySelectorAll("img.%s")) {
  still.className = "";
  const packed = Uint8Array.from(atob(still.dataset.page), (letter) => letter.charCodeAt(0));
  const page = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const frame = document.createElement("iframe");
  Object.assign(frame, { title: still.alt, sandbox: "allow-scripts" });
  frame.style = "display:block;width:100%%;height:0;border:0;border-radius:8px";
  frame.onload = () => {
    const { port1, port2 } = new MessageChannel();
    frame.port = port1;
    port1.onmessage = ({ data: height }) => {
      if (height) [frame.style.height, still.style.display] = [`${height}px`, "none"];
      port1.postMessage(getComputedStyle(frame).color.match(/[\\d.]+/g)?.[1] > 127);
    };
    frame.contentWindow.postMessage("glassnet-notebook", "*", [port2]);
  };
  new Response(page).text().then((text) => {
    frame.srcdoc = text;
    still.after(frame);
  });
}
</script>"""


def _png(draw: Callable[[], Figure]) -> str:
    """With a palette, which makes it a third of the size."""
    with np.errstate(all="ignore"):
        picture = Image.open(io.BytesIO(render(draw, "png", _DPI))).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(file := io.BytesIO(), "png")
    return base64.b64encode(file.getvalue()).decode()


def _has_changed(run: Run) -> bool:
    """Whether the network's answers are no longer those that it was scored on."""
    if not run.config.has_own_code:
        return False
    with suppress(Refusal):
        limit = None if len(run.data.y_test) == 0 else 1
        now = score(run.config, run.data, run.network, run.kept.step, limit, None)
        name = "test_loss" if limit else "train_loss"
        return not np.isclose(getattr(now, name), getattr(run.final, name), 1e-4, equal_nan=True)
    return True


def _is_terminal() -> bool:
    return bool(shell()) and not in_notebook()


def _notes(run: Run) -> str:
    """What was done to the data. Anything that was left out is in sight without a click."""
    notes = [html.escape(note) for note in run.data.notes]
    losses = [note for note in notes if note.startswith("Left out")]
    heading = " ".join(["How the data was prepared.", *losses[:3], *["…"][: len(losses[3:])]])
    details = f"<details><summary>{heading}</summary>{'<br>'.join(notes)}</details>"
    return details if notes else ""


def run_bundle(run: Run) -> dict[str, str]:
    if _is_terminal():
        return {}
    try:
        run, recording = recorded(run)
        page, obstacle = recording.page(run), recording.obstacle
    except Refusal as refusal:
        page, obstacle = b"", str(refusal)
    has_changed, name = _has_changed(run), f"glassnet-{os.urandom(6).hex()}"
    still = _png(partial(overview_figure, run, only_curves=has_changed))
    heading, ending = html.escape(title(run)), html.escape(run.ending)
    packed = base64.b64encode(gzip.compress(page, 6, mtime=0)).decode() if page else ""
    source = f'src="data:image/png;base64,{still}" data-page="{packed}"'
    parts = [
        f"<p><b>{heading}.</b> {ending}.</p>",
        f'<img class="{name}" alt="{heading}" {source}>',
        f"<p>There is no player: {html.escape(obstacle)}.</p>" * bool(obstacle),
        f"<p>This is the run as it was trained, but {_CHANGED}.</p>" * has_changed,
        f"<p>{_ALL_ON}</p>" * bool(page and run.config.off),
        _notes(run),
        _SCRIPT % name if page else "",
    ]
    return {"text/html": f'<div style="width: 100%">{"".join(parts)}</div>', "image/png": still}


def sweep_bundle(sweep: Sweep) -> dict[str, Any]:
    if _is_terminal() or not sweep or set(sweep) != set(sweep.cells) - {None}:
        return {}  # the last is a list that its owner has changed
    if any(map(_has_changed, sweep)):
        return {"text/plain": f"{sweep!r}\nThere is no grid: {_CHANGED}."}
    words = ["" if "dataset" in sweep.axes else data_name(sweep[0])]
    words.append("Interrupted before the end" * sweep.is_interrupted)
    heading = ". ".join(filter(None, words))
    draw = partial(sweep_figure, sweep.cells, sweep.axes, heading, repeats=sweep.repeats)
    return {"image/png": _png(draw)}
