"""A visitor's table, prepared as their address says. Only the ERRANDS process imports pandas."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from nn_core.config import Config, ceilings
from nn_core.config.kinds import quoted
from nn_core.config.presets import DEFAULTS
from nn_core.live.address.recipe import BY_NAME, Recipe, TableChoice
from nn_core.live.work.host import Host
from nn_core.live.work.scheduler import HERE, SLICES
from nn_core.live.work.uploads import Upload
from nn_core.refusal import Refusal

from .own_pictures import scenery_of_pictures
from .scenes import Scenery

PREVIEW_ROWS, PREVIEW_COLUMNS = 8, 40
CHOICES = (*BY_NAME, "header", "decimal", "workbook_sheet")
_LIBRARY_BYTES, _TIMES = 130_000_000, 7  # reading takes pandas, and so many times the file
_MOST_SENT_BYTES = 1_000_000  # a smaller table goes to a worker with every slice


@dataclass(frozen=True)
class Reading:
    """The result of reading a table. It is partial if the file or its columns are unusable."""

    name: str
    problem: str = ""
    unsettled: str = ""  # the choice that would solve the problem
    columns: list[str] = field(default_factory=list)
    numeric: list[str] = field(default_factory=list)
    rows: int = 0
    corner: list[list[Any]] = field(default_factory=list)  # each row begins with its line number
    has_header: bool = True
    sheets: tuple[str, ...] = ()
    sheet: str = ""
    lacking: list[str] = field(default_factory=list)  # chosen names that this file does not have
    target: str = ""
    features: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    scenery: Scenery | None = None


def _within(choice: TableChoice, find: Callable[[str], str]) -> tuple[TableChoice, list[str]]:
    """Keep the chosen columns that this file has, and list the names that it lacks."""
    lacking: list[str] = []

    def kept(names: Iterable[str]) -> tuple[str, ...]:
        found = []
        for name in filter(None, names):
            try:
                found.append(find(name))
            except Refusal:
                lacking.append(name)
        return tuple(found)

    target = "".join(kept([choice.target]))
    column, numbers, text = map(kept, (choice.column, choice.as_numbers, choice.as_text))
    return replace(choice, target=target, column=column, as_numbers=numbers, as_text=text), lacking


def _read(content: bytes, name: str, choice: TableChoice, config: Config) -> Reading:
    from nn_core import tables

    found: dict[str, Any] = {}
    try:
        table = tables.read_table(
            content, name, header=choice.header, decimal=choice.decimal, sheet=choice.workbook_sheet
        )
        corner = table.cells.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
        found |= {
            "columns": table.columns,
            "numeric": [column for column in table.columns if table.surveys[column].is_numeric],
            "rows": len(table.cells),
            "corner": [list(map(str, row)) for row in corner.itertuples(name=None)],
            "has_header": table.has_header,
            "sheets": table.sheets,
            "sheet": table.format.sheet,
        }
        choice, found["lacking"] = _within(choice, table.find)
        target = table.find(choice.target) if choice.target else tables.suggest_target(table)
        choice = replace(choice, column=tuple(each for each in choice.column if each != target))
        kinds = dict.fromkeys(choice.as_numbers, "numbers") | dict.fromkeys(choice.as_text, "text")
        tried = list(choice.column) or tables.suggest_features(table, target, kinds)
        found |= {"target": target, "features": tried}  # so that one at fault can be removed
        data, notes = tables.prepare_table(
            table, target, config, choice.column or None, choice.task or "auto", kinds=kinds
        )
    except Refusal as error:
        return Reading(
            name, str(error), error.choice if isinstance(error, tables.Unsettled) else "", **found
        )
    assert data.preparation
    found["features"] = [column["name"] for column in data.preparation["features"]]
    return Reading(name, **found, notes=notes, scenery=Scenery(data))


def _memory(upload: Upload) -> int:
    """The most that reading takes. A workbook is a zip file, and unpacks to more."""
    return _LIBRARY_BYTES + upload.length * _TIMES * (3 if upload.is_zip else 1)


def largest_file(budget: int) -> int:
    """The size in bytes of the largest text file that fits a budget. A workbook gets a third."""
    return max(0, min(ceilings.TABLE_BYTES, (budget - _LIBRARY_BYTES) // (_TIMES + 1)))


def _held(host: Host, token: str, digest: str) -> tuple[Upload, str]:
    """The visitor's file and its name. A lesson's table is held for everyone, as one upload."""
    if ("table", digest) not in host.uploads.keep(token):
        files = (each.table_file for each in host.lessons().values() if each.table.table == digest)
        if path := next(filter(None, files), ""):
            token = f"lesson {digest}"
            if ("table", digest) not in host.uploads.keep(token):
                with suppress(OSError):  # it has just been moved, and is reported as gone
                    host.uploads.add(token, "table", Path(path).name, Path(path).read_bytes())
    return host.uploads.get(token, digest, "table")


async def read(host: Host, token: str, recipe: Recipe) -> Reading:
    upload, name = _held(host, token, recipe.table.table)
    config = recipe.config
    split = DEFAULTS[config.dataset].replace(
        train_share=config.train_share,
        data_seed=config.data_seed,
        validation_share=config.validation_share,
        stratify=config.stratify,
    )
    return await host.opened(upload, _memory(upload), _read, name, recipe.table, split)


async def scenery_of(host: Host, token: str, recipe: Recipe) -> tuple[Scenery | None, str]:
    """The data to send along with work on a recipe, and the lane for that work.

    None stands for a built-in data set, which workers make for themselves.
    """
    if recipe.config.dataset == "pictures":  # bytes, which cost little beside their convolutions
        return await scenery_of_pictures(host, token, recipe), SLICES
    if recipe.config.source.kind != "table":
        return None, SLICES
    reading = await read(host, token, recipe)
    if reading.lacking and any(each.table == recipe.table for each in host.lessons().values()):
        raise Refusal(f"this lesson's table has no column called {quoted(reading.lacking[0])}")
    if reading.scenery is None:
        raise Refusal(reading.problem)
    data = reading.scenery.data
    is_small = (
        data.x_train.nbytes + data.x_validation.nbytes + data.x_test.nbytes <= _MOST_SENT_BYTES
    )
    # A thread could not be stopped if a user's code never returned.
    return reading.scenery, SLICES if is_small or recipe.config.has_own_code else HERE
