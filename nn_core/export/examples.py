"""The part of a script that makes a built-in data set: x_train, y_train, x_test and y_test."""

import io
import zipfile
from textwrap import dedent, indent

import numpy as np

from ..arrays import IN_BROWSER
from ..config import SURFACES, Config
from ..datasets import load_dataset, mnist, one_input
from ..datasets.patterns import imbalanced_labels, points_for
from ..datasets.splitting import is_stratified, validation_count
from .code import Code, stream, write_finder
from .copying import call, copy_function

_ALL_IMAGES = 60_000

FORMULAS = {
    "x1": "x1",
    "x2": "x2",
    "x1_squared": "x1**2",
    "x2_squared": "x2**2",
    "x1_x2": "x1 * x2",
    "sin_x1": "np.sin(x1)",
    "sin_x2": "np.sin(x2)",
}

_PATTERNS = {
    "moons": """
        points, y = make_moons(POINTS, noise=NOISE, random_state=random.integers(2**32))
        """,
    "circles": """
        state = random.integers(2**32)
        points, y = make_circles(POINTS, noise=NOISE, factor=0.45, random_state=state)
        points = 2.2 * points
        """,
    "blobs": """
        angles = np.pi / 4 + 2 * np.pi * np.arange(len(CLASSES)) / len(CLASSES)
        centres = 1.8 * np.column_stack([np.cos(angles), np.sin(angles)])
        state = random.integers(2**32)
        points, y = make_blobs(POINTS, centers=centres, cluster_std=2 * NOISE, random_state=state)
        """,
    "xor": """
        points = random.uniform(0.2, 2.6, (POINTS, 2)) * random.choice([-1, 1], (POINTS, 2))
        y = (points[:, 0] * points[:, 1] < 0).astype(int)  # 1 where the signs differ
        points += random.normal(0, 2 * NOISE, points.shape)
        """,
    "spiral": """
        y = np.arange(POINTS) % 2
        along = np.sqrt(random.uniform(0.01, 1, POINTS))  # how far along its arm each point lies
        angles = 3.5 * np.pi * along + np.pi * y
        points = 2.7 * along[:, None] * np.column_stack([np.sin(angles), np.cos(angles)])
        points += random.normal(0, NOISE, points.shape)
        """,
    "slope": """
        points = random.uniform(-2.8, 2.8, (POINTS, 2))
        y = points.sum(axis=1) / 5 + random.normal(0, NOISE, POINTS)
        """,
    "hills": """
        points = random.uniform(-2.8, 2.8, (POINTS, 2))
        y = np.cos(1.5 * points[:, 0]) * np.sin(points[:, 1]) + random.normal(0, NOISE, POINTS)
        """,
}


def write_held_out(code: Code, config: Config, rows: int, labels: str = "") -> None:
    """Set `held`, which marks the training rows that are held out for validation.

    `labels` is the expression for those rows' classes, if they have any.
    """
    code.add(f"lots = {stream(config.data_seed, 'validation')}.random({rows})")
    if not (labels and is_stratified(config)):
        count = validation_count(rows, config)
        return code.add(f"held = lots.argsort().argsort() < {count}  # the validation set")
    code.add(f"""
        held = np.zeros(len(lots), bool)  # the validation set, with each class in proportion
        for label in range(len(CLASSES)):
            members = np.flatnonzero({labels} == label)
            size = min(max(round(len(members) * {config.validation_share}), 1), len(members) - 1)
            held[members] = lots[members].argsort().argsort() < size
        """)


def _write_parts(code: Code, config: Config) -> None:
    code.add(
        "x_train, y_train, x_test, y_test = x[training], y[training], x[~training], y[~training]"
    )
    if config.validation_share:
        data = load_dataset(config)
        write_held_out(code, config, len(data.y_train) + len(data.y_validation), "y_train")
        code.add("x_validation, y_validation = x_train[held], y_train[held]")
        code.add("x_train, y_train = x_train[~held], y_train[~held]")


def _write_recipe(code: Code, config: Config) -> None:
    training = round(config.points * config.train_share)
    code.add(f"POINTS, TRAINING, NOISE = {config.points}, {training}, {config.noise}")
    code.add(f"random = {stream(config.data_seed, 'data')}")
    code.add("training = np.arange(POINTS) < TRAINING  # the rest are the test set")


def write_curve(code: Code, config: Config) -> None:
    _write_recipe(code, config)
    height = call(code, getattr(one_input, config.dataset), "places")
    centre, spread = one_input.scaling(config)
    scaled = f"((places - {centre}) / {spread})" if config.scaled else "places"
    code.add(f"""
        places = random.uniform(0, {one_input.WIDTH}, POINTS)
        y = ({height} + random.normal(0, NOISE, POINTS)).astype(np.float32)
        x = {scaled}.astype(np.float32)[:, None]
        """)
    _write_parts(code, config)


