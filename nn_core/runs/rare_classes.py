"""What the diagnosis says of a rare class: how much of it is missed, and whether it need be."""

import math

from ..config import Config
from .balance import Balance, lead_of
from .causes import OBSTACLES, Cause, few_steps, jumpiness, penalised, small_steps
from .fitting import Run
from .metrics import auc
from .remedies import Finding, for_memorised_class, found, last_lambda, number
from .standards import Standard, curved_scores, linear_scores

MISSED = "Misses the rare class"
ENOUGH_RARE = 10  # test examples of the class, to trust its recall


def class_name(run: Run, figures: Balance) -> str:
    name = str(run.data.classes[figures.label])
    return f"class {name}" if name.isdigit() else f"“{name[:23]}{'…' * (len(name) > 23)}”"


def _examples(run: Run, figures: Balance, part: str) -> str:
    return (
        f"{figures.count:,} {part} example{'s' * (figures.count > 1)} of {class_name(run, figures)}"
    )


def _some(count: int, total: int) -> str:
    return f"{count:,} of the" if count < total else "all" if total > 2 else "the"


def misses(run: Run, figures: Balance, part: str) -> str:
    return f"misses {_some(figures.missed, figures.count)} {_examples(run, figures, part)}"


def recall_and_precision(run: Run, figures: Balance, part: str) -> str:
    if not figures.count:
        return f"The {part} set has no example of {class_name(run, figures)}."
    some = _some(figures.count - figures.missed, figures.count)
    said = f"It finds {some} {_examples(run, figures, part)}"
    if math.isnan(figures.precision):
        return f"{said}, and never predicts it."
    return f"{said}: recall is {figures.recall:.0%}, and precision is {figures.precision:.0%}."


def has_signal(run: Run, figures: Balance) -> bool:
    """Whether the network or a baseline ranks the class above the rest, beyond what luck gives."""
    others = int(figures.counts.sum()) - figures.count
    if not (figures.count and others):
        return False
    spread = math.sqrt((1 / figures.count + 1 / others) / 12)  # of the AUC of random scores
    needed = min(0.5 + max(2.8 * spread, 0.05), 0.9)
    baselines = (method(run.data, True) for method in (linear_scores, curved_scores))
    return figures.auc > needed or any(
        auc(answers == figures.label, lead_of(scores, figures.label)) > needed
        for scores, answers in baselines
    )


def no_signal(run: Run, figures: Balance, part: str) -> Finding:
    why = f"For the {_examples(run, figures, part)}, the AUC is {figures.auc:.2f}, where guessing "
    why += "gets 0.5. Simple models do as poorly. The inputs may say little about this class."
    title = "Close to guessing" if len(run.data.classes) == 2 else "Guesses at one class"
    return found("no_signal", why, title=title)


def is_neglected(standard: Standard, figures: Balance) -> bool:
    """Whether the class is missed, or at least lags enough to explain a low score."""
    lags = figures.missed > 1 and figures.recall < figures.other_recall - 2 * standard.slack
    return figures.is_missed or (lags and standard.falls_short)


def causes_of_misses(run: Run, standard: Standard, figures: Balance) -> list[Cause]:
    """What to check. A network that ranks the examples well lacks only class weights."""
    if figures.is_memorised:
        return [unweighted]
    # A rare class makes the loss so small that any penalty looks large beside it.
    if last_lambda(run.config) >= 0.1 or run.config.l1 >= 0.005:
        return list(OBSTACLES) if penalised(run, run.config, standard) else [unweighted]
    par = standard.level.par
    if figures.auc >= par and figures.other_recall >= par - standard.slack:
        return [unweighted, small_steps, few_steps]
    return [*(cause for cause in OBSTACLES if cause is not penalised), unweighted]


def unweighted(run: Run, config: Config, standard: Standard) -> Finding:
    """A rare class that is missed because it adds so little to the loss."""
    figures = standard.balance
    assert figures
    if figures.count < ENOUGH_RARE:
        why = "So few give only a rough score. "
    else:
        why = f"Yet the AUC is {figures.auc:.2f}. " * (figures.auc >= standard.level.par)
    examples = int((run.data.y_train == figures.label).sum())
    if figures.is_memorised:
        why += f"It has memorised the {examples:,} that it trained on."
        return Finding("rare_class", MISSED, why, *for_memorised_class(run))
    share = number(float(f"{100 * examples / len(run.data.y_train):.2g}"))
    why += f"At {share}% of the training set, they count for little in the loss."
    return found("rare_class", why, "Use class weights", MISSED, class_weights="balanced")


def noisy_updates(run: Run, standard: Standard) -> Finding | None:
    """With class weights, a rare example makes a large update, and most batches hold none."""
    config, figures = run.config, standard.balance
    if not figures or config.class_weights == "none" or config.decay != "none":
        return None
    per_batch = config.batch_size * (run.data.y_train == figures.label).mean()
    if per_batch >= 1 or jumpiness(run) < 0.025:
        return None
    why = "Each rare example has a large class weight, which makes the updates noisy."
    return found("oscillating", why, "Use learning rate decay", "Oscillating loss", decay="linear")
