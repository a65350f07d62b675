/**
 * The kinds of panel in a lesson card's picture. scripts/lesson_cards.py records their numbers.
 * Each painter is given the canvas's context, the box to fill, the panel, and the font's size.
 */

import { classColour, signedColour, theme } from "../lib/colours.js";
import { gridProbe } from "../lib/network.js";
import { outlined } from "./axes.js";
import { paintField, paintPoints, placing, trace } from "./field.js";
import { paintAnswer, paintDots, paintShares } from "./fit.js";
import { listEdges, placeNodes } from "./layout.js";
import { drawDigit, drawSigned } from "./tiles.js";

const DASHES = [[], [5, 3], [1.5, 3]];

/** The largest square in the middle of a box. */
function square({ left, top, width, height }) {
  const side = Math.min(width, height);
  const corner = { left: left + (width - side) / 2, top: top + (height - side) / 2 };
  return { ...corner, width: side, height: side };
}

/** Fill a box with the neutral colour, and keep all later drawing inside it. */
function frame(context, { left, top, width, height }) {
  context.beginPath();
  context.roundRect(left, top, width, height, 4);
  context.fillStyle = theme.neutral;
  context.fill();
  context.clip();
}

function stroke(context, points, colour, width) {
  context.beginPath();
  for (const point of points) context.lineTo(...point);
  Object.assign(context, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
  context.stroke();
}

function dot(context, [x, y], radius, colour) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fillStyle = colour;
  context.fill();
}

/** An arrowhead that points along a line, at a share of its length. */
function arrowhead(context, [x0, y0], [x1, y1], share, size) {
  context.save();
  context.translate(x0 + share * (x1 - x0), y0 + share * (y1 - y0));
  context.rotate(Math.atan2(y1 - y0, x1 - x0));
  context.fillStyle = context.strokeStyle;
  context.fill(new Path2D(`M${size} 0L${-size} ${0.7 * size}V${-0.7 * size}Z`));
  context.restore();
}

function boundary(context, room, { scene, weights, points: rows }) {
  const box = scene.kind === "curve" ? room : square(room);
  const points = rows.map(([x1, x2, answer]) => ({ x1, x2, answer, training: true }));
  const grid = gridProbe(scene, 64);
  frame(context, box);
  if (weights) grid.forward(weights);
  if (scene.kind === "curve") {
    paintDots(context, box, points, scene, 1.3);
    paintShares(context, box, grid, scene, weights, new Set(), 1.3);
    return paintAnswer(context, box, grid, scene, 2.5);
  }
  if (weights) paintField(context, box, grid, { ...scene, lossFacts: {} }, 1, 1.6); // no margins
  paintPoints(context, box, points, scene, 1, box.width / 48);
}

function diagram(context, box, { sizes, weights, off = [], labels = [], isBackward }, em) {
  const isDense = sizes.length > 4;
  const inner = { ...box, left: box.left + 3, width: box.width - 6 };
  const layers = placeNodes(sizes, inner, (labels.length ? 2.3 : 1.15) * em, 2);
  const isOff = ({ layer, node }) => off.includes(`${layer}:${node + 1}`);
  const edges = listEdges(layers).filter(({ from, to }) => !isOff(from) && !isOff(to));
  const place = ({ x, y }) => [x, y];
  for (const { from, to, at } of edges) {
    const size = Math.abs(weights[at]);
    const colour = size ? signedColour(Math.sign(weights[at])) : `${theme.muted}55`;
    const ends = [place(to), place(from)];
    if (isBackward) stroke(context, ends, theme.test, 1.2);
    else stroke(context, ends, colour, isDense ? size / 2 : 0.8 + Math.min(size, 4));
    if (isBackward) arrowhead(context, ...ends, 0.3, 0.27 * em);
  }
  const nodes = layers.flat();
  for (const node of nodes) {
    dot(context, place(node), node.size / 2, theme.background);
    Object.assign(context, { strokeStyle: theme.muted, lineWidth: 1.2, fillStyle: theme.text });
    if (isOff(node)) context.fillText("✕", ...place(node));
    else context.stroke();
  }
  const middles = edges.map(({ from, to }) => [(from.x + to.x) / 2, 1.1 * from.y - 0.1 * to.y]);
  const spots = [...nodes.map(place), ...middles];
  for (const [at, label] of labels.entries())
    outlined(context, label, ...spots[at], theme.text, theme.background);
}

