/** The pictures for a table that is not 2-D: weights by column name, and the test rows' results. */

import { squarePlot } from "../charts/axes.js";
import { drawConfusion, drawStrongest } from "../charts/matrix.js";
import { ScaleLegend } from "../charts/tiles.js";
import { classColour, theme } from "../lib/colours.js";
import { el, panel, Surface } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { setLabel } from "../lib/terms.js";

export class ColumnsView {
  constructor(redraw) {
    const refresh = () => {
      this.frame = null;
      redraw();
    };
    this.weights = new Surface(refresh);
    this.results = new Surface(refresh);
    this.scale = new ScaleLegend("lowers", "raises");
    [this.weightsTitle, this.resultsTitle] = [el("h2"), el("h2")];
    [this.weightsNote, this.resultsNote] = [el("span"), el("span")];
    const legend = (...content) => el("div", { class: "gn-legend" }, ...content);
    this.heading = el("header", {}, this.weightsTitle);
    this.elements = [
      panel(
        "gn-columns",
        this.heading,
        this.weights.element,
        legend(this.scale.element, this.weightsNote),
      ),
      panel("gn-columns", this.resultsTitle, this.results.element, legend(this.resultsNote)),
    ];
  }

  setScene(scene) {
    this.scene = scene;
    this.frame = null;
    const isClass = scene.classes.length > 0;
    const shown = scene.sizes.length > 2 ? "Average gradient" : "Weights";
    setLabel(this.weightsTitle, `${shown} by feature`);
    setLabel(this.resultsTitle, isClass ? "Confusion matrix" : "Predicted against true");
    const rows = count(isClass ? scene.matrixRows : scene.truth.length);
    const reading = isClass ? "" : "A dot on the line is exactly right.";
    this.resultsNote.textContent = `${rows} ${scene.judgedOn} rows. ${reading}`;
  }

  show(frame) {
    if (frame === this.frame) return;
    this.frame = frame;
    this.drawWeights(frame);
    if (frame.confusion) this.drawConfusion(frame);
    else this.drawPredictions(frame);
  }

  drawWeights({ tiles, limit }) {
    const { inputs, classes, target } = this.scene;
    // For a value, in the target's own units; a score has none.
    const most = limit[0] * (classes.length ? 1 : target[2]);
    const text = (share) => number(share * most, 2);
    const shown = drawStrongest(this.weights, this.scene, tiles, 14, text);
    this.scale.show(most);
    const notes = [
      !classes.length && `${target[0]}, for one standard deviation more (text: when present)`,
      shown.length < inputs.length && `strongest ${shown.length} of ${inputs.length}`,
    ];
    this.weightsNote.textContent = notes.filter(Boolean).join("; ");
    this.weights.describe(`How each feature moves each score. The strongest is ${shown[0]}.`);
  }

  drawConfusion({ confusion }) {
    const { classes, judgedOn } = this.scene;
    drawConfusion(this.results, classes, confusion);
    const right = classes.reduce((sum, _, at) => sum + confusion[at * (classes.length + 1)], 0);
    const all = confusion.reduce((sum, rows) => sum + rows);
    this.results.describe(`Confusion matrix: ${right} of ${all} ${judgedOn} rows are right.`);
  }

  drawPredictions({ predicted, scores }) {
    const { truth, target, judgedOn } = this.scene;
    drawPredictions(this.results, this.scene, truth, predicted);
    const fit = number(scores[`${judgedOn}_accuracy`]);
    this.results.describe(`Predicted against true ${target[0]}: R² ${fit}.`);
  }
}

/** Draw each row's predicted value against its true one, in the target's own units. */
export function drawPredictions(surface, { target }, truth, predicted) {
  const [name, centre, spread] = [target[0] || "value", target[1], target[2]];
  const real = (value) => value * spread + centre;
  const least = truth.reduce((a, b) => Math.min(a, b), truth[0] ?? 0);
  const most = truth.reduce((a, b) => Math.max(a, b), least);
  const room = 0.1 * (most - least) || 1;
  const [low, high] = [real(least - room), real(most + room)];
  const plot = squarePlot(surface, [low, high], [`true ${name}`, `predicted ${name}`]);
  if (!plot) return;
  const { context, x, y } = plot;
  context.strokeStyle = theme.muted;
  context.moveTo(x(low), y(low));
  context.lineTo(x(high), y(high));
  context.stroke();
  const isCrowded = truth.length > 500;
  Object.assign(context, { fillStyle: classColour(1), globalAlpha: isCrowded ? 0.4 : 1 });
  truth.forEach((value, row) => {
    const shown = Math.max(low, Math.min(real(predicted[row]), high)); // a wild one is on the edge
    context.beginPath();
    context.arc(x(real(value)), y(shown), (isCrowded ? 0.13 : 0.2) * surface.em, 0, 2 * Math.PI);
    context.fill();
  });
}
