"""An optimizer turns the gradient of an array of weights into the direction of their update.

Each is (gradient, memory, step) -> (direction, new memory). Only momentum uses a fourth argument.
They are listed in `OPTIMIZERS`, to which `@glassnet.optimizer` adds your own.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Array
from .own.functions import OwnFunction
from .parts import Parts

__all__ = ["OPTIMIZERS", "Memory", "Optimizer"]

Memory = tuple[Array, ...]  # empty before the first step


def gradient_descent(
    gradient: Array, memory: Memory, step: int, kept: float = 0.9
) -> tuple[Array, Memory]:
    """Stochastic gradient descent: use the gradient as it is (Robbins and Monro, 1951)."""
    return gradient, memory


def momentum(gradient: Array, memory: Memory, step: int, kept: float = 0.9) -> tuple[Array, Memory]:
    """Keep a share of the last update, like a ball rolling downhill (Polyak, 1964)."""
    (velocity,) = memory or (np.zeros_like(gradient),)
    velocity = kept * velocity + gradient
    return velocity, (velocity,)


def adam(gradient: Array, memory: Memory, step: int, kept: float = 0.9) -> tuple[Array, Memory]:
    """Divide each weight's average gradient by its root mean square (Kingma and Ba, 2015)."""
    mean, square = memory or (np.zeros_like(gradient), np.zeros_like(gradient))
    mean = 0.9 * mean + 0.1 * gradient
    square = 0.999 * square + 0.001 * gradient**2
    correction = (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)  # both averages began at zero
    return correction * mean / (np.sqrt(square) + 1e-8), (mean, square)


def rmsprop(gradient: Array, memory: Memory, step: int) -> tuple[Array, Memory]:
    """Divide each weight's gradient by its recent root mean square (Tieleman and Hinton, 2012)."""
    (square,) = memory or (np.zeros_like(gradient),)
    square = 0.9 * square + 0.1 * gradient**2
    return gradient / (np.sqrt(square) + 1e-8), (square,)


@dataclass(frozen=True)
class Optimizer:
    """An optimizer's record: its function, its words on screen and its PyTorch equivalent."""

    function: Callable[..., tuple[Array, Memory]]
    label: str = ""
    help: str = ""
    torch: str = ""  # the same optimizer in torch.optim
    torch_epsilon: str = ""  # what PyTorch's `eps` must be at each `step`, if not its own
    usual_rates: tuple[float, float] = (0.1, 0.1)  # for most data, and for images
    is_adaptive: bool = False  # it divides by the gradient's size, so a steep loss is no harder
    settings: tuple[str, ...] = ()  # ("momentum",) if that setting, its fourth argument, matters
    own: OwnFunction | None = None  # the user's function, if `glassnet.optimizer` made this

    def __repr__(self) -> str:
        return f"<Optimizer {self.label or self.function}>"

    def __call__(
        self, gradient: Array, memory: Memory, step: int, kept: float = 0.9
    ) -> tuple[Array, Memory]:
        if self.takes_momentum:
            return self.function(gradient, memory, step, kept)
        return self.function(gradient, memory, step)

    @cached_property
    def takes_momentum(self) -> bool:
        return len(inspect.signature(self.function).parameters) > 3

    @property
    def memories(self) -> int:
        """How many arrays of memory it keeps for each array of parameters."""
        return len(self(np.ones((2, 2)), (), 1)[1])


OPTIMIZERS = Parts(
    Optimizer,
    sgd=Optimizer(
        gradient_descent,
        label="Gradient descent",
        help="Gradient descent subtracts learning rate × gradient from each weight.",
        torch="SGD(model.parameters(), lr=LEARNING_RATE)",
    ),
    momentum=Optimizer(
        momentum,
        label="Momentum",
        help="Momentum adds a share of the previous update to each new one.",
        torch="SGD(model.parameters(), lr=LEARNING_RATE, momentum=MOMENTUM)",
        usual_rates=(0.02, 0.02),
        settings=("momentum",),
    ),
    adam=Optimizer(
        adam,
        label="Adam",
        help="Adam uses momentum and adaptive step sizes. Try a learning rate of 0.01.",
        torch="Adam(model.parameters(), lr=LEARNING_RATE)",
        torch_epsilon="1e-8 / (1 - 0.999**step) ** 0.5",  # it adds its guard after the correction
        usual_rates=(0.01, 0.002),
        is_adaptive=True,
    ),
    rmsprop=Optimizer(
        rmsprop,
        label="RMSProp",
        help="RMSProp adapts each weight's step size. Try a learning rate of 0.01.",
        torch="RMSprop(model.parameters(), lr=LEARNING_RATE, alpha=0.9)",
        usual_rates=(0.01, 0.002),
        is_adaptive=True,
    ),
)
