/** What the tabs share. */

import { drawAxes } from "../../charts/axes.js";
import { placing } from "../../charts/field.js";
import { el } from "../../lib/dom.js";
import { number, ticks } from "../../lib/format.js";

/** The step whose network is drawn. At the end of a run that stops early, it is the one kept. */
export function stepShown({ atEnd, end, frames, index }) {
  return atEnd && end.best?.isKept ? end.best.step : frames[index].scores.step;
}

/** A layer of weights by its number from 0, among so many. */
export function layerName(layer, count) {
  return layer === count - 1 ? "output layer" : `layer ${layer + 1}`;
}

/** A legend's entry for a line. */
export function lineKey(colour, text, style = "solid") {
  const line = el("i", { class: "gn-line", style: `border-top: 3px ${style} ${colour}` });
  return el("span", {}, line, text);
}

/** Draw the axes of a box that spans `bounds`, and return its `placing`. */
export function frame(context, box, em, bounds, across, up) {
  const { x, y } = placing(bounds, box);
  const axis = (title, low, high, room, place) => ({
    title,
    ticks: ticks(low, high, room).map((value) => [place(value), number(value, 6)]),
  });
  const axes = [
    axis(across, bounds[0], bounds[1], box.width / (3 * em), x),
    axis(up, bounds[2], bounds[3], box.height / (2.2 * em), y),
  ];
  drawAxes(context, box, em, ...axes);
  return { x, y };
}
