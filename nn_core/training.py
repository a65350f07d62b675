"""Training repeats one step: a forward pass, the loss, backpropagation and a weight update.

`step` is that step. `train` repeats it, and yields snapshots from which a run can go on.
A comment such as `# [update]` marks a line that the Step by step page shows at that stage.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .arrays import Amount, Array, keep_memory_at_hand
from .batch_norm import averages_after, folded, unfolded
from .config import Config
from .config.maths import BUILT_IN, Maths
from .datasets import Dataset
from .dropout import dropout_mask
from .edits import set_by_hand
from .initialization import new_network
from .losses import ClassWeights, balanced_weights, loss_function
from .network import Gradients, Network, backward, forward, with_dropout
from .optimizers import OPTIMIZERS, Memory, gradient_descent
from .refusal import Refusal
from .schedules import draw_batches, random_stream, rates_after

__all__ = ["Extras", "Rule", "Snapshot", "begin", "draw_masks", "step", "train"]

HOPELESS_LOSS = 1e12  # past this, float32 is a few steps from overflowing

Rates = Callable[[int], tuple[Amount, Amount]]  # steps done -> (learning rate, lambda)


def step(
    network: Network, inputs: Array, targets: Array, rate: Amount, *more: Any, **named: Any
) -> tuple[Network, Array, tuple[Memory, ...]]:
    """Learn from one mini-batch. Returns the new network, the old loss and the optimizer's memory.

    Plain gradient descent needs nothing after the learning rate. For the rest, see `Extras`.
    """
    extras = Extras(*more, **named)
    measure = loss_function(extras.rule.loss, extras.rule.class_weights)
    values = forward(network, inputs, extras.masks)  # [try]
    loss, slope = measure(values[-1], targets)  # [try]
    gradients, memory = extras.optimize(network, backward(network, values, slope, extras.masks))

    rate, moved = np.asarray(rate, loss.dtype), []
    for weights, gradient in zip(network.weights + network.biases, gradients):  # noqa: B905
        if extras.rule.maths.update:  # a student's own version of the line below
            moved.append(extras.rule.maths.update(weights, gradient, rate))
        else:
            moved.append(weights - rate * gradient)  # [update]
    if network.averages:  # it has batch normalisation
        network = replace(network, averages=averages_after(network, values, extras.masks))
    return network.with_parameters(moved), loss, memory


class Rule(NamedTuple):
    """How a step is taken. The fields mean what the settings of the same names do."""

    loss: str = "softmax"
    optimizer: str = "sgd"
    l1: float = 0.0
    bias: bool = True
    momentum: float = 0.9
    maths: Maths = BUILT_IN
    class_weights: ClassWeights = ()  # the numbers themselves, which depend on the data

    def __repr__(self) -> str:
        shown = {name: x for name, x in self._asdict().items() if name != "maths" and x != ()}
        return f"<Rule: {shown}>"

    @classmethod
    def of(cls, config: Config, data: Dataset | None = None) -> Rule:
        """A config's rule. It has class weights only if the data is given."""
        rule = cls(*(getattr(config, name) for name in cls._fields[:-1]))
        return rule._replace(class_weights=class_weights_for(config, data)) if data else rule


def class_weights_for(config: Config, data: Dataset) -> ClassWeights:
    """A run's class weights, from its training set. Regression has none."""
    if config.class_weights == "none" or not data.classes:
        return ()
    return balanced_weights(data.y_train, len(data.classes))


@dataclass(slots=True)
class Extras:
    """What `step` may be given after the learning rate, in this order or by name."""

    l2: Amount = 0.0  # lambda, the strength of L2 regularisation
    rule: Rule = Rule()  # noqa: RUF009 (it cannot be changed)
    memory: tuple[Memory, ...] = ()  # the optimizer's, as the last step returned it
    number: int = 1  # of this step
    masks: Sequence[Array] = ()  # for dropout

    def optimize(
        self, network: Network, found: Gradients
    ) -> tuple[list[Array], tuple[Memory, ...]]:
        """The update direction of each parameter array, after regularisation and the optimizer."""
        rule, memory = self.rule, self.memory
        gradients = rule.maths.penalised(found.weights, network.weights, self.l2, rule.l1)
        gradients = gradients + found.biases if rule.bias else gradients
        optimizer, directions, remembered = OPTIMIZERS[rule.optimizer], [], []
        if optimizer.function is gradient_descent:  # which leaves them as they are
            return gradients, ((),) * len(gradients)
        for at, gradient in enumerate(gradients):
            old = memory[at] if memory else ()
            direction, kept = optimizer(gradient, old, self.number, rule.momentum)
            directions.append(direction)
            remembered.append(kept)
        return directions, tuple(remembered)


