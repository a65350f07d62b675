"""A pencil-and-paper problem as a one-page PDF: the worksheet, or its answer key."""

from matplotlib.figure import Figure
from matplotlib.patches import Circle

from ..figures import render
from .paper import HEIGHT, WIDTH, Page, numbered_page

_POINTS_PER_INCH = 72
_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}


def _figure(page: Page) -> Figure:
    figure = Figure(figsize=(WIDTH / _POINTS_PER_INCH, HEIGHT / _POINTS_PER_INCH))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(HEIGHT, 0))
    axes.set_axis_off()
    for lines, dashes in ((page["lines"], "solid"), (page["blanks"], "dotted")):
        for x, y, to_x, to_y in lines:
            axes.plot([x, to_x], [y, to_y], color="#555", linewidth=0.8, linestyle=dashes)
    for x, y, radius in page["circles"]:
        axes.add_patch(Circle((x, y), radius, fill=False, color="#555", linewidth=0.8))
    for text in page["texts"]:
        axes.text(
            text["x"],
            text["y"],
            text["text"],
            size=text["size"],
            ha=_ALIGNMENTS[text["anchor"]],
            weight="bold" if text["style"] == "bold" else "normal",
            style="italic" if text["style"] == "italic" else "normal",
        )
    return figure


def worksheet(seed: int, answers: bool = False) -> bytes:
    """A PDF. The same seed gives the same problem here and on the Step by step page."""
    return render(lambda: _figure(numbered_page(seed, answers)), "pdf")
