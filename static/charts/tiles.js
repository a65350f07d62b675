/** Small square images laid out in a grid, and the legend of the signed colour scale. */

import { ramp, signedRamp, theme } from "../lib/colours.js";
import { el, Raster, setText } from "../lib/dom.js";
import { number } from "../lib/format.js";

const PIXELS = 28 * 28;
const scratches = {}; // by side

/** Draw a picture of `side` × `side` pixels, each coloured by `colourAt(its number)`. */
function stamp(context, x, y, size, side, colourAt) {
  scratches[side] ??= new Raster(side, side);
  const scratch = scratches[side];
  for (let at = 0; at < side * side; at++) scratch.pixels[at] = colourAt(at);
  context.imageSmoothingEnabled = size < 2 * side;
  context.drawImage(scratch.flush(), x, y, size, size);
}

/** Draw image `index` of int8 `tiles`, eased `share` of the way to the same one of `next`. */
export function drawSigned(context, x, y, size, tiles, index, next = tiles, share = 0, side = 28) {
  const [colours, first] = [signedRamp(), index * side * side];
  stamp(context, x, y, size, side, (at) => {
    const value = tiles[first + at];
    return colours[(127.5 + value + share * (next[first + at] - value)) | 0];
  });
}

/** Draw image `index` of uint8 `digits` as ink on paper. */
export function drawDigit(context, x, y, size, digits, index) {
  const colours = ramp(theme.text);
  stamp(context, x, y, size, 28, (at) => colours[digits[index * PIXELS + at] >> 1]);
}

/**
 * The largest squares in which `count` images fit a box, each with room for a caption.
 * @param {number[]} choices the numbers of columns to try
 * @returns {{x, y, size}[]} the top left corner of each square
 */
export function tileGrid(count, width, height, caption, gap, choices) {
  const fits = choices.map((columns) => {
    const rows = Math.ceil(count / columns);
    const size = Math.min((width + gap) / columns - gap, (height + gap) / rows - gap - caption);
    return { columns, rows, size: Math.max(Math.floor(size), 1) };
  });
  const { columns, rows, size } = fits.reduce((a, b) => (b.size > a.size ? b : a));
  const left = (width + gap - columns * (size + gap)) / 2;
  const top = (height + gap - rows * (size + gap + caption)) / 2;
  return Array.from({ length: count }, (_, index) => ({
    x: Math.round(left + (index % columns) * (size + gap)),
    y: Math.round(top + Math.floor(index / columns) * (size + gap + caption)),
    size,
  }));
}

/** The colour bar, between the values that its two ends stand for. */
export class ScaleLegend {
  constructor(negative = "", positive = "") {
    this.low = el("span", { class: "gn-scale-end" });
    this.high = el("span", { class: "gn-scale-end" });
    const bar = el("i", { class: "gn-scale" });
    this.element = el("span", {}, negative, this.low, bar, this.high, positive);
  }

  /** `saturated` says that values past the ends have the ends' colours. */
  show(limit, { centre = 0, saturated = false } = {}) {
    const digits = centre ? 3 : 2;
    setText(this.low, (saturated ? "≤ " : "") + number(centre - limit, digits));
    setText(this.high, (saturated ? "≥ " : "") + number(centre + limit, digits));
  }
}