function landscape(context, box, { heights, bounds, paths }) {
  const low = Math.min(...heights);
  const roots = heights.map((height) => Math.sqrt(height - low)); // which rise evenly in a bowl
  frame(context, box);
  context.beginPath();
  for (let level = 0.5; level < 10; level++)
    trace(context, box, Math.sqrt(roots.length), roots, (level * Math.max(...roots)) / 10);
  Object.assign(context, { strokeStyle: `${theme.muted}77`, lineWidth: 1 });
  context.stroke();
  const { x, y } = placing(bounds, box);
  const isRace = String(paths[0][0]) === String(paths[1][0]);
  paths.forEach((path, at) => {
    const points = path.map(([weight, bias]) => [x(weight), y(bias)]);
    const colour = classColour(isRace ? [1, 0, 2][at] : 1);
    context.setLineDash(DASHES[isRace ? at : 0]);
    stroke(context, points, colour, 2);
    for (const point of isRace ? points.slice(-1) : points) dot(context, point, 3.2, colour);
  });
}

function steps(context, box, { bowl, steps: taken }) {
  const rim = bowl[0][1];
  const { x, y } = placing([bowl[0][0], bowl.at(-1)[0], -0.08 * rim, rim], box);
  const [curve, points] = [bowl, taken].map((all) => all.map(([w, loss]) => [x(w), y(loss)]));
  frame(context, box);
  stroke(context, curve, theme.muted, 1.5);
  const colour = classColour(taken.at(-1)[1] < taken[0][1] ? 1 : 0);
  stroke(context, points, colour, 2);
  points.forEach((point, at) => {
    dot(context, point, 3, colour);
    if (at && Math.abs(point[0] - points[at - 1][0]) > 15)
      arrowhead(context, points[at - 1], point, 0.55, 4);
  });
}

function bars(context, box, { values, labels, marksBest }, em) {
  const [most, pitch] = [Math.max(...values), box.width / values.length];
  const height = box.height - (labels ? 1.1 * em : 0);
  values.forEach((value, at) => {
    const [left, tall] = [box.left + at * pitch, Math.max(1, (height * value) / most)];
    context.fillStyle = !marksBest || value === most ? classColour(1) : `${theme.muted}66`;
    context.fillRect(left + 0.12 * pitch, box.top + height - tall, 0.76 * pitch, tall);
    context.fillStyle = theme.muted;
    if (labels) context.fillText(labels[at], left + pitch / 2, box.top + height + 0.65 * em);
  });
}

function images(context, room, { pixels, side, isSigned, labels, centreLine, scene }) {
  const box = square(room);
  const { left, top, width: size } = box;
  frame(context, box);
  if (isSigned) drawSigned(context, left, top, size, pixels, 0, pixels, 0, side);
  else if (!labels) drawDigit(context, left, top, size, pixels, 0, scene);
  labels?.forEach((label, at) => {
    const cell = size / side;
    const [x, y] = [left + cell * (at % side), top + cell * Math.floor(at / side)];
    context.fillStyle = signedColour((0.65 * pixels[at]) / 255);
    context.fillRect(x, y, cell, cell);
    context.fillStyle = theme.text;
    context.fillText(label, x + cell / 2, y + cell / 2);
  });
  context.fillStyle = classColour(0);
  if (centreLine) context.fillRect(left + size / 2 - 0.75, top, 1.5, size);
}

export const PAINTERS = { boundary, diagram, landscape, steps, bars, images };
