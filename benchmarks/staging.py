"""Simulated photographs of handwriting: school paper, hands, pens, desks and rooms."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageChops, ImageDraw, ImageFilter
from scipy import ndimage

from nn_core.handwriting.pictures import Stroke

Digit = Sequence[Stroke]
Scene = Callable[[Sequence[Digit], Generator], Image.Image]

WIDTH, HEIGHT = 900, 1200  # of a sheet
INKS = [(30, 45, 140), (25, 25, 30), (170, 35, 40), (20, 90, 60)]
SKINS = [(225, 180, 150), (190, 135, 105), (110, 70, 50)]


def clouds(size: tuple[int, int], cells: int, random: Generator) -> np.ndarray:
    """Smooth noise, of about unit spread."""
    coarse = Image.fromarray(random.standard_normal((cells, cells), np.float32))
    return np.asarray(coarse.resize(size, Image.Resampling.BICUBIC))


def any_colour(random: Generator, most: int = 200) -> tuple[int, ...]:
    return tuple(int(part) for part in random.integers(15, most) + random.integers(-15, 35, 3))


def blank_sheet(ruling: str, random: Generator) -> Image.Image:
    sheet = Image.new("RGB", (WIDTH, HEIGHT), (245, 243, int(random.integers(225, 246))))
    draw, gap = (
        ImageDraw.Draw(sheet),
        int(random.integers(28, 60) * (1 + 0.6 * (ruling == "rules"))),
    )
    shade, width = int(random.integers(135, 205)), int(random.integers(1, 4))
    colour = (shade, shade + 15, shade + 40)
    if ruling:
        for y in range(int(random.integers(gap)), HEIGHT, gap):
            draw.line([(0, y), (WIDTH, y)], colour, width)
    if ruling == "squares":
        for x in range(int(random.integers(gap)), WIDTH, gap):
            draw.line([(x, 0), (x, HEIGHT)], colour, width)
    if ruling and random.random() < 0.6:
        x = int(random.integers(90, 200))
        draw.line([(x, 0), (x, HEIGHT)], (215, 90, 95), width + 1)
    return sheet


def write(
    sheet: Image.Image,
    digits: Sequence[Digit],
    places: Sequence[tuple[float, float, float]],
    width: float,
    is_pencil: bool,
    random: Generator,
) -> None:
    """Each place is a middle and a height. The pen's pressure varies."""
    mask = Image.new("L", (2 * WIDTH, 2 * HEIGHT))
    draw = ImageDraw.Draw(mask)
    for strokes, (x, y, height) in zip(digits, places, strict=True):
        points = np.concatenate(strokes)
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        for stroke in strokes:
            line = 2 * ((stroke - middle) * height / np.ptp(points, axis=0).max() + (x, y))
            draw.line([tuple(point) for point in line], 255, round(2 * width), "curve")
    pressure = 0.9 + 0.1 * clouds(sheet.size, 40, random)
    if is_pencil:
        pressure *= random.uniform(0.6, 0.95) + 0.12 * clouds(sheet.size, 500, random)
    cover = Image.fromarray((np.asarray(mask.reduce(2)) * pressure.clip(0, 1)).astype(np.uint8))
    ink = Image.new("RGB", sheet.size, (85, 85, 90) if is_pencil else INKS[random.integers(4)])
    sheet.paste(ImageChops.multiply(sheet, ink), mask=cover)