def draw_masks(config: Config, network: Network, examples: int, number: int) -> Sequence[Array]:
    """One step's dropout: a mask for each dense layer that follows a hidden layer."""
    if not config.dropout:
        return ()
    random = random_stream(config.seed, "dropout", number)
    listeners = network.weights[max(network.convolutions, 1) :]
    return [dropout_mask((examples, len(layer)), config.dropout, random) for layer in listeners]


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A run after `step` steps. Loss and penalty are the last step's, on its mini-batch."""

    step: int
    network: Network
    memory: tuple[Memory, ...] = ()  # the optimizer's, for each array that learns
    loss: Amount = 0.0
    penalty: Amount = 0.0
    optimizer: str = ""  # whose memory it is

    def __repr__(self) -> str:
        return f"<Snapshot: step {self.step:,}, loss {self.loss!s}, {self.network}>"

    @property
    def diverged(self) -> bool:
        return _is_hopeless(self.loss)


def _is_hopeless(loss: Amount) -> bool:
    is_sound = loss < HOPELESS_LOSS  # NaN is not less than anything
    return not (is_sound.any() if isinstance(is_sound, np.ndarray) else is_sound)


def begin(config: Config, data: Dataset) -> Snapshot:
    """The snapshot at initialization, before any training."""
    config = config.pinned()
    sizes = (data.x_train.shape[1], *config.widths, data.outputs(config.loss))
    random = random_stream(config.seed, "weights")
    network = new_network(
        sizes, config.activation, config.init, config.bias, random, len(config.conv)
    )
    layers = with_dropout(config.maths.layers(network.layers), config.dropouts)
    network = replace(network, layers=layers)
    return Snapshot(0, set_by_hand(folded(for_training(network, config)), config, 0))


def for_training(network: Network, config: Config) -> Network:
    """A snapshot's network as `step` takes it: with any batch normalisation as layers again."""
    return unfolded(network) if config.batch_norm else network


def _memory_for(config: Config, snapshot: Snapshot, network: Network) -> tuple[Memory, ...]:
    """The snapshot's optimizer memory, or none if the optimizer or the parameters have changed."""
    memory, arrays = snapshot.memory, len(network.weights) * (1 + config.bias)
    fits = len(memory) == arrays and len(memory[0]) == OPTIMIZERS[config.optimizer].memories
    return memory if fits and snapshot.optimizer in ("", config.optimizer) else ()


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
    the config's own schedules.
    """
    if len(data.x_train) == 0:
        raise Refusal("there are no training points: add at least one")
    config = config.pinned()
    snapshot = start or begin(config, data)
    batches = batches or draw_batches(config, len(data.x_train), snapshot.step)
    is_steady = not (rates or config.changes) and config.decay == "none"
    rates = rates or partial(rates_after, config)
    rule, masks_for = Rule.of(config, data), partial(draw_masks, config, snapshot.network)
    penalty = rule.maths.penalty
    keep_memory_at_hand()
    memory = _memory_for(config, snapshot, for_training(snapshot.network, config))
    yield snapshot
    for stop, is_wanted in _pauses(config, range(config.steps + 1) if stops is None else stops):
        if snapshot.diverged:
            return
        if stop <= snapshot.step:
            continue
        network = for_training(snapshot.network, config)
        with np.errstate(all="ignore"):  # overflow is an outcome here, reported as `diverged`
            for number in range(snapshot.step + 1, stop + 1):
                inputs, targets = data.training_batch(next(batches), config, number)  # [example]
                masks = masks_for(len(inputs), number) if config.dropout else ()
                rate, l2 = (config.learning_rate, config.l2) if is_steady else rates(number - 1)
                charged = penalty(network.weights, l2, config.l1) if number == stop else 0.0
                network, loss, memory = step(
                    network, inputs, targets, rate, l2, rule, memory, number, masks
                )
                if _is_hopeless(loss):
                    break
            network = set_by_hand(folded(network), config, number)
        snapshot = Snapshot(number, network, memory, loss, charged, config.optimizer)
        if is_wanted or snapshot.diverged:
            yield snapshot


def _pauses(config: Config, stops: Iterable[int]) -> Iterator[tuple[int, bool]]:
    """Each stop, with True; and before it, with False, each step at which a weight is set."""
    edited = sorted({edit[0] for edit in config.hand})
    for stop in stops:
        while edited and edited[0] < stop:
            yield edited.pop(0), False
        yield stop, True
