"""The Train page: its data sets, its menus, Share and Save."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Any

from nn_core.albums import folders, limits
from nn_core.config import DATASETS, Config
from nn_core.config.controls import GROUPS
from nn_core.config.presets import PRESET_TITLES
from nn_core.datasets import REGISTRY

from ..place import Place, query
from ..visible_controls import (
    CHOICES,
    CONTROLS,
    LOOKS,
    ON_PROJECTOR,
    chosen,
    has_control,
    offer,
    to_share,
)
from .fields import Button, Field, Projector, View, listed, projector
from .settings import layers_field, setting_field, sliders_view
from .welcome import dataset_picker, welcome

SITE_DATASETS = {name: label for name, label in DATASETS.items() if REGISTRY[name].kind != "table"}
_ONNX = ", ONNX" if find_spec("onnx") else " (ONNX not installed)"
# Each kind of file that the `save` view makes.
FILE_LABELS = {
    "figures": "Figures (PNG and SVG)",
    "animation": "Animation (GIF)",
    "page": "Interactive page (HTML)",
    "model": "Model (.npz)",
    "code": "Get the code",
    "frameworks": f"PyTorch, notebook{_ONNX}",
}
_PICTURES = {"pictures": "Pictures on screen (PNG)"}  # made by static/shell/pictures.js
# The others need matplotlib or onnx, which a browser lacks.
_SITE_FILES = {kind: FILE_LABELS[kind] for kind in ("page", "model", "code")} | {
    "frameworks": "PyTorch, notebook"
}
_TABLE_NOTE = (
    "The link holds the settings and the names of the chosen columns, but no rows. "
    "Whoever opens it is asked for the file."
)
_PICTURES_NOTE = (
    "The link holds the settings, but no pictures. Whoever opens it adds their own, or the zip "
    "that you download and send them."
)
# What static/train/pictures needs to know before it opens a file.
PICTURE_RULES = {
    "mostClasses": limits.MOST_CLASSES,
    "mostPictures": limits.MOST_PICTURES,
    "longestName": limits.LONGEST_NAME,
    "mostPixels": limits.MOST_PIXELS,
    "fileBytes": limits.FILE_BYTES,
    "unpackedBytes": limits.UNPACKED_BYTES,
    "mostEntries": limits.MOST_ENTRIES,
    "patterns": {"picture": folders.PICTURE, "hidden": folders.HIDDEN, "burst": folders.BURST},
}
_ROUNDING_NOTE = (
    "A browser rounds differently from the full app, so the same run's figures can differ "
    "slightly there, and by more if the run is long or unstable."
)


@dataclass(frozen=True)
class Share:
    """Its fields edit the link that is handed out, and not the address."""

    title: str
    link: str
    looks: tuple[str, ...]  # the parameters that the link takes from the address
    fields: list[Field]
    note: str
    handout: dict[str, Any]  # more options for the handout


@dataclass(frozen=True)
class Save:
    files: dict[str, str]  # each kind's label
    note: str
    lacking: str = ""  # the start of a sentence that ends in a link to the full app


@dataclass(frozen=True)
class TrainForm:
    notes: list[str]
    navigation: bool
    shown: list[str]  # of CONTROLS
    datasets: Field | None
    menus: dict[str, list[Field]]
    views: dict[str, View]  # any of `welcome`, `sliders`, `pictures`, `player` and `pin`
    share: Share
    save: Save
    projector: Projector
    kept: Field  # which sliders stay on the projector


def _data_buttons(config: Config) -> Field:
    buttons = []
    if has_control(config, "data_seed"):
        label = "Split again" if config.source.is_own else "Regenerate"
        buttons.append(Button(label, {"set_data_seed": str((config.data_seed + 1) % 2**32)}))
    if config.added or config.removed:
        buttons.append(Button("Clear my edits", {"set_added": "", "set_removed": ""}))
    return Field("buttons", "data", buttons=buttons)


def _menus(config: Config) -> dict[str, list[Field]]:
    def fields(*names: str) -> list[Field]:
        return [setting_field(config, name) for name in names if has_control(config, name)]

    menus = {group: fields(*names) for group, names in GROUPS.items()}
    menus["Data"].append(_data_buttons(config))
    menus["Network"][:0] = [*fields("conv"), layers_field(config)]
    presets = [
        Button(title, {"set_preset": name}, about) for name, (title, about) in PRESET_TITLES.items()
    ]
    help = "A preset sets the data, the network and its training all at once."
    return menus | {
        "Presets": [Field("buttons", "preset", buttons=presets, help=help, closes=True)]
    }


def _some_of(name: str, label: str, labels: Mapping[str, str], picked: list[str]) -> Field:
    return Field("several", name, label, ",".join(picked), listed(labels), parameter=name)


def _share(place: Place, on_site: bool) -> Share:
    fields = [
        replace(
            _some_of(name, label, among, chosen(place, name, among)[0]),
            spelling={",".join(among): None, "": "none" if among is CONTROLS else None},
        )
        for name, label, among in CHOICES
    ]
    note = _ROUNDING_NOTE if on_site else _TABLE_NOTE * (place.config.source.kind == "table")
    if place.config.dataset == "pictures":
        note = f"{_PICTURES_NOTE} {note}".strip()
    handout = {"offersLesson": not offer(place).is_handout}
    return Share("Share this run", query(to_share(place)), LOOKS, fields, note, handout)


def _save(place: Place, on_site: bool) -> Save:
    if on_site and place.config.dataset not in SITE_DATASETS:
        return Save({}, "", "Saving a run on a table needs")
    if on_site:  # one recorded form serves every pause, so its note names no step
        note = "Saves the run at its end, or at the step where you have paused it."
        lacking = "SVG figures, the animation, ONNX and opening a saved model need"
        return Save(_PICTURES | _SITE_FILES, note, lacking)
    note = "Saves the run at its end. Pause it to save an earlier step."
    if "at" in place.marks:
        note = f"Saves the run as it is paused, at step {place.marks['at']:,}."
    return Save(_PICTURES | FILE_LABELS, note)


def train_form(place: Place, on_site: bool = False) -> TrainForm:
    """The published site has no server, and so no tables."""
    projecting, is_handout, shown, player, notes = offer(place)
    navigation = not projecting and not is_handout
    datasets = SITE_DATASETS if on_site else DATASETS
    views = sliders_view(shown)
    if not projecting:
        views["welcome"] = welcome(place.config, "sliders" in views, offers_tour=navigation)
    if place.config.dataset == "pictures":
        views["pictures"] = View("train/pictures/collector", {"rules": PICTURE_RULES})
    if place.config.dataset in datasets:
        views["player"] = View("train/player", player)
        if navigation:
            views["pin"] = View("shell/pin-button", {"label": "Pin to compare"})
    sliders = [name for name in ON_PROJECTOR if name in shown]
    return TrainForm(
        notes=notes,
        navigation=navigation,
        shown=shown,
        datasets=dataset_picker(place.config, datasets) if "dataset" in shown else None,
        menus=_menus(place.shown) if "more" in shown else {},
        views=views,
        share=_share(place, on_site),
        save=_save(place, on_site),
        projector=projector(projecting, "Space plays, → steps, R restarts"),
        kept=replace(_some_of("sliders", "Sliders:", ON_PROJECTOR, sliders), spelling={"": "none"}),
    )
