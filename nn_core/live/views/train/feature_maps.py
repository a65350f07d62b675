"""The Filters tab's data: one image's feature maps, and the weighted sum behind one cell.

Every frame stores its filters, so this needs no retraining.
"""

from functools import partial
from typing import Any, TypedDict, cast

import numpy as np

from nn_core.activations import ACTIVATIONS
from nn_core.arrays import Array
from nn_core.config import Config
from nn_core.config.kinds import Number, Several
from nn_core.convolution import WINDOW, convolution_forward
from nn_core.handwriting.sketch import sketch
from nn_core.live.protocol.request import STEP, Answer, Parts, Request, Text, part
from nn_core.live.running.retraining import Record, open_run
from nn_core.live.running.scenes import Filters, Scenery, filters_in, quantise, scenery_for
from nn_core.live.running.strokes import PAD, Strokes
from nn_core.live.work.scheduler import NOW
from nn_core.pooling import max_pool
from nn_core.refusal import Refusal

from .layers import EXAMPLES, example_rows


class _Asked(Parts):
    step: int | None = part(STEP)
    run: str | None = part(Text(40))
    example: int = part(Number(1, EXAMPLES, whole=True), 1)
    strokes: list[Any] = part(Strokes(), [])
    # A map's layer and filter count from 1, and a cell's row and column from 0.
    map: tuple[int, int] = part(Several(Number(1, 64, whole=True), 2, least=2), (1, 1))
    cell: tuple[int, int] | None = part(Several(Number(0, 23, whole=True), 2, least=2))


class Maps(TypedDict, total=False):
    share: float  # alone, until the rest is ready
    run: str
    step: int
    fixed: dict[str, Any]
    layers: list[dict[str, int]]
    layer: int
    filter: int
    cell: tuple[int, int]
    output: float
    square: Array
    kept: float
    channels: int
    isPictures: bool
    # The rest is the cell's `working`.
    window: Array
    weights: Array
    products: Array
    channel: int
    shown: float
    others: float
    bias: float
    sum: float


def feature_maps(picture: Array, filters: Filters, activation: str) -> list[tuple[Array, Array]]:
    """For each convolution, its feature maps before and after pooling: (filters, height, width)."""
    layers, seen = [], picture
    for weights, biases in filters:
        sums = convolution_forward(seen.reshape(1, -1), weights, biases)
        maps = ACTIVATIONS[activation].apply(sums)
        seen = max_pool(maps)[0]
        layers.append((maps[0], seen))
    return layers


def working(seen: Array, weights: Array, bias: float, row: int, column: int) -> dict[str, Any]:
    """One filter's weighted sum at one position, with the channel that adds most in detail."""
    window = seen[:, row : row + WINDOW, column : column + WINDOW]
    weights = weights.reshape(WINDOW, WINDOW, -1).transpose(2, 0, 1)
    products = window * weights
    sums = products.sum(axis=(1, 2))
    channel = int(np.abs(sums).argmax())
    grids = {"window": window, "weights": weights, "products": products}
    return {name: grid[channel].ravel() for name, grid in grids.items()} | {
        "channel": channel,
        "shown": sums[channel],
        "others": sums.sum() - sums[channel],
        "bias": bias,
        "sum": sums.sum() + bias,
    }


@np.errstate(all="ignore")
def _look(
    config: Config,
    filters: Filters,
    source: int | list[Any],
    chosen: tuple[int, int],
    cell: tuple[int, int] | None,
    visitors: Scenery | None = None,
) -> Answer[Maps]:
    data = scenery_for(config, visitors).data
    rows = example_rows(data)
    pixels = data.x_train[rows[source % len(rows)]] if isinstance(source, int) else sketch(source)
    picture = data.inputs(pixels.reshape(1, -1)).reshape(-1, 28, 28)
    layers = feature_maps(picture, filters, config.activation)
    layer = min(chosen[0], len(layers)) - 1
    (maps, pooled), (weights, biases) = layers[layer], filters[layer]
    number = min(chosen[1], len(maps)) - 1
    own = maps[number]
    row, column = np.minimum(cell or np.unravel_index(own.argmax(), own.shape), len(own) - 1)
    seen = layers[layer - 1][1] if layer else picture
    header = cast(Maps, working(seen, weights[:, number], biases[0, number], row, column))
    header |= {"layer": layer, "filter": number, "cell": (row, column), "output": own[row, column]}
    header["square"] = own[row // 2 * 2 :, column // 2 * 2 :][:2, :2].ravel()
    header |= {"channels": data.channels, "isPictures": data.is_standardised}
    header["kept"] = pooled[number, row // 2, column // 2]
    header["layers"] = [{"count": len(each), "side": each.shape[1]} for each, _ in layers]
    arrays: Record = {"pixels": pixels}
    for at, (maps, _) in enumerate(layers):
        arrays[f"maps{at}"] = np.stack([quantise(each, saturate=False)[0] for each in maps])
        arrays[f"pooled{at}"] = max_pool(arrays[f"maps{at}"][None])[0]  # so on the same scale
    return Answer(header, arrays)


def _examples(config: Config, own: Scenery | None) -> tuple[Array, Array]:
    data = scenery_for(config, own).data
    return data.x_train[example_rows(data)], data.y_train[example_rows(data)]


async def filters(request: Request) -> Answer[Maps]:
    """The feature maps of some `strokes` or an `example` at a `step`, and one `cell` of one `map`.

    The default cell is the map's largest. The example images are sent too, unless the browser
    already has them for this `run`.
    """
    live, asked = await open_run(request), _Asked(request)
    config, run = live.run.config, partial(live.host.scheduler.run, lane=live.lane)
    if not config.conv:
        raise Refusal("this network has no filters: add some in the Network menu")
    count = live.frames_to(asked.step)
    await live.reach(count, NOW)
    if live.count < count and not live.is_trained:
        return Answer({"share": live.step / live.stops[count - 1]})
    if not (frames := await live.pictured(min(count, live.count) - 1, count, NOW)):
        return Answer({"share": live.share_pictured(count)})
    (frame,) = frames
    strokes = [] if live.scene[0].get("isPictures") else asked.strokes  # the pad makes a digit
    source, kept = strokes or asked.example - 1, filters_in(frame.arrays)
    reply = await run(_look, config, kept, source, asked.map, asked.cell, live.own)
    reply.header.update(Maps(run=live.key, step=frame.scores.step))
    if asked.run != live.key:
        reply.arrays["fixed.inputs"], answers = await run(_examples, config, live.own)
        reply.header["fixed"] = {"answers": answers, "pad": PAD}
    return reply
