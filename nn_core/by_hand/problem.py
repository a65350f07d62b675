"""A network, one example, and everything the engine computes when it learns from that example."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from ..activations import ACTIVATIONS
from ..arrays import Array
from ..config import PARTS
from ..datasets import Dataset
from ..losses import LOSSES, ClassWeights, loss_function
from ..network import Gradients, Network, backward, forward
from ..own.checking import known_mistake
from ..refusal import Refusal
from ..runs import Run
from ..schedules import rates_after
from ..training import Rule, class_weights_for, step

NUDGE = 1e-5
FIRST_SHEET = 44  # the first whose six weights all differ, and whose ReLUs outlive the update
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

# (layer, from, to), each counted from 0. A `from` of -1 is the bias.
Weight = tuple[int, int, int]


def _parameter(network: Network | Gradients, weight: Weight) -> tuple[Array, tuple[int, int]]:
    layer, source, node = weight
    return (network.biases if source < 0 else network.weights)[layer], (max(source, 0), node)


def value_of(network: Network | Gradients, weight: Weight) -> float:
    array, place = _parameter(network, weight)
    return float(array[place])


@dataclass(frozen=True, eq=False)
class Problem:
    network: Network  # in float64, so that rounding does not blur the finite differences
    data: Dataset
    row: int  # which training example
    loss: str
    learning_rate: float
    bias: bool = True
    numbers: tuple[tuple[int, ...], ...] = ()  # of each hidden layer's nodes, if some are left out
    class_weights: ClassWeights = ()

    def weights(self, layer: int) -> list[Weight]:
        """The weights and biases of one layer, node by node."""
        inputs, outputs = self.network.weights[layer].shape
        sources = (*range(inputs), *[-1] * self.bias)
        return [(layer, source, node) for node in range(outputs) for source in sources]

    def has(self, weight: Weight) -> bool:
        (layer, source, node), sizes = weight, self.network.sizes
        is_layer = 0 <= layer < len(sizes) - 1
        return is_layer and -self.bias <= source < sizes[layer] and 0 <= node < sizes[layer + 1]

    @cached_property
    def example(self) -> tuple[Array, Array]:
        """The inputs and the targets, each as a batch of one."""
        return self.data.batch(np.array([self.row]), self.loss)

    @cached_property
    def values(self) -> list[Array]:
        return forward(self.network, self.example[0])

    def sums(self, layer: int) -> Array:
        """A layer's weighted sums, before the activation function."""
        cut = Network(
            self.network.weights[: layer + 1], self.network.biases, self.network.activation
        )
        return forward(cut, self.example[0])[-1][0]

    def slopes(self, layer: int) -> Array:
        """The activation function's derivative at each node of a hidden layer."""
        return ACTIVATIONS[self.network.activation].slope_at(self.sums(layer))

    @property
    def class_weight(self) -> float | None:
        """The weight of this example's class, if the run has class weights."""
        return self.class_weights[self.data.y_train[self.row]] if self.class_weights else None

    @cached_property
    def _measured(self) -> tuple[Array, Array]:
        return loss_function(self.loss, self.class_weights)(self.values[-1], self.example[1])

    @cached_property
    def loss_value(self) -> float:
        return float(self._measured[0])

    @cached_property
    def gradients(self) -> Gradients:
        return backward(self.network, self.values, self._measured[1])

    @cached_property
    def updated(self) -> "Problem":
        """The same example after the engine's own training step, with no penalty."""
        rule = Rule(self.loss, bias=self.bias, class_weights=self.class_weights)
        network, _, _ = step(self.network, *self.example, self.learning_rate, rule=rule)
        return replace(self, network=network)

    @cached_property
    def own_parts(self) -> dict[str, str]:
        """The names of the user's own parts that it uses, by kind."""
        names = {"activation": self.network.activation} if len(self.network.weights) > 1 else {}
        return {k: name for k, name in (names | {"loss": self.loss}).items() if PARTS[k][name].own}

    @cached_property
    def mistake(self) -> str:
        """What is wrong with the slope of one of those, or "" if nothing is."""
        found = (known_mistake(*part, len(self.data.classes)) for part in self.own_parts.items())
        return next(filter(None, found), "")

    def with_weight(self, weight: Weight, value: float) -> "Problem":
        network = self.network.copy()
        array, place = _parameter(network, weight)
        array[place] = value
        return replace(self, network=network)

    def _nudged(self, weight: Weight) -> list["Problem"]:
        value = value_of(self.network, weight)
        return [self.with_weight(weight, value + by) for by in (NUDGE, -NUDGE)]

    def estimate(self, weight: Weight) -> float:
        """The gradient by finite differences: nudge the weight both ways, and compare losses."""
        above, below = self._nudged(weight)
        return (above.loss_value - below.loss_value) / (2 * NUDGE)

    def corner(self, weight: Weight) -> str:
        """Which function has a corner, and so no derivative, between the two nudges; or ""."""
        above, below = self._nudged(weight)
        if ACTIVATIONS[self.network.activation].has_corner:
            layers = range(len(self.network.weights) - 1)
            if any(((above.sums(at) > 0) != (below.sums(at) > 0)).any() for at in layers):
                return "relu"
        is_bent = (above.gradients.sums[-1] != below.gradients.sums[-1]).any()
        return "hinge" if LOSSES[self.loss].margin and is_bent else ""

    def name(self, level: int, node: int, letter: str = "h") -> str:
        """A node's symbol. Level 0 is the inputs; `letter` is for hidden nodes, h or z."""
        sizes = self.network.sizes
        if level == 0:
            return self.data.input_names[node]
        if level == len(sizes) - 1:
            return "s" + (str(node).translate(_SUBSCRIPTS) if sizes[-1] > 1 else "")
        own = self.numbers[level - 1][node] if self.numbers else node + 1
        number = f"{level},{own}" if len(sizes) > 3 else str(own)
        return letter + number.translate(_SUBSCRIPTS)

    def weight_name(self, weight: Weight) -> str:
        layer, source, node = weight
        target = self.name(layer + 1, node)
        return f"b({target})" if source < 0 else f"w({self.name(layer, source)}→{target})"


