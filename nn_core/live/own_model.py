"""A model file that a visitor has opened, and the address that it leads to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..config import Config, ceilings
from ..config.kinds import SettingError
from .host import Host
from .place import Place
from .recipe import Recipe, TableChoice

if TYPE_CHECKING:
    from ..model import Model

_MEMORY = 130_000_000  # the arrays of the largest model, unpacked and then sent back


def _load(content: bytes) -> Model:
    from ..model import load_model

    return load_model(content)


async def model_of(host: Host, token: str, digest: str) -> Model:
    upload, _ = host.uploads.get(token, digest, "model")
    return await host.opened(upload, min(_MEMORY, 200 * len(upload.content)), _load)


def _choice(model: Model) -> TableChoice:
    """The columns that a table model was trained on, and how its file was read."""
    stored = model.preparation or {}
    try:
        features, target = stored["features"], stored["target"]
        return TableChoice(
            table=str(stored["sha256"])[:20],
            target=str(target["name"]),
            column=tuple(str(column["name"]) for column in features),
            task="classes" if model.classes else "values",
            workbook_sheet=str(stored["format"]["sheet"]),
        )
    except (KeyError, TypeError):  # it was trained on arrays
        return TableChoice()


async def open_model(host: Host, token: str, digest: str) -> tuple[str, str]:
    """The link of a model's run, and a line that says what opening it has done."""
    try:
        model = await model_of(host, token, digest)
    except ValueError:
        host.uploads.drop(token, digest)
        raise
    marks: dict[str, object] = {"model": digest} if model.reads_digits else {}
    outcome = "Opened." + " The Draw page uses its saved weights." * model.reads_digits
    try:
        recipe = Recipe(ceilings.check(model.config), _choice(model)).with_config(model.config)
    except SettingError as error:
        return Place(Recipe(Config()), marks).link, f"{outcome} It cannot be trained here: {error}."
    if model.step is not None:
        marks["at"] = model.step
    needs = ", and needs its table" if recipe.config.source.kind == "table" else ""
    return Place(recipe, marks).link, f"{outcome} The Train page has its settings{needs}."
