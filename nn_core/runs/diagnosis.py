"""What went wrong in a run, in plain words, with the evidence and a change that should help.

standards.py says whether a run did badly, causes.py and rare_classes.py why, and remedies.py what
to change.
"""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..datasets.dataset import BEST_POSSIBLE
from . import causes, rare_classes, wider_trial
from .balance import FEW, Balance
from .fitting import Run
from .remedies import Finding, against_overfitting, found
from .standards import NEIGHBOURS, Standard, kept_scores, neighbours_score, standard

__all__ = ["NEIGHBOURS", "Finding", "clean_bill", "diagnose", "neighbours_score"]

HEALTHY = "A healthy run"  # the title when there is nothing at all to warn of
DOUBTED = "The test says little"
ENOUGH_ROWS = 30  # test rows, to call a run healthy


def _shown(run: Run, accuracy: float) -> str:
    if run.data.classes:
        return f"{accuracy:.1%}".replace(".0%", "%")
    return "below −10" if accuracy < -10 else f"{accuracy:z.2f}".replace("-", "−")


def _measure(run: Run, held: Standard) -> str:
    return "balanced accuracy" if held.balance else "accuracy" if run.data.classes else "R²"


def _opening(run: Run, words: str) -> str:
    """The start of a sentence about the score, which ignores any nodes that are switched off."""
    return f"With all nodes on, {words}" if run.config.off else words[0].upper() + words[1:]


def _scored(run: Run, held: Standard) -> str:
    return _opening(run, f"{held.part} {_measure(run, held)} is {_shown(run, held.score)}")


def _best(run: Run, held: Standard) -> str:
    return f"{held.level.who} {_shown(run, held.level.best)}"


def _compared(run: Run, held: Standard) -> str:
    return f"{_scored(run, held)}, but {_best(run, held)}."


def _guessing(run: Run, held: Standard) -> str:
    guess = "choosing one class" if run.data.classes else "predicting the mean"
    return f"Always {guess} would score {_shown(run, held.guess)}."


def _obstacles(
    run: Run, held: Standard, among: Iterable[causes.Cause] = causes.OBSTACLES
) -> Finding | None:
    """The first obstacle found, with a fix that clears the others too."""
    config, findings = run.config, []
    for cause in among:
        if finding := cause(run, config, held):
            findings.append(finding)
            config = finding.apply(config)
    if not findings:
        return None
    first, *others = findings
    fix = {name: getattr(config, name) for each in findings for name in each.fix}
    advice = first.advice
    if len(others) == 1 and len(advice + others[0].advice) <= 50:
        advice += f" and {others[0].advice[0].lower()}{others[0].advice[1:]}"
    elif more := len(fix) - len(first.fix):
        advice += f", with {more} more change{'s' * (more > 1)}"
    return replace(first, advice=advice, fix=fix)


def _gap(run: Run, held: Standard) -> str:
    trained = (
        f"{_measure(run, held)} is {_shown(run, held.scores.train_accuracy)} on the training set"
    )
    return f"{_opening(run, trained)}, but only {_shown(run, held.score)} on the {held.part} set"


def _accuracy(run: Run) -> str:
    """The start of a sentence on the plain accuracy, which a rare class makes look good."""
    return _opening(run, f"accuracy is {_shown(run, kept_scores(run).test_accuracy)}")


def _rare_class(run: Run, held: Standard) -> Finding | None:
    """A rare class that is missed: for want of class weights, or of any sign in the inputs."""
    figures = held.balance
    if not figures or not figures.count:
        return None
    if not (run.data.level or rare_classes.has_signal(run, figures)):
        has_others = len(run.data.classes) > 2  # which may have faults of their own
        if figures.count < rare_classes.ENOUGH_RARE or (has_others and held.falls_short):
            return None
        every_class = _no_signal(run, held) if has_others else None
        return every_class or rare_classes.no_signal(run, figures, held.part)
    if run.config.class_weights != "none" or not rare_classes.is_neglected(held, figures):
        return None
    finding = _obstacles(run, held, rare_classes.causes_of_misses(run, held, figures))
    said = f"{_accuracy(run)}, but the network {rare_classes.misses(run, figures, held.part)}."
    return finding and replace(finding, evidence=f"{said} {finding.evidence}")


def _overfitting(run: Run, held: Standard) -> Finding | None:
    scores = held.scores
    gap = scores.train_accuracy - scores.test_accuracy
    lowest = min(run.history, key=lambda each: each.test_loss)
    rose = run.history[-1].test_loss > lowest.test_loss + 0.1 * abs(lowest.test_loss) + 0.02
    if held.falls_short:  # does the gap explain most of the shortfall?
        is_wide = gap > max(held.slack, 0.6 * (held.level.par - held.score))
    else:
        is_wide = gap > held.slack + (0.02 if rose else 0.05) + (held.luck if held.balance else 0)
    if held.part == "training" or not is_wide:
        return None
    evidence = f"{_gap(run, held)}, which is new to the network."
    if held.balance and held.balance.missed:
        evidence = f"{_gap(run, held)}. It {rare_classes.misses(run, held.balance, held.part)}."
    elif rose and lowest.step:
        evidence += f" The {held.part} loss was lowest at step {lowest.step:,}."
    return Finding("overfitting", "Overfitting", evidence, *against_overfitting(run, held))


def _no_signal(run: Run, held: Standard) -> Finding | None:
    """Neither the network nor any baseline does clearly better than guessing."""
    if held.part == "training" or held.score > held.guess + held.luck:
        return None
    if held.level.best > held.guess + held.luck or held.guess == 1:
        return None
    if held.rows < ENOUGH_ROWS and held.score > held.guess:
        return None
    evidence = f"{_scored(run, held)}, and {_best(run, held)}. {_guessing(run, held)} "
    evidence += "The inputs may say little about the target."
    title = "No better than guessing" if held.score <= held.guess else "Close to guessing"
    return found("no_signal", evidence, title=title)


