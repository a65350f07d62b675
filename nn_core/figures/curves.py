"""Loss and accuracy, step by step."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ..runs.scoring import Scores, best_step
from .style import plain_axes, plain_ticks


def draw_steps(axes: Axes) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    axes.xaxis.set_major_formatter(plain_ticks())
    axes.set_xlabel("step")
    axes.grid(alpha=0.3)


def _draw_pair(axes: Axes, history: Sequence[Scores], measure: str) -> None:
    steps, marker = [scores.step for scores in history], "o" if len(history) == 1 else ""
    train = [getattr(scores, f"train_{measure}") for scores in history]
    best = best_step(history)
    part = "test" if best is None else "validation"
    held = [getattr(scores, f"{part}_{measure}") for scores in history]
    axes.plot(steps, train, color="#333", marker=marker, label="training")
    if not np.isnan(held).all():
        axes.plot(steps, held, "--", color="#c2549d", marker=marker, label=part)
    if best is not None:
        height, label = held[steps.index(best)], f"lowest validation loss, step {best:,}"
        axes.scatter(best, height, 160, "#c2549d", marker="*", zorder=3, label=label)
    plain_axes(axes)
    draw_steps(axes)


def draw_losses(axes: Axes, history: Sequence[Scores]) -> None:
    _draw_pair(axes, history, "loss")
    axes.set_ylabel("loss, without the regularisation penalty")
    axes.set_ylim(bottom=0)
    axes.legend(loc="upper right")


def draw_accuracies(axes: Axes, history: Sequence[Scores], has_classes: bool) -> None:
    _draw_pair(axes, history, "accuracy")
    if has_classes:
        axes.set(ylabel="accuracy", ylim=(0, 1.02))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    else:
        bottom = min(0, axes.get_ylim()[0])
        axes.set(ylabel="R² (1 is perfect, 0 no better than the mean)", ylim=(bottom, 1.02))
        if any(scores.train_accuracy > -1 for scores in history):
            axes.set_ylim(bottom=max(bottom, -1))  # one wild value would flatten the rest
    axes.legend(loc="best")
