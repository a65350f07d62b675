/** Draws one example's forward pass: its inputs, every hidden node, and a table of its scores. */

import { drawDigit, tileGrid } from "../../charts/tiles.js";
import { classColour, signedColour, theme } from "../../lib/colours.js";
import { fitText } from "../../lib/dom.js";
import { number, percent } from "../../lib/format.js";

const MOST_ROWS = 10; // of the table: with more classes, the highest scores

/** One square for each node, with the node's output written in it if there is room. */
function drawNodes(context, box, values, full, em) {
  const columns = Array.from({ length: 16 }, (_, at) => at + 1);
  const cells = tileGrid(values.length, box.width, box.height, 0, 1, columns);
  cells.forEach(({ x, y, size }, node) => {
    const side = Math.min(size, 3 * em);
    const [left, top] = [x + (size - side) / 2, y + (size - side) / 2];
    context.fillStyle = signedColour((side > 2 * em ? 0.6 : 1) * (values[node] / full));
    context.fillRect(left, top, side, side);
    context.strokeStyle = theme.grid;
    context.strokeRect(left, top, side, side);
    context.fillStyle = theme.text;
    const text = number(Math.round(100 * values[node]) / 100, 2);
    if (side > 2 * em) context.fillText(text, x + size / 2, y + size / 2);
  });
}

function drawTable(surface, context, box, scene, scores, { exps, odds }, answer) {
  const { em } = surface;
  const ranked = [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
  const rows = ranked.slice(0, MOST_ROWS).sort((a, b) => a - b);
  const pitch = Math.min(box.height / (rows.length + (odds ? 1 : 0)), 2 * em);
  const right = (share) => box.left + share * box.width;
  const spare = (box.height - pitch * (rows.length + (odds ? 1 : 0))) / 2;
  context.translate(0, spare);
  const hasNames = scene.classes.some((name) => name.length > 3);
  const [named, scored] = odds ? (hasNames ? [0.27, 0.44] : [0.15, 0.36]) : [0.45, 1];
  const isClass = scores.length > 1;
  const write = (text, share, row) =>
    context.fillText(text, right(share), box.top + (row + 0.5) * pitch);
  Object.assign(context, { textAlign: "right", fillStyle: theme.muted });
  context.fillText(scene.classes.length ? "score" : "prediction", right(scored), 0.6 * em);
  if (odds) {
    context.fillText("→ exp", right(0.63), 0.6 * em);
    context.fillText("→ ÷ sum", right(1), 0.6 * em);
    write("sum", scored, rows.length);
    write(number(exps.reduce((a, b) => a + b)), 0.63, rows.length);
    write("100%", 1, rows.length);
  }
  rows.forEach((output, row) => {
    context.font = surface.font(0.9, isClass && output === ranked[0] ? 700 : 400);
    if (odds) {
      context.fillStyle = `${classColour(1)}66`;
      const bar = 0.32 * box.width * odds[output];
      context.fillRect(right(0.68), box.top + row * pitch + 1, bar, pitch - 2);
    }
    context.fillStyle = theme.text;
    const name = `${output === answer ? "✓ " : ""}${scene.classes[output]}`;
    if (isClass) write(fitText(context, name, named * box.width + 0.5 * em), named, row);
    write(number(Math.round(100 * scores[output]) / 100), scored, row);
    if (!odds) return;
    write(number(exps[output], exps[output] < 0.1 ? 1 : 3), 0.63, row);
    write(percent(odds[output]), 1, row);
  });
}

/**
 * @param journey its `inputs`, its `nodes` layer after layer and, after softmax, `exps` and `odds`
 * @param {number | null} answer the true class or value, if it is known
 * @returns {string} how to read the picture
 */
export function drawJourney(surface, scene, journey, answer) {
  const context = surface.begin();
  if (!context) return "";
  const [{ width, height, em }, { sizes }] = [surface, scene];
  const layers = [journey.inputs];
  for (let layer = 1, from = 0; layer < sizes.length; from += sizes[layer++]) {
    layers.push(journey.nodes.subarray(from, from + sizes[layer]));
  }
  const scores = layers.pop();
  const table = Math.min((journey.odds ? 16 : 7) * em, 0.66 * width);
  const [top, pitch] = [1.4 * em, (width - table) / layers.length];
  context.textAlign = "center";
  layers.forEach((values, layer) => {
    const box = { width: pitch - Math.min(0.7 * em, pitch / 5), height: height - top };
    const [name, short] = layer ? [`layer ${layer}`, String(layer)] : ["input", "in"];
    context.save();
    context.translate(layer * pitch, top);
    context.fillStyle = theme.muted;
    context.fillText(pitch > 3.5 * em ? name : short, box.width / 2, 0.6 * em - top);
    if (!layer && scene.kind === "images") {
      const side = Math.min(box.width, box.height);
      drawDigit(context, (box.width - side) / 2, (box.height - side) / 2, side, values, 0, scene);
    } else {
      const bound = layer && scene.activationFacts.bound;
      drawNodes(context, box, values, bound || Math.max(...values.map(Math.abs)), em);
    }
    context.restore();
  });
  const box = { left: width - table, top, width: table - 2, height: height - top };
  drawTable(surface, context, box, scene, scores, journey, answer);

  const best = scores.indexOf(Math.max(...scores));
  const outcome =
    scores.length > 1
      ? `${scene.classes[best]} scores highest`
      : `the output is ${number(scores[0])}`;
  surface.describe(`One example’s forward pass: ${outcome}.`);
  const truth = scene.classes.length ? `class ${scene.classes[answer]}` : number(answer ?? 0);
  return [
    (sizes.length > 2 || scene.kind !== "images") && "Blue nodes are above 0, orange below.",
    scene.conv && "A filter’s square is the largest value in its feature map.",
    journey.odds &&
      (scene.kind === "images" && !scene.conv
        ? "Softmax turns the scores into probabilities: each exp ÷ their sum."
        : "Softmax gives the probabilities."),
    answer !== null && (scores.length > 1 ? "✓ is the true class." : `The target is ${truth}.`),
  ]
    .filter(Boolean)
    .join(" ");
}