def _falling_short(run: Run, held: Standard) -> Finding:
    overfitting = _overfitting(run, held)
    if overfitting and held.scores.train_accuracy >= held.level.par - held.slack / 2:
        return overfitting
    finding = _obstacles(run, held) or rare_classes.noisy_updates(run, held)
    finding = finding or causes.setback(run, held)
    if overfitting and not finding:
        return overfitting
    if not finding and run.kept is not run.snapshot:  # more steps would not be kept
        why = f"Early stopping kept step {run.kept.step:,}, where the validation loss was lowest."
        finding = Finding("overfitting", "Stopped early", why, *against_overfitting(run, held))
    finding = finding or causes.stalled(run)
    return replace(finding, evidence=f"{_compared(run, held)} {finding.evidence}")


def _beaten_by_trial(run: Run, held: Standard) -> Finding | None:
    if not (raised := wider_trial.raised_standard(run, held)):
        return None
    # The trial did well with the same penalty, so that is not the obstacle.
    others = (cause for cause in causes.OBSTACLES if cause is not causes.penalised)
    finding = _obstacles(run, raised, others) or wider_trial.underfitting(run)
    return replace(finding, evidence=f"{_compared(run, raised)} {finding.evidence}")


def _held_back(run: Run, held: Standard) -> Finding | None:
    """A network that could come near the best known score, but for its regularisation."""
    config, reached = run.config, max(held.score, held.scores.train_accuracy)
    if not config.widths or reached >= held.level.best - held.slack:
        return None
    finding = causes.penalised(run, config, held)
    return finding and replace(finding, evidence=f"{_compared(run, held)} {finding.evidence}")


def _despite_score(run: Run, held: Standard) -> Finding | None:
    """Faults that show even in a run that scores well enough."""
    if causes.input_scale(run, run.config, held):  # smaller pixels need a rate that suits them
        return _obstacles(run, held, (causes.input_scale, causes.big_steps, causes.small_steps))
    finding = causes.identical(run, run.config, held)
    if not finding and causes.jumpiness(run) >= 0.05:
        finding = causes.big_steps(run, run.config, held)
    return finding or _overfitting(run, held) or _held_back(run, held)


@np.errstate(all="ignore")
def diagnose(run: Run) -> Finding | None:
    """The main thing wrong with a finished run, or None. Causes are tried before symptoms."""
    run = run.without_test()
    held = standard(run)
    has_failed = causes.blew_up(run) or held.falls_short
    if has_failed and (finding := causes.wrong_slope(run) or causes.harmed_by_hand(run)):
        return finding
    if causes.blew_up(run):
        return _obstacles(run, held)
    if math.isnan(held.score):
        return None
    if finding := causes.shortcut(run, held):
        return replace(finding, evidence=f"{_gap(run, held)}. {finding.evidence}")
    if finding := _rare_class(run, held) or _beaten_by_trial(run, held):
        return finding
    if not held.balance and (finding := _no_signal(run, held)):
        return finding
    if held.falls_short:
        return _falling_short(run, held)
    finding = _despite_score(run, held)
    return finding and (causes.wrong_slope(run) or finding)


def _balanced_bill(run: Run, held: Standard, figures: Balance) -> tuple[str, str]:
    said = f"{_accuracy(run)}, and balanced accuracy is {_shown(run, held.score)}. "
    said += rare_classes.recall_and_precision(run, figures, held.part)
    if mistake := causes.wrong_slope(run):
        return mistake.title, f"{mistake.evidence} {said}"
    if figures.count < rare_classes.ENOUGH_RARE:
        return "Too few rare examples to judge", said
    if figures.fewest < FEW:
        other = f"Another class has only {figures.fewest} in the {held.part} set."
        return "Too few rare examples to judge", f"{said} {other}"
    said += f" For comparison, {_best(run, held)}."
    if figures.is_missed and figures.recall < 2 / 3:
        return "Still misses the rare class", said
    return HEALTHY if held.score > held.guess + held.luck else "Close to guessing", said


@np.errstate(all="ignore")
def clean_bill(run: Run) -> tuple[str, str]:
    """A title and a sentence for a run in which `diagnose` finds nothing: what was checked."""
    run = run.without_test()
    held = standard(run)
    if math.isnan(held.score):
        return "Nothing to judge", f"Every {held.part} example has the same target value."
    rows = f"{held.rows:,} {held.part} example{'s' * (held.rows > 1)}"
    said = _opening(run, f"{_measure(run, held)} is {_shown(run, held.score)} on {rows}")
    if run.data.doubt:
        return DOUBTED if len(run.data.y_test) else "Not tested", f"{said}. {run.data.doubt}"
    if held.part == "training":
        count = len(run.data.y_test)
        part = run.data.judged_on
        lack = f"a {part} set of {count} is too small" if count else "there is no test set"
        return "Not tested", f"{said}, but {lack} to show how well the network generalises."
    if held.balance:
        return _balanced_bill(run, held, held.balance)
    if held.guess == 1:
        return "Nothing to judge", f"{said}, but they are all of one class."
    said += f". {_guessing(run, held)} "
    if held.level.who == BEST_POSSIBLE:
        said += f"With this much noise, about {_shown(run, held.level.best)} is the best possible."
    else:
        said += f"For comparison, {_best(run, held)}."
    if mistake := causes.wrong_slope(run):
        return mistake.title, f"{mistake.evidence} {said}"
    if held.rows < ENOUGH_ROWS:
        return "Too few examples to judge", said
    return HEALTHY if held.score > held.guess + held.luck else "Close to guessing", said
