"""Training repeats one step: score a batch, measure the loss, go backward, move the weights.

`train` yields snapshots along the way. Each holds everything needed to go on from it.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from .arrays import Amount, Array
from .config import Config
from .dataset import Dataset
from .distortion import distort
from .losses import LOSSES, add_penalty_slope, penalty
from .network import Network, backward, forward
from .optimizers import OPTIMIZERS, Memory
from .schedules import draw_batches, random_stream, rates_after
from .starts import new_network

HOPELESS_LOSS = 1e12  # past this, float32 is a few steps from overflowing

Rates = Callable[[int], tuple[Amount, Amount]]  # steps done -> (learning rate, lambda)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A run after `step` steps. Loss and penalty are those met by the last step, on its batch."""

    step: int
    network: Network
    memory: tuple[Memory, ...] = ()  # the optimizer's, for each array that learns
    loss: Amount = 0.0
    penalty: Amount = 0.0

    @property
    def diverged(self) -> bool:
        return not np.any(self.loss < HOPELESS_LOSS)  # NaN is not less than anything


def begin(config: Config, data: Dataset) -> Snapshot:
    """The snapshot before any learning."""
    sizes = (data.x_train.shape[1], *config.hidden, data.outputs(config.loss))
    random = random_stream(config.seed, "weights")
    return Snapshot(0, new_network(sizes, config.activation, config.init, config.bias, random))


def train(
    config: Config,
    data: Dataset,
    *,
    start: Snapshot | None = None,
    stops: Iterable[int] | None = None,
    batches: Iterator[Array] | None = None,
    rates: Rates | None = None,
) -> Iterator[Snapshot]:
    """Yield the start, then a snapshot at each step in `stops` (by default, after every step).

    A run that diverges ends early, on a snapshot that says so. `batches` and `rates` replace
    the config's own schedules: to replay a recorded run, or to train stacked runs.
    """
    if len(data.x_train) == 0:
        raise ValueError("there are no training points: add at least one")
    snapshot = start or begin(config, data)
    batches = batches or draw_batches(config, len(data.x_train), snapshot.step)
    rates = rates or partial(rates_after, config)
    yield snapshot
    for stop in range(config.steps + 1) if stops is None else stops:
        if snapshot.diverged:
            return
        if stop > snapshot.step:
            snapshot = _descend(snapshot, stop, config, data, batches, rates)
            yield snapshot


@np.errstate(all="ignore")  # overflow is an outcome here, reported as `diverged`
def _descend(
    start: Snapshot,
    stop: int,
    config: Config,
    data: Dataset,
    batches: Iterator[Array],
    rates: Rates,
) -> Snapshot:
    """Take every step from `start` to `stop`, on a copy of its network."""
    network = start.network.copy()
    memory = list(start.memory) or [() for _ in network.weights + network.biases]
    for step in range(start.step + 1, stop + 1):
        learning_rate, l2 = rates(step - 1)
        if step == stop:
            charged = penalty(network.weights, l2, config.l1)
        loss = _step(network, memory, config, data, next(batches), step, learning_rate, l2)
        if loss.ndim == 0 and not loss < HOPELESS_LOSS:  # a stack goes on, for its other runs
            return Snapshot(step, network, tuple(memory), loss)
    return Snapshot(stop, network, tuple(memory), loss, charged)


def _step(
    network: Network,
    memory: list[Memory],
    config: Config,
    data: Dataset,
    rows: Array,
    step: int,
    learning_rate: Amount,
    l2: Amount,
) -> Array:
    """Learn from one batch, changing the network and the memory in place. Returns its loss."""
    measure_loss, optimizer = LOSSES[config.loss], OPTIMIZERS[config.optimizer]
    inputs, targets = data.batch(rows, config.loss)
    if config.distortion:
        random = random_stream(config.seed, "distortion", step)
        inputs = distort(inputs, config.distortion, random, data.y_train[rows])

    values = forward(network, inputs)
    loss, slope = measure_loss(values[-1], targets)
    gradients = backward(network, values, slope)
    for layer, weights in enumerate(network.weights):
        add_penalty_slope(gradients.weights[layer], weights, l2, config.l1)

    parameters = network.weights + (network.biases if config.bias else ())
    all_gradients = gradients.weights + gradients.biases
    for index, parameter in enumerate(parameters):
        change, memory[index] = optimizer(all_gradients[index], memory[index], step)
        change *= learning_rate
        parameter -= change
    return loss
