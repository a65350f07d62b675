"""Record the pictures on the lessons' cards: `python -m scripts.lesson_cards`.

Each picture is a row of panels, whose numbers come from the lesson's own runs. They are saved in
static/lessons/cards/, so the list trains nothing. static/charts/lesson-card.js draws them.
"""

import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nn_core import fit, load_dataset
from nn_core.arrays import Array
from nn_core.config import Config
from nn_core.lessons.measures import shifted
from nn_core.lessons.reading import CARDS, FOLDER, read_lesson
from nn_core.live.running.scenes import Scenery, flat_weights, quantise
from nn_core.losses import softmax
from nn_core.network import Network, forward
from nn_core.runs.anatomy import gradient_sizes
from nn_core.training import begin, train

Panel = dict[str, Any]
Card = tuple[str, list[Panel]]  # its text alternative, and its panels

MOST_POINTS = 110
SIDE = 25  # of a landscape's grid


def panel(kind: str, caption: str, width: float = 1, **content: Any) -> Panel:
    """`width` is its share of the row."""
    return {"kind": kind, "caption": caption, "width": width, **content}


def start_of(config: Config) -> Network:
    return begin(config, load_dataset(config)).network


def boundary(caption: str, config: Config, is_trained: bool = True, **more: Any) -> Panel:
    """The training points, and unless the network is left untrained, its answers."""
    network = fit(config).network if is_trained else start_of(config)
    scene, arrays = Scenery(load_dataset(config)).scene(config)
    needed = ("kind", "classes", "plane", "activationFacts", "lossFacts")
    scene = {name: scene[name] for name in needed} | {"sizes": network.sizes}
    points = arrays["points"][arrays["points"][:, 3] == 1][:MOST_POINTS, :3]
    more |= {"weights": flat_weights(network)} if is_trained else {}
    return panel("boundary", caption, scene=scene, points=points.round(2), **more)


def diagram(caption: str, network: Network, **more: Any) -> Panel:
    return panel("diagram", caption, sizes=network.sizes, weights=flat_weights(network), **more)


def path_of(config: Config) -> Array:
    """A line's weight and bias after each step."""
    return np.array([flat_weights(each.network) for each in train(config, load_dataset(config))])


def line_loss(config: Config, weights: Array, biases: Array) -> Array:
    data = load_dataset(config)
    errors = weights[..., None] * data.x_train[:, 0] + biases[..., None] - data.y_train.ravel()
    return (errors**2).mean(axis=-1) / 2


def landscape(caption: str, configs: Sequence[Config]) -> Panel:
    paths = [path_of(config) for config in configs]
    low, high = np.vstack(paths).min(axis=0), np.vstack(paths).max(axis=0)
    low, high = low - (high - low) * (0.1, 0.12), high + (high - low) * (0.3, 0.3)
    grid = np.meshgrid(np.linspace(low[0], high[0], SIDE), np.linspace(high[1], low[1], SIDE))
    heights = line_loss(configs[0], *grid)
    bounds = low[0], high[0], low[1], high[1]
    return panel("landscape", caption, heights=heights.ravel(), bounds=bounds, paths=paths)


def steps_in_bowl(caption: str, config: Config, reach: float) -> Panel:
    """The loss against the weight alone, with the bias at its best, and the run's first steps."""
    data = load_dataset(config)
    weight, bias = np.polyfit(data.x_train[:, 0], data.y_train.ravel(), 1)
    start = ((0, 1, 1, 1, round(weight - reach, 2)), (0, 1, 0, 1, round(bias, 2)))
    path, across = path_of(config.replace(hand=start, steps=4)), weight + np.linspace(-2, 2, 31)
    bowl = np.column_stack([across, line_loss(config, across, np.full(31, bias))])
    steps = np.column_stack([path[:, 0], line_loss(config, *path.T)])
    return panel("steps", caption, bowl=bowl, steps=steps)


def images(caption: str, pixels: Array, side: int = 28, **more: Any) -> Panel:
    """Digits have unsigned pixels. Anything else is drawn in orange and blue."""
    is_signed = pixels.dtype != np.uint8
    pixels = quantise(pixels, saturate=side > 5)[0] if is_signed else pixels
    return panel("images", caption, pixels=pixels.ravel(), side=side, isSigned=is_signed, **more)


def neuron(config: Config) -> Card:
    labels = ["x₁", "x₂", "+ b", "w₁", "w₂"]  # of the nodes, then of the connections
    one = diagram("One neuron", fit(config).network, labels=labels)
    return "A neuron with two inputs, and the line that it draws.", [
        one,
        boundary("Its line", config),
    ]


