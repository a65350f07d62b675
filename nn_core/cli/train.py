"""`glassnet train`: train without a browser, then report, draw and save."""

import argparse
import json
import math
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from ..albums import limits
from ..config import SETTINGS, Config
from ..config.kinds import Choice
from ..config.presets import PRESETS, preset
from ..datasets import Dataset, load_dataset
from ..own.samples import own_names
from ..publishing.run_page import check_page, write_page
from ..refusal import Refusal
from ..runs import Run, fit
from ..runs.diagnosis import diagnose
from ..runs.metrics import class_report
from ..runs.scoring import Scores, best_step
from ..runs.sweeps import MOST_REPEATS, axis_text, parse_axes, results_csv, sweep
from ..text import one_line
from . import flag
from .parts import add_parts_flag, own_parts
from .reading import add_reading_flags, corrections, table_content


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--preset", metavar="P", help="start from a preset's settings: " + ", ".join(PRESETS)
    )
    parser.add_argument(
        "--csv",
        type=Path,
        metavar="FILE",
        help="train on your own table: a CSV, TSV, ARFF or xlsx file",
    )
    parser.add_argument(
        "--pictures",
        type=Path,
        metavar="DIR|FILE.zip",
        help=f"train on your own pictures: a folder for each of 2 to {limits.MOST_CLASSES} "
        f"classes. At most {limits.MOST_PICTURES:,} pictures, of {limits.MOST_PIXELS // 10**6} "
        f"megapixels and {limits.FILE_BYTES // 10**6} MB each, and "
        f"{limits.UNPACKED_BYTES // 10**9} GB in all",
    )
    parser.add_argument("--target", metavar="COLUMN", help="the column to predict, or `last`")
    parser.add_argument("--columns", metavar="A,B", help="the columns to use as input features")
    parser.add_argument(
        "--task",
        choices=("auto", "classes", "values"),
        default="auto",
        help="whether a numeric target holds classes (classification) or values (regression)",
    )
    parser.add_argument(
        "--sweep",
        action="append",
        metavar="NAME=A,B,C",
        help="train a run for each value of a setting, or of depth; give it twice for a grid",
    )
    parser.add_argument(
        "--repeats",
        type=int,
        default=1,
        metavar="N",
        help=f"repeat each run of a sweep with N random seeds, at most {MOST_REPEATS}",
    )
    parser.add_argument("--save", type=Path, metavar="MODEL.npz", help="write the trained model")
    parser.add_argument("--plots", type=Path, metavar="DIR", help="write PNG and SVG figures here")
    parser.add_argument(
        "--page", type=Path, metavar="FILE.html", help="write a web page that replays the training"
    )
    parser.add_argument(
        "--json", action="store_true", help="print only a JSON object of the results"
    )
    add_parts_flag(parser, ". Choose them by name, as in --activation NAME")
    add_reading_flags(parser)
    settings = parser.add_argument_group(
        "settings", "Any that you leave out come from the preset, or else the data set's defaults."
    )
    for name, setting in SETTINGS.items():
        summary = f"{setting.label}. {setting.help} Takes {setting.kind.wanted}."
        if isinstance(setting.kind, Choice):
            helps = setting.kind.helps.items()
            summary = " ".join([summary, *(f"{value}: {about}" for value, about in helps if about)])
        settings.add_argument(flag(name), metavar="X", help=summary.replace("%", "%%"))


def _config(arguments: argparse.Namespace) -> Config:
    given = {name: getattr(arguments, name) for name in SETTINGS}
    values = {name: SETTINGS[name].parse(text) for name, text in given.items() if text is not None}
    if arguments.csv and values.setdefault("dataset", "table") != "table":
        raise Refusal("give either --dataset or --csv, not both")
    if arguments.pictures and values.setdefault("dataset", "pictures") != "pictures":
        raise Refusal(
            f"give either {'--csv' if arguments.csv else '--dataset'} or --pictures, not both"
        )
    config = preset(arguments.preset or values.get("dataset", "moons"), **values)
    return config.with_new_split() if arguments.csv and "stratify" not in values else config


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
        "validation_loss": final.validation_loss,
        "penalty": final.penalty,
        "train_accuracy": final.train_accuracy if data.classes else math.nan,
        "test_accuracy": final.test_accuracy if data.classes else math.nan,
        "validation_accuracy": final.validation_accuracy if data.classes else math.nan,
        "train_r2": math.nan if data.classes else final.train_accuracy,
        "test_r2": math.nan if data.classes else final.test_accuracy,
        "validation_r2": math.nan if data.classes else final.validation_accuracy,
        "margin_accuracy": final.margin_accuracy,
    }
    return {name: value if math.isfinite(value) else None for name, value in figures.items()} | {
        "steps": result.diverged_at or result.snapshot.step,
        "best_step": best_step(result.history),
        "kept_step": result.kept.step,
        "diverged": result.diverged_at is not None,
        "seconds": result.seconds,
        "rows": len(data.x_train) + len(data.x_validation) + len(data.x_test),
        "classes": list(data.classes),
        **class_report(result),
    }


def _class_lines(per_class: dict[str, dict[str, Any]]) -> list[str]:
    def percent(share: float | None) -> str:
        return "undefined" if share is None else f"{share:.1%}"

    rows = [("On the test set", "precision", "recall", "count")] + [
        (f"  {one_line(name)}", percent(each["precision"]), percent(each["recall"]), each["count"])
        for name, each in per_class.items()
    ]
    width = max(22, *(len(row[0]) for row in rows))
    return ["{:<{width}} {:>9} {:>9} {:>7}".format(*row, width=width) for row in rows]


