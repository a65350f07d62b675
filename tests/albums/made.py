"""Made-up pictures, and folders of them."""

import io

import numpy as np
from PIL import Image, ImageDraw

CLASSES = ("box", "ring", "wedge")


def photo(name, seed=0, size=(80, 60)):
    """A shape somewhere near the middle of a grainy wall, lit from either side."""
    random = np.random.default_rng([CLASSES.index(name), seed])
    wall = random.uniform(90, 200) + random.normal(0, 6, (size[1], size[0], 3))
    wall += np.linspace(-20, 20, size[0])[:, None] * random.choice([-1, 1])
    image = Image.fromarray(wall.astype(np.uint8))
    x, y = np.array(size) * random.uniform(0.44, 0.56, 2)
    reach, draw = min(size) * random.uniform(0.25, 0.35), ImageDraw.Draw(image)
    box, ink = (x - reach, y - reach, x + reach, y + reach), (70, 20, 10)
    if name == "wedge":
        draw.polygon([(x, box[1]), box[2:], (box[0], box[3])], fill=ink)
    else:
        (draw.ellipse if name == "ring" else draw.rectangle)(
            box, outline=ink, width=min(size) // 12
        )
    return image


def saved(image, form="PNG", **options):
    image.save(content := io.BytesIO(), form, **options)
    return content.getvalue()


def files_of(count, first=0):
    numbers = range(first, first + count)
    return {f"{name}/{n:03}.png": saved(photo(name, n)) for name in CLASSES for n in numbers}


def written(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder
