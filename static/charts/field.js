/** Paints a network's answers over the plane: shading, boundary lines and the examples. */

import { classColour, ramp, signedColour, signedRamp, theme } from "../lib/colours.js";
import { Raster } from "../lib/dom.js";
import { confidence, winner } from "../lib/network.js";

const PARTS = ["test", "training", "validation"];

/** The scene's points as objects. `id` is how an edit names one. */
export function readPoints(flat) {
  return Array.from({ length: flat.length / 5 }, (_, row) => {
    const [x1, x2, answer, part, id] = flat.subarray(5 * row, 5 * row + 5);
    return { x1, x2, answer, part: PARTS[part], training: part === 1, id };
  });
}

/** The size of answer that gets the full colour, in regression. */
export function valueLimit(points) {
  return Math.max(0, ...points.map((point) => Math.abs(point.answer))) || 1;
}

/** Functions from the plane's units to pixels in a box. */
export function placing([left, right, bottom, top], box) {
  return {
    x: (x1) => box.left + (box.width * (x1 - left)) / (right - left),
    y: (x2) => box.top + (box.height * (top - x2)) / (top - bottom),
  };
}

function shade(grid, classes, limit) {
  const scores = grid.values.at(-1);
  const { pixels } = grid.raster;
  if (!classes) {
    const colours = signedRamp();
    for (let at = 0; at < pixels.length; at++) {
      pixels[at] = colours[(127.5 + 100 * Math.max(-1, Math.min(1, scores[0][at] / limit))) | 0];
    }
    return grid.raster.flush();
  }
  const ramps = Array.from({ length: classes }, (_, number) => ramp(classColour(number)));
  const strength = (theme.dark ? 58 : 62) / (1 - 1 / classes);
  for (let at = 0; at < pixels.length; at++) {
    const best = winner(scores, at);
    pixels[at] = ramps[best][(strength * (confidence(grid, at, best) - 1 / classes)) | 0];
  }
  return grid.raster.flush();
}

/** Add to the path the line along which `values` cross `level` (marching squares). */
export function trace(context, box, side, values, level) {
  const [dx, dy] = [box.width / (side - 1), box.height / (side - 1)];
  for (let row = 0; row < side - 1; row++) {
    for (let column = 0; column < side - 1; column++) {
      const at = row * side + column;
      const [a, b] = [values[at] - level, values[at + 1] - level];
      const [d, c] = [values[at + side] - level, values[at + side + 1] - level];
      if (a > 0 === b > 0 && b > 0 === c > 0 && c > 0 === d > 0) continue;
      const crossings = [];
      if (a > 0 !== b > 0) crossings.push([a / (a - b), 0]);
      if (b > 0 !== c > 0) crossings.push([1, b / (b - c)]);
      if (c > 0 !== d > 0) crossings.push([d / (d - c), 1]);
      if (d > 0 !== a > 0) crossings.push([0, a / (a - d)]);
      crossings.forEach(([across, down], index) => {
        const place = [box.left + (column + across) * dx, box.top + (row + down) * dy];
        context[index % 2 ? "lineTo" : "moveTo"](...place);
      });
    }
  }
}

/** For each class that needs a line, how far it is ahead of the best of the others. */
function leads(scores) {
  if (scores.length === 1) return scores;
  return scores.slice(1).map((own) => {
    const lead = new Float32Array(own.length).fill(Number.POSITIVE_INFINITY);
    for (const other of scores) {
      if (other === own) continue;
      for (let at = 0; at < lead.length; at++) lead[at] = Math.min(lead[at], own[at] - other[at]);
    }
    return lead;
  });
}

/** Stretch a square of a picture over a box, so that its outermost pixels' centres are on the edge. */
export function drawSamples(context, picture, [left, top], side, box) {
  const centres = [left + 0.5, top + 0.5, side - 1, side - 1];
  context.drawImage(picture, ...centres, box.left, box.top, box.width, box.height);
}

/** How far the second of two classes is ahead at each point. A lone score is that already. */
export function leadOfSecond(scores) {
  return leads(scores)[0];
}

/**
 * Paint the answers that a grid probe holds. Under hinge loss, thin lines mark the margins.
 * @param {number} [cut] with two classes, the lead that the second needs to be predicted
 */
export function paintField(context, box, grid, scene, limit, lineWidth, cut = 0) {
  const [{ side }, scores] = [grid, grid.values.at(-1)];
  grid.raster ??= new Raster(side, side);
  const shifted = cut &&
    scene.classes.length === 2 && [leadOfSecond(scores).map((lead) => lead - cut)];
  const decided = shifted ? { ...grid, values: [shifted], logOdds: grid.logOdds ?? 1 } : grid;
  const picture = shade(decided, scene.classes.length, limit);
  drawSamples(context, picture, [0, 0], side, box);
  if (!scene.classes.length) return;
  context.strokeStyle = theme.text;
  context.beginPath();
  for (const lead of leads(shifted || scores)) trace(context, box, side, lead, 0);
  context.lineWidth = lineWidth;
  context.stroke();
  const { margin } = scene.lossFacts;
  if (!margin) return;
  context.beginPath();
  for (const score of scores) {
    for (const level of scores.length === 1 ? [-margin, margin] : [margin])
      trace(context, box, side, score, level);
  }
  context.lineWidth = lineWidth * 0.4;
  context.stroke();
}

/** The marks for classes, as text. Shape tells them apart as well as colour. */
export const SHAPES = ["■", "●", "◆", "▲", "▼"];

function outline(context, shape, x, y, radius) {
  context.beginPath();
  if (shape === 1) return context.arc(x, y, radius, 0, 2 * Math.PI);
  const corners = shape > 2 ? 3 : 4;
  const turn = [Math.PI / 4, 0, 0, -Math.PI / 2, Math.PI / 2][shape];
  for (let corner = 0; corner < corners; corner++) {
    const angle = turn + (2 * Math.PI * corner) / corners;
    context.lineTo(x + 1.25 * radius * Math.cos(angle), y + 1.25 * radius * Math.sin(angle));
  }
  context.closePath();
}

/** Paint examples: training ones filled, test ones hollow, and a rare class's on top. */
export function paintPoints(context, box, points, scene, limit, radius) {
  const { x, y } = placing(scene.plane.bounds, box);
  const isClass = scene.classes.length > 0;
  const counts = scene.classes.map((_, at) => points.filter(({ answer }) => answer === at).length);
  const isRare = counts.map((count) => 3 * count < Math.max(...counts));
  const depth = ({ answer, training }) => (isRare[answer] ? 2 : 0) + training;
  for (const { x1, x2, answer, training } of [...points].sort((a, b) => depth(a) - depth(b))) {
    const colour = isClass ? classColour(answer) : signedColour(answer / limit);
    const shape = isClass ? answer % SHAPES.length : 1;
    const size = radius * (training ? 1 : 0.8) * (isRare[answer] ? 1.4 : 1);
    outline(context, shape, x(x1), y(x2), size);
    context.fillStyle = training ? colour : theme.background;
    context.strokeStyle = training ? (isClass ? theme.background : theme.muted) : colour;
    context.lineWidth = radius * (training ? 0.2 : 0.42);
    context.fill();
    context.stroke();
  }
}
