/** The figures of the frame shown: accuracy, loss, and the checks that apply. */

import { edit } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import { count, number, percent } from "../lib/format.js";
import { setLabel } from "../lib/terms.js";

const START_STEPS = 10; // the initial loss is checked for anyone who pauses this early

function figure(className = "") {
  const parts = [el("span"), el("b"), el("small"), el("small")];
  const element = el("div", { class: `gn-figure ${className}` }, ...parts);
  const set = (...texts) => {
    for (const [index, part] of parts.entries()) setLabel(part, texts[index]);
    element.classList.toggle("gn-long", texts[1].replace("%", "").length > "0.123".length);
  };
  return { element, set };
}

export class Readout {
  constructor() {
    this.train = figure();
    this.test = figure("gn-test");
    this.lines = el("p", { class: "gn-checks" });
    this.verdict = el("span");
    this.reveal = el("button", { onclick: () => edit({ reveal: 1 }) }, "Reveal");
    this.unseen = el("p", { class: "gn-checks", hidden: "" }, this.verdict, this.reveal);
    const figures = [this.train.element, this.test.element, this.unseen];
    this.element = el("section", { class: "gn-panel gn-readout" }, ...figures, this.lines);
  }

  /**
   * @param {{nodes: number, train: number, test: number} | null} without scores with some nodes off
   * @param options has what the Mistakes tab has `measured`, with which the readout must agree
   */
  show(playback, without, { off, measured = {} }, { recorded } = {}) {
    const { scene, frames, atEnd, playing } = playback;
    const scores = atEnd ? playback.end.final : frames[playback.index].scores;
    const classes = scene.classes.length;
    const part = scene.judgedOn;
    const withOff = atEnd && playback.end.withOff;
    if (withOff) {
      const { train_accuracy: train, test_accuracy: test } = withOff;
      without ??= { nodes: off.length, train, test, validation: withOff.validation_accuracy };
    }
    const { accuracy, atThreshold, threshold } = measured;
    if (off.length && accuracy !== undefined) without ??= { nodes: off.length, [part]: accuracy };
    const [name, shown] = classes ? ["accuracy", percent] : ["R²", (value) => number(value, 3)];
    const scope = (rows, isWhole) => {
      if (rows <= scene.sample) return "";
      return isWhole ? `on all ${count(rows)}` : `on a sample of ${count(scene.sample)}`;
    };
    const trainDetail = [`loss ${number(scores.train_loss)}`, scope(scene.rows[0], false)];
    const heldRows = scene.rows[2] || scene.rows[1];
    const heldDetail = [`loss ${number(scores[`${part}_loss`])}`, scope(heldRows, atEnd)];
    const heldTitle = part === "test" ? "Test" : "Validation";
    for (const [place, title, score, reduced, detail] of [
      [this.train, "Training", scores.train_accuracy, without?.train, trainDetail],
      [this.test, heldTitle, scores[`${part}_accuracy`], without?.[part], heldDetail],
    ]) {
      const silenced = without && `with ${without.nodes} node${without.nodes > 1 ? "s" : ""} off`;
      const texts =
        silenced && reduced !== undefined
          ? [shown(reduced), silenced, `${shown(score)} with all`]
          : [shown(score), ...detail];
      place.set(`${title} ${name}`, ...texts);
    }
    const setHeld = (score, ...detail) =>
      this.test.set(`${heldTitle} ${name}`, shown(score), ...detail);
    if (accuracy !== undefined && threshold) {
      setHeld(
        atThreshold,
        `at threshold ${threshold.text}`,
        `${shown(accuracy)} at ${threshold.usual}`,
      );
    } else if (accuracy !== undefined && !off.length && !atEnd && heldRows > scene.sample) {
      setHeld(accuracy, scope(heldRows, true), `sample’s ${heldDetail[0]}`);
    }

    this.unseen.hidden = !scene.rows[2] && !scene.sealed;
    this.reveal.hidden = !scene.sealed || Boolean(recorded);
    const test = [shown((withOff || scores).test_accuracy), scope(scene.rows[1], atEnd)].join(" ");
    setText(this.verdict, scene.sealed ? "Test score hidden " : `Test ${name} ${test}`);

    if (threshold) return setLabel(this.lines, `Other figures use threshold ${threshold.usual}`);
    const lines = [];
    if (atEnd && playback.end.best?.isKept) {
      lines.push(`Kept step ${count(playback.end.best.step)}, with the lowest validation loss`);
    }
    const isAtStart = !playing && (scores.step === 0 || (scores.step <= START_STEPS && !atEnd));
    const first = frames[0].scores.train_loss;
    if (scene.atChance !== undefined && first !== null && isAtStart) {
      const chance = `ln ${classes} = ${Math.log(classes).toFixed(3)}`;
      const start = `Initial loss ${first < 1000 ? first.toFixed(3) : number(first)}`;
      lines.push(
        scene.atChance
          ? `✓ ${start} ≈ ${chance}, chance level`
          : `${start}, not ${chance}: the weights favoured some classes`,
      );
    }
    if (scores.margin_accuracy !== null) {
      lines.push(`Margin accuracy ${percent(scores.margin_accuracy)} (training, margin ≥ 1)`);
    }
    if (frames[0].scores.penalty || scores.penalty || frames.at(-1).scores.penalty) {
      lines.push(`Regularisation adds ${number(scores.penalty)} to the loss`);
    }
    setLabel(this.lines, lines.join("\n"));
  }
}
