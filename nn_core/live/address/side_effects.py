"""What an edit changed besides what was asked for, found by comparing the run before and after."""

from collections.abc import Collection, Sequence

from nn_core.config import SETTINGS, Config
from nn_core.config.controls import listed, value_text

from .place import NETWORK, RATES, Place, setting_of

# The settings that hold a visitor's own work: what losing some is called, and one piece of it.
_WORK = {
    "hand": ("dropped", "weight{} set by hand"),
    "off": ("restored", "switched-off node{}"),
    "added": ("dropped", "added point{}"),
    "removed": ("restored", "removed point{}"),
}
_RATE_NAMES = dict(zip(RATES, ("the learning rate", "lambda"), strict=True))


def _joined(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))


def _changing_rates(config: Config) -> list[str]:
    return [
        name
        for at, name in enumerate(RATES, 1)
        if any(change[at] != getattr(config, name) for change in config.changes)
    ]


def _lost_work(old: Config, new: Config) -> dict[str, tuple[str, str]]:
    """For each setting that lost work, a verb and its object: ("dropped", "2 added points")."""
    lost = {}
    for name, (verb, piece) in _WORK.items():
        kept = len(getattr(new, name)) if new.dataset == old.dataset else 0
        if (count := len(getattr(old, name)) - kept) > 0:
            lost[name] = verb, f"{count:,} {piece.format('s' * (count > 1))}"
    if rates := [_RATE_NAMES[n] for n in _changing_rates(old) if n not in _changing_rates(new)]:
        lost["changes"] = "dropped", f"the mid-run change of {_joined(rates)}"
    return lost


def _asked(before: Place, edits: Collection[str]) -> set[str]:
    """The settings that the edits were plainly meant to change."""
    config, asked = before.config, set(map(setting_of, edits))
    if "width" in edits and len(set(config.hidden)) > 1:  # one slider makes them all alike
        asked.remove("hidden")
    if "from" in before.marks and asked & set(RATES):
        asked.add("changes")
    if "dataset" in edits:  # it comes with its own defaults, and a painting is kept for later
        asked |= set(SETTINGS) - set(config.differences(before.defaults))
        asked |= {"added", "classes"} if config.dataset == "painted" else set()
    if {"validation_share", "dataset"} & set(edits):
        asked.add("stratify")
    if "preset" in edits:
        asked |= set(SETTINGS) - {*_WORK, "changes", "validation_share"}
    if "defaults" in edits:
        asked |= set(SETTINGS) if before.lesson else set(NETWORK) - {*_WORK, "changes"}
    return asked


def side_effects(before: Place, after: Place, edits: Collection[str]) -> str:
    """One sentence on everything else that the edits changed, or "" if there is nothing."""
    old, new, asked = before.config, after.config, _asked(before, edits)
    clauses = [" ".join(words) for name, words in _lost_work(old, new).items() if name not in asked]
    others = [name for name in old.differences(new) if name not in {*asked, *_WORK, "changes"}]
    if "validation_share" in others and not new.validation_share:
        others.remove("validation_share")
        clauses.append("turned validation off, which shows the test score")
    if "dataset" in edits and others:
        labels = [f"“{SETTINGS[name].label}”" for name in others]
        clauses.append(f"reset {listed(labels) if others[3:] else _joined(labels)}")
    else:
        for name in others:
            was, now = (value_text(name, getattr(each, name)) for each in (old, new))
            clauses.append(f"changed “{SETTINGS[name].label}” from “{was}” to “{now}”")
    return f"That change also {_joined(clauses)}." if clauses else ""


def left_out(config: Config, without: Config) -> str:
    """The visitor's own work that one config has and the other lacks, in words."""
    lost = [what for _, what in _lost_work(config, without).values()]
    return _joined(lost) if lost else ""
