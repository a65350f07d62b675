/** A chart of loss or accuracy by step: curves with axes, a legend, values on hover and a log switch. */

import { theme } from "../lib/colours.js";
import { el, panel, Surface, tickBox } from "../lib/dom.js";
import { count, number, percent, ticks } from "../lib/format.js";
import { drawAxes, outlined } from "./axes.js";

/**
 * @typedef {object} Curve
 * @property {string} label
 * @property {string} [about] words that the legend adds to the label
 * @property {string} colour
 * @property {object[]} scores each with a `step`
 * @property {string} key which of the scores to draw
 * @property {boolean} [dashed]
 * @property {boolean} [faint] thin; only its end may stretch the scale, and only a little
 * @property {boolean} [runaway] only its start counts for the scale, so it leaves through the top
 * @property {string} [tag] a letter to write at its end
 */

const SPIKE = 20; // a loss this many times the first would flatten the rest of a linear chart

/** A legend's entry for a line. */
export function lineKey(colour, text, style = "solid") {
  const line = el("i", { class: "gn-line", style: `border-top: 3px ${style} ${colour}` });
  return el("span", {}, line, text);
}

/** Where the x axis ends at a step. It widens twice, so that the first quick fall can be seen. */
export function spanAt(step, steps) {
  const spans = [16, 4, 1].map((share) => Math.min(Math.max(steps / share, 10), steps));
  return spans.find((span) => span >= step);
}

export class Chart {
  /**
   * @param {boolean} [log] the scale; left out, it follows the curves until the user picks one
   * @param {HTMLElement} [title]
   */
  constructor(log, title = el("h2", {}, "Loss")) {
    this.surface = new Surface(() => this.draw());
    this.legend = el("div", { class: "gn-legend" });
    this.tip = el("div", { class: "gn-tip", hidden: "" });
    this.logSwitch = tickBox("Log scale", () => {
      this.scaleChosen = true;
      this.draw();
    });
    this.log = this.logSwitch.control;
    this.log.checked = log;
    this.scaleChosen = log !== undefined;
    const heading = el("header", {}, title, this.logSwitch);
    this.element = panel("gn-chart", heading, this.surface.element, this.legend);
    this.surface.element.append(this.tip);
    const hover = (across) => {
      this.hover = across;
      this.draw();
    };
    this.surface.element.onpointermove = (event) => hover(this.surface.locate(event)[0]);
    this.surface.element.onpointerleave = () => hover(undefined);
  }

  /**
   * @param {Curve[]} curves
   * @param {number} steps the end of the x axis
   * @param {[number, string][]} marks labelled upright lines
   * @param {string} measure the y axis's title. "accuracy" and "R²" have their own scales
   */
  show(curves, steps, marks = [], measure = "loss") {
    Object.assign(this, { curves, steps, marks, measure });
    this.isScore = measure === "accuracy" || measure === "R²";
    this.text = measure === "accuracy" ? percent : (value) => number(value);
    this.logSwitch.hidden = this.isScore;
    const key = curves.map((curve) => curve.label + curve.about + curve.colour).join();
    if (key !== this.legendKey) {
      this.legendKey = key;
      const entry = ({ label, about, colour, dashed }) =>
        lineKey(colour, about ? `${label} (${about})` : label, dashed ? "dashed" : "solid");
      this.legend.replaceChildren(...curves.map(entry));
    }
    const latest = curves.filter((curve) => !curve.faint && curve.scores.length);
    if (!this.scaleChosen && !this.isScore) {
      this.log.checked = latest.some(({ scores, key }) =>
        scores.some((score) => score[key] > SPIKE * scores[0][key]),
      );
    }
    const figures = latest.map(({ label, scores, key }) => {
      return `${label} went from ${this.text(scores[0][key])} to ${this.text(scores.at(-1)[key])}`;
    });
    const told = [...figures, ...marks.map(([, label]) => label)].join("; ");
    this.surface.describe(`${measure[0].toUpperCase()}${measure.slice(1)} by step. ${told}.`);
    this.draw();
  }

  /** The y axis: a function from a loss to a share of the height, and the ticks. */
  scale(most) {
    if (this.isScore) {
      const share = (value) => Math.max(value, 0) / 1.03;
      return { share, values: ticks(0, 1, most) };
    }
    let [low, high] = [Number.POSITIVE_INFINITY, 0];
    for (const { scores, key, faint, runaway } of this.curves) {
      for (const { [key]: value } of runaway ? scores.slice(0, 1) : scores) {
        if (!faint && value > high) high = value;
        if (value > 0 && value < low) low = value;
      }
    }
    high ||= 1;
    const endings = this.curves.map(({ scores, key }) => 1.5 * scores.at(-1)?.[key]);
    const near = endings.filter((end, at) => this.curves[at].faint && end < 8 * high);
    high = Math.max(high, ...near);
    if (!this.log.checked) {
      return { share: (value) => value / (1.06 * high), values: ticks(0, 1.06 * high, most) };
    }
    const top = Math.log10(high) + 0.1;
    const bottom = Math.max(Math.floor(Math.log10(Math.min(low, high / 3))), Math.floor(top) - 14);
    const powers = ticks(bottom, top, Math.min(most, top - bottom));
    const multiples = top - bottom < 2.2 ? [1, 2, 5] : [1];
    const values = powers.flatMap((power) => multiples.map((multiple) => multiple * 10 ** power));
    return {
      share: (value) => (Math.max(Math.log10(value), bottom) - bottom) / (top - bottom),
      values: values.filter((value) => value <= 10 ** top),
    };
  }

