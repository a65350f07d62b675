"""A run as an animated GIF for slides: what the network has learnt, beside its loss curve.

Axes and labels are drawn once, and each frame redraws only what moves.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import SubFigure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import GifImagePlugin, Image

from ..arrays import Array
from ..config import Config
from ..datasets import Dataset
from ..network import Network
from ..refusal import Refusal
from ..runs import steps_per_pause, unfold, untrained
from ..runs.scoring import Scores, sample_size, score, switch_off
from .boundary import draw_answers, draw_examples
from .curves import draw_losses
from .learned import ClassPicture, learned, title_for
from .style import DRAWING, new_figure, score_text

__all__ = ["film", "gif"]

FRAMES = 30
FRAME_MS, LAST_FRAME_MS = 160, 2500

Pause = Callable[[], AbstractContextManager[Any]]
Picture = Network | Array  # a network for 2-D data; otherwise class images, (classes, inputs)
Show = Callable[[Picture], list[Artist]]  # shows a picture; returns what to draw for it


def gif(config: Config, data: Dataset, pause: Pause = nullcontext) -> bytes:
    """Train the run again and film it. Each short piece of work is done inside `with pause():`."""
    if not data.classes:
        config = config.for_regression()
    return film(config, data, *_replay(config, data, pause), pause=pause)


def film(
    config: Config,
    data: Dataset,
    history: Sequence[Scores],
    pictures: Sequence[Picture],
    diverged_at: int | None = None,
    label: str = "",
    pause: Pause = nullcontext,
) -> bytes:
    """A GIF of a run already trained, with a picture for each of its scores.

    Give both as trained: 2-D pictures and their captions are shown with the config's nodes off.
    `label` says what the class images show, such as "current minus initial weights".
    """
    if not 0 < len(history) == len(pictures):
        raise Refusal("a film needs one picture for each of the history's scores")
    last = len(history) - 1
    shown = np.unique(np.linspace(0, last, FRAMES).round().astype(int)).tolist()

    def caption(index: int) -> str:
        scores, picture, note = history[index], pictures[index], ""
        if config.off and isinstance(picture, Network):
            scores = score(config, data, switch_off(picture, config.off), scores.step)
            note = f", with {len(config.off):,} node{'s' * (len(config.off) > 1)} off"
        elif config.off:
            note = ", with all nodes on"
        return _caption(scores, data, diverged_at if index == last else None) + note

    with _drawing(pause):
        figure = new_figure(11, 4.8)
        canvas = FigureCanvasAgg(figure)
        halves = figure.add_gridspec(1, 2, width_ratios=(7, 5))
        left, beside = figure.add_subfigure(halves[0]), figure.add_subfigure(halves[1])
        if data.is_drawn:
            show = _boundary(left, config, data)
        else:
            show = _class_images(left, config, data, pictures[last], label)
    with _drawing(pause):
        right = beside.subplots()
        # With early stopping the last picture goes back to an earlier step, but the curves do not.
        drawn = history[:-1] if last and history[-1].step <= history[-2].step else history
        draw_losses(right, drawn)
        if config.off:
            right.set_title("Trained with all nodes on")
        right.set_xlim(0, max(drawn[-1].step, 1))
        curves = [(line, np.asarray(line.get_xydata())) for line in right.get_lines()]
        title = figure.suptitle(caption(last), fontsize=17)
    with _drawing(pause):
        ConstrainedLayoutEngine(h_pad=0.06, w_pad=0.06).execute(figure)
        figure.set_layout_engine("none")  # hold still from here on
    with _drawing(pause):
        for artist in (title, *right.get_lines(), *show(pictures[last])):
            artist.set_visible(False)
        canvas.draw()  # type: ignore[no-untyped-call]
        background = canvas.copy_from_bbox(figure.bbox)  # type: ignore[no-untyped-call]

    def frame(index: int) -> Image.Image:
        with _drawing(pause):
            moving = show(pictures[index])
        with _drawing(pause):
            title.set_text(caption(index))
            for line, points in curves:
                line.set_data(*points[: index + 1].T)
            canvas.restore_region(background)  # type: ignore[no-untyped-call]
            for artist in (*moving, *right.get_lines(), title):
                artist.set_visible(True)
                figure.draw_artist(artist)
            pixels = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
            return Image.fromarray(pixels).convert("RGB")

    samples = [frame(index) for index in (0, shown[len(shown) // 8], last)]
    with pause():
        palette = _palette(samples)
    parts: list[bytes] = []
    for index in shown:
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
) -> tuple[list[Scores], list[Picture], int | None, str]:
    """What `film` needs: the history, its pictures, any step that diverged, and the label."""

    @np.errstate(all="ignore")
    def picture(network: Network) -> tuple[Picture, str]:
        return (network, "") if data.is_drawn else learned(config, data, network)[1:]

    with pause():
        run = untrained(config, data)
        pictures = [picture(run.snapshot.network)[0]]
    slices = unfold(run, steps_per_pause(config, run.network))
    while True:
        with pause():
            if (later := next(slices, None)) is None:
                break
            run = later
            if len(run.history) > len(pictures):
                pictures.append(picture(run.snapshot.network)[0])
    with pause():  # the last frame is the step that is kept
        pictures[-1], label = picture(run.kept.network)
        history = [*run.history[:-1], score(config, data, run.kept.network, run.kept.step)]
    return history, pictures, run.diverged_at, label


def _caption(scores: Scores, data: Dataset, diverged_at: int | None) -> str:
    if diverged_at:
        return f"Diverged at step {diverged_at:,}"
    part = data.judged_on
    if math.isnan(accuracy := getattr(scores, f"{part}_accuracy")):
        return f"Step {scores.step:,}"
    sampled = " (on a sample)" if len(getattr(data, f"x_{part}")) > sample_size(data) else ""
    return f"Step {scores.step:,}: {part} {score_text(accuracy, data)}{sampled}"


def _boundary(figure: SubFigure, config: Config, data: Dataset) -> Show:
    axes, answers = figure.subplots(), list[Artist]()
    draw_examples(axes, data)
    above: list[Artist] = [*axes.collections, *axes.spines.values()]
    if data.plane and not data.classes:
        above += filter(None, [axes.get_legend()])  # it lies on the picture

    def show(network: Picture) -> list[Artist]:
        assert isinstance(network, Network)
        network = switch_off(network, config.off)
        for artist in answers:
            artist.remove()
        answers[:] = draw_answers(axes, network, data, 100, True, config.loss)
        return [answers[0], *above, *answers[1:]] if data.plane else answers

    return show


def _class_images(
    figure: SubFigure, config: Config, data: Dataset, final: Picture, label: str
) -> Show:
    """What each class looks for, on the colour scale of the last frame."""
    picture = ClassPicture(figure, data, np.asarray(final), title_for(config, label), 12)
    return lambda images: picture.show(np.asarray(images))
