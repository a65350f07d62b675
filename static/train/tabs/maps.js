/** Draws every feature map, and beneath them the chosen one between its input and its pooling. */

import { drawDigit, drawSigned, tileGrid } from "../../charts/tiles.js";
import { classColour, theme } from "../../lib/colours.js";
import { count } from "../../lib/format.js";

const WINDOW = 5;

function drawMap(context, { x, y, size }, maps, index, side) {
  drawSigned(context, x, y, size, maps, index, maps, 0, side);
}

/** Outline `span` × `span` cells of a picture that has `side` each way, and return the outline. */
function outline(context, { x, y, size }, side, [row, column], span, colour, lineWidth = 2) {
  const unit = size / side;
  const box = { x: x + column * unit, y: y + row * unit, size: span * unit };
  Object.assign(context, { strokeStyle: colour, lineWidth });
  context.strokeRect(box.x, box.y, box.size, box.size);
  return box;
}

function join(context, from, to, colour) {
  Object.assign(context, { strokeStyle: colour, lineWidth: 1 });
  context.beginPath();
  for (const down of [0, 1]) {
    context.moveTo(from.x + from.size, from.y + down * from.size);
    context.lineTo(to.x, to.y + down * to.size);
  }
  context.stroke();
}

function drawAll(context, { width, em }, height, look) {
  const room = (width + em) / look.layers.length;
  const [click, scale] = [". Click one", ", each on its own scale"];
  const hints = look.layers.length > 1 ? [click, scale] : [scale + click];
  return look.layers.flatMap(({ count: maps, side }, layer) => {
    const title = `Layer ${layer + 1}: ${maps} feature map${maps > 1 ? "s" : ""}${hints[layer]}`;
    context.fillText(title, layer * room + (room - em) / 2, 0.6 * em, room - em);
    const columns = [4, 6, 8, 11, 16].map((most) => Math.min(most, maps));
    return tileGrid(maps, room - em, height - 1.3 * em, 0, 3, columns).map((tile, filter) => {
      const place = { x: tile.x + layer * room, y: tile.y + 1.3 * em, size: tile.size };
      const isChosen = layer === look.layer && filter === look.filter;
      drawMap(context, place, look[`maps${layer}`], filter, side);
      outline(context, place, 1, [0, 0], 1, isChosen ? theme.text : theme.grid, isChosen ? 2 : 1);
      return { ...place, map: [layer + 1, filter + 1] };
    });
  });
}

function drawOne(context, { width, height, em }, top, look) {
  const { layer, filter, cell, channel } = look;
  const { side } = look.layers[layer];
  const sides = [side + WINDOW - 1, side, side / 2];
  const names = [
    layer ? `Layer 1’s map ${channel + 1}` : "Input image",
    `Feature map ${filter + 1}`,
    "After pooling",
  ];
  const size = Math.floor(Math.min(width / 3 - em, height - top - 1.5 * em));
  const [seen, map, pooled] = sides.map((each, at) => {
    const middle = (width * (at + 0.5)) / 3;
    const title = `${names[at]}, ${each}×${each}${at === 1 ? ". Point at it" : ""}`;
    context.fillText(title, middle, top + 0.7 * em, 0.31 * width);
    return { x: middle - size / 2, y: top + 1.4 * em, size };
  });
  if (layer) drawMap(context, seen, look.pooled0, channel, sides[0]);
  else drawDigit(context, seen.x, seen.y, seen.size, look.pixels, 0, look);
  drawMap(context, map, look[`maps${layer}`], filter, side);
  drawMap(context, pooled, look[`pooled${layer}`], filter, side / 2);
  for (const place of [seen, map, pooled]) outline(context, place, 1, [0, 0], 1, theme.grid, 1);

  const [half, green] = [cell.map((at) => at >> 1), classColour(2)];
  const square = outline(context, map, side / 2, half, 1, green);
  join(context, square, outline(context, pooled, side / 2, half, 1, green), green);
  const window = outline(context, seen, sides[0], cell, WINDOW, theme.test);
  join(context, window, outline(context, map, side, cell, 1, theme.test), theme.test);
  const cells = (across, less) => (shares) => shares.map((at) => Math.floor(at * across) - less);
  return [
    { ...seen, cellAt: cells(sides[0], 2) },
    { ...map, cellAt: cells(side, 0) },
    { ...pooled, cellAt: cells(side, 0) },
  ];
}

/**
 * @param look the reply from nn_core/live/views/train/feature_maps.py
 * @returns {{x, y, size, map?, cellAt?}[]} each picture's place. A small one has its `map`; in a
 *   large one, `cellAt([down, across])` gives the cell at those fractions of its side.
 */
export function drawMaps(surface, look) {
  const context = surface.begin();
  if (!context) return [];
  Object.assign(context, { textAlign: "center", fillStyle: theme.muted });
  const top = 0.37 * surface.height;
  surface.describe(
    `Feature maps at step ${count(look.step)}. Map ${look.filter + 1} of layer ${look.layer + 1} is ` +
      "chosen. The arrow keys slide its window, and Page Up and Page Down choose another map.",
  );
  return [...drawAll(context, surface, top, look), ...drawOne(context, surface, top, look)];
}
