"""Every figure that is saved or printed, drawn with matplotlib."""

from .plots import (
    BLUE,
    CLASS_COLOURS,
    DRAWING,
    FORMATS,
    MARKERS,
    ORANGE,
    SIGNED,
    draw_boundary,
    draw_class_images,
    draw_losses,
    figure_files,
    headline,
    mosaic,
    new_figure,
    render,
    write_figures,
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
