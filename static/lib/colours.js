/** One scale for points, weights and predictions: orange is negative, blue is positive. */

const ORANGE = "#e8820c";
const BLUE = "#1f77c4";
const CLASSES = [ORANGE, BLUE, "#1a9e77", "#c2549d", "#7a6a53", "#56b4e9", "#b8a800", "#6a4fc9"];
const DARK_CLASSES = [ORANGE, "#4a9fe8", "#25b98d", "#d873b6", "#b3a184", ...CLASSES.slice(5)];

/** The page's present colours. `version` changes when they do. */
export const theme = { version: 0 };

let ramps = new Map();

function channels(colour) {
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  context.fillStyle = colour;
  context.fillRect(0, 0, 1, 1);
  return context.getImageData(0, 0, 1, 1).data;
}

/** Take the theme from Streamlit's CSS variables on an element. */
export function readTheme(element) {
  const style = getComputedStyle(element);
  const background = style.getPropertyValue("--st-background-color").trim() || "#fff";
  if (background !== theme.background) {
    const dark = channels(background)[1] < 128;
    Object.assign(theme, {
      version: theme.version + 1,
      dark,
      background,
      text: style.getPropertyValue("--st-text-color").trim() || "#000",
      muted: dark ? "#a9b6c5" : "#505d6c",
      grid: dark ? "#2a3542" : "#e2e7ed",
      neutral: dark ? "#1b232e" : "#f7f7f5",
      test: dark ? "#f08fcf" : "#b03a88",
    });
    ramps = new Map();
  }
  element.dataset.theme = theme.dark ? "dark" : "light";
}

/** The colour of a class, or of one of several runs. */
export function classColour(number) {
  return (theme.dark ? DARK_CLASSES : CLASSES)[number % CLASSES.length];
}

/** 128 pixel values that run from the neutral colour to the one given. */
export function ramp(colour) {
  if (!ramps.has(colour)) {
    const [from, to] = [channels(theme.neutral), channels(colour)];
    const bytes = Uint8ClampedArray.from({ length: 512 }, (_, at) => {
      return from[at % 4] + ((to[at % 4] - from[at % 4]) * (at >> 2)) / 127;
    });
    ramps.set(colour, new Uint32Array(bytes.buffer));
  }
  return ramps.get(colour);
}

/** 255 pixel values for -127 to 127: look up `value + 127`. */
export function signedRamp() {
  if (!ramps.has("signed")) {
    const negative = ramp(classColour(0)).slice(1).reverse();
    ramps.set("signed", Uint32Array.of(...negative, ...ramp(classColour(1))));
  }
  return ramps.get("signed");
}

/** The CSS colour of a value from -1 to 1. */
export function signedColour(value) {
  const pixel = signedRamp()[127 + Math.round(127 * Math.max(-1, Math.min(1, value || 0)))];
  return `rgb(${pixel & 255} ${(pixel >> 8) & 255} ${(pixel >> 16) & 255})`;
}
