/** The pictures for a table that is not 2-D: weights by column name, and the test rows' results. */

import { drawNumberAxes } from "../charts/axes.js";
import { drawMatrix, drawStrongest } from "../charts/matrix.js";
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
    const reading = isClass
      ? "Rows: true class. Columns: predicted class."
      : "A dot on the line is exactly right.";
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
    const most = Math.max(...confusion);
    drawMatrix(this.results, classes, classes, (row, column) => {
      const rows = confusion[row * classes.length + column];
      return [(row === column ? 1 : -1) * Math.sqrt(rows / most), count(rows)];
    });
    const right = classes.reduce((sum, _, at) => sum + confusion[at * (classes.length + 1)], 0);
    const all = confusion.reduce((sum, rows) => sum + rows);
    this.results.describe(`Confusion matrix: ${right} of ${all} ${judgedOn} rows are right.`);
  }

  drawPredictions({ predicted, scores }) {
    const context = this.results.begin();
    if (!context) return;
    const { width, height, em } = this.results;
    const [name, centre, spread] = this.scene.target;
    const real = (value) => value * spread + centre;
    const { truth } = this.scene;
    const [low, high] = [real(Math.min(...truth) - 0.3), real(Math.max(...truth) + 0.3)];
    const side = Math.min(width - 5.5 * em, height - 2.8 * em);
    const box = { left: 4.3 * em, top: 0.4 * em, width: side, height: side };
    const [titles, most] = [[`true ${name}`, `predicted ${name}`], side / (4 * em)];
    const { x, y } = drawNumberAxes(context, box, em, [low, high, low, high], titles, [most, most]);
    context.strokeStyle = theme.muted;
    context.beginPath();
    context.rect(box.left, box.top, side, side);
    context.moveTo(x(low), y(low));
    context.lineTo(x(high), y(high));
    context.stroke();
    context.clip();
    context.fillStyle = classColour(1);
    truth.forEach((value, row) => {
      context.beginPath();
      context.arc(x(real(value)), y(real(predicted[row])), 0.2 * em, 0, 2 * Math.PI);
      context.fill();
    });
    this.results.describe(
      `Predicted against true ${name}: R² ${number(scores[`${this.scene.judgedOn}_accuracy`])}.`,
    );
  }
}
