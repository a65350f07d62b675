/** The decision boundary panel: the network's answers under the examples, with axes. */

import { drawNumberAxes } from "../charts/axes.js";
import { lineKey } from "../charts/chart.js";
import { paintField, paintPoints, readPoints, SHAPES, valueLimit } from "../charts/field.js";
import { ScaleLegend } from "../charts/tiles.js";
import { edit } from "../lib/address.js";
import { classColour, theme } from "../lib/colours.js";
import { el, panel, Surface, setText, tickBox } from "../lib/dom.js";
import { setLabel } from "../lib/terms.js";
import { Painter } from "./painter.js";

/** The classes' names, where a bare digit would be mistaken for a figure. */
export function classNames({ classes, dataset, plane }) {
  const isBare = plane && dataset !== "table" && classes.length <= 3;
  return classes.map((name) => (isBare ? `class ${name}` : name));
}

export class Boundary {
  cut = 0;

  constructor() {
    this.field = new Surface(() => this.drawField());
    // The examples and axes hold still, so they have a canvas of their own on top.
    this.overlay = new Surface(() => this.drawOverlay(), "gn-overlay");
    this.overlay.canvas.setAttribute("aria-hidden", "true");
    this.field.element.append(this.overlay.element);
    this.painter = new Painter(this);
    const showPoints = (isOn) => edit({ test_points: isOn ? null : "hidden" });
    this.heldOut = tickBox(el("span"), showPoints);
    this.title = el("h2");
    this.hint = el("span", { class: "gn-hint", role: "status" });
    this.legend = el("div", { class: "gn-legend" });
    this.unsure = el("span", {}, el("i", { class: "gn-unsure" }), "unsure");
    this.cutKey = Object.assign(lineKey("currentcolor", "threshold"), { hidden: true });
    const heading = el("header", {}, this.title, this.hint);
    this.element = panel("gn-boundary", heading, this.field.element, this.legend);
  }

  setScene(scene, canPaint) {
    this.scene = scene;
    this.grid = null;
    this.hint.dataset.atRest = scene.classes.length ? "where the prediction changes" : "";
    this.element.dataset.painted = scene.dataset === "painted";
    if (this.painter.setScene(scene, canPaint)) this.points = readPoints(scene.points);
    this.limit = valueLimit(this.points);
    setLabel(this.title, this.heading);
    this.legend.replaceChildren(...this.legendEntries(canPaint));
    this.drawOverlay();
  }

  get heading() {
    return this.scene.classes.length ? "Decision boundary" : "Predicted value";
  }

  legendEntries(canPaint) {
    const { classes, lossFacts, target } = this.scene;
    const mark = (index) =>
      el("b", { style: `color: ${classColour(index)}`, "aria-hidden": "true" }, SHAPES[index % 5]);
    const answers = classNames(this.scene).map((name, index) => [index, mark(index), name]);
    if (canPaint && !classes.length) answers.push([-1, mark(0), "−1"], [1, mark(1), "+1"]);
    const entries = canPaint
      ? [this.painter.brushes(answers)]
      : answers.slice(0, 12).map(([, ...content]) => el("span", {}, ...content));
    if (classes.length) {
      entries.push(
        this.cutKey,
        lossFacts.margin ? el("span", {}, "thin lines: margins") : this.unsure,
      );
    }
    entries.push(el("span", {}, "● training"), this.heldOut);
    if (!classes.length) {
      const scale = new ScaleLegend();
      scale.show(this.limit * target[2], { centre: target[1] });
      entries.push(scale.element);
    }
    return entries;
  }

  /** @param {"test" | "validation"} part the points that go with the training ones, if shown */
  showHeldOut(part, isShown) {
    if (this.part === part && this.isShown === isShown) return;
    Object.assign(this, { part, isShown });
    Object.assign(this.heldOut.control, { checked: isShown, ariaLabel: `Show ${part} points` });
    this.heldOut.lastChild.textContent = `○ ${part}`;
    this.drawOverlay();
  }

  /** With a threshold, the colours fade towards it, and no longer where the network is unsure. */
  setThreshold(threshold) {
    [this.cutKey.hidden, this.unsure.hidden] = [!threshold, Boolean(threshold)];
    if (threshold) setText(this.cutKey.lastChild, `threshold ${threshold.text}`);
    if ((threshold?.cut ?? 0) === this.cut) return;
    this.cut = threshold?.cut ?? 0;
    this.drawField();
  }

  /** The points that are drawn. */
  get visible() {
    return this.points.filter(
      ({ training, part }) => training || (this.isShown && part === this.part),
    );
  }

  /** The square that the plane is drawn in. */
  get box() {
    const { width, height, em } = this.field;
    const margin = (this.scene.dataset === "table" ? 3.8 : 2.4) * em;
    const side = Math.max(Math.min(width - margin - 0.5 * em, height - 2.7 * em), 1);
    const left = (width - side + margin - 0.5 * em) / 2;
    return { left, top: 0.4 * em, width: side, height: side };
  }

  /** Show the answers that a grid probe holds. */
  show(grid, description) {
    this.grid = grid;
    this.field.describe(
      this.cut ? "The network's predictions at the chosen threshold." : description,
    );
    this.drawField();
  }

  drawField() {
    const context = this.grid && this.field.begin();
    if (!context) return;
    const { box, grid, scene, limit, field, cut } = this;
    paintField(context, box, grid, scene, limit, field.em / 8, cut);
  }

  drawOverlay() {
    const context = this.scene && this.field.width && this.overlay.begin();
    if (!context) return;
    const [{ box }, { em }, { bounds, axes }] = [this, this.field, this.scene.plane];
    const most = box.width / (3 * em);
    const { x, y } = drawNumberAxes(context, box, em, bounds, axes, [most, most]);
    context.strokeStyle = theme.grid;
    context.strokeRect(box.left, box.top, box.width, box.height);
    context.beginPath();
    context.rect(box.left, box.top, box.width, box.height);
    context.clip();
    this.drawPoints(context, box);
    this.painter.drawCursor(context, x, y);
  }

  drawPoints(context, box) {
    const radius = box.width / (this.points.length > 800 ? 130 : 88);
    paintPoints(context, box, this.visible, this.scene, this.limit, radius);
  }
}