def images_name(config: Config) -> str:
    """Such as mnist-digits.npz, since "mnist.npz" is what people call their model."""
    return f"{config.dataset}-{config.source.target}s.npz"


def images_file(config: Config) -> bytes:
    """What that file holds. A browser has the images only in parts, so it packs them again."""
    path, shape = config.source.file, config.source.shape
    assert path
    if not IN_BROWSER:
        return path.read_bytes()
    everything = Config(dataset=config.dataset, train_size=_ALL_IMAGES)
    x_train, y_train, x_test, y_test = map(np.asarray, mnist.images(path, everything))
    arrays = {"x_train": x_train.reshape(-1, *shape), "y_train": y_train}
    arrays |= {"x_test": x_test.reshape(-1, *shape), "y_test": y_test}
    content = io.BytesIO()
    # np.savez_compressed would take several times as long, for a file that is little smaller.
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array)
    return content.getvalue()


def write_images(code: Code, config: Config) -> None:
    code.add(f"# {config.source.credit.replace('©', '(c)')}")
    other = "; the mnist.npz of Keras will do too" * (config.dataset == "mnist")
    write_finder(code, images_name(config), f"It comes with this script{other}.")
    code.listing("CLASSES = ", config.source.classes or ())
    scale = " * (1 / 255)" if config.pixels == "unit" else ""
    kept = f"[:{config.train_size}]" if config.train_size < _ALL_IMAGES else ""
    code.add(f"""
        arrays = np.load(path)
        x_train = arrays["x_train"]{kept}.reshape(-1, 784).astype(np.float32){scale}
        x_test = arrays["x_test"].reshape(-1, 784).astype(np.float32){scale}
        y_train, y_test = arrays["y_train"]{kept}, arrays["y_test"]
        """)
    if held := validation_count(config.train_size, config):
        code.add(f"x_validation, y_validation = x_train[-{held}:], y_train[-{held}:]")
        code.add(f"x_train, y_train = x_train[:-{held}], y_train[:-{held}]")


def write_points(code: Code, config: Config) -> None:
    kind = "np.float32" if config.dataset in SURFACES else "int"
    if config.dataset not in SURFACES:
        code.listing("CLASSES = ", map(str, range(config.classes)))
    if config.dataset == "painted":
        code.listing("painted = np.array(", config.added, ")  # x1, x2, class")
        code.add(f"""
            points, y = painted[:, :2], painted[:, 2].astype(int)
            training = np.diff(np.ceil(np.arange(len(y) + 1) * {config.train_share})) > 0
            """)
    else:
        _write_pattern(code, config, kind)
    code.define(f'''
        def features(points):
            """The input features: the numbers that the network is given for each point."""
            x1, x2 = points.T
            return np.stack([{", ".join(FORMULAS[name] for name in config.features)}], axis=1)
        ''')
    code.add("x = features(points).astype(np.float32)")
    _write_parts(code, config)


def _write_pattern(code: Code, config: Config, kind: str) -> None:
    if f"make_{config.dataset}" in _PATTERNS[config.dataset]:
        code.needs(f"from sklearn.datasets import make_{config.dataset}")
    _write_recipe(code, config)
    if config.rare_share:
        body = indent(dedent(_PATTERNS[config.dataset]).lstrip() + "return points, y", "    ")
        code.define(f"def draw():\n{body}")
        labels, points = (copy_function(code, each) for each in (imbalanced_labels, points_for))
        code.add(f"y = {labels}(POINTS, TRAINING, len(CLASSES), {config.rare_share}, random)")
        code.add(f"points = {points}(y, draw)")
    else:
        code.add(_PATTERNS[config.dataset])
    if config.dataset == "moons":
        code.add(
            "points = (points - points[:TRAINING].mean(axis=0)) / "
            "(points[:TRAINING].std(axis=0) + 1e-12)"
        )
    if config.removed:
        code.listing("kept = ~np.isin(np.arange(POINTS), ", config.removed, ")")
        code.add("points, y, training = points[kept], y[kept], training[kept]")
    if config.added:
        code.listing("added = np.array(", config.added, ")  # x1, x2, answer")
        code.add(f"""
            points, y = np.vstack([points, added[:, :2]]), np.append(y, added[:, 2]).astype({kind})
            training = np.append(training, [True] * len(added))
            """)
    elif kind != "int":
        code.add(f"y = y.astype({kind})")
