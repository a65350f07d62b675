/** Where the nodes and edges of a network diagram go. */

import { layerStarts } from "../lib/network.js";

/** The largest square cells in which `count` nodes fit a box, and how many columns that takes. */
function pack(count, width, height, largest) {
  let best = { cell: 0 };
  for (let columns = 1; columns <= 8; columns++) {
    const cell = Math.min(width / columns, height / Math.ceil(count / columns), largest);
    if (cell > best.cell * 1.35) best = { cell, columns };
  }
  return best;
}

/**
 * Lay layers out from left to right. A wide layer becomes a block of several columns.
 * @param spacing how far apart a layer's nodes may be, in node sizes
 * @returns {{layer, node, x, y, size}[][]} each layer's nodes, with their centres
 */
export function placeNodes(sizes, box, largest, spacing = 1.5) {
  const room = (count) => (box.width / sizes.length) * (count > 16 ? 0.95 : 0.62);
  const blocks = sizes.map((count) => pack(count, room(count), box.height, largest));
  const used = blocks.reduce((sum, { cell, columns }) => sum + cell * columns, 0);
  const gap = (box.width - used) / (sizes.length - 1);
  let left = box.left;
  return sizes.map((count, layer) => {
    const { cell, columns } = blocks[layer];
    const rows = Math.ceil(count / columns);
    const pitch = columns > 1 ? cell : Math.min(box.height / rows, cell * spacing);
    const top = box.top + (box.height - rows * pitch) / 2;
    const nodes = Array.from({ length: count }, (_, node) => ({
      layer,
      node,
      x: left + ((node % columns) + 0.5) * cell,
      y: top + (Math.floor(node / columns) + 0.5) * pitch,
      size: Math.max(cell * 0.86, 2),
      // Edges meet a block at its sides: between its columns they would look like more layers.
      entry: left + 0.07 * cell,
      exit: left + (columns - 0.07) * cell,
    }));
    left += columns * cell + gap;
    return nodes;
  });
}

/** Every edge, with the place of its weight in the flat array. */
export function listEdges(layers) {
  const starts = layerStarts(layers.map((nodes) => nodes.length));
  return layers.slice(1).flatMap((targets, layer) =>
    layers[layer].flatMap((from) =>
      targets.map((to) => ({
        from,
        to,
        at: starts[layer] + from.node * targets.length + to.node,
      })),
    ),
  );
}

/** An edge's two ends: [x, y, x, y]. */
export function ends({ from, to }) {
  return [from.exit, from.y, to.entry, to.y];
}

/** The edge that passes within a few pixels of a place, if any. */
export function edgeAt(edges, [x, y]) {
  let [best, least] = [null, 6];
  for (const edge of edges) {
    const [x0, y0, x1, y1] = ends(edge);
    if (x < x0 || x > x1) continue;
    const distance =
      Math.abs((y1 - y0) * (x - x0) - (x1 - x0) * (y - y0)) / Math.hypot(x1 - x0, y1 - y0);
    if (distance < least) [best, least] = [edge, distance];
  }
  return best;
}
