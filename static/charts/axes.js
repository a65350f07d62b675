/** The ticks and titles around a plot, and labels on it. */

import { theme } from "../lib/colours.js";
import { fitText } from "../lib/dom.js";
import { number, ticks } from "../lib/format.js";
import { placing } from "./field.js";

/**
 * @param box {{left, top, width, height}} the plot itself
 * @param x {{title: string, ticks: [number, string][]}} each tick is a position and its label
 */
export function drawAxes(context, box, em, x, y) {
  const bottom = box.top + box.height;
  context.fillStyle = theme.muted;
  context.textAlign = "center";
  for (const [at, label] of x.ticks) context.fillText(label, at, bottom + 0.75 * em);
  const middle = box.left + box.width / 2;
  const title = fitText(context, x.title, box.width + 2 * em);
  context.fillText(title, middle, bottom + 1.7 * em, box.width + em);
  context.textAlign = "right";
  for (const [at, label] of y.ticks) context.fillText(label, box.left - 0.35 * em, at);
  const widest = Math.max(0, ...y.ticks.map(([, label]) => context.measureText(label).width));
  context.save();
  context.translate(Math.max(0.5 * em, box.left - widest - 1.1 * em), box.top + box.height / 2);
  context.rotate(-Math.PI / 2);
  context.textAlign = "center";
  context.fillText(fitText(context, y.title, box.height + em), 0, 0);
  context.restore();
}

/**
 * Draw the axes of a box that spans `bounds`, and return its `placing`.
 * @param {string[]} titles across, then up
 * @param {number[]} [most] about how many ticks each axis can have
 */
export function drawNumberAxes(context, box, em, bounds, titles, most) {
  most ??= [box.width / (3 * em), box.height / (2.2 * em)];
  const { x, y } = placing(bounds, box);
  const axes = [x, y].map((place, at) => {
    const values = ticks(bounds[2 * at], bounds[2 * at + 1], most[at]);
    return { title: titles[at], ticks: values.map((value) => [place(value), number(value, 6)]) };
  });
  drawAxes(context, box, em, ...axes);
  return { x, y };
}

/**
 * Clear a surface, and draw a framed square in it whose two axes have the same range.
 * Returns its `context`, its `box` and its `placing`; or null while the surface has no size.
 */
export function squarePlot(surface, [low, high], titles) {
  const context = surface.begin();
  if (!context) return null;
  const { width, height, em } = surface;
  const labels = ticks(low, high, 4).map((value) => context.measureText(number(value, 6)).width);
  const margin = Math.max(...labels) + 1.7 * em;
  const side = Math.max(Math.min(width - margin - 0.7 * em, height - 2.8 * em), 1);
  const left = (width - side + margin - 0.7 * em) / 2;
  const [box, most] = [
    { left, top: 0.5 * em, width: side, height: side },
    Math.max(side / (4 * em), 2),
  ];
  const place = drawNumberAxes(context, box, em, [low, high, low, high], titles, [most, most]);
  context.strokeStyle = theme.grid;
  context.strokeRect(left, box.top, side, side);
  return { context, box, ...place };
}

/** Write text that stays readable over lines and shading. */
export function outlined(context, text, x, y, colour, background) {
  Object.assign(context, { lineWidth: 4, lineJoin: "round", strokeStyle: background });
  context.strokeText(text, x, y);
  context.fillStyle = colour;
  context.fillText(text, x, y);
}
