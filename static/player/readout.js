/** The figures of the frame shown: accuracy, loss, and the checks that apply. */

import { el, setText } from "../lib/dom.js";
import { count, number, percent } from "../lib/format.js";

const START_STEPS = 10; // the check of the first loss is about the start, and goes with it

function figure(className) {
  const parts = [el("span"), el("b"), el("small"), el("small")];
  const element = el("div", { class: `gn-figure ${className}` }, ...parts);
  const set = (...texts) => {
    for (const [index, part] of parts.entries()) setText(part, texts[index]);
  };
  return { element, set };
}

export class Readout {
  constructor() {
    this.train = figure("gn-train");
    this.test = figure("gn-test");
    this.lines = el("p", { class: "gn-checks" });
    const figures = [this.train.element, this.test.element];
    this.element = el("section", { class: "gn-panel gn-readout" }, ...figures, this.lines);
  }

  /** @param {{nodes: number, train: number, test: number} | null} without scores with some nodes off */
  show(playback, without, { off }) {
    const { scene, frames, atEnd } = playback;
    const scores = atEnd ? playback.end.final : frames[playback.index].scores;
    const classes = scene.classes.length;
    const { train_accuracy: train, test_accuracy: test } = (atEnd && playback.end.withOff) || {};
    if (train !== undefined) without ??= { nodes: off.length, train, test };
    const [name, shown] = classes ? ["accuracy", percent] : ["R²", (value) => number(value, 3)];
    const scope = (rows, isWhole) => {
      if (rows <= scene.sample) return "";
      return isWhole ? `on all ${count(rows)}` : `on a sample of ${count(scene.sample)}`;
    };
    const trainDetail = [`loss ${number(scores.train_loss)}`, scope(scene.rows[0], false)];
    const testDetail = [`loss ${number(scores.test_loss)}`, scope(scene.rows[1], atEnd)];
    for (const [place, title, score, reduced, detail] of [
      [this.train, "Training", scores.train_accuracy, without?.train, trainDetail],
      [this.test, "Test", scores.test_accuracy, without?.test, testDetail],
    ]) {
      const silenced = without && `with ${without.nodes} node${without.nodes > 1 ? "s" : ""} off`;
      const texts = silenced
        ? [shown(reduced), silenced, `${shown(score)} with all`]
        : [shown(score), ...detail];
      place.set(`${title} ${name}`, ...texts);
    }

    const lines = [];
    const isAtStart = scores.step === 0 || (scores.step <= START_STEPS && !atEnd);
    const first = frames[0].scores.train_loss;
    if (scene.atChance !== undefined && first !== null && isAtStart) {
      const chance = `ln ${classes} = ${Math.log(classes).toFixed(3)}`;
      const start = `First loss ${first < 1000 ? first.toFixed(3) : number(first)}`;
      lines.push(
        scene.atChance
          ? `✓ ${start} ≈ ${chance}, an even guess`
          : `${start}, not ${chance}: its starting weights already favoured some answers`,
      );
    }
    if (scores.margin_accuracy !== null) {
      lines.push(`Margin accuracy ${percent(scores.margin_accuracy)} (training, margin ≥ 1)`);
    }
    if (frames[0].scores.penalty || scores.penalty || frames.at(-1).scores.penalty) {
      lines.push(`Penalty ${number(scores.penalty)}, on top of the loss`);
    }
    setText(this.lines, lines.join("\n"));
  }
}
