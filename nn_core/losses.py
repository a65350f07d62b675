"""A loss function gives one number that says how wrong the scores are, averaged over a batch.

Each takes scores and targets, both (examples, outputs), and returns the loss with its gradient
(`slope`): how the loss changes as each score rises. Backpropagation starts from that gradient.
In a sweep the arrays have a leading axis, for several runs at once, so sum over `BATCH` alone.
They are listed in `LOSSES`, to which `@glassnet.loss` adds your own.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from .arrays import Amount, Array
from .own.functions import OwnFunction
from .parts import Parts

__all__ = ["LOSSES", "Loss", "penalty"]

BATCH = (-2, -1)  # the axes of one batch: examples and outputs

LossFunction = Callable[[Array, Array], tuple[Array, Array]]
ClassWeights = tuple[float, ...]  # one for each class; or none, if all examples count alike


def log_softmax(scores: Array) -> Array:
    """Turn each row of scores into the logarithms of probabilities that sum to 1."""
    shifted = scores - scores.max(axis=-1, keepdims=True)  # the same answer, and exp stays finite
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def softmax(scores: Array) -> Array:
    return np.exp(log_softmax(scores))


def cross_entropy(scores: Array, targets: Array) -> tuple[Array, Array]:
    """-ln(the probability given to the right class). Targets are 1 for that class, else 0."""
    examples = scores.shape[-2]
    log_probabilities = log_softmax(scores)  # [loss]
    loss = (targets * log_probabilities).sum(axis=BATCH) / -examples  # [loss]
    slope = (np.exp(log_probabilities) - targets) / examples  # [slope]
    return loss, slope


def hinge(scores: Array, targets: Array) -> tuple[Array, Array]:
    """How far each score falls short of a margin of 1 on the right side. Targets are +1 or -1."""
    examples = scores.shape[-2]
    shortfall = np.maximum(1 - targets * scores, 0)  # [loss]
    loss = shortfall.sum(axis=BATCH) / examples  # [loss]
    slope = -targets * (shortfall > 0) / examples  # [slope]
    return loss, slope


def squared_error(scores: Array, targets: Array) -> tuple[Array, Array]:
    """Half the squared distance to the target. The half cancels in the slope."""
    examples = scores.shape[-2]
    errors = scores - targets  # [loss]
    loss = 0.5 * (errors**2).sum(axis=BATCH) / examples  # [loss]
    slope = errors / examples  # [slope]
    return loss, slope


def logistic(scores: Array) -> Array:
    """The sigmoid function, 1 / (1 + exp(-scores)), in a form that cannot overflow."""
    return np.exp(-np.logaddexp(0, -scores))


def sigmoid_cross_entropy(scores: Array, targets: Array) -> tuple[Array, Array]:
    """-ln(the probability given to the right answer). Each score answers yes (1) or no (0)."""
    examples = scores.shape[-2]
    loss = (np.logaddexp(0, scores) - targets * scores).sum(axis=BATCH) / examples  # [loss]
    slope = (logistic(scores) - targets) / examples  # [slope]
    return loss, slope


@dataclass(frozen=True)
class Loss:
    """A loss function's record. In formulas, s is a score and t is its target."""

    function: LossFunction
    label: str = ""
    help: str = ""
    formula: str = "loss(s, t)"  # for one score; an example's loss is the sum over its scores
    slope_formula: str = "loss′(s, t)"
    torch: str = ""  # the same loss in PyTorch, of `scores` and `wanted` for a batch of that `size`
    wrong: float = -1.0  # the target for a wrong class. For the right class it is 1
    # Two classes need only one score, positive for the second. Times this, it is the log odds.
    log_odds: float | None = 2.0  # None gives each of the two a score
    margin: float | None = None  # beyond it an example costs nothing, so the loss has a corner
    steepness: tuple[float, float] = (1, 1)  # divides the usual learning rate: (others, images)
    # For a loss that works with probabilities, p: the function that gives them, its formula,
    # and the formulas of the loss for the right class and for a wrong one.
    probability: tuple[Callable[[Array], Array], str, str, str] | None = None
    own: OwnFunction | None = None  # the user's function, if `glassnet.loss` made this

    def __repr__(self) -> str:
        return f"<Loss {self.label}: {self.formula}>"

    def __call__(self, scores: Array, targets: Array) -> tuple[Array, Array]:
        return self.function(scores, targets)


