"""What went wrong in a run, in plain words, with the evidence and a change that should help.

standards.py says whether a run did badly, causes.py why, and remedies.py what to change.
"""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from . import causes
from .fitting import Run
from .remedies import Finding, against_overfitting, found
from .standards import NEIGHBOURS, Standard, neighbours_score, standard

__all__ = ["NEIGHBOURS", "Finding", "clean_bill", "diagnose", "neighbours_score"]

HEALTHY = "A healthy run"  # the title of a clean bill that has no reservation
ENOUGH_ROWS = 30  # test rows, to call a run healthy


def _shown(run: Run, accuracy: float) -> str:
    if run.data.classes:
        return f"{accuracy:.1%}".replace(".0%", "%")
    return "R² below −10" if accuracy < -10 else f"R² {accuracy:z.2f}".replace("-", "−")


def _it(run: Run) -> str:
    return "With all nodes on, it" if run.config.off else "It"


def _compared(run: Run, held: Standard) -> str:
    score, best = _shown(run, held.score), _shown(run, held.level.best)
    opening = "With all nodes on, the" if run.config.off else "The"
    return f"{opening} {held.part} score is {score}; {held.level.who} {best}."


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


def _overfitting(run: Run, held: Standard) -> Finding | None:
    scores = held.scores
    gap = scores.train_accuracy - scores.test_accuracy
    lowest = min(run.history, key=lambda each: each.test_loss)
    rose = run.history[-1].test_loss > 1.1 * lowest.test_loss + 0.02
    if held.falls_short:  # is the gap most of what is missing?
        is_wide = gap > max(held.slack, 0.6 * (held.level.par - held.score))
    else:
        is_wide = gap > held.slack + (0.02 if rose else 0.05)
    if held.part == "training" or not is_wide:
        return None
    evidence = f"{_it(run)} scores {_shown(run, scores.train_accuracy)} on training examples but "
    evidence += f"{_shown(run, scores.test_accuracy)} on new ones"
    evidence += f", and the {held.part} loss was lowest at step {lowest.step:,}." if rose else "."
    return Finding("overfitting", "Overfitting", evidence, *against_overfitting(run, held))


def _no_signal(run: Run, held: Standard) -> Finding | None:
    """Neither the network nor anything that it is held against beats guessing."""
    if held.part == "training" or held.score > held.guess + held.luck:
        return None
    if held.level.best > held.guess + held.luck or held.guess == 1:
        return None
    if held.rows < ENOUGH_ROWS and held.score > held.guess:
        return None
    evidence = f"{_compared(run, held)[:-1]} and guessing {_shown(run, held.guess)}. "
    evidence += "These inputs may say little about the answer."
    title = "No better than guessing" if held.score <= held.guess else "Close to guessing"
    return found("no_signal", evidence, title=title)


def _falling_short(run: Run, held: Standard) -> Finding:
    overfitting = _overfitting(run, held)
    if overfitting and held.scores.train_accuracy >= held.level.par - held.slack / 2:
        return overfitting
    finding = _obstacles(run, held) or causes.setback(run, held)
    if overfitting and not finding:
        return overfitting
    if not finding and run.kept is not run.snapshot:  # more steps would not be kept
        why = f"The validation loss never got lower than at step {run.kept.step:,}."
        finding = Finding("overfitting", "Stopped early", why, *against_overfitting(run, held))
    finding = finding or causes.stalled(run)
    return replace(finding, evidence=f"{_compared(run, held)} {finding.evidence}")


def _held_back(run: Run, held: Standard) -> Finding | None:
    """A network that could come near the best known score, but for its penalty."""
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
    if (causes.blew_up(run) or held.falls_short) and (finding := causes.harmed_by_hand(run)):
        return finding
    if causes.blew_up(run):
        return _obstacles(run, held)
    if math.isnan(held.score):
        return None
    if finding := _no_signal(run, held):
        return finding
    return _falling_short(run, held) if held.falls_short else _despite_score(run, held)


@np.errstate(all="ignore")
def clean_bill(run: Run) -> tuple[str, str]:
    """A title and a sentence for a run in which `diagnose` finds nothing: what was checked."""
    run = run.without_test()
    held = standard(run)
    if math.isnan(held.score):
        return "Nothing to judge", f"Every {held.part} example has the same answer."
    rows = f"{held.rows:,} {held.part} example{'s' * (held.rows > 1)}"
    said = f"{_it(run)} scores {_shown(run, held.score)} on {rows}"
    if held.part == "training":
        count = len(run.data.y_test)
        verb = "test" if run.data.judged_on == "test" else "validate"
        lack = f"{count} to {verb} on {'is' if count == 1 else 'are'} too few" if count else ""
        return "Not tested", f"{said}, but {lack or 'there are none to test on'}."
    if held.guess == 1:
        return "Nothing to judge", f"{said}, but they are all of one class."
    said += f"; guessing gets {_shown(run, held.guess)}, "
    said += f"and {held.level.who} {_shown(run, held.level.best)}."
    if held.rows < ENOUGH_ROWS:
        return "Too few examples to judge", said
    return HEALTHY if held.score > held.guess + held.luck else "Close to guessing", said
