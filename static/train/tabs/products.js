/** The arithmetic behind one cell of a feature map: 25 multiplications, their sum, and pooling. */

import { classColour, signedColour, theme } from "../../lib/colours.js";
import { number } from "../../lib/format.js";

const CHANNELS = ["Red", "Green", "Blue"];

/** A number to two decimal places, or fewer if it is large. */
function short(value) {
  if (value === null || Math.abs(value) >= 10) return number(value);
  return Math.abs(value) < 0.005 ? "0" : value.toFixed(2).replace("-", "−");
}

function drawGrid(context, box, values, side, border) {
  const [across, down] = [box.width / side, box.height / side];
  const full = Math.max(...values.map(Math.abs));
  values.forEach((value, at) => {
    const [x, y] = [box.left + (at % side) * across, box.top + Math.floor(at / side) * down];
    context.fillStyle = signedColour((0.55 * value) / full);
    context.fillRect(x, y, across - 1, down - 1);
    context.fillStyle = value ? theme.text : theme.muted;
    context.fillText(short(value), x + across / 2, y + down / 2, across - 2);
  });
  Object.assign(context, { strokeStyle: border, lineWidth: 2 });
  context.strokeRect(box.left - 1, box.top - 1, box.width + 1, box.height + 1);
}

/** @param look the reply from nn_core/live/views/train/feature_maps.py */
export function drawProducts(surface, look) {
  const context = surface.begin();
  if (!context) return;
  const { width, height, em } = surface;
  const [gap, top] = [1.1 * em, 1.4 * em];
  const [unit, tall] = [(width - 3 * gap - 4) / 17, height - top - 2];
  const isColour = !look.layer && look.channels > 1;
  const grids = [
    [`${isColour ? CHANNELS[look.channel] : "Input"} window`, look.window, theme.test, "×"],
    [`Filter ${look.filter + 1}’s weights`, look.weights, theme.grid, "="],
    ["Products", look.products, theme.grid, ""],
    ["Max pooling", look.square, classColour(2), ""],
  ];
  context.textAlign = "center";
  grids.forEach(([title, values, border, sign], at) => {
    const side = Math.sqrt(values.length);
    const left = 2 + at * (5 * unit + gap);
    const box = { left, top, width: side * unit, height: (side * tall) / 5 };
    Object.assign(context, { font: surface.font(0.875), fillStyle: theme.muted });
    context.fillText(title, left + box.width / 2, 0.7 * em, box.width);
    context.fillStyle = theme.text;
    if (values === look.square) {
      context.fillText("keeps", left + unit, top + 0.58 * tall);
      context.fillText(short(look.kept), left + unit, top + 0.58 * tall + em);
    }
    context.font = surface.font(1.2, 700);
    context.fillText(sign, left + box.width + gap / 2, top + tall / 2);
    context.font = surface.font(0.8);
    drawGrid(context, box, values, side, border);
  });
  surface.describe("The window’s 25 numbers, the filter’s 25 weights, and their products.");
}

/** How the products become the cell, and what pooling makes of it. */
export function sumInWords(look, name) {
  const others = look.layer ? look.layers[0].count > 1 : look.channels > 1;
  const whose = look.layer ? "layer 1’s other feature maps" : "the other two channels";
  return (
    `The products add up to ${short(look.shown)}` +
    (others ? `, and those from ${whose} to ${short(look.others)}` : "") +
    `. Adding the bias, ${short(look.bias)}, gives the weighted sum ${short(look.sum)}, and ${name} turns ` +
    `that into ${short(look.output)}. Max pooling keeps the largest value in each 2×2 square.`
  );
}