def lay_pen(sheet: Image.Image, random: Generator) -> None:
    """With a shadow, a shine and a point."""
    side = random.choice([-1, 1])
    top = np.array([450 + side * random.uniform(220, 330), random.uniform(100, 400)])
    down = np.array([side * random.uniform(-10, 150), random.uniform(450, 750)])
    width, draw = int(random.integers(22, 45)), ImageDraw.Draw(sheet)
    draw.line([*(top + 10), *(top + down + 10)], (180, 178, 172), width)
    draw.line([*top, *(top + down)], any_colour(random, 110), width)
    end, half = top + down, (width / 2, 0)
    draw.polygon([*(end - half), *(end + half), *(end + down / 10)], (120, 120, 120))
    if random.random() < 0.5:
        draw.line([*(top + down / 10), *(end - down / 10)], (215, 215, 220), width // 7)


def hold(sheet: Image.Image, random: Generator) -> None:
    draw, skin = ImageDraw.Draw(sheet), SKINS[random.integers(3)]
    for edge in (0, WIDTH):
        y, reach, half = random.uniform(400, 1000), random.uniform(110, 210), random.uniform(35, 65)
        draw.ellipse([edge - reach, y - half + 9, edge + reach, y + half + 9], (170, 165, 160))
        draw.ellipse([edge - reach, y - half, edge + reach, y + half], skin)


def desk(size: tuple[int, int], random: Generator) -> Image.Image:
    grain = Image.fromarray(random.standard_normal((200, 8), np.float32)).resize(size)
    wood = (1 + random.uniform(0, 0.15) * np.asarray(grain))[..., None] * any_colour(random)
    return Image.fromarray(wood.clip(0, 255).astype(np.uint8))


def room(size: tuple[int, int], random: Generator) -> Image.Image:
    """Furniture, shelves and a person."""
    image = Image.new("RGB", size, any_colour(random, 220))
    draw = ImageDraw.Draw(image)
    for _ in range(random.integers(3, 14)):
        corner = random.uniform(-50, size)
        box = [*corner, *(corner + random.uniform(8, 300, 2))]
        draw.rectangle(box, any_colour(random), any_colour(random), int(random.integers(6)))
    x, y = size[0] * random.choice([0.2, 0.8]), size[1] * 0.3
    draw.ellipse([x - 170, y + 80, x + 170, y + 700], any_colour(random, 120))
    draw.ellipse([x - 75, y - 100, x + 75, y + 100], SKINS[random.integers(3)])
    draw.chord([x - 80, y - 115, x + 80, y + 30], 180, 360, (40, 28, 22))
    for eye in (x - 30, x + 30):
        draw.ellipse([eye - 12, y - 12, eye + 12, y], (35, 25, 25))
    draw.arc([x - 30, y + 30, x + 30, y + 60], 10, 170, (120, 50, 50), 5)
    return image.filter(ImageFilter.GaussianBlur(random.uniform(0.5, 2.5)))


def shoot(sheet: Image.Image, behind: Image.Image, fill: float, random: Generator) -> Image.Image:
    """Askew, bent, unevenly lit, soft and grainy. The sheet takes `fill` of the height."""
    width, height = behind.size
    down, across = np.mgrid[:height, :width].astype(np.float32)
    x, y = (across - width / 2) / height, (down - height / 2) / height
    turn, (lean, tilt), bend = (
        random.normal(0, 0.06),
        random.normal(0, 0.08, 2),
        random.normal(0, 0.02),
    )
    scale = HEIGHT / fill / (1 + lean * x + tilt * y)
    source = [
        HEIGHT / 2 + scale * (y - turn * x + bend * x**2),
        WIDTH / 2 + scale * (x + turn * y),
    ]
    soft = sheet.convert("L").filter(ImageFilter.GaussianBlur(0.4 * HEIGHT / fill / height))
    seen = ndimage.map_coordinates(np.asarray(soft, np.float32), source, order=1, cval=-1)
    scene = np.where(seen < 0, np.asarray(behind.convert("L")), seen)
    along = x * np.cos(angle := random.uniform(0, 7)) + y * np.sin(angle)
    light = random.uniform(0.65, 0.9) + 0.25 * along + 0.025 * clouds(behind.size, 5, random)
    if random.random() < 0.4:  # the shadow of a phone
        light *= 0.85 + 0.15 * np.tanh(random.uniform(10, 60) * (along - random.uniform(-0.3, 0.3)))
    scene = ndimage.gaussian_filter(scene * light, random.uniform(0.4, 1.1))
    scene += random.uniform(1, 5) * random.standard_normal(scene.shape, np.float32)
    return Image.fromarray(scene.clip(0, 255).astype(np.uint8))


def school(
    digits: Sequence[Digit], random: Generator, ruling: str = "", extra: str = ""
) -> Image.Image:
    """One digit, or none."""
    is_held = extra in ("thumbs", "room")
    sheet = blank_sheet(random.choice(["", "", "rules", "squares"]) if extra else ruling, random)
    height = random.uniform(280, 520) if is_held else random.uniform(90, 320)
    places = [(random.uniform(430, 480), random.uniform(480, 720), height)] * len(digits)
    width = random.uniform(6, 20) if is_held else random.uniform(2.5, 6)
    write(sheet, digits, places, width, bool(ruling and random.random() < 0.6), random)
    if is_held:
        hold(sheet, random)
        behind = (room if extra == "room" else desk)((960, 540), random)
        return shoot(sheet, behind, random.uniform(0.55, 0.95), random)
    if extra == "pen":
        lay_pen(sheet, random)
    return shoot(sheet, desk((675, 900), random), random.uniform(0.85, 1.4), random)


def page(digits: Sequence[Digit], random: Generator, ruling: str = "") -> Image.Image:
    """Digits in uneven rows."""
    sheet, columns = blank_sheet(ruling, random), int(random.choice([4, 5, 10]))
    step = 660 / columns
    height = min(step * random.uniform(0.55, 0.85), 100)
    leading = height * random.uniform(1.5, 2)
    places = [
        (
            140 + step * (index % columns + 0.5 + random.normal(0, 0.04)),
            230 + leading * (index // columns) + height * random.normal(0, 0.08),
            height * random.uniform(0.85, 1.15),
        )
        for index in range(len(digits))
    ]
    write(sheet, digits, places, height * random.uniform(0.035, 0.09), False, random)
    return shoot(sheet, desk((1050, 1400), random), random.uniform(0.8, 1.1), random)


# Each with the number of digits that it takes.
SCENES: dict[str, tuple[Scene, int]] = {
    "ruled": (partial(school, ruling="rules"), 1),
    "squared": (partial(school, ruling="squares"), 1),
    "a pen beside": (partial(school, extra="pen"), 1),
    "thumbs": (partial(school, extra="thumbs"), 1),
    "held up in a room": (partial(school, extra="room"), 1),
    "no digit, ruled": (partial(school, ruling="rules"), 0),
    "no digit, squared": (partial(school, ruling="squares"), 0),
    "no digit, held up": (partial(school, extra="room"), 0),
    "sheet of 20": (page, 20),
    "sheet of 20, squared": (partial(page, ruling="squares"), 20),
}
