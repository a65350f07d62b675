"""What a link offers on the Train page: a teacher may hand out fewer controls or pictures."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from nn_core.config import SETTINGS, Config, suits_regression
from nn_core.config.controls import SLIDERS
from nn_core.config.kinds import quoted
from nn_core.lessons.content import Lesson
from nn_core.losses import LOSSES
from nn_core.optimizers import OPTIMIZERS

from .place import Place
from .recipe import Parameters

CONTROLS = {name: SETTINGS[name].label for name in ("dataset", *SLIDERS)} | {
    "more": "Menus and tools"
}
PANELS = {"network": "Network", "result": "Boundary or images", "curves": "Loss and accuracy"}
ON_PROJECTOR = {name: CONTROLS[name] for name in SLIDERS}  # a link's `sliders` names some
# What a teacher chooses from when sharing: the link's parameter, a label and the choices.
CHOICES = (
    ("controls", "Controls that students get", CONTROLS),
    ("panels", "Pictures that they see", PANELS),
)
# The options of a player that changes nothing, as in a lesson.
WATCHING = dict.fromkeys(("tools", "paint", "fix", "mistakes"), False) | {"panels": list(PANELS)}
# Parameters that say how the pictures are drawn.
LOOKS = ("curve", "weights", "test_points", "tab", "race", "example", "map", "threshold")


class Offer(NamedTuple):
    projecting: bool
    is_handout: bool
    shown: list[str]  # of CONTROLS
    player: dict[str, Any]  # the player's options
    notes: list[str]


def chosen(place: Place, name: str, choices: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """The controls or panels that the link gives this visitor, and a note if it names others."""
    text = place.get(name, ",".join(choices))
    names = [] if text == "none" and choices is not PANELS else text.split(",")
    if set(names) <= set(choices):
        return [each for each in choices if each in names], []
    wanted = "none, or " * (choices is not PANELS) + f"some of {', '.join(choices)}"
    return list(choices), [f"In this link, {name} must be {wanted}, not {quoted(text)}."]


def is_projecting(place: Place) -> bool:
    return place.get("projector") in ("1", "true")


def guess_in(place: Place, lesson: Lesson) -> int | None:
    """None while the question is open. On the projector, 0 goes on without a guess."""
    is_waived = is_projecting(place) and place.get("guess") == "0"
    return 0 if is_waived else lesson.guess(place.get("guess"))


def is_editable(place: Place) -> bool:
    """Whether the link lets the pictures be edited. A projector hides only the controls."""
    return "more" in chosen(place, "controls", CONTROLS)[0]


def offer(place: Place) -> Offer:
    projecting, is_handout = is_projecting(place), "controls" in place.own
    allowed, control_notes = chosen(place, "controls", CONTROLS)
    panels, panel_notes = chosen(place, "panels", PANELS)
    shown = allowed
    if projecting and "sliders" in place.own:
        shown, control_notes = chosen(place, "sliders", ON_PROJECTOR)
    elif projecting:
        shown = [name for name in allowed if is_handout and name in ON_PROJECTOR]
    # Paint is no use without brushes, so a link that offers it gives them too.
    is_canvas = place.config.dataset == "painted" and (bool(allowed) or not place.config.added)
    player = {
        "tools": "more" in shown,
        "fix": "more" in shown,
        "paint": is_editable(place) or is_canvas,
        "mistakes": not projecting and not is_handout,
        "lessons": not projecting and not is_handout,
        "panels": panels,
    }
    return Offer(projecting, is_handout, shown, player, control_notes + panel_notes)


def to_share(place: Place) -> Parameters:
    """The run from its beginning, drawn as it is now."""
    return place.recipe.parameters() | {k: v for k, v in place.own.items() if k in LOOKS}


def losses_for(config: Config) -> list[str]:
    """The loss functions that suit the run's data set."""
    names = dict.fromkeys([*LOSSES, config.loss])  # a worker's table does not list own parts
    return [name for name in names if config.source.classes != () or suits_regression(name)]


def has_control(config: Config, name: str) -> bool:
    """Whether a setting has any effect on this run. Regression has only one built-in loss."""
    has_one_loss = name == "loss" and len(losses_for(config)) == 1
    read = OPTIMIZERS[config.optimizer].settings
    needs = {own: own in read for optimizer in OPTIMIZERS.values() for own in optimizer.settings}
    needs["keep"] = config.validation_share > 0
    needs["stratify"] = needs["keep"] and not config.rare_share  # which always stratifies
    needs["class_weights"] = config.source.classes != ()
    return SETTINGS[name].applies_to(config.dataset) and needs.get(name, not has_one_loss)
