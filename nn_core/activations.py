"""An activation function is applied to each hidden node's weighted sum.

Without one, a network can only draw straight lines. Each stands beside its slope (its
derivative), and is listed in `ACTIVATIONS`, to which `@glassnet.activation` adds your own.
"""

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .arrays import Array
from .own.functions import OwnFunction
from .own.slips import PartWarning, activation_mistake
from .parts import Parts

__all__ = ["ACTIVATIONS", "Activation"]

LEAK = np.float32(0.1)
GELU_SCALE = (2 / np.pi) ** 0.5
ZERO = np.zeros((), np.float32)  # NumPy would turn a plain 0 into this anew at every step


def relu(sums: Array) -> Array:
    return np.maximum(sums, ZERO)


def relu_slope(outputs: Array) -> Array:
    return outputs > ZERO


def leaky_relu(sums: Array) -> Array:
    return np.maximum(sums, LEAK * sums)


def leaky_relu_slope(outputs: Array) -> Array:
    return np.where(outputs > 0, 1, LEAK)


def tanh(sums: Array) -> Array:
    return np.tanh(sums)


def tanh_slope(outputs: Array) -> Array:
    return 1 - outputs**2


def sigmoid(sums: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * sums)  # 1 / (1 + exp(-sums)), in a form that cannot overflow


def sigmoid_slope(outputs: Array) -> Array:
    return outputs * (1 - outputs)


def linear(sums: Array) -> Array:
    return sums


def linear_slope(outputs: Array) -> Array:
    return np.ones_like(outputs)


def gelu(sums: Array) -> Array:
    """z times the normal distribution's CDF, approximated by tanh (Hendrycks and Gimpel, 2016)."""
    return 0.5 * sums * (1 + np.tanh(GELU_SCALE * (sums + 0.044715 * sums * sums * sums)))


def gelu_slope(sums: Array) -> Array:
    gate = np.tanh(GELU_SCALE * (sums + 0.044715 * sums * sums * sums))
    gate_slope = (1 - gate**2) * GELU_SCALE * (1 + 3 * 0.044715 * sums**2)
    return 0.5 * (1 + gate) + 0.5 * sums * gate_slope


def sine(sums: Array) -> Array:
    return np.sin(sums)


def sine_slope(sums: Array) -> Array:
    return np.cos(sums)


@dataclass(frozen=True, slots=True, eq=False)
class Activation:
    """An activation function's record. In formulas, z is the weighted sum and h is the output."""

    apply: Callable[[Array], Array]
    slope: Callable[[Array], Array]  # the derivative, computed from the outputs by default
    needs_sums: bool = False  # whether `slope` must be given the weighted sums instead
    label: str = ""
    help: str = ""
    formula: str = "f(z)"
    slope_formula: str = "f′(z)"
    torch: str = ""  # PyTorch's module or function of the same meaning
    onnx: dict[str, Any] = field(default_factory=dict)  # {operator: attributes}, if ONNX has one
    limits: tuple[float, float] | None = None  # the outputs at which it saturates (levels off)
    has_corner: bool = False  # whether its slope jumps at z = 0
    can_die: bool = False  # it gives 0, with no slope, for every negative sum
    own: OwnFunction | None = None  # the user's function, if `glassnet.activation` made this

    def __post_init__(self) -> None:
        mistake = ""
        with suppress(Exception):  # a function that cannot run says so when it is used
            mistake = "" if self.own else self.mistake(self.label or self.apply.__name__)
        if mistake:
            warnings.warn(mistake, PartWarning, stacklevel=3)

    def __repr__(self) -> str:
        return f"<Activation {self.label}: {self.formula}>"

    def forward(self, sums: Array) -> Array:
        """With `backward`, this lets a network list it as a layer, to mix activations."""
        return self.apply(sums)

    def backward(self, sums: Array, outputs: Array, slope: Array) -> Array:
        """The chain rule: turn the loss's gradient at the outputs into its gradient at the sums."""
        activation_slope = self.slope(sums if self.needs_sums else outputs)
        return slope * activation_slope  # BP2 [back]

    def slope_at(self, sums: Array) -> Array:
        return self.backward(sums, self.apply(sums), np.ones_like(sums))

    def mistake(self, name: str) -> str:
        """What is wrong with its slope, by finite differences, or "" if nothing is."""
        advice = "" if self.needs_sums else "Give the Activation needs_sums=True."
        return activation_mistake(name, self.apply, self.slope_at, advice)

    @property
    def bound(self) -> float | None:
        """The size of its largest output, if it has limits."""
        return max(map(abs, self.limits)) if self.limits else None

    @property
    def steepest(self) -> float:
        return float(np.abs(self.slope_at(np.linspace(-5, 5, 101))).max())

    def __getitem__(self, at: int) -> Callable[[Array], Array]:
        """Lets a record be unpacked as a pair: `apply, slope = activation`."""
        return (self.apply, self.slope)[at]

    def __len__(self) -> int:
        return 2


ACTIVATIONS = Parts(
    Activation,
    relu=Activation(
        relu,
        relu_slope,
        label="ReLU",
        help="ReLU keeps a positive sum as it is, and turns a negative one into 0.",
        formula="max(0, z)",
        slope_formula="1 if z > 0, else 0",
        torch="nn.ReLU()",
        onnx={"Relu": {}},
        has_corner=True,
        can_die=True,
    ),
    leaky_relu=Activation(
        leaky_relu,
        leaky_relu_slope,
        label="Leaky ReLU",
        help="Leaky ReLU keeps a tenth of a negative sum, so its slope is never 0.",
        formula="max(0.1 × z, z)",
        slope_formula="1 if z > 0, else 0.1",
        torch="nn.LeakyReLU(0.1)",
        onnx={"LeakyRelu": {"alpha": float(LEAK)}},
        has_corner=True,
    ),
    tanh=Activation(
        tanh,
        tanh_slope,
        label="Tanh",
        help="Tanh is an S-shaped curve that squeezes every sum to between −1 and 1.",
        formula="tanh(z)",
        slope_formula="1 − h²",
        torch="nn.Tanh()",
        onnx={"Tanh": {}},
        limits=(-1.0, 1.0),
    ),
    sigmoid=Activation(
        sigmoid,
        sigmoid_slope,
        label="Sigmoid",
        help="The sigmoid squeezes every sum to between 0 and 1. Its slope is at most 0.25.",
        formula="1 / (1 + exp(−z))",
        slope_formula="h × (1 − h)",
        torch="nn.Sigmoid()",
        onnx={"Sigmoid": {}},
        limits=(0.0, 1.0),
    ),
    linear=Activation(
        linear,
        linear_slope,
        label="Linear",
        help="Linear changes nothing, so the network can only draw straight lines.",
        formula="(z)",
        slope_formula="1",
        torch="nn.Identity()",
    ),
    gelu=Activation(
        gelu,
        gelu_slope,
        needs_sums=True,
        label="GELU",
        help="GELU is a smooth ReLU that dips just below 0. Transformers often use it.",
        formula="½ × z × (1 + tanh(0.79788 × (z + 0.044715 × z³)))",
        slope_formula="½ × (1 + g) + 0.39894 × z × (1 − g²) × (1 + 0.134145 × z²), "
        "with g the tanh in GELU's formula",
        torch='nn.GELU(approximate="tanh")',
    ),
    sine=Activation(
        sine,
        sine_slope,
        needs_sums=True,
        label="Sine",
        help="Sine makes each node a wave, which suits patterns that repeat.",
        formula="sin(z)",
        slope_formula="cos(z)",
        torch="torch.sin",
        onnx={"Sin": {}},
    ),
)
