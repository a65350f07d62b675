/** A grid of coloured, numbered cells with a name for each row and column. */

import { signedColour, theme } from "../lib/colours.js";
import { fitNames } from "../lib/dom.js";
import { count } from "../lib/format.js";

const OUTCOMES = ["true negative", "false positive", "false negative", "true positive"];

/**
 * @param {string[]} rows
 * @param {string[]} columns
 * @param {(row: number, column: number) => [number, string, string?]} cell its colour, -1 to 1,
 *   its text, and a note to put under that if there is room
 * @param {string[]} [more.titles] what the rows and the columns are
 * @param {string[][]} [more.beside] columns of text on the right: a heading, then one for each row
 */
export function drawMatrix(surface, rows, columns, cell, { titles, beside = [] } = {}) {
  const context = surface.begin();
  if (!context) return;
  const { width, height, em } = surface;
  const widthOf = (text) => context.measureText(text.slice(0, 80)).width;
  const size = Math.max(0.65, Math.min((height / em - 2.3) / rows.length, 0.875)); // of the type
  context.font = surface.font(size);
  const note = widthOf("undefined") + 0.4 * em;
  const room = width - beside.length * note;
  const longest = Math.max(...[...rows, titles?.[0] ?? ""].map(widthOf));
  const left = Math.min(longest + 0.6 * em, (beside.length ? 0.35 : 0.45) * room);
  const across = Math.min((room - left) / columns.length, 8 * em);
  const right = left + across * columns.length;
  // Names that narrow columns would cut to a letter or two are slanted.
  const widest = Math.max(...columns.map(widthOf));
  const slant = across < Math.min(widest, 3.5 * em) ? Math.min(widest, 4.5 * em) : 0;
  const top = (titles ? 2.3 : 1.5) * em + Math.max(0.8 * slant - 0.4 * em, 0);
  const down = Math.min((height - top) / rows.length, 5 * em);
  const write = (text, x, y, textAlign, fillStyle = theme.text) => {
    Object.assign(context, { textAlign, fillStyle });
    context.fillText(text, x, y);
  };
  const middleOf = (row) => (row < 0 ? top - 0.6 * em : top + (row + 0.5) * down);
  if (titles) {
    write(titles[0], left - 0.4 * em, middleOf(-1), "right", theme.muted);
    write(titles[1], (left + right) / 2, 0.6 * em, "center", theme.muted);
  }
  fitNames(context, columns, slant || across - 2).forEach((name, column) => {
    context.save();
    context.translate(left + (column + 0.5) * across, slant ? top - 0.3 * em : middleOf(-1));
    context.rotate(slant ? -1 : 0);
    write(name, 0, 0, slant ? "left" : "center");
    context.restore();
  });
  const isLegible = down > 0.75 * size * em;
  fitNames(context, rows, left - 0.5 * em).forEach((name, row) => {
    if (isLegible) write(name, left - 0.4 * em, middleOf(row), "right");
    columns.forEach((_, column) => {
      const [value, text, under] = cell(row, column);
      context.fillStyle = signedColour(0.7 * value);
      context.fillRect(left + column * across, top + row * down, across - 1, down - 1);
      const lines = under && down > 1.9 * em && across > 4.8 * em ? [text, under] : [text];
      if (!isLegible || widthOf(text) > 1.8 * across) return;
      lines.forEach((line, at) => {
        const y = middleOf(row) + (at - (lines.length - 1) / 2) * 0.95 * em;
        Object.assign(context, { textAlign: "center", fillStyle: theme.text });
        context.fillText(line, left + (column + 0.5) * across, y, across - 2);
      });
    });
  });
  beside.forEach((texts, column) => {
    texts.forEach((text, row) => {
      context.font = surface.font(size, /\d/.test(text) ? 650 : 400);
      write(text, right + (column + 1) * note - 1, middleOf(row - 1), "right");
    });
  });
}

/**
 * Draw a confusion matrix. A cell is shaded by its share of its row, so that a rare class shows.
 * @param {number} [positive] with two classes, the one by which the four cells are named
 */
export function drawConfusion(surface, classes, counts, beside, positive) {
  const { length } = classes;
  const totals = classes.map((_, row) =>
    counts.subarray(row * length, (row + 1) * length).reduce((sum, each) => sum + each),
  );
  const cell = (row, column) => {
    const rows = counts[row * length + column];
    const shade = row === column ? rows / totals[row] : -Math.cbrt(rows / totals[row]);
    const outcome = positive >= 0 && OUTCOMES[2 * (row === positive) + (column === positive)];
    const text = rows || length < 6 ? count(rows) : "";
    return [shade, text, outcome && outcome + (rows === 1 ? "" : "s")];
  };
  drawMatrix(surface, classes, classes, cell, { titles: ["true", "predicted"], beside });
}

/**
 * Draw the `most` strongest inputs of a table's int8 `tiles`, and return their names, strongest first.
 * @param {(share: number) => string} text what to write on a value from -1 to 1
 */
export function drawStrongest(surface, { inputs, classes, target }, tiles, most, text) {
  const outputs = classes.length ? classes : [target[0]];
  const at = (input, output) => tiles[output * inputs.length + input] / 127;
  const strength = inputs.map((_, input) =>
    Math.max(...outputs.map((_, output) => Math.abs(at(input, output)))),
  );
  const ranked = [...inputs.keys()].sort((a, b) => strength[b] - strength[a]).slice(0, most);
  const shown = [...ranked].sort((a, b) => a - b);
  const name = (input) => inputs[input];
  const cell = (row, column) => [at(shown[row], column), text(at(shown[row], column))];
  drawMatrix(surface, shown.map(name), outputs, cell);
  return ranked.map(name);
}
