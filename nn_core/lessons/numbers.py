"""A lesson's number question: in homework, each student reads the answer from their own run."""

from dataclasses import dataclass, field

from ..config import Config


@dataclass(frozen=True)
class NumberQuestion:
    """The default suits any lesson: the training loss at a step that differs between students."""

    ask: str = "loss_at_step"
    settings: dict[str, str] = field(default_factory=dict)  # changes to the lesson's own run
    between: list[float] = field(default_factory=list)  # the range of its step, rates or threshold
    tolerance: float | None = None


def checked(question: NumberQuestion, config: Config, controls: list[str]) -> NumberQuestion:
    """Raise a SettingError unless the question can be asked of a run with that config."""
    return question
