"""How well a model reads real pen strokes, at three pen widths and in many forms of picture.

    python -m benchmarks.handwriting PEN_DIGITS.json [--model MODEL.npz]

The file lists {"label": 7, "strokes": [[[x, y], ...], ...]} in a 500×500 box. Every picture is
encoded as a real file, then read as `glassnet predict` reads it.
"""

import argparse
import io
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from PIL import ExifTags, Image, ImageFilter, ImageOps
from threadpoolctl import threadpool_limits

from nn_core.handwriting.finding import find_digits
from nn_core.handwriting.normalising import prepare_ink
from nn_core.handwriting.pictures import Stroke, draw_strokes, read_picture
from nn_core.handwriting.shipped import shipped_model
from nn_core.model import Model, load_model

DEVELOPMENT = 300  # the first digits of the file, which may be looked at; the rest are held out

Form = Callable[[Sequence[Stroke], Generator], bytes]


def encoded(image: Image.Image, file_format: str = "PNG", **options: Any) -> bytes:
    file = io.BytesIO()
    image.save(file, file_format, compress_level=1, **options)
    return file.getvalue()


def drawn(strokes: Sequence[Stroke], width: float = 15) -> Image.Image:
    return draw_strokes(strokes, 500, width)


def transparent(strokes: Sequence[Stroke], colour: str) -> bytes:
    image = Image.new("RGBA", (500, 500), colour)
    image.putalpha(ImageOps.invert(drawn(strokes)))
    return encoded(image)


def sideways(strokes: Sequence[Stroke], random: Generator) -> bytes:
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return encoded(drawn(strokes).rotate(90), "JPEG", exif=exif)


def sixteen_bit(strokes: Sequence[Stroke], random: Generator) -> bytes:
    return encoded(Image.fromarray(np.asarray(drawn(strokes), np.uint16) * 200 + 5000))


def placed(digit: Image.Image, size: tuple[int, int], random: Generator) -> Image.Image:
    sheet = Image.new("L", size, 255)
    left, top = (int(random.integers(room + 1)) for room in np.subtract(size, digit.size))
    sheet.paste(digit, (left, top))
    return sheet


def photographed(sheet: Image.Image, random: Generator, shadow: bool = False) -> Image.Image:
    """Blue pen on grey paper, a little blurred and grainy, lit twice as well on one side."""
    paper = np.asarray(
        ImageOps.colorize(sheet.filter(ImageFilter.BoxBlur(1)), "#283c96", "#b9b7b2")
    )
    down, across = np.ogrid[-1 : 1 : sheet.height * 1j, -1 : 1 : sheet.width * 1j]
    angle = random.uniform(0, 2 * np.pi)
    along = np.cos(angle) * across + np.sin(angle) * down
    light = 0.85 + 0.22 * along - 0.06 * (down**2 + across**2)
    if shadow:
        light *= 0.8 + 0.2 * np.tanh(40 * (along - random.uniform(-0.3, 0.3)))
    grain = 5 * random.standard_normal((*light.shape, 1), np.float32)
    lit = paper * light[..., None].astype(np.float32) + grain
    return Image.fromarray(lit.clip(0, 255).astype(np.uint8))


def photograph(strokes: Sequence[Stroke], random: Generator, shadow: bool = False) -> Image.Image:
    return photographed(placed(drawn(strokes, 6), (800, 600), random), random, shadow)


def on_desk(strokes: Sequence[Stroke], random: Generator) -> bytes:
    desk = Image.new("RGB", (960, 760), "#46321e")
    desk.paste(photograph(strokes, random), (80, 80))
    turned = desk.rotate(random.uniform(-6, 6), Image.Resampling.BILINEAR, fillcolor="#46321e")
    return encoded(turned, "JPEG")


def twelve_megapixels(strokes: Sequence[Stroke], random: Generator) -> bytes:
    sheet = placed(drawn(strokes, 4), (1000, 750), random)
    return encoded(photographed(sheet, random).resize((4000, 3000), Image.Resampling.BOX), "JPEG")


def close_crop(strokes: Sequence[Stroke], random: Generator) -> bytes:
    image = drawn(strokes)
    return encoded(image.crop(ImageOps.invert(image).getbbox()))


FORMS: dict[str, Form] = {
    "pen width 6": lambda strokes, _: encoded(drawn(strokes, 6)),
    "pen width 15": lambda strokes, _: encoded(drawn(strokes)),
    "pen width 30": lambda strokes, _: encoded(drawn(strokes, 30)),
    "thin, width 2": lambda strokes, _: encoded(drawn(strokes, 2)),
    "thick, width 40": lambda strokes, _: encoded(drawn(strokes, 40)),
    "JPEG": lambda strokes, _: encoded(drawn(strokes), "JPEG", quality=40),
    "WebP": lambda strokes, _: encoded(drawn(strokes), "WEBP", method=0),
    "BMP": lambda strokes, _: encoded(drawn(strokes).convert("RGB"), "BMP"),
    "light on dark": lambda strokes, _: encoded(ImageOps.colorize(drawn(strokes), "#eee", "#243")),
    "transparent, black ink": lambda strokes, _: transparent(strokes, "black"),
    "transparent, white ink": lambda strokes, _: transparent(strokes, "white"),
    "EXIF rotation": sideways,
    "16-bit": sixteen_bit,
    "palette": lambda strokes, _: encoded(
        ImageOps.colorize(drawn(strokes), "red", "ivory").convert("P", dither=Image.Dither.NONE)
    ),
    "small, off-centre": lambda strokes, random: encoded(
        placed(drawn(strokes).reduce(5), (800, 600), random)
    ),
    "cropped to the ink": close_crop,
    "blue pen, uneven light": lambda strokes, random: encoded(photograph(strokes, random), "JPEG"),
    "the same, with a shadow": lambda strokes, random: encoded(
        photograph(strokes, random, shadow=True), "JPEG"
    ),
    "the same, on a desk": on_desk,
    "the same, 12 megapixels": twelve_megapixels,
}


def read(model: Model, content: bytes) -> int | None:
    try:
        [[digit]] = find_digits(read_picture(io.BytesIO(content)))
    except ValueError:
        return None  # a picture refused, or taken for several digits, is a digit misread
    pixels = prepare_ink(digit.ink).pixels
    return int(model.scores(pixels.reshape(1, -1)).argmax())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("digits", type=Path)
    parser.add_argument("--model", type=Path, help="default: the shipped mnist-conv-best")
    parser.add_argument("--only", default="", help="only the forms whose names hold this text")
    parser.add_argument("--first", type=int, default=0, help="skip this many digits")
    parser.add_argument("--count", type=int, help="read only this many")
    arguments = parser.parse_args()
    model = load_model(arguments.model) if arguments.model else shipped_model("mnist-conv-best")
    digits = json.loads(arguments.digits.read_text())[arguments.first :][: arguments.count]
    held_out = np.arange(len(digits)) + arguments.first >= DEVELOPMENT

    print(f"{'form':<26}{f'all {len(digits):,}':>10}{f'held-out {held_out.sum():,}':>15}")
    for name, form in FORMS.items():
        if arguments.only in name:
            random = np.random.default_rng(0)
            right = np.array(
                [read(model, form(each["strokes"], random)) == each["label"] for each in digits]
            )
            apart = f"{right[held_out].mean():.1%}" if held_out.any() else "-"
            print(f"{name:<26}{right.mean():>10.1%}{apart:>15}", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