def line(config: Config) -> Card:
    return "A straight line fails to cut out a ring's middle, and a bent one succeeds.", [
        boundary("No hidden nodes", config),
        boundary("8 hidden nodes", config.replace(hidden=(8,))),
    ]


def hidden_nodes(config: Config) -> Card:
    return "The same network separates two moons from one start, and not from another.", [
        boundary("One start", config),
        boundary("Another", config.replace(seed=1)),
    ]


def xor_by_hand(config: Config) -> Card:
    return "Points whose opposite corners match, and a network that is half connected.", [
        boundary("The pattern", config, is_trained=False),
        diagram("Your network", start_of(config)),
    ]


def any_curve(config: Config) -> Card:
    wave = boundary("Each thin line is one node", config.replace(hidden=(4,)))
    return "Four smooth steps add up to a wave.", [wave]


def downhill(config: Config) -> Card:
    starts = [(-1, -1.5), (4, -1), (3.2, 3.2)]
    runs = [config.replace(hand=((0, 1, 1, 1, w), (0, 1, 0, 1, b))) for w, b in starts]
    picture = landscape("Paths down the loss", [run.replace(learning_rate=0.3) for run in runs])
    return "Three paths cross the contours of a bowl, and meet at its bottom.", [picture]


def learning_rate(config: Config) -> Card:
    return "Small steps creep down a bowl, and large steps bounce up its sides.", [
        steps_in_bowl("Too small", config.replace(learning_rate=0.08), 1.85),
        steps_in_bowl("Too large", config.replace(learning_rate=2.2), 0.7),
    ]


def momentum(config: Config) -> Card:
    runs = [config.replace(optimizer=name) for name in ("sgd", "momentum", "adam")]
    picture = landscape("Three optimizers, one start", runs)
    return "Three optimizers take different paths along a narrow valley.", [picture]


def backpropagation(config: Config) -> Card:
    network = start_of(config.replace(hidden=(3, 3), hand=(), init="large"))
    picture = diagram("The error flows backwards", network, isBackward=True)
    return "Arrows lead from a network's output back to its inputs.", [picture]


def initialization(config: Config) -> Card:
    small = config.replace(hidden=(4,))
    starts = {"All zero": "zeros", "Random": "mixed", "Too large": "large"}
    panels = [diagram(text, start_of(small.replace(init=init))) for text, init in starts.items()]
    return "One network with zero, random and large initial weights.", panels


def vanishing_gradients(config: Config) -> Card:
    data, network = load_dataset(config), start_of(config)
    values, targets = forward(network, data.x_train), data.targets(data.y_train, config.loss)
    sizes = np.log10(gradient_sizes(network, values, targets, config.loss))
    labels = [*"123456", "out"]
    bars = panel("bars", "Gradient by layer (log scale)", values=sizes - sizes.min() + 0.2)
    return "Bars shrink from the output layer to the first.", [bars | {"labels": labels}]


def depth(config: Config) -> Card:
    deep = config.replace(batch_norm=True)
    return "A network of six hidden layers, and the spiral that it learns.", [
        diagram("Six hidden layers", fit(deep).network, width=1.25),
        boundary("What they draw", deep),
    ]


def overfitting(config: Config) -> Card:
    return "A boundary that bends around stray points, and a smooth one.", [
        boundary("Overfitted", config),
        boundary("Regularised", config.replace(l2=0.01)),
    ]


def unseen_test(config: Config) -> Card:
    scores = [fit(config.replace(seed=seed)).final.validation_accuracy for seed in range(20)]
    bars = panel("bars", "Validation accuracy of 20 seeds", values=scores, marksBest=True)
    return "Twenty bars of different heights, with the tallest picked out.", [bars]


def dropout(config: Config) -> Card:
    network = start_of(config.replace(hidden=(4, 4), init="large", loss="sigmoid"))
    return "A diagram of one network, with different nodes switched off for two examples.", [
        diagram("One example", network, off=["1:1", "1:3", "2:2", "2:3"]),
        diagram("The next", network, off=["1:2", "1:3", "2:1", "2:4"]),
    ]


def softmax_card(config: Config) -> Card:
    data = load_dataset(config)
    odds = softmax(forward(fit(config).network, data.inputs(data.x_validation[:50]))[-1])
    at = int(np.abs(odds.max(axis=1) - 0.55).argmin())  # a digit that it is unsure of
    return "A handwritten digit, and the probability given to each of the ten digits.", [
        images("A digit", data.x_validation[at], width=0.55),
        panel("bars", "Probabilities", values=odds[at], labels=[*"0123456789"], marksBest=True),
    ]


