/** The pictures for one or two inputs: the diagram and the answers, from one pass over a grid. */

import { Diagram } from "../charts/diagram.js";
import { leadOfSecond, readPoints } from "../charts/field.js";
import { edit } from "../lib/address.js";
import { setText } from "../lib/dom.js";
import { count, number, percent } from "../lib/format.js";
import { gridProbe, layerStarts, Probe, winner } from "../lib/network.js";
import { Boundary } from "./boundary.js";
import { Fitted } from "./fitted.js";

/** The side of the finest grid that stays within a budget of multiplications. */
function gridSide({ sizes }, budget, least, most) {
  const cost = layerStarts(sizes).at(-1) + 12 * sizes.reduce((sum, width) => sum + width);
  return Math.max(least, Math.min(most, Math.floor(Math.sqrt(budget / cost))));
}

export class PlaneView {
  constructor(_, kind) {
    this.off = new Set();
    /** Values that a hand is holding, by their place among the weights. */
    this.held = new Map();
    this.boundary = kind === "curve" ? new Fitted() : new Boundary();
    this.diagram = new Diagram((key) => {
      const off = new Set(this.off);
      if (!off.delete(key)) off.add(key);
      this.off = off; // a second click may come before the answer to this one
      edit({ set_off: [...off].join() });
    });
    this.heading = this.diagram.heading;
    this.elements = [this.diagram.element, this.boundary.element];
  }

  setScene(scene, paint) {
    this.scene = scene;
    this.coarse = gridProbe(scene, gridSide(scene, 2e6, 16, 64));
    this.fine = null;
    this.parts = {};
    const { points, rows, sealed } = scene;
    this.hasEveryPoint = points.length / 5 >= rows[0] + (sealed ? 0 : rows[1]) + rows[2];
    this.diagram.setScene(scene);
    this.boundary.setScene(scene, paint);
  }

  setOptions({ off }, parameters) {
    const keys = off.map((pair) => pair.join(":"));
    if (String(keys) !== String([...this.off])) this.off = new Set(keys);
    this.part = this.scene.sealed ? this.scene.judgedOn : "test";
    this.boundary.showHeldOut(this.part, parameters.get("test_points") !== "hidden");
    const hints = [this.scene.sizes.length > 2 && "Click a hidden node to switch it off"];
    if (this.diagram.annotate) hints.push("Drag a connection or a node up or down");
    setText(this.diagram.hint, hints.at(-1) || "");
  }

  /** Draw the network `share` of the way from one frame to the next. */
  show(frame, next, share, moving) {
    const { held } = this;
    const exact = held.size ? frame.weights.map((own, at) => held.get(at) ?? own) : frame.weights;
    moving ||= held.size > 0;
    const weights = share
      ? exact.map((value, at) => value + share * (next.weights[at] - value))
      : exact;
    if (!moving) this.fine ??= gridProbe(this.scene, gridSide(this.scene, 4e7, 40, 160));
    const grid = moving ? this.coarse : this.fine;
    grid.forward(weights, this.off);
    const { step, [`${this.part}_accuracy`]: score } = frame.scores;
    const figure = this.scene.classes.length ? `accuracy ${percent(score)}` : `R² ${number(score)}`;
    this.boundary.show(
      grid,
      `The network's predictions at step ${count(step)}: ${this.part} ${figure}.`,
    );
    this.diagram.show(grid, weights, exact, this.off);
  }

  /** Draw the boundary at the Mistakes tab's threshold or, with null, where it usually is. */
  setThreshold(threshold) {
    this.boundary.setThreshold(threshold);
  }

  /** The points of one part of the data, and a probe of them. */
  pointsOf(part) {
    if (!this.parts[part]) {
      const points = readPoints(this.scene.points).filter((point) => point.part === part);
      const places = points.map(({ x1, x2 }) => [x1, x2]);
      const answers = Float32Array.from(points, (point) => point.answer);
      this.parts[part] = { answers, probe: new Probe(this.scene, places) };
    }
    return this.parts[part];
  }

  /** The judged points' predictions, in the form of nn_core/live/views/train/mistakes.py's. */
  predictions(frame) {
    const { answers, probe } = this.pointsOf(this.scene.judgedOn);
    const scores = probe.forward(frame.weights, this.off);
    const outputs =
      scores.length > 2 ? answers.map((_, at) => winner(scores, at)) : leadOfSecond(scores);
    const trained = [0, 0];
    for (const answer of this.pointsOf("training").answers) trained[answer ? 1 : 0]++;
    return { answers, outputs, trained };
  }

  /** With nodes switched off: how many, and the scores on the points drawn. Otherwise null. */
  without(frame) {
    if (!this.off.size || !this.hasEveryPoint) return null;
    const [train, test, validation] = ["training", "test", "validation"].map((part) => {
      const { answers, probe } = this.pointsOf(part);
      return scoreOn(answers, probe.forward(frame.weights, this.off), this.scene);
    });
    return { nodes: this.off.size, train, test, validation };
  }
}

/** The accuracy, or for regression the R², of the network's `scores` for some points. */
function scoreOn(answers, scores, { classes }) {
  const mean = (measure) =>
    answers.reduce((sum, answer, at) => sum + measure(answer, at), 0) / answers.length;
  if (classes.length) return mean((answer, at) => winner(scores, at) === answer);
  const centre = mean((answer) => answer);
  const error = mean((answer, at) => (scores[0][at] - answer) ** 2);
  return 1 - error / mean((answer) => (answer - centre) ** 2);
}
