/** For two classes: the threshold's slider, and its point on the ROC and precision-recall curves. */

import { squarePlot } from "../../charts/axes.js";
import { theme } from "../../lib/colours.js";
import { el, Surface, setText } from "../../lib/dom.js";
import { number, percent } from "../../lib/format.js";
import { labelled, setLabel } from "../../lib/terms.js";
import { curvesOf, positiveClass, scaleOf } from "./mistakes-figures.js";

const SETTLE_MS = 200; // a held key makes one step for Back, not one for each repeat
const AXES = { falseRate: "false positive rate", recall: "recall", precision: "precision" };

export class Threshold {
  held = null; // the value under a hand, which the address does not have yet

  constructor(player) {
    this.player = player;
    const oninput = () => this.hold(this.slider.valueAsNumber);
    const attributes = { type: "range", role: "slider", "aria-label": "Threshold" };
    this.slider = el("input", { ...attributes, oninput, onchange: () => this.release() });
    [this.text, this.rule] = [el("b"), el("span", { class: "gn-hint" })];
    const parts = [labelled("span", "Threshold"), this.slider, this.text, this.rule];
    this.control = el("div", { class: "gn-row gn-threshold" }, ...parts);
    this.plots = [this.plot("falseRate", "recall"), this.plot("recall", "precision")];
    const figures = this.plots.map(({ title, surface }) => el("div", {}, title, surface.element));
    this.element = el("div", { class: "gn-trade-offs" }, ...figures);
  }

  plot(across, up) {
    const surface = new Surface(() => this.player.invalidate());
    const plot = { across, up, surface, title: el("b") };
    Object.assign(surface.canvas, {
      onpointerdown: (event) => surface.canvas.setPointerCapture(event.pointerId),
      onpointermove: (event) =>
        surface.canvas.hasPointerCapture(event.pointerId) && this.pick(plot, event),
      onpointerup: (event) => {
        if (!surface.canvas.hasPointerCapture(event.pointerId)) return;
        this.pick(plot, event);
        this.release();
      },
      onpointercancel: () => this.hold(null), // the finger is scrolling the page
    });
    return plot;
  }

  /** Hold the roundest threshold that gives the point of a curve nearest to the pointer. */
  pick({ across, up, surface, place }, event) {
    if (!place) return;
    const [x, y] = surface.locate(event);
    const distance = (point) => Math.hypot(place.x(point[across]) - x, place.y(point[up]) - y);
    const nearest = this.curves.points.reduceRight((a, b) => (distance(b) < distance(a) ? b : a));
    const [low, high] = [nearest.low, nearest.high].map(this.scale.fromScore);
    const tries = [2, 3, 4, 5].map((places) => Number(((low + high) / 2).toFixed(places)));
    this.hold(tries.find((value) => low < value && value < high) ?? tries.at(-1));
  }

  hold(value) {
    clearTimeout(this.settling);
    this.held = value;
    this.player.invalidate();
  }

  release() {
    this.settling = setTimeout(() => {
      if (this.held === null) return;
      this.player.setLook("threshold", String(this.held), String(this.scale.usual));
      this.held = null;
    }, SETTLE_MS);
  }

  /** The threshold in force. The second class is predicted where its lead is over the `cut`. */
  read(scene, record, names) {
    const [scale, positive] = [scaleOf(scene.lossFacts), positiveClass(record.trained)];
    if (record !== this.record) {
      this.curves = curvesOf(record.answers, record.outputs, positive);
      // Along a run of negative examples both curves are straight, so only their corners are drawn.
      this.corners = this.curves.points.filter(
        ({ recall }, at, all) => recall !== all[at - 1]?.recall || recall !== all[at + 1]?.recall,
      );
    }
    Object.assign(this, { scale, positive, record });
    const asked = this.held ?? Number.parseFloat(this.player.look("threshold"));
    const value =
      Number.isFinite(asked) && !Number.isNaN(scale.toScore(asked)) ? asked : scale.usual;
    const [text, usual] = [number(value, 6), number(scale.usual)];
    const [min, max, step] = scale.range;
    Object.assign(this.slider, { min, max, step, value, ariaValueText: `${scale.name} ${text}` });
    setText(this.text, text);
    const rule = `“${names[positive]}” is predicted above this ${scale.name}. It is the positive class.`;
    setText(this.rule, rule);
    const cut = (positive ? 1 : -1) * scale.toScore(value);
    return { cut, text, usual, positive };
  }

  /** @param figures each class's, at the threshold in force */
  draw(figures) {
    const { auc, share } = this.curves;
    const now = { ...figures[this.positive], falseRate: 1 - figures[1 - this.positive].recall };
    const titles = [`ROC curve, AUC ${auc >= 0 ? auc.toFixed(3) : "undefined"}`];
    this.plots.forEach((plot, at) => {
      const { across, up, surface, title } = plot;
      setLabel(title, titles[at] ?? "Precision-recall curve");
      const said = (key) => `${AXES[key]} ${now[key] >= 0 ? percent(now[key]) : "undefined"}`;
      surface.describe(`${title.textContent}. At the threshold: ${said(across)}, ${said(up)}.`);
      const drawn = squarePlot(surface, [0, 1], [AXES[across], AXES[up]]);
      plot.place = auc >= 0 && drawn;
      if (!plot.place) return;
      const { context, x, y } = drawn;
      const line = (places, strokeStyle, width, dash = []) => {
        Object.assign(context, { strokeStyle, lineWidth: width * surface.em, lineJoin: "round" });
        context.setLineDash(dash);
        context.beginPath();
        for (const [across, up] of places) context.lineTo(x(across), y(up));
        context.stroke();
      };
      const guessing = [0, 1].map((end) => [end, at ? share : end]);
      line(guessing, theme.muted, 0.08, [4, 4]);
      const curve = this.corners.map((point) => [point[across], point[up]]);
      line(curve, theme.test, 0.15);
      context.beginPath();
      context.arc(x(now[across]), y(now[up]), 0.38 * surface.em, 0, 2 * Math.PI);
      Object.assign(context, { fillStyle: theme.text, strokeStyle: theme.background });
      context.stroke();
      context.fill();
    });
  }

  stop() {
    clearTimeout(this.settling);
  }
}
