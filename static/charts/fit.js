/** Paints a network with one input as a curve through its points. */

import { classColour, theme } from "../lib/colours.js";
import { layerStarts } from "../lib/network.js";
import { placing } from "./field.js";

/** Stroke some values, evenly spread from a box's left to its right. `y` places each. */
export function strokeValues(context, box, values, y, colour, width) {
  context.beginPath();
  values.forEach((value, at) => {
    const down = Math.max(-1e4, Math.min(y(value), 1e4));
    context.lineTo(box.left + (box.width * at) / (values.length - 1), down);
  });
  Object.assign(context, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
  context.stroke();
}

/** What each node of the last hidden layer adds to the answer: its output times its weight. */
export function paintShares(context, box, probe, scene, weights, off, width) {
  const [layer, { y }] = [scene.sizes.length - 2, placing(scene.plane.bounds, box)];
  const start = layerStarts(scene.sizes)[layer];
  probe.values[layer].forEach((outputs, node) => {
    if (!layer || off.has(`${layer}:${node + 1}`)) return;
    const place = (output) => y(output * weights[start + node]);
    strokeValues(context, box, outputs, place, classColour(node), width);
  });
}

/** The answers that a probe holds. */
export function paintAnswer(context, box, probe, scene, width) {
  const { y } = placing(scene.plane.bounds, box);
  strokeValues(context, box, probe.values.at(-1)[0], y, theme.text, width);
}

/** The examples: training ones filled, the others hollow. */
export function paintDots(context, box, points, scene, radius) {
  const { x, y } = placing(scene.plane.bounds, box);
  context.lineWidth = 0.4 * radius;
  context.fillStyle = theme.muted;
  context.strokeStyle = theme.test;
  for (const { x1, x2, training } of points) {
    context.beginPath();
    context.arc(x(x1), y(x2), radius * (training ? 1 : 0.85), 0, 2 * Math.PI);
    context[training ? "fill" : "stroke"]();
  }
}
