/** The player's chart: loss or accuracy, on training and held-out examples, over the run before. */

import { Chart, spanAt } from "../charts/chart.js";
import { edit, parameters } from "../lib/address.js";
import { theme } from "../lib/colours.js";
import { Tabs } from "../lib/dom.js";
import { count, number } from "../lib/format.js";

function trace({ scene, frames }, last = frames.length - 1) {
  const scores = frames.slice(0, last + 1).map((frame) => frame.scores);
  return { label: scene.label, subject: scene.subject, scores };
}

export class Curves {
  constructor() {
    this.tabs = new Tabs("Curve", (name) => edit({ curve: name === "loss" ? null : name }));
    this.chart = new Chart(undefined, this.tabs.element);
    this.element = this.chart.element;
  }

  /** Keep a run's curves, faintly, behind those of the next, unless that only adds steps to it. */
  leaveGhost(before, next) {
    const isLonger = next.playing && next.step && !next.scene.changes.length;
    if (!isLonger) this.ghost = trace(before);
  }

  /** @param beside for a preview, the run that it would replace */
  show(playback, beside) {
    const { scene, index, divergedAt } = playback;
    const { scores } = trace(playback, index);
    const key = parameters().get("curve") === "accuracy" ? "accuracy" : "loss";
    const isClass = scene.classes.length > 0;
    this.tabs.show({ loss: "Loss", accuracy: isClass ? "Accuracy" : "R²" }, key);
    const part = scene.judgedOn;
    const curves = [
      { label: "training", colour: theme.text, scores, key: `train_${key}` },
      { label: part, colour: theme.test, scores, key: `${part}_${key}`, dashed: true },
    ];
    const ghost = beside ? trace(beside, beside.index) : this.ghost;
    if (ghost?.subject === scene.subject && ghost.scores.length > 1) {
      const faint = { colour: "#8a97a6aa", scores: ghost.scores, faint: true };
      curves.push({ ...faint, label: `before (${ghost.label})`, key: `train_${key}` });
      if (ghost.scores[0][`${part}_loss`] !== null) {
        curves.push({ ...faint, label: `${part} before`, key: `${part}_${key}`, dashed: true });
      }
    } else [curves[0].about, curves[1].about] = ["learned from", "kept aside"];
    const marks = scene.changes.map(([step, rate, l2]) => [
      step,
      `rate ${number(rate)}, λ ${number(l2)}`,
    ]);
    const best = playback.atEnd && playback.end.best;
    if (best) marks.push([best.step, `${best.isKept ? "kept" : "best"}: step ${count(best.step)}`]);
    const hasDiverged = divergedAt && (playback.atEnd || beside);
    if (hasDiverged) marks.push([divergedAt, `diverged at step ${count(divergedAt)}`]);
    const span = hasDiverged ? divergedAt : spanAt(scores.at(-1).step, scene.steps);
    const measure = key === "loss" ? "loss" : isClass ? "accuracy" : "R²";
    this.chart.show(curves, span, marks, measure);
  }
}
