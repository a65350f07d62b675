"""The Lessons page: the list, a lesson's question, or its words beside its run."""

from dataclasses import dataclass, field

from nn_core.config import Config
from nn_core.config.controls import SLIDERS
from nn_core.lessons.carried import why_missing
from nn_core.lessons.content import Lesson

from ..place import Place
from ..visible_controls import WATCHING, guess_in, is_projecting
from .fields import Field, Projector, View, projector
from .settings import layers_field, setting_field, sliders_view


@dataclass(frozen=True)
class LessonsForm:
    projector: Projector
    views: dict[str, View]  # `lessons`; or `predict`; or `guide`, `player` and any `sliders`
    fields: list[Field] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def control_fields(lesson: Lesson, shown: Config) -> list[Field]:
    """The lesson's controls that stand above the player, beside any sliders."""
    in_views = (*SLIDERS, "hand")  # weights are set in the player
    names = [name for name in lesson.controls if name not in in_views]
    fields = [setting_field(shown, name, short=True) for name in names]
    return [layers_field(shown).parts[0], *fields] if lesson.offers_depth else fields


def lessons_form(place: Place) -> LessonsForm:
    lesson, name = place.lesson, place.get("lesson")
    mode = projector(
        is_projecting(place), "→ and ← move through the lesson, Space plays" if lesson else ""
    )
    if lesson is None:
        reason = why_missing(name)
        notes = [f"{reason[0].upper()}{reason[1:]}."] if name else []
        return LessonsForm(mode, {"lessons": View("lessons/lessons")}, notes=notes)
    if guess_in(place, lesson) is None:
        return LessonsForm(mode, {"predict": View("lessons/predict")})
    views = {"guide": View("lessons/guide"), "player": View("train/player", WATCHING)}
    fields = control_fields(lesson, place.shown)
    return LessonsForm(mode, views | sliders_view(lesson.controls), fields)
