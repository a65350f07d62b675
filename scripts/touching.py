"""Train the network that tells one digit from two that touch, on MNIST's training digits.

    python -m scripts.touching

The last 10,000 training digits are held out, for `python -m benchmarks.touching` to choose by.
"""

import numpy as np
from numpy.random import Generator
from PIL import Image
from scipy import ndimage
from threadpoolctl import threadpool_limits

from nn_core import fit, load_dataset, preset
from nn_core.arrays import Array
from nn_core.datasets import Dataset
from nn_core.datasets.distortion import distort, distort_photos
from nn_core.datasets.styles import restyle
from nn_core.handwriting.normalising import prepare_ink
from nn_core.handwriting.shipped import TOUCHING
from nn_core.model import Model, save_model

LEARNT_FROM = 50_000
PAIRS = 40_000
HEIGHT = 60  # of a digit, in pixels, while a pair is put together
CONFIG = preset("mnist-conv", conv=(16, 32), distortion=0.4, learning_rate=0.003, steps=8000)


def enlarged(pixels: Array, tall: float = 1, wide: float = 1) -> Array:
    """The ink of a 28×28 digit, from 0 to 1, cropped and stretched."""
    image = Image.fromarray(pixels.reshape(28, 28).astype(np.uint8))
    image = image.crop(image.getbbox())
    size = np.multiply(image.size, (wide, 1)) * tall * HEIGHT / max(image.size)
    return np.asarray(image.resize(np.ceil(size).astype(int).tolist()), np.float32) / 255


def touching(left: Array, right: Array, drop: int, overlap: int) -> Array:
    """Slide one digit's ink up to another's until they meet, and then `overlap` pixels further."""
    height = max(len(left), len(right)) + 2 * abs(drop)
    width = left.shape[1] + right.shape[1]

    def placed(ink: Array, down: int, across: int) -> Array:
        top = (height - len(ink)) // 2 + down
        rest = height - len(ink) - top, width - ink.shape[1] - across
        return np.pad(ink, ((top, rest[0]), (across, rest[1])))

    first, place = placed(left, 0, 0), left.shape[1]
    while place > 0 and np.minimum(first, placed(right, drop, place)).max() < 0.5:
        place -= 1
    return np.maximum(first, placed(right, drop, max(place - overlap, 0)))


def random_pair(digits: Array, random: Generator) -> Array:
    """Two of the digits, touching. One that is mostly hidden under the other does not count."""
    while True:
        wide = random.uniform(0.65, 1.1)
        chosen = digits[random.integers(len(digits), size=2)]
        inks = [enlarged(digit, random.uniform(0.88, 1.12), wide) for digit in chosen]
        pair = touching(*inks, drop=round(random.normal(0, 3)), overlap=random.integers(-1, 10))
        if pair.sum() > sum(map(np.sum, inks)) - 0.45 * min(map(np.sum, inks)):
            return pair


def upright(pixels: Array) -> Array:
    """A digit without its slant, as people write with a mouse."""
    image = pixels.reshape(28, 28)
    spread = np.cov(np.indices(image.shape).reshape(2, -1), aweights=pixels)
    slant = spread[0, 1] / spread[0, 0]
    return ndimage.affine_transform(image, [[1, 0], [slant, 1]], (0, -14 * slant), order=1).ravel()


def main() -> None:
    mnist, random = load_dataset(preset("mnist")), np.random.default_rng(0)
    digits, labels = mnist.x_train[:LEARNT_FROM].astype(np.float32), mnist.y_train[:LEARNT_FROM]
    digits[::2] = [upright(digit) for digit in digits[::2]]
    ones = digits[labels == 1]  # a plain 1 is the easiest digit to overlook beside another
    digits, labels = restyle(digits, labels, 0.3, random)
    digits = distort(digits, 0.8, random, labels)
    singles = (enlarged(digit, wide=random.uniform(0.75, 1.45)) for digit in digits)
    x = [prepare_ink(ink).pixels.ravel() for ink in singles]
    pool = np.concatenate([digits, ones, ones])
    x += [prepare_ink(random_pair(pool, random)).pixels.ravel() for _ in range(PAIRS)]
    x, y = np.stack(x), np.repeat([0, 1], [LEARNT_FROM, PAIRS])
    data = Dataset(x, y, x[:0], y[:0], ("one", "two"), scale=1 / 255, augmentation=distort_photos)
    save_model(Model.from_run(fit(CONFIG, data)), TOUCHING)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