def weight_images(config: Config) -> Card:
    weights = fit(config.replace(l2=0.01)).network.weights[0].T
    panels = [images(f"Weights: {digit}", weights[digit]) for digit in (0, 1, 3)]
    return "The weights for 0, 1 and 3, drawn as images that resemble those digits.", panels


def input_scale(config: Config) -> Card:
    digit = load_dataset(config).x_validation[0].reshape(28, 28)
    patches = np.lib.stride_tricks.sliding_window_view(digit, (3, 3)).reshape(-1, 9)
    patch = max(patches, key=lambda pixels: len(set(pixels // 26)))  # the most shades
    return "The same nine pixels, as numbers up to 1 and as numbers up to 255.", [
        images("0 to 1", patch, 3, labels=[f"{pixel / 255:.1f}" for pixel in patch]),
        images("0 to 255", patch, 3, labels=list(map(str, patch))),
    ]


def your_own_digit(config: Config) -> Card:
    data, network = load_dataset(config), fit(config).network
    ones = data.x_validation[data.y_validation == 1][:20]
    digit = min(ones, key=lambda one: one.reshape(28, 28).any(axis=0).sum())[None]  # most upright
    pair = np.vstack([digit, shifted(digit)])
    answers = forward(network, data.inputs(pair))[-1].argmax(axis=1)
    panels = [
        images(f"Read as {n}", each, centreLine=True) for n, each in zip(answers, pair, strict=True)
    ]
    return "A centred 1 is read correctly, and the same 1 is misread when shifted.", panels


def convolutions(config: Config) -> Card:
    data = load_dataset(config)
    digit = data.x_validation[data.y_validation == 2][0]
    filters = fit(config).network.weights[0].T
    windows = np.lib.stride_tricks.sliding_window_view(digit.reshape(28, 28), (5, 5))
    edges = min(filters, key=lambda weights: abs(weights.sum()) / np.abs(weights).sum())
    return "A digit, a filter, and the feature map that the filter makes of the digit.", [
        images("Image", digit),
        images("Filter", edges, 5, width=0.55),
        images("Feature map", windows.reshape(-1, 25) @ edges, 24),
    ]


def rare_class(config: Config) -> Card:
    few = config.replace(rare_share=0.05)  # so that the points drawn include some of the rare class
    return "A boundary that gives the rare class little room, and one that gives it more.", [
        boundary("Rare class missed", few),
        boundary("With class weights", few.replace(class_weights="balanced")),
    ]


def background(config: Config) -> Card:
    data = load_dataset(config)
    rings, crosses = (data.x_train[data.y_train == label] for label in (0, 1))
    unusual = data.x_validation[data.y_validation == 0].astype(int)
    on_grass = np.abs(unusual - crosses.mean(axis=0)).sum(axis=1).argmin()
    scene = {"channels": data.channels, "isPictures": True}
    return "A ring against the sky, a cross on grass, and then a ring on grass.", [
        images("Ring", rings[0], scene=scene),
        images("Cross", crosses[0], scene=scene),
        images("And this?", unusual[on_grass].astype(np.uint8), scene=scene),
    ]


MAKERS: dict[str, Callable[[Config], Card]] = {
    maker.__name__.removesuffix("_card").replace("_", "-"): maker
    for maker in (
        *(neuron, line, hidden_nodes, xor_by_hand, any_curve),
        *(downhill, learning_rate, momentum, backpropagation),
        *(initialization, vanishing_gradients, depth),
        *(overfitting, unseen_test, dropout),
        *(softmax_card, weight_images, input_scale, your_own_digit, convolutions),
        *(rare_class, background),
    )
}


def recorded(name: str) -> str:
    """One lesson's card as JSON, with four significant digits."""
    about, panels = MAKERS[name](read_lesson(next(FOLDER.glob(f"*[0-9]-{name}.toml"))).config)
    text = json.dumps({"about": about, "panels": panels}, default=lambda array: array.tolist())
    rounded = json.loads(text, parse_float=lambda number: float(f"{float(number):.4g}"))
    return json.dumps(rounded, separators=(",", ":"), ensure_ascii=False) + "\n"


if __name__ == "__main__":
    for card in MAKERS:
        (CARDS / f"{card}.json").write_text(recorded(card), "utf-8")
