/** The forward pass of one example: a training example, or a digit that is drawn here. */

import { link } from "../../lib/address.js";
import { el, Surface } from "../../lib/dom.js";
import { count, percent } from "../../lib/format.js";
import { Part } from "../../lib/view.js";
import { frameOf } from "../../lib/wire.js";
import { Chooser } from "./chooser.js";
import { stepShown } from "./common.js";
import { drawJourney } from "./journey.js";

export class Example extends Part {
  constructor(player) {
    super();
    Object.assign(this, { player, chooser: new Chooser(player) });
    this.surface = new Surface(() => player.invalidate());
    const beside = el("div", { class: "gn-beside" }, this.chooser.desk, this.surface.element);
    this.element = el("div", { class: "gn-tab" }, this.chooser.picker, beside);
  }

  /** Reading a drawing means retraining to the step shown, so playback does not read it again. */
  async supply(playback) {
    const [{ run, playing, target }, { strokes, isDrawn }] = [playback, this.chooser];
    if (!isDrawn || !strokes.length || target !== null) return;
    const [step, { asked }] = [stepShown(playback), this];
    const isSame =
      asked?.run === run && asked.strokes === strokes && (playing || asked.step === step);
    if (isSame && (this.channel.busy || this.reading?.share === undefined)) return;
    if (!isSame) this.asked = { run, strokes, step };
    const answer = await this.channel.ask({ view: "drawing", link: link(), ...this.asked });
    if (!answer) return;
    this.reading = { ...answer.header, ...answer.arrays, run, strokes };
    this.player.invalidate();
  }

  show({ scene, fixed, record }) {
    this.chooser.show(scene, fixed);
    const { isDrawn, row } = this.chooser;
    if (isDrawn) return this.showDrawing(scene);
    const { nodes, exps, odds } = record;
    const all = { inputs: fixed.inputs, nodes, ...(odds && { exps, odds }) };
    const journey = frameOf(all, row, fixed.answers.length);
    const meaning = drawJourney(this.surface, scene, journey, fixed.answers[row]);
    return `Forward pass of a training example, step ${count(record.step)}. ${meaning}`;
  }

  showDrawing(scene) {
    const [{ strokes }, { run }] = [this.chooser, this.player.playback];
    const reading =
      this.reading?.run === run && this.reading.strokes === strokes ? this.reading : {};
    if (reading.nodes) {
      const meaning = drawJourney(this.surface, scene, reading, null);
      return `Forward pass of your digit, resized and centred, at step ${count(reading.step)}. ${meaning}`;
    }
    this.surface.begin();
    if (!strokes.length) return "Draw a digit in the square.";
    return reading.problem ?? `Retraining to this step: ${percent(reading.share ?? 0, 0)}`;
  }
}
