"""The Compare page: a sweep's rows and columns, the sliders of a run to pin, or a report."""

from collections.abc import Callable
from dataclasses import dataclass

from nn_core.config import DATA_SETTINGS, DATASETS, SETTINGS, Config, ceilings
from nn_core.config.controls import SLIDERS, WITH_CONTROLS
from nn_core.runs.sweeps import AXES, MOST_REPEATS

from ..place import Place
from ..sweep_choice import NOTHING, method, sides, swept
from ..visible_controls import has_control
from .fields import Button, Field, View, listed, page_tabs
from .settings import sliders_view
from .train import SITE_DATASETS

FORMATS = {"csv": "Results (CSV)", "png": "Figure (PNG)", "svg": "Figure (SVG)"}
_VIEWS = {"sweep": "Sweep a setting", "pins": "Pinned runs", "report": "Report"}
_PURPOSES = {
    "sweep": "Train a neural network for each value of a setting, and see which does best.",
    "pins": "Compare how quickly, and how well, several neural networks learn.",
    "report": "Write about your pinned runs, and download one report to hand in.",
}
_LABELS = {NOTHING: "Nothing"} | {name: setting.label for name, setting in AXES.items()}
_FIRST = ("hidden", "depth", "learning_rate", "l2", "activation", "optimizer", "init", "batch_size")


@dataclass(frozen=True)
class SweepForm:
    axes: dict[str, list[Field]]  # for the rows and the columns, a setting and any values
    judging: list[Field]
    run: Button


@dataclass(frozen=True)
class CompareForm:
    tabs: Field  # its value is empty until the browser has said whether it holds pins
    dataset: Field | None  # a report has none, as it is of the pinned runs alone
    sweep: SweepForm | None
    views: dict[str, View]  # those of `sliders`, `pin` and `main` that the page has
    purpose: str  # one line on what the chosen way to compare is for
    note: str
    files: dict[str, str]  # each kind's label


def _sweepable(config: Config) -> list[str]:
    """The settings with a control on the Train page, except those that prepare one's own data."""
    rest = [name for name in WITH_CONTROLS if has_control(config, name)]
    rest = [name for name in rest if not (config.source.is_own and name in DATA_SETTINGS)]
    return [*_FIRST, *rest]


def _axis(place: Place, side: str) -> list[Field]:
    name, axes = sides(place)[side], swept(place)
    names = [NOTHING] * (side == "rows") + [*_sweepable(place.config), name]
    labels = {each: _LABELS[each] for each in names if each == name or each not in axes}
    setting = Field("choice", f"sweep_{side}", side.capitalize(), name, listed(labels))
    if name == NOTHING:
        return [setting]
    values = Field(
        "text",
        f"sweep_of_{name}",
        f"Values for the {side}",
        axes[name],
        placeholder=f"Up to {ceilings.MOST_SWEEP_VALUES} values, with commas between",
        unlabelled=True,
    )
    return [setting, values]


def _sweep(place: Place) -> SweepForm:
    validates, repeats = method(place)
    validate = Field(
        "switch",
        "validate",
        "Validate",
        "true" if validates else "false",
        tip="Set some training examples aside as a validation set, and score the runs on those. "
        "The test set then plays no part in choosing the settings.",
        disabled=place.config.validation_share > 0,
        parameter="validate",
        spelling={"true": "1", "false": "0"},
    )
    seeds = Field(
        "choice",
        "repeats",
        "Random seeds for each cell",
        str(repeats),
        [(str(n), f"{n} seed{'s' * (n > 1)} each") for n in range(1, MOST_REPEATS + 1)],
        unlabelled=True,
        disabled="seed" in swept(place),
        parameter="repeats",
    )
    is_named = place.own.get("sweep") == [f"{name}={text}" for name, text in swept(place).items()]
    run = Button("Run the sweep", {"stopped": None} if is_named else {"set_sweep": "1"})
    return SweepForm({side: _axis(place, side) for side in sides(place)}, [validate, seeds], run)


def _report(on_site: bool) -> View:
    """Its `steps` say how to begin, while nothing is pinned."""
    own = [name for name in ("table", "pictures") if name in SITE_DATASETS or not on_site]
    choices = " or ".join(f"“{DATASETS[name]}”" for name in own)
    steps = [
        f"On the Train page, choose {choices} and open your own data, or use a built-in data set.",
        "In the Data menu, set a Validation share such as 0.2. You can then compare runs while "
        "the test set stays unseen.",
        "Train a network, and press “Pin to compare”. Change a setting and pin again, for up to "
        f"{ceilings.MOST_PINS} runs.",
        "Come back here to choose your final run, write about it, and download the report.",
    ]
    return View("compare/report", {"steps": steps})


def compare_form(
    place: Place, kept_pins: Callable[[], list[str] | None], on_site: bool = False
) -> CompareForm:
    """`kept_pins` asks the browser for its pins, and gives None until that has answered.

    The published site has no tables, and no matplotlib with which to draw figures.
    """
    view, dataset = place.get("view"), place.config.dataset
    datasets = SITE_DATASETS if on_site else DATASETS
    files = {"csv": FORMATS["csv"]} if on_site else FORMATS
    if view not in _VIEWS:
        pinned = [] if "sweep" in place.own else place.own.get("pin") or kept_pins()
        view = "" if pinned is None else "pins" if pinned else "sweep"
    tabs = page_tabs("view", "How to compare", _VIEWS, view)
    if view == "report":
        return CompareForm(tabs, None, None, {"main": _report(on_site)}, _PURPOSES[view], "", {})
    views, note = {}, ""
    shown = view if dataset in datasets else ""
    if shown:
        fixed = [name for name in SLIDERS if view == "pins" or name not in swept(place)]
        views = sliders_view(fixed, upright=True) | {"main": View(f"compare/{view}")}
    if shown == "pins":
        views["pin"] = View("shell/pin-button", {"label": "Pin this run"})
        note = (
            "Pin a run to keep it on the chart, then change a setting to compare it with a new "
            f"run. The last {ceilings.MOST_PINS} pins are kept."
        )
    label, options = SETTINGS["dataset"].label, listed(datasets | {dataset: DATASETS[dataset]})
    return CompareForm(
        tabs=tabs,
        dataset=Field("choice", "dataset", label, dataset, options),
        sweep=_sweep(place) if shown == "sweep" else None,
        views=views,
        purpose=_PURPOSES.get(view, ""),
        note=note,
        files=files if shown else {},
    )
