/** A grid of coloured, numbered cells with a name for each row and column. */

import { signedColour, theme } from "../lib/colours.js";
import { fitNames } from "../lib/dom.js";

/**
 * @param {string[]} rows
 * @param {string[]} columns
 * @param {(row: number, column: number) => [number, string]} cell its colour, -1 to 1, and text
 */
export function drawMatrix(surface, rows, columns, cell) {
  const context = surface.begin();
  if (!context) return;
  const { width, height, em } = surface;
  const longest = Math.max(...rows.map((name) => context.measureText(name.slice(0, 80)).width));
  const left = Math.min(longest + 0.6 * em, 0.45 * width);
  const across = Math.min((width - left) / columns.length, 8 * em);
  const down = Math.min((height - 1.5 * em) / rows.length, 5 * em);
  const top = 1.5 * em;
  context.fillStyle = theme.text;
  context.textAlign = "center";
  fitNames(context, columns, across - 2).forEach((name, column) => {
    context.fillText(name, left + (column + 0.5) * across, top - 0.7 * em);
  });
  fitNames(context, rows, left - 0.5 * em).forEach((name, row) => {
    const middle = top + (row + 0.5) * down;
    context.fillStyle = theme.text;
    context.textAlign = "right";
    if (down > 0.7 * em) context.fillText(name, left - 0.4 * em, middle);
    context.textAlign = "center";
    columns.forEach((_, column) => {
      const [value, text] = cell(row, column);
      context.fillStyle = signedColour(0.7 * value);
      context.fillRect(left + column * across, top + row * down, across - 1, down - 1);
      context.fillStyle = theme.text;
      const fits = down > 0.9 * em && context.measureText(text).width < across;
      if (fits) context.fillText(text, left + (column + 0.5) * across, middle);
    });
  });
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
