"""The picture beside a lesson's question: its data, with nothing that gives the answer away."""

from typing import Any, NotRequired, TypedDict

from nn_core.arrays import Array
from nn_core.config import Config
from nn_core.lessons.measures import SHIFT, shifted
from nn_core.live.address.recipe import Recipe
from nn_core.live.protocol.request import Answer, Request, lesson_of
from nn_core.live.running import own_table
from nn_core.live.running.scenes import Scenery, quantise, scenery_for
from nn_core.live.running.shown import without_test_points
from nn_core.training import begin

ACROSS = 5  # images in a row
MOST_COLUMNS = 4  # of a table, besides its target


class Glimpse(TypedDict):
    scene: NotRequired[dict[str, Any]]
    table: NotRequired[list[list[str]]]  # its heading and first rows, with the target last
    caption: NotRequired[str]
    rows: NotRequired[list[dict[str, Any]]]
    centreLine: NotRequired[bool]


def _picture(config: Config, picture: str, own: Scenery | None = None) -> Answer[Glimpse]:
    """Points on a plane; or rows of images, each with its `kind`, `caption` and array."""
    scenery = scenery_for(config, own)
    data, (scene, arrays) = scenery.data.without_test(), scenery.scene(config)
    if data.is_drawn:
        shown = without_test_points(arrays) if config.validation_share else arrays
        return Answer({"scene": scene}, shown)
    digits = data.x_test[:ACROSS]
    second: tuple[str, str, Array]
    if picture == "shifted":
        second = "digits", f"Shifted {SHIFT} pixels to the right", shifted(digits)
    elif picture == "weights":
        weights = begin(config, data).network.weights[0].T[:ACROSS]
        second = "weights", "Weights before training", quantise(weights)[0]
    elif picture == "pixels":
        edge = int((digits[0] > 0).argmax()) - 1  # where the first digit's ink begins
        values = data.inputs(digits[:1])[0, edge : edge + ACROSS]
        second = "numbers", "Some of the pixel values", values
    elif config.shortcut:  # the training pictures are unlike the others
        second = "digits", "Training pictures", data.x_train[:ACROSS]
    else:
        second = "digits", "", data.x_test[ACROSS : 2 * ACROSS]
    rows: list[dict[str, Any]] = [
        {"kind": "digits", "caption": f"{data.judged_on.capitalize()} {data.target_name}s"},
        {"kind": second[0], "caption": second[1]},
    ]
    header: Glimpse = {"scene": scene, "rows": rows, "centreLine": picture == "shifted"}
    return Answer(header, {"0": digits, "1": second[2]})


def _first_rows(found: own_table.Reading) -> Answer[Glimpse]:
    known = found.columns[: own_table.PREVIEW_COLUMNS]
    inputs = [name for name in found.features if name in known][:MOST_COLUMNS]
    names = inputs + [found.target] * (found.target in known)
    rows = [[row[1 + known.index(name)] for name in names] for row in found.corner]
    caption = f"{found.rows:,} rows. The network predicts {found.target} from {len(found.features)}"
    caption += " columns." if len(found.features) > 1 else " column."
    return Answer({"table": [names, *rows], "caption": caption})


async def glimpse(request: Request) -> Answer[Glimpse]:
    lesson = lesson_of(request)
    host, recipe = request.host, Recipe(lesson.config, lesson.table)
    own, lane = await own_table.scenery_of(host, request.token, recipe)
    if own and not own.data.is_drawn:
        return _first_rows(await own_table.read(host, request.token, recipe))
    key = ("glimpse", recipe.table.digest, recipe.key, lesson.picture)
    return await host.once(key, _picture, recipe.config, lesson.picture, own, lane=lane)
