"""Every figure that is saved or printed, drawn with matplotlib."""

from .boundary import draw_boundary
from .curves import draw_losses
from .learned import draw_class_images, mosaic
from .plots import figure_files, headline, write_figures
from .style import (
    BLUE,
    CLASS_COLOURS,
    DRAWING,
    FORMATS,
    MARKERS,
    ORANGE,
    SIGNED,
    new_figure,
    render,
)

__all__ = [
    "BLUE",
    "CLASS_COLOURS",
    "DRAWING",
    "FORMATS",
    "MARKERS",
    "ORANGE",
    "SIGNED",
    "draw_boundary",
    "draw_class_images",
    "draw_losses",
    "figure_files",
    "headline",
    "mosaic",
    "new_figure",
    "render",
    "write_figures",
]
