/** The player's pictures as one PNG: what is on screen, drawn again larger, without its controls. */

import { theme } from "../lib/colours.js";
import { el, redrawSurfaces } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { paintElement } from "./screenshot.js";

const LONGEST_SIDE = 3840; // pixels, as on a 4K screen
const [MARGIN, CAPTION] = [12, 26];
const CONTROLS = [
  "input, select, progress, .gn-tip, [data-at-rest], .gn-hand, .gn-switch:not(:has(:checked))",
  "button:not(.gn-tabs *, .gn-nodes *, .gn-brushes *, .gn-examples *, .gn-start), [value=erase]",
  ".gn-tabs > *", // `paintTitles` draws those that are chosen
].join();
const KEYS = ".gn-brushes > button"; // the classes' legend, which is also the choice of brush

const nextFrame = () => new Promise(requestAnimationFrame);

/** Give each surface so many pixels to a CSS pixel. Until it redraws, it keeps its old picture. */
function setResolution(stage, scale) {
  for (const canvas of stage.querySelectorAll(".gn-surface > canvas")) {
    const { width, height } = canvas.getBoundingClientRect();
    if (!(width && height && canvas.width && canvas.height)) continue;
    const old = el("canvas", { width: canvas.width, height: canvas.height });
    old.getContext("2d").drawImage(canvas, 0, 0);
    [canvas.width, canvas.height] = [Math.round(width * scale), Math.round(height * scale)];
    canvas.getContext("2d").drawImage(old, 0, 0, canvas.width, canvas.height);
  }
  redrawSurfaces(stage);
}

/** The box around all the panels. On a phone the stage has no box of its own. */
function boundsOf(stage) {
  const all = [...stage.querySelectorAll(".gn-panel, .gn-tabs")];
  const boxes = all.map((each) => each.getBoundingClientRect()).filter(({ width }) => width);
  const [left, top] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])));
  const [right, bottom] = ["right", "bottom"].map((s) => Math.max(...boxes.map((box) => box[s])));
  return { left, top, width: right - left, height: bottom - top };
}

/** A chosen tab is its picture's title, so it moves to the start of its row. */
function paintTitles(context, stage) {
  for (const tab of stage.querySelectorAll(".gn-tabs > [aria-pressed=true]")) {
    const [own, row] = [tab, tab.parentNode].map((each) => each.getBoundingClientRect());
    context.save();
    context.translate(row.left - own.left, row.top - own.top);
    paintElement(context, tab, "input", "button");
    context.restore();
  }
}

function paint(stage, caption, scale) {
  const { left, top, width, height } = boundsOf(stage);
  const canvas = el("canvas", {
    width: Math.round((width + 2 * MARGIN) * scale),
    height: Math.round((height + 2 * MARGIN + CAPTION) * scale),
  });
  const context = canvas.getContext("2d", { alpha: false });
  context.fillStyle = theme.background;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(scale, scale);
  context.font = `16px ${getComputedStyle(stage).fontFamily}`;
  const size = 16 * Math.min(1, width / context.measureText(caption).width);
  context.font = context.font.replace("16px", `${size}px`);
  context.fillStyle = theme.muted;
  context.fillText(caption, MARGIN, MARGIN + height + CAPTION - 2);
  context.translate(MARGIN - left, MARGIN - top);
  paintElement(context, stage, CONTROLS, KEYS);
  paintTitles(context, stage);
  return canvas;
}

/** The file, or the problem, in the form of one of Python's answers. */
export async function picturesOnScreen() {
  const root = document.querySelector(".gn-player[data-step]:not([data-problem=true])");
  if (!root) return { header: { problem: "There are no pictures on screen yet." } };
  const { stage } = root.player;
  const { width, height } = boundsOf(stage);
  const scale = LONGEST_SIDE / (Math.max(width, height + CAPTION) + 2 * MARGIN);
  setResolution(stage, scale);
  await nextFrame(); // some surfaces leave their drawing to the player's next frame
  const [step, { label, line }] = [Number(root.dataset.step), root.player.staged];
  const canvas = paint(stage, `Step ${count(step)} · ${label} · ${line}`, scale);
  setResolution(stage, devicePixelRatio);
  const file = await new Promise((resolve) => canvas.toBlob(resolve));
  return { header: { file: `glassnet-step-${step}.png` }, arrays: { file } };
}
