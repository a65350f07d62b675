"""`glassnet train`: train without a browser, then report, draw and save."""

import argparse
import json
import math
import sys
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from ..config import SETTINGS, Config
from ..presets import PRESETS, preset
from ..runs import Run, fit
from ..scoring import Scores
from . import flag


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--preset", metavar="P", help="start from " + ", ".join(PRESETS))
    parser.add_argument("--plots", type=Path, metavar="DIR", help="write PNG and SVG figures here")
    parser.add_argument("--json", action="store_true", help="print one JSON object and no more")
    settings = parser.add_argument_group("settings", "Defaults are the preset's or the data set's.")
    for name, setting in SETTINGS.items():
        summary = f"{setting.help} Takes {setting.kind.wanted}."
        settings.add_argument(flag(name), metavar="X", help=summary.replace("%", "%%"))


def _config(arguments: argparse.Namespace) -> Config:
    given = {name: getattr(arguments, name) for name in SETTINGS}
    values = {name: SETTINGS[name].parse(text) for name, text in given.items() if text is not None}
    return preset(arguments.preset or values.get("dataset", "moons"), **values)


def _show_progress(scores: Scores, steps: int) -> None:
    bar = ("#" * (30 * scores.step // steps)).ljust(30, ".")
    line = f"\r[{bar}] step {scores.step:,} of {steps:,}, loss {scores.train_loss:<9.4g}"
    print(line, end="", file=sys.stderr, flush=True)


def _summary(result: Run) -> dict[str, Any]:
    final, data = result.final, result.data
    figures = {
        "first_loss": result.history[0].train_loss,
        "last_loss": final.train_loss,
        "test_loss": final.test_loss,
        "penalty": final.penalty,
        "train_accuracy": final.train_accuracy if data.classes else math.nan,
        "test_accuracy": final.test_accuracy if data.classes else math.nan,
        "train_r2": math.nan if data.classes else final.train_accuracy,
        "test_r2": math.nan if data.classes else final.test_accuracy,
        "margin_accuracy": final.margin_accuracy,
    }
    return {name: value if math.isfinite(value) else None for name, value in figures.items()} | {
        "steps": result.diverged_at or final.step,
        "diverged": result.diverged_at is not None,
        "seconds": result.seconds,
        "rows": len(data.x_train) + len(data.x_test),
        "classes": list(data.classes),
    }


def _report(summary: dict[str, Any]) -> str:
    ending = "Diverged at step" if summary["diverged"] else "Trained to step"
    lines = [
        f"{ending} {summary['steps']:,} in {summary['seconds']:.2f} s, {summary['rows']:,} rows."
    ]
    for name, value in summary.items():
        if isinstance(value, float) and name != "seconds" and (value or name != "penalty"):
            shown = f"{value:.2%}" if name.endswith("accuracy") else f"{value:.6g}"
            lines.append(f"  {name.replace('_', ' ').replace('r2', 'R2'):<16} {shown}")
    return "\n".join(lines)


def run(arguments: argparse.Namespace) -> None:
    config = _config(arguments)
    if arguments.plots:
        arguments.plots.mkdir(parents=True, exist_ok=True)  # fail now, not after the training
    on_terminal = sys.stderr.isatty()
    progress = (lambda scores: _show_progress(scores, config.steps)) if on_terminal else None
    with threadpool_limits(1):  # as in the app, so that both give the same weights
        result = fit(config, progress=progress)
    if on_terminal:
        print(file=sys.stderr)
    if arguments.plots:
        from ..figures import write_figures

        write_figures(result, arguments.plots)
    summary = _summary(result)
    print(json.dumps(summary) if arguments.json else _report(summary))