  draw() {
    const context = this.curves && this.surface.begin();
    if (!context) return;
    const { width, height, em } = this.surface;
    const { share, values } = this.scale((height - 2.8 * em) / (2.4 * em));
    const labels = values.map((value) => context.measureText(this.text(value, 0)).width);
    const left = Math.max(3.6 * em, Math.max(...labels) + 1.6 * em);
    const box = { left, top: 0.5 * em, width: width - left - 1.2 * em, height: height - 2.8 * em };
    const x = (step) => box.left + (box.width * step) / this.steps;
    const y = (value) => box.top + box.height * (1 - Math.min(share(value), 2));

    context.fillStyle = theme.grid;
    for (const value of values) context.fillRect(box.left, Math.round(y(value)), box.width, 1);
    const steps = ticks(0, this.steps, box.width / (4 * em)).filter(Number.isInteger);
    const xAxis = { title: "step", ticks: steps.map((step) => [x(step), count(step)]) };
    const levels = values.map((value) => [y(value), this.text(value, 0)]);
    drawAxes(context, box, em, xAxis, { title: this.measure, ticks: levels });

    context.beginPath();
    context.rect(box.left - 4, box.top - 4, box.width + 2 * em, box.height + 8);
    context.clip();
    context.lineJoin = "round";
    for (const curve of [...this.curves].sort((a, b) => !a.faint - !b.faint)) {
      drawCurve(context, curve, x, y, em);
    }
    drawTags(context, this.curves, x, y, em);
    this.marks.forEach(([step, label], index) => {
      const { width } = context.measureText(label);
      const onLeft = x(step) > box.left + box.width / 2;
      const left = Math.min(onLeft ? x(step) - 5 - width : x(step) + 5, this.surface.width - width);
      context.fillStyle = theme.text;
      context.fillRect(x(step), box.top, 1, box.height);
      context.textAlign = "left";
      const top = box.top + em * (0.6 + (index % 5));
      outlined(context, label, Math.max(left, 0), top, theme.text, theme.background);
    });
    this.drawHover(context, box, x);
  }

  drawHover(context, box, x) {
    const nearest = (scores, target) =>
      scores.reduce((a, b) =>
        Math.abs(x(b.step) - target) < Math.abs(x(a.step) - target) ? b : a,
      );
    const curves = this.curves.filter((curve) => curve.scores.length);
    this.tip.hidden = this.hover === undefined || !curves.length;
    if (this.tip.hidden) return;
    const own = curves.flatMap((curve) => (curve.faint ? [] : curve.scores));
    const { step } = nearest(own, this.hover);
    context.fillStyle = theme.muted;
    context.fillRect(x(step), box.top, 1, box.height);
    const lines = curves
      .filter(({ scores }) => scores.at(-1).step >= step)
      .map(({ label, scores, key }) => `${label}: ${this.text(nearest(scores, x(step))[key])}`);
    this.tip.textContent = [`Step ${count(step)}`, ...lines].join("\n");
    this.tip.style.inset = x(step) > box.left + box.width / 2 ? "0 auto auto 4em" : "0 0 auto auto";
  }
}

function drawCurve(context, { scores, key, colour, dashed, faint }, x, y, em) {
  const measured = scores.filter((score) => score[key] !== null);
  context.beginPath();
  for (const score of measured) context.lineTo(x(score.step), y(score[key]));
  context.strokeStyle = colour;
  context.lineWidth = (faint ? 0.1 : 0.15) * em;
  context.setLineDash(dashed ? [0.4 * em, 0.22 * em] : []);
  context.stroke();
  if (faint || !measured.length) return;
  context.beginPath();
  context.arc(x(measured.at(-1).step), y(measured.at(-1)[key]), 0.22 * em, 0, 2 * Math.PI);
  context.fillStyle = colour;
  context.fill();
}

/** Curves that end in one place have their letters one above another. */
function drawTags(context, curves, x, y, em) {
  const ends = curves
    .filter(({ tag, scores }) => tag && scores.length)
    .map(({ tag, colour, scores, key }) => {
      return { tag, colour, x: x(scores.at(-1).step), y: y(scores.at(-1)[key]) };
    })
    .sort((a, b) => b.y - a.y);
  context.textAlign = "left";
  ends.forEach((end, at) => {
    const below = ends.slice(0, at).filter((other) => Math.abs(other.x - end.x) < em);
    end.y = Math.min(end.y, ...below.map((other) => other.y - 0.85 * em));
    context.fillStyle = end.colour;
    context.fillText(end.tag, end.x + 0.35 * em, end.y);
  });
}
