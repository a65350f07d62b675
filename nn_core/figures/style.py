"""What all figures share: the live view's colours, the way numbers and names are written."""

import io
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from ..datasets import Dataset

ORANGE, BLUE = "#e8820c", "#1f77c4"
CLASS_COLOURS = (ORANGE, BLUE, "#1a9e77", "#c2549d", "#7a6a53", "#56b4e9", "#b8a800", "#6a4fc9")
MARKERS = "soD^vP*X"
SIGNED = LinearSegmentedColormap.from_list("signed", [ORANGE, "#f7f7f5", BLUE])
FORMATS = ("png", "svg")

DRAWING = threading.RLock()  # matplotlib is not safe across threads


def render(draw: Callable[[], Figure], file_format: str, dpi: int = 150) -> bytes:
    """Draw a figure and return it as a file. A `$` in a user's text stays a `$`."""
    file = io.BytesIO()
    with DRAWING, mpl.rc_context({"text.parse_math": False, "font.size": 11}):
        draw().savefig(file, format=file_format, dpi=dpi)
    return file.getvalue()


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def plain(value: float) -> str:
    """A number as people write it: 2,630 or 0.0005."""
    text = f"{round(value, 12) + 0.0:.9g}"
    return (f"{Decimal(text):,f}" if abs(value) < 1e13 else text).replace("-", "−")


def plain_ticks() -> FuncFormatter:
    return FuncFormatter(lambda value, _: plain(value))


def plain_axes(axes: Axes) -> None:
    axes.xaxis.set_major_formatter(plain_ticks())
    axes.yaxis.set_major_formatter(plain_ticks())


def score_text(accuracy: float, data: Dataset) -> str:
    if data.classes:
        return f"accuracy {accuracy:.1%}"
    return f"R² {accuracy:.3f}".replace("-", "−") if accuracy > -100 else "R² below −100"


def _shared_opening(one: str, other: str) -> int:
    differences = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def short_names(names: Sequence[str], most: int) -> list[str]:
    """The names, cut to about `most` letters in such a way that no two read the same."""

    def cut(name: str) -> str:
        if len(name) <= most:
            return name
        shared = max((_shared_opening(name, each) for each in names if each != name), default=0)
        if shared < most - 4:
            return name[: most - 1] + "…"
        head = most // 3  # keep the opening, and the place where it parts from its likest name
        room = most - head - 1
        start = min(shared - room // 3, len(name) - room)
        rest = name[start:] if len(name) - start <= room else name[start : start + room - 1] + "…"
        return f"{name[:head]}…{rest}"

    texts = [cut(name) for name in names]
    counts = Counter(texts)
    return [f"{text} ({n})" if counts[text] > 1 else text for n, text in enumerate(texts, 1)]


def target_name(data: Dataset, most: int = 40) -> str:
    return short_names([data.target_name or ("class" if data.classes else "value")], most)[0]


def answer_names(data: Dataset, most: int) -> list[str]:
    """The classes; for regression, the target."""
    return short_names([str(name) for name in data.classes], most) or [target_name(data, most)]


def input_names(data: Dataset, inputs: Sequence[int], most: int) -> list[str]:
    known = (data.curve.input_name,) if data.curve else data.input_names
    names = [str(known[n]) if known else f"input {n + 1}" for n in inputs]
    return short_names(names, most)


def name_columns(axes: Axes, names: Sequence[str]) -> None:
    axes.set_xticks(range(len(names)), names)
    if len(names) > 1 and max(map(len, names)) * len(names) > 30:
        for label in axes.get_xticklabels():
            label.set(rotation=40, ha="right", rotation_mode="anchor")
