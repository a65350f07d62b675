"""What sweeps and pins share: a compact summary of a finished run, its labels, and CSV notes."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from time import monotonic
from typing import NamedTuple, TypeVar

from nn_core.arrays import IN_BROWSER, Array
from nn_core.config import SETTINGS
from nn_core.config.controls import listed, value_text
from nn_core.datasets import Dataset
from nn_core.live.address.forms.compare import FORMATS as FORMATS
from nn_core.live.address.place import query
from nn_core.live.address.recipe import Recipe
from nn_core.live.work.host import REPLY_SECONDS, Host
from nn_core.runs import Run
from nn_core.runs.scoring import sample_size
from nn_core.training import Snapshot, begin

from .scenes import RAW, Scenery, looking

Item = TypeVar("Item")

NO_POINTS = "there are no points to learn from: paint some on the Train page first"
NO_TABLE = (
    "a table of your own needs the full app"
    if IN_BROWSER
    else "the server does not have this table: upload the file on the Train page"
)

_SHOWN = ("weights", "tiles", "left")
_READING = {
    "task": "Task",
    "header": "Header row",
    "decimal": "Decimal mark",
    "workbook_sheet": "Sheet",
    "as_numbers": "Read as numbers",
    "as_text": "Read as text",
}


@dataclass(frozen=True)
class Portrait:
    """A finished run, cut down to its scores and the arrays for its thumbnail."""

    run: Run  # with no examples; and with no weights, unless the picture is drawn from them
    sizes: Sequence[int]
    arrays: dict[str, Array]
    sampled: bool  # whether the training figures come from a sample of the rows


def portrait(run: Run, scenery: Scenery | None = None) -> Portrait:
    """Summarise a run, in a worker. A whole sweep of summaries fits in the cache."""
    data, network = run.data, run.kept.network
    frame = (scenery or Scenery(data)).frame(
        run.config, run.network, begin(run.config, data).network
    )
    arrays = {name: array for name, array in frame.items() if name.removeprefix(RAW) in _SHOWN}
    if not data.is_drawn:
        network = network.with_parameters([])
    none = data.y_train[:0].copy()
    hollow = Dataset(
        none, none, none, none, data.classes, y_validation=data.y_validation[:1].copy()
    )
    small = replace(run, data=hollow, snapshot=Snapshot(run.kept.step, network), best=None)
    return Portrait(small, run.network.sizes, arrays, len(data.x_train) > sample_size(data))


def picture(arrays: dict[str, Array], raw: bool, prefix: object) -> dict[str, Array]:
    """The arrays of a thumbnail, named for a reply that holds several."""
    return {f"{prefix}.{name}": a for name, a in looking(arrays, raw).items() if name in _SHOWN}


async def side_by_side(
    host: Host, lane: str, items: Iterable[Item], work: Callable[[Item, float], Awaitable[None]]
) -> None:
    """Call `work(item, seconds)` on the items in order, one per worker, until a reply is due."""
    queue, until = iter(items), monotonic() + REPLY_SECONDS

    async def hand() -> None:
        for item in queue:
            await work(item, until - monotonic())
            if monotonic() >= until:
                return

    await asyncio.gather(*(hand() for _ in range(host.scheduler.lanes[lane].size)))


class Fact(NamedTuple):
    label: str
    value: Hashable
    text: str  # short, so two values may have the same


def _columns(recipe: Recipe, own: Scenery | None) -> tuple[str, str, list[str]]:
    """A table's file, target and features; if it is gone, as far as the recipe tells them."""
    if not own or not own.data.preparation:
        return "missing", recipe.table.target, list(recipe.table.column)
    made = own.data.preparation
    return made["file"], own.data.target_name, [column["name"] for column in made["features"]]


def _pictures(own: Scenery | None) -> str:
    if not own:
        return "missing"
    data = own.data
    count = len(data.y_train) + len(data.y_validation) + len(data.y_test)
    return f"{count:,} ({listed(data.classes)})"


def facts(recipe: Recipe, own: Scenery | None) -> dict[str, Fact]:
    """Every setting of a recipe that has an effect, with its label and its value as text."""
    config, table, found = recipe.config, recipe.table, {}
    for name, setting in SETTINGS.items():
        if setting.applies_to(config.dataset):
            value = getattr(config, name)
            found[name] = Fact(setting.label, value, value_text(name, value))
    if config.dataset == "pictures":
        found["pictures"] = Fact("Pictures", table.pictures, _pictures(own))
    if config.source.kind != "table":
        return found
    file, target, features = _columns(recipe, own)
    columns = f"{len(features):,} ({listed(features)})" if features else "automatic"
    found["table"] = Fact("File", table.table, file)
    found["target"] = Fact("Target", table.target or target, target or "automatic")
    found["column"] = Fact("Features", table.column or tuple(features), columns)
    for name, label in _READING.items():
        value = getattr(table, name)
        text = value if isinstance(value, str) else listed(value)
        found[name] = Fact(label, value, text or "automatic")
    return found


def data_name(recipe: Recipe, own: Scenery | None) -> str:
    if not own:
        return recipe.config.source.label
    if recipe.table.pictures:
        return f"{recipe.config.source.label}: {_pictures(own)}"
    file, target, features = _columns(recipe, own)
    return f"{file}: {target} from {listed(features)}"


def csv_notes(recipe: Recipe, own: Scenery | None, result: Portrait) -> dict[str, str]:
    """The columns that say what a row of results was trained on."""
    notes = {"data": recipe.config.source.label}
    if recipe.table.pictures:
        notes = {"data": data_name(recipe, own)}
    elif own:
        file, target, features = _columns(recipe, own)
        notes = {"data": file, "target": target, "features": "; ".join(features)}
    if result.sampled:
        notes["train_figures"] = "estimated from a sample"
    return notes | {"link": "?" + query(recipe.parameters())}
