"""A run as an animated GIF for slides: what the network has learnt, beside its loss curve.

Axes and labels are drawn once, and each frame redraws only what moves.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import GifImagePlugin, Image

from ..arrays import Array
from ..config import Config
from ..datasets import Dataset
from ..network import Network
from ..runs import steps_per_pause, unfold, untrained
from ..runs.explanations import class_examples, class_images
from ..runs.scoring import SAMPLE, Scores, score
from .plots import DRAWING, SIGNED, draw_boundary, draw_losses, mosaic, new_figure

FRAMES = 30
FRAME_MS, LAST_FRAME_MS = 160, 2500

Pause = Callable[[], AbstractContextManager[Any]]
Picture = Callable[[Network], list[Artist]]  # shows a network; returns what to draw for it


def gif(config: Config, data: Dataset, pause: Pause = nullcontext) -> bytes:
    """Train the run again and film it. Each short piece of work is done inside `with pause():`."""
    if not data.classes:
        config = config.replace(loss="squared")
    history, networks, diverged_at = _replay(config, data, pause)
    last = len(history) - 1

    with _drawing(pause):
        figure = new_figure(11, 4.8)
        canvas = FigureCanvasAgg(figure)
        left, right = figure.subplots(1, 2, width_ratios=(6, 5))
        picture = (_boundary if data.plane else _weights)(left, config, data, networks[last])
    with _drawing(pause):
        draw_losses(right, history)
        right.set_xlim(0, max(history[-1].step, 1))
        curves = [(line, np.asarray(line.get_xydata())) for line in right.get_lines()]
        title = figure.suptitle(_caption(history[-1], data, diverged_at), fontsize=17)
    with _drawing(pause):
        ConstrainedLayoutEngine(h_pad=0.08, w_pad=0.12).execute(figure)
        figure.set_layout_engine("none")  # hold still from here on
    with _drawing(pause):
        for artist in (title, *right.get_lines(), *left.images, *left.collections):
            artist.set_visible(False)
        canvas.draw()  # type: ignore[no-untyped-call]
        background = canvas.copy_from_bbox(figure.bbox)  # type: ignore[no-untyped-call]

    def frame(index: int) -> Image.Image:
        with _drawing(pause):
            moving = picture(networks[index])
        with _drawing(pause):
            title.set_text(_caption(history[index], data, diverged_at if index == last else None))
            for line, points in curves:
                line.set_data(*points[: index + 1].T)
            canvas.restore_region(background)  # type: ignore[no-untyped-call]
            for artist in (*moving, *right.get_lines(), title):
                artist.set_visible(True)
                figure.draw_artist(artist)
            pixels = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
            return Image.fromarray(pixels).convert("RGB")

    samples = [frame(index) for index in (0, list(networks)[len(networks) // 8], last)]
    with pause():
        palette = _palette(samples)
    parts: list[bytes] = []
    for index in networks:
        image = frame(index)
        with pause():
            image = image.quantize(palette=palette, dither=Image.Dither.NONE)
            parts = parts or GifImagePlugin.getheader(image.copy(), info={"loop": 0})[0]
            duration = LAST_FRAME_MS if index == last else FRAME_MS
            parts += GifImagePlugin.getdata(image, duration=duration)
    return b"".join(parts) + b";"  # the mark that ends a GIF


def _palette(frames: list[Image.Image]) -> Image.Image:
    """One set of colours for every frame, so that nothing flickers, with a pure white in it."""
    pixels = np.vstack([np.asarray(frame)[::4, ::4] for frame in frames])
    palette = Image.fromarray(pixels).quantize(method=Image.Quantize.MAXCOVERAGE)
    colours = np.reshape(palette.getpalette() or [], (-1, 3))
    colours[colours.min(axis=1) >= 247] = 255  # Pillow matches colours only roughly
    palette.putpalette(colours.ravel().tolist())
    return palette


@contextmanager
def _drawing(pause: Pause) -> Iterator[None]:
    with DRAWING:  # let another thread finish its figure first: `pause` may keep others waiting
        pass
    style = mpl.rc_context({"text.parse_math": False, "font.size": 13})
    with pause(), DRAWING, style, np.errstate(all="ignore"):
        yield


def _replay(
    config: Config, data: Dataset, pause: Pause
) -> tuple[list[Scores], dict[int, Network], int | None]:
    """The run's history, the networks to show by their place in it, and any step that diverged."""
    with pause():
        run = untrained(config, data)
    networks = {0: run.snapshot.network}
    slices = unfold(run, steps_per_pause(config, run.network))
    while True:
        with pause():
            later = next(slices, None)
        if later is None:
            break
        run = later
        networks[len(run.history) - 1] = run.snapshot.network

    last = len(run.history) - 1
    networks[last] = run.network  # with any neurons switched off
    with pause():
        history = [*run.history[:last], score(run.config, data, run.network, run.snapshot.step)]
    shown = np.linspace(0, last, FRAMES).round().astype(int).tolist()
    return history, {index: networks[index] for index in shown}, run.diverged_at


def _caption(scores: Scores, data: Dataset, diverged_at: int | None) -> str:
    if diverged_at:
        return f"Diverged at step {diverged_at:,}"
    if math.isnan(accuracy := scores.test_accuracy):
        return f"Step {scores.step:,}"
    figure = f"accuracy {accuracy:.1%}" if data.classes else f"R² {accuracy:.2f}"
    sampled = f" (on a sample of {SAMPLE:,})" if len(data.x_test) > SAMPLE else ""
    return f"Step {scores.step:,}: test {figure}{sampled}"


def _boundary(axes: Axes, config: Config, data: Dataset, final: Network) -> Picture:
    def show(network: Network) -> list[Artist]:
        for artist in (*axes.images, *axes.collections):
            artist.remove()
        draw_boundary(axes, network, data, config.loss)
        return [*axes.images, *axes.collections, *axes.spines.values()]

    show(final)
    return show


def _weights(axes: Axes, config: Config, data: Dataset, final: Network) -> Picture:
    """What each class looks for, on the colour scale of the last frame."""
    examples = class_examples(data)
    images = np.nan_to_num(class_images(final, examples))
    strongest = np.argsort(-np.abs(images).max(axis=0), kind="stable")[:14]

    def arrange(images: Array) -> Array:
        return mosaic(images, 4) if data.is_images else images.T[strongest]

    limit = float(np.abs(images).max()) or 1.0
    shown = axes.imshow(arrange(images), cmap=SIGNED, vmin=-limit, vmax=limit)
    axes.figure.colorbar(shown, label="against ← → for", shrink=0.85)
    axes.set_title("Gradient of each score" if config.hidden else "Weights", fontsize=13)
    digits = []
    if data.is_images:
        axes.set_axis_off()
        digits = [axes.text(30 * (n % 4) + 1, 30 * (n // 4) + 5, str(n)) for n in range(10)]
    else:
        classes = [name[:16] for name in data.classes or (data.target_name,)]
        inputs = data.input_names or [f"input {n + 1}" for n in range(images.shape[1])]
        axes.set_aspect("auto")
        axes.set_yticks(range(len(strongest)), [inputs[n][:24] for n in strongest], fontsize=11)
        axes.set_xticks(range(len(classes)), classes, rotation=30, ha="right", fontsize=11)

    def show(network: Network) -> list[Artist]:
        shown.set_data(arrange(class_images(network, examples)))
        return [shown, *digits]

    return show
