/** Small square images laid out in a grid, and the legend of the signed colour scale. */

import { ramp, signedRamp, theme } from "../lib/colours.js";
import { el, Raster, setText } from "../lib/dom.js";
import { number } from "../lib/format.js";

const PIXELS = 28 * 28;
const [LEVELS_PER_SPREAD, LEAST_SPREAD] = [50, 2];
const scratches = {}; // by side

/** Draw a picture of `side` × `side` pixels, each coloured by `colourAt(its number)`. */
function stamp(context, x, y, size, side, colourAt) {
  scratches[side] ??= new Raster(side, side);
  const scratch = scratches[side];
  for (let at = 0; at < side * side; at++) scratch.pixels[at] = colourAt(at);
  context.imageSmoothingEnabled = size < 2 * side;
  context.drawImage(scratch.flush(), x, y, size, size);
}

/** A pixel's value from its `level(channel)`, 0 to 255, in red, green and blue or else in grey. */
function mixed(channels, level) {
  const byte = (channel) => Math.max(0, Math.min(255, level(channel % channels)));
  return 0xff000000 | (byte(2) << 16) | (byte(1) << 8) | byte(0);
}

/**
 * Draw image `index` of int8 `tiles`, eased `share` of the way to the same one of `next`.
 * With 3 `channels` it is drawn in its own colours, in which mid-grey is 0.
 */
export function drawSigned(context, x, y, size, tiles, index, ...more) {
  const [next = tiles, share = 0, side = 28, channels = 1] = more;
  const [colours, area] = [signedRamp(), side * side];
  const level = (pixel) => {
    const at = index * area * channels + pixel;
    return 127.5 + tiles[at] + share * (next[at] - tiles[at]);
  };
  stamp(context, x, y, size, side, (at) =>
    channels > 1 ? mixed(channels, (each) => level(each * area + at)) : colours[level(at) | 0],
  );
}

/**
 * Draw image `index` of uint8 `digits` as ink on paper. If the `scene` is of pictures, it is drawn
 * standardised, as the network sees it: see `standardised` in nn_core/datasets/dataset.py.
 */
export function drawDigit(context, x, y, size, digits, index, scene = {}) {
  const channels = scene.channels ?? 1;
  const pixels = digits.slice(index * PIXELS * channels, (index + 1) * PIXELS * channels);
  if (!scene.isPictures) {
    const colours = ramp(theme.text);
    return stamp(context, x, y, size, 28, (at) => colours[pixels[at] >> 1]);
  }
  const mean = pixels.reduce((sum, value) => sum + value, 0) / pixels.length;
  const variance = pixels.reduce((sum, value) => sum + (value - mean) ** 2, 0) / pixels.length;
  const gain = LEVELS_PER_SPREAD / Math.max(Math.sqrt(variance), LEAST_SPREAD);
  stamp(context, x, y, size, 28, (at) =>
    mixed(channels, (each) => 128 + gain * (pixels[each * PIXELS + at] - mean)),
  );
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

/** How to read a weight image in colour. */
export const IN_COLOUR = "Each pixel shows the colour that raises the score. Mid-grey is 0.";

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
