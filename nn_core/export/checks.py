"""Checks of your three functions. They use small made-up numbers, and put your weights back."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..arrays import Array

NUDGE = 1e-7


def made_up(*shape: int) -> Array:
    """Numbers from -1 to 1 with no pattern, the same on every computer."""
    return np.sin((np.arange(np.prod(shape)) + sum(shape) + 0.5) ** 2).reshape(shape)


@contextmanager
def on_trial(*groups: list[Array]) -> Iterator[None]:
    """Swap in float64 weights and biases for a check. None is 0, as a 0 could hide a mistake."""
    kept = [list(group) for group in groups]
    for group in groups:
        for n, array in enumerate(group):  # no two alike, even if their shapes are
            group[n] = made_up(n + 1, *array.shape)[n] / np.sqrt(len(array))
    try:
        yield
    finally:
        for group, arrays in zip(groups, kept, strict=True):
            group[:] = arrays


def finite_difference(loss: Callable[[], float], array: Array, place: Any) -> float:
    """Estimate a gradient: nudge one number up and down, and see how fast the loss changes."""
    kept = array[place]
    array[place] = kept + NUDGE
    above = loss()
    array[place] = kept - NUDGE
    below = loss()
    array[place] = kept
    return (above - below) / (2 * NUDGE)


def compare(
    name: str, yours: Any, array: Array, slope_at: Callable[[Any], float], hint: str
) -> None:
    """Compare your gradients with finite differences: the largest, and up to 24 more."""
    assert np.shape(yours) == array.shape, (
        f"{name} has the shape {np.shape(yours)}, but should have {array.shape}."
    )
    spread = np.random.default_rng(0).permutation(array.size)[:24]
    for flat in [np.abs(yours).argmax(), *spread]:
        place = tuple(map(int, np.unravel_index(flat, array.shape)))
        measured = slope_at(place)
        assert np.isclose(yours[place], measured, rtol=1e-3, atol=1e-7), (
            f"{name} is {yours[place]:.6f} at {place}, "
            f"but finite differences give {measured:.6f}. {hint}"
        )


def check_forward(values: Any, shapes: list[tuple[int, ...]], first_scores: list[float]) -> None:
    assert isinstance(values, list), "forward should return a list, from the inputs to the scores."
    found = [np.shape(each) for each in values]
    assert found == shapes, f"forward's arrays have the shapes {found}, but should have {shapes}."
    yours = values[-1].flat[: len(first_scores)]
    assert np.allclose(yours, first_scores, rtol=1e-4, atol=1e-6), (
        f"The scores begin {yours}, but should begin {first_scores}. "
        "Check each layer's weighted sums, and that only hidden layers use the activation function."
    )
    print("forward is right.")


def check_measure(measure: Callable[..., Any], targets: Array, wanted: float) -> None:
    scores = 2 * made_up(*targets.shape)
    answer = measure(scores.copy(), targets)
    assert isinstance(answer, tuple), "measure should return two things: loss, slope."
    loss, slope = answer
    assert np.ndim(loss) == 0, "The loss should be one number for the whole batch."
    assert np.isclose(loss, wanted, rtol=1e-4), (
        f"The loss is {loss:.6f}, but should be {wanted:.6f}. Is it the average over the examples?"
    )

    def slope_at(place: Any) -> float:
        return finite_difference(lambda: measure(scores.copy(), targets)[0], scores, place)

    compare("The slope", slope, scores, slope_at, "Is it divided by the number of examples?")
    print("measure is right.")


def check_backward(
    gradients: Any,
    loss: Callable[[], float],
    weights: Sequence[Array],
    biases: Sequence[Array] = (),
    l2: float = 0,
    l1: float = 0,
) -> None:
    count = len(weights) + len(biases)
    assert isinstance(gradients, list) and len(gradients) == count, (
        f"backward should return a list of {count} arrays: all the weights' gradients come first."
    )

    def check(name: str, yours: Array, array: Array, l2: float, l1: float) -> None:
        def slope_at(place: Any) -> float:
            def with_penalty() -> float:
                return loss() + l2 / 2 * array[place] ** 2 + l1 * abs(array[place])

            return finite_difference(with_penalty, array, place)

        hint = "Any later layers are right: check this one, and the gradient that reaches it."
        compare(f"The gradient of {name}", yours, array, slope_at, hint)

    for layer in reversed(range(len(weights))):  # a mistake spoils all the layers before it
        check(f"weights[{layer}]", gradients[layer], weights[layer], l2, l1)
        if biases:
            check(f"biases[{layer}]", gradients[len(weights) + layer], biases[layer], 0, 0)
    print("backward is right: its gradients agree with finite differences.")