LOSSES = Parts(
    Loss,
    softmax=Loss(
        cross_entropy,
        label="Softmax cross-entropy",
        help="Cross-entropy is −ln of the probability that softmax gives the right class.",
        formula="−ln(p of the right class)",
        slope_formula="p − t",
        torch="nn.functional.cross_entropy(scores, wanted)",
        wrong=0.0,
        log_odds=None,
        probability=(softmax, "exp(s) / Σ exp(s)", "−ln(p)", ""),
    ),
    hinge=Loss(
        hinge,
        label="Hinge",
        help="Hinge loss penalises any score that is not on the right side by a margin of 1.",
        formula="max(0, 1 − t × s)",
        slope_formula="−t if t × s < 1, else 0",
        torch="torch.relu(1 - wanted * scores).sum() / size",
        margin=1.0,
        steepness=(2, 2),
    ),
    squared=Loss(
        squared_error,
        label="Squared error",
        help="Squared error is half the squared distance from each score to its target.",
        formula="½ × (s − t)²",
        slope_formula="s − t",
        torch='0.5 * nn.functional.mse_loss(scores, wanted, reduction="sum") / size',
        steepness=(4, 10),
    ),
    sigmoid=Loss(
        sigmoid_cross_entropy,
        label="Sigmoid cross-entropy",
        help="As in logistic regression, each output gives the probability of one class.",
        formula="−ln(p) if t = 1, else −ln(1 − p)",
        slope_formula="p − t",
        torch='nn.BCEWithLogitsLoss(reduction="sum")(scores, wanted) / size',
        wrong=0.0,
        log_odds=1.0,
        probability=(logistic, "1 / (1 + exp(−s))", "−ln(p)", "−ln(1 − p)"),
    ),
)


def balanced_weights(answers: Array, classes: int) -> ClassWeights:
    """Class weights that make every class count equally, as scikit-learn's "balanced" does."""
    counts = np.bincount(answers, minlength=classes).tolist()
    present = classes - counts.count(0)
    return tuple(len(answers) / (present * count) if count else 1.0 for count in counts)


def classes_of(targets: Array) -> Array:
    """Each example's class. Where two classes share one score, its target is 1 for the second."""
    return targets.argmax(axis=-1) if targets.shape[-1] > 1 else (targets[..., 0] == 1).astype(int)


def weighted(
    function: LossFunction, class_weights: ClassWeights, scores: Array, targets: Array
) -> tuple[Array, Array]:
    """The mean of each example's loss times the weight of its class."""
    shares = np.array(class_weights, scores.dtype)[classes_of(targets)] / scores.shape[-2]
    losses, slopes = function(scores[..., None, :], targets[..., None, :])  # each as a batch of one
    return (shares * losses).sum(axis=-1), shares[..., None] * slopes[..., 0, :]


def weighted_by_class(
    function: LossFunction, class_weights: ClassWeights, scores: Array, targets: Array
) -> tuple[Array, Array]:
    """The same, with one call for each class. A user's function takes only one batch at a time."""
    classes = classes_of(targets)
    total, slopes = np.zeros(scores.shape[:-2], scores.dtype), np.zeros_like(scores)
    for label in np.unique(classes):
        rows = classes == label
        loss, slope = function(scores[..., rows, :], targets[rows])
        share = class_weights[label] * float(rows.mean())
        total, slopes[..., rows, :] = total + share * loss, share * slope
    return total, slopes


def loss_function(name: str, class_weights: ClassWeights = ()) -> LossFunction:
    """The function that training minimises: a loss function, with any class weights."""
    loss = LOSSES[name]
    if not class_weights:
        return loss.function
    return partial(weighted_by_class if loss.own else weighted, loss.function, class_weights)


def penalty(weights: Sequence[Array], l2: Amount, l1: float) -> Array:
    """The regularisation penalty: (l2 / 2) Σ w² + l1 Σ |w|. Biases are not penalised."""
    total = np.zeros(weights[0].shape[:-2])
    for layer in weights:
        if np.any(l2):
            total += (l2 / 2 * layer**2).sum(axis=BATCH)
        if l1:
            total += l1 * np.abs(layer).sum(axis=BATCH)
    return total


def penalised(
    gradients: list[Array], weights: Sequence[Array], l2: Amount, l1: float
) -> list[Array]:
    """Add the penalty's gradient to each layer's gradient. It pulls every weight towards zero."""
    if isinstance(l2, np.ndarray) or l2:
        gradients = [each + l2 * layer for each, layer in zip(gradients, weights, strict=True)]
    if l1:
        gradients = [
            each + l1 * np.sign(layer) for each, layer in zip(gradients, weights, strict=True)
        ]
    return gradients


def add_penalty_slope(gradient: Array, weights: Array, l2: Amount, l1: float) -> None:
    """`penalised` for one layer, changing its gradient in place."""
    gradient[...] = penalised([gradient], [weights], l2, l1)[0]