def in_float64(network: Network) -> Network:
    weights = tuple(layer.astype(np.float64) for layer in network.weights)
    biases = tuple(layer.astype(np.float64) for layer in network.biases)
    return Network(weights, biases, network.activation)


def run_problem(run: Run, row: int) -> Problem:
    """The step that would follow a run's last. Nodes that are switched off are left out."""
    config, network = run.config, in_float64(run.snapshot.network)
    if config.conv:
        raise Refusal("this page can work through a step only for a network with no filters")
    if config.is_normalised:
        raise Refusal(
            "batch normalisation works on a whole batch, and this page follows one example. "
            "Turn it off in the Network menu on the Train page"
        )
    numbers = tuple(
        tuple(node for node in range(1, width + 1) if (layer, node) not in config.off)
        for layer, width in enumerate(config.hidden, 1)
    )
    if not all(numbers):
        raise Refusal("a whole layer is switched off. Switch a node on again on the Train page")
    weights, biases = list(network.weights), list(network.biases)
    for layer, kept in enumerate(np.subtract(each, 1) for each in numbers):
        weights[layer], biases[layer] = weights[layer][:, kept], biases[layer][:, kept]
        weights[layer + 1] = weights[layer + 1][kept]
    network, rate = (
        network.with_parameters(weights + biases),
        rates_after(config, run.snapshot.step)[0],
    )
    class_weights = class_weights_for(config, run.data)
    return Problem(network, run.data, row, config.loss, rate, config.bias, numbers, class_weights)


@lru_cache(maxsize=64)
def pencil_problem(seed: int) -> Problem:
    """A 2-2-1 problem in whole numbers and halves. An odd seed has one ReLU that is off."""
    random = np.random.default_rng(seed)
    halves = [-1.5, -1, -0.5, 0.5, 1, 1.5, 2]
    while True:
        weights = random.choice(halves, (2, 2)), random.choice(halves[:-1], (2, 1))
        biases = random.choice(halves[:-1], (1, 2)), random.choice(halves[:-1], (1, 1))
        x = random.choice([-2, -1, 1, 2], (1, 2)).astype(np.float32)
        y = random.choice([-1, 1, 2], 1).astype(np.float32)
        sums = (x @ weights[0] + biases[0])[0]
        if not 0 < np.abs(sums).min() <= np.abs(sums).max() <= 3:
            continue
        data = Dataset(x, y, x[:0], y[:0], input_names=("x₁", "x₂"))
        problem = Problem(Network(weights, biases), data, 0, "squared", 0.1)
        is_small = abs(problem.gradients.sums[1].item()) in (0.5, 1.5, 2)
        # Where numbers repeat, a student cannot see which one went where.
        is_distinct = all(abs(a) != abs(b) for a, b in (x[0], sums, weights[1][:, 0]))
        suits = is_small and is_distinct and (sums > 0).sum() == 2 - seed % 2
        if suits and problem.updated.loss_value < problem.loss_value / 2:
            return problem
