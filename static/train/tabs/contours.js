/** Paints a loss landscape as a contour map: shaded bands between labelled lines of equal loss. */

import { outlined } from "../../charts/axes.js";
import { trace } from "../../charts/field.js";
import { ramp, theme } from "../../lib/colours.js";
import { Raster } from "../../lib/dom.js";
import { number } from "../../lib/format.js";

const LEVELS = 9;
const FINE = 241; // pixels a side, in the shading

/** Round values for the contours, each about twice as far above the minimum as the one before. */
function levelsOf(low, high) {
  const levels = Array.from({ length: LEVELS }, (_, at) => {
    const rise = (high - low) * 2.3 ** (at - LEVELS + 0.4);
    const unit = 10 ** Math.floor(Math.log10(rise / 2));
    return Number((Math.round((low + rise) / unit) * unit).toPrecision(6));
  });
  return [...new Set(levels)].filter((level) => level > low);
}

/** Interpolate a square grid of values onto a finer grid. */
function refined(values, side) {
  const scale = (side - 1.0001) / (FINE - 1);
  return Float32Array.from({ length: FINE * FINE }, (_, at) => {
    const [down, across] = [Math.floor(at / FINE) * scale, (at % FINE) * scale];
    const corner = Math.floor(down) * side + Math.floor(across);
    const along = (from) => values[from] + (across % 1) * (values[from + 1] - values[from]);
    return along(corner) + (down % 1) * (along(corner + side) - along(corner));
  });
}

/** The colour of the highest loss. */
export const highGround = () => (theme.dark ? "#56657a" : "#a3b1c2");

/** @param {Float32Array} heights `side` × `side`, row by row from the top */
export function paintContours(context, box, heights, side, em) {
  const finite = heights.filter(Number.isFinite).sort();
  const [low, high] = [finite[0], finite.at(-1)];
  // Near a minimum the loss is quadratic, so its square root interpolates more accurately.
  const root = (height) => Math.sqrt((Number.isFinite(height) ? height : high) - low);
  const [roots, levels] = [heights.map(root), high > low ? levelsOf(low, high) : []];
  const [raster, colours, edges] = [new Raster(FINE, FINE), ramp(highGround()), levels.map(root)];
  refined(roots, side).forEach((value, at) => {
    let band = 0;
    while (value > edges[band]) band++;
    raster.pixels[at] = colours[Math.round((127 * band) / (levels.length || 1))];
  });
  context.drawImage(raster.flush(), box.left, box.top, box.width, box.height);
  context.beginPath();
  for (const edge of edges) trace(context, box, side, roots, edge);
  Object.assign(context, { strokeStyle: `${theme.muted}99`, lineWidth: 1 });
  context.stroke();

  // Each contour is labelled as far to the upper right as it goes, clear of the others' labels.
  const taken = [];
  context.textAlign = "center";
  for (const level of [...levels].reverse()) {
    const places = [];
    const note = (x, y) => places.push([x, y]);
    trace({ moveTo: note, lineTo: note }, box, side, roots, root(level));
    const isFree = ([x, y]) =>
      Math.abs(x - box.left - box.width / 2) < box.width / 2 - 1.5 * em &&
      Math.abs(y - box.top - box.height / 2) < box.height / 2 - 0.7 * em &&
      taken.every(([a, b]) => Math.abs(a - x) > 3.2 * em || Math.abs(b - y) > 2 * em);
    const place = places.sort((a, b) => b[0] - b[1] - a[0] + a[1]).find(isFree);
    if (!place) continue;
    taken.push(place);
    outlined(context, number(level, 6), ...place, theme.muted, theme.neutral);
  }
}