def _report(summary: dict[str, Any]) -> str:
    ending = "Diverged at step" if summary["diverged"] else "Trained to step"
    lines = [
        f"{ending} {summary['steps']:,} in {summary['seconds']:.2f} s, {summary['rows']:,} rows."
    ]
    for name, value in summary.items():
        if isinstance(value, float) and name != "seconds" and (value or name != "penalty"):
            shown = f"{value:.2%}" if name.endswith("accuracy") else f"{value:.6g}"
            label = name.replace("_", " ").replace("r2", "R2").replace("auc", "test AUC")
            lines.append(f"  {label:<20} {shown}")
    if any(each["count"] for each in summary.get("per_class", {}).values()):
        lines += _class_lines(summary["per_class"])
    if (best := summary["best_step"]) is not None:
        kept = ", which is the one kept and scored" * (best == summary["kept_step"])
        lines.append(f"The validation loss was lowest at step {best:,}{kept}.")
    return "\n".join(lines)


def _data(arguments: argparse.Namespace, config: Config) -> tuple[Dataset, list[str]]:
    """The examples, and what was done to a table or to pictures to make them."""
    target, reading = arguments.target, corrections(arguments)
    if not arguments.csv:
        if target or arguments.columns or reading:
            raise Refusal(
                "--target, --columns and the flags for reading a table go with --csv FILE"
            )
        if not arguments.pictures:
            return load_dataset(config), []
        from ..albums.reading import read_pictures

        data = read_pictures(arguments.pictures, config)
        return data, [*data.notes, *filter(None, [data.doubt])]
    if not target:
        raise Refusal("--csv needs --target COLUMN, the column to predict")
    from ..tables import load_table

    columns = arguments.columns.split(",") if arguments.columns else None
    path = str(arguments.csv.resolve())  # `glassnet export` looks for it there
    with table_content(arguments.csv) as content:
        return load_table(content, path, target, config, columns, arguments.task, **reading)


def _run_sweep(arguments: argparse.Namespace, config: Config, data: Dataset) -> str:
    if arguments.save:
        raise Refusal("--save keeps one network, so it cannot go with --sweep")
    if arguments.page:
        raise Refusal("--page plays one run, so it cannot go with --sweep")
    axes = parse_axes(arguments.sweep)
    if config.source.is_own and "dataset" in axes:
        own = "--csv" if arguments.csv else "--pictures"
        raise Refusal(f"give either --sweep dataset=... or {own}, not both")
    repeats = arguments.repeats
    runs = sweep(config, axes, data, repeats, lambda cell: _data(arguments, cell)[0])
    names = [*axes, *["seed"] * (repeats > 1)]
    if arguments.plots:
        from ..figures import FORMATS, render
        from ..figures.comparison import sweep_figure

        for file_format in FORMATS:
            content = render(lambda: sweep_figure(runs, axes, repeats=repeats), file_format)
            (arguments.plots / f"sweep.{file_format}").write_bytes(content)
    if arguments.json:
        cells = [
            {name: axis_text(run.config, name) for name in names} | _summary(run) for run in runs
        ]
        # Stacked runs are scored at the end, and share a clock.
        unmeasured = ("first_loss", "best_step", "seconds")
        return json.dumps({"runs": [cell | dict.fromkeys(unmeasured) for cell in cells]})
    return results_csv(runs, names).replace("\r", "").removesuffix("\n")


def _run_one(arguments: argparse.Namespace, config: Config, data: Dataset, notes: list[str]) -> str:
    on_terminal = sys.stderr.isatty()
    progress = (lambda scores: _show_progress(scores, config.steps)) if on_terminal else None
    result = fit(config, data, progress=progress)
    if on_terminal:
        print(file=sys.stderr)
    if arguments.save:
        from ..model import Model, save_model

        save_model(Model.from_run(result), arguments.save)
    if arguments.plots:
        from ..figures import write_figures

        write_figures(result, arguments.plots)
    if arguments.page:
        write_page(arguments.page, config, data)
    summary, finding = _summary(result), diagnose(result)
    if arguments.json:
        return json.dumps(summary | {"notes": notes, "diagnosis": finding and asdict(finding)})
    lines = [*map(one_line, notes), _report(summary)]
    if finding:
        lines.append(f"{finding.title}. {finding.evidence}")
    if finding and finding.fix:
        fixed = finding.apply(result.config)
        flags = " ".join(f"{flag(name)} {fixed.text(name)}" for name in finding.fix)
        lines.append(f"{finding.advice}: {flags}")
    if arguments.parts and not config.has_own_code:
        flags = " or ".join(f"{flag(kind)} {name}" for kind, name in own_names())
        lines.append(f"This run used no part of {arguments.parts}. To use one, add {flags}.")
    return "\n".join(lines)


def _train(arguments: argparse.Namespace) -> str:
    config = _config(arguments)
    data, notes = _data(arguments, config)
    # Find out now, not after the training, that there is nowhere to write.
    if arguments.plots:
        arguments.plots.mkdir(parents=True, exist_ok=True)
    if arguments.save and not arguments.save.parent.is_dir():
        raise Refusal(f"--save: there is no folder {arguments.save.parent}")
    if arguments.parts and arguments.save and arguments.save.resolve() == arguments.parts.resolve():
        raise Refusal(f"--save: {arguments.save} is your file of parts, so choose another name")
    if arguments.repeats != 1 and not arguments.sweep:
        raise Refusal("--repeats goes with --sweep")
    if arguments.page:
        check_page(arguments.page, config)
    with threadpool_limits(1):  # as in the app, so that both give the same weights
        if arguments.sweep:
            return _run_sweep(arguments, config, data)
        return _run_one(arguments, config, data, notes)


def run(arguments: argparse.Namespace) -> None:
    with own_parts(arguments.parts):
        report = _train(arguments)
    print(report)
