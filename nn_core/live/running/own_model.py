"""A model file that a visitor has opened, and the address that it leads to."""

import re
from dataclasses import replace
from functools import partial

from nn_core.config import ceilings
from nn_core.config.kinds import SettingError
from nn_core.live.address.place import Place
from nn_core.live.address.recipe import Recipe, TableChoice
from nn_core.live.work.host import Host
from nn_core.model import MissingPart, Model, read_model
from nn_core.own.samples import own_names
from nn_core.refusal import Refusal

_MEMORY = 130_000_000  # the arrays of the largest model, unpacked and then sent back


def _choice(model: Model) -> TableChoice:
    """The columns that a table model was trained on, and how its file was read."""
    if model.preparation is None:
        return TableChoice()
    from nn_core.tables.preparation import Preparation

    learnt = Preparation.from_json(model.preparation, model.network.sizes[0])
    # Text with digits in it may have been marked as text by the user. Numbered classes were not.
    is_numbered = all(re.fullmatch(r"-?[\d.]+(e[-+]\d+)?", name) for name in learnt.target.values)
    named = learnt.features if is_numbered else (*learnt.features, learnt.target)
    doubtful = [column for column in named if re.search(r"\d", "".join(column.values))]
    return TableChoice(
        table=learnt.sha256[:20],
        target=learnt.target.name,
        column=tuple(column.name for column in learnt.features),
        task="classes" if model.classes else "values",
        header="yes" if learnt.has_header else "no",
        decimal=learnt.decimal,
        workbook_sheet=learnt.format.sheet,
        as_numbers=tuple(c.name for c in (*learnt.features, learnt.target) if c.is_lenient),
        as_text=tuple(column.name for column in doubtful),
    )


def _load(content: bytes, *defined: tuple[str, str]) -> tuple[Model, TableChoice] | str:
    """The model, or else a sentence on the own part that it needs."""
    try:
        model = read_model(content, defined)
    except MissingPart as error:
        return str(error)
    return model, _choice(model)


async def _opened(host: Host, token: str, digest: str) -> tuple[Model, TableChoice, str]:
    upload, name = host.uploads.get(token, digest, "model")
    opened = partial(host.opened, upload, min(_MEMORY, 200 * upload.length), _load)
    if isinstance(found := await opened(), str):
        found = await opened(*own_names())  # again whenever their code changes
    else:
        upload.let_go()  # the model is all that is needed of it
    if isinstance(found, str):
        raise Refusal(found)
    return *found, name


async def model_of(host: Host, token: str, digest: str) -> tuple[Model, str]:
    """A visitor's model, and the name of its file."""
    model, _, name = await _opened(host, token, digest)
    return model, name


async def open_model(host: Host, token: str, digest: str, here: Place) -> tuple[Place, str]:
    """Where opening a model leads from `here`, and a line that says what it has done."""
    is_used = False
    try:
        model, choice, _ = await _opened(host, token, digest)
        is_used = model.reads_digits
    finally:
        if not is_used:
            host.uploads.drop(token, digest, "model")
    marks: dict[str, object] = {"model": digest} if is_used else {}
    outcome = "The Draw page uses its saved weights." if is_used else "It does not read digits."
    if model.is_standardised:
        choice, outcome = here.recipe.table, "To use its saved weights, run glassnet predict."
    try:
        recipe = Recipe(model.config, choice).with_config(ceilings.check(model.config))
    except SettingError as error:
        if not is_used:
            raise Refusal(f"this model is too large to train here: {error}") from None
        outcome = f"Opened. {outcome} It is too large to train here: {error}."
        return replace(here, marks=here.marks | marks), outcome
    if model.step is not None:
        marks["at"] = min(model.step, model.config.steps)
    needs = ""
    if model.own_data:
        needs = ", but not the data that it was trained on"
    elif recipe.table.pictures:
        needs = ", and trains on the pictures that you had open"
    elif recipe.config.source.is_own:
        needs = f", and needs its {recipe.config.dataset}"
    outcome = f"Opened. The Train page has its settings{needs}. {outcome}"
    return Place(recipe, marks, here.own), outcome
