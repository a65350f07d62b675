/** One example's way through the network: a training example, or a digit that is drawn here. */

import { drawDigit } from "../charts/tiles.js";
import { Pad } from "../draw/pad.js";
import { edit, link, parameters } from "../lib/address.js";
import { theme } from "../lib/colours.js";
import { el, Surface } from "../lib/dom.js";
import { count, percent } from "../lib/format.js";
import { loadSheet } from "../lib/mount.js";
import { tab } from "../lib/storage.js";
import { Channel } from "../lib/transport.js";
import { part } from "../lib/wire.js";
import { stepShown } from "./common.js";
import { drawJourney } from "./journey.js";

const DRAWN = "drawn";

export class Example {
  constructor(player) {
    Object.assign(this, { player, channel: new Channel(), strokes: tab.read().sketch });
    this.surface = new Surface(() => player.invalidate());
    this.picker = el("div", { class: "gn-examples", role: "group", "aria-label": "Example" });
    this.padBox = el("div", { class: "gn-pad-box" });
    const clear = el("button", { onclick: () => this.write([]) }, "Clear");
    this.desk = el("div", { class: "gn-sketch", hidden: "" }, this.padBox, clear);
    const beside = el("div", { class: "gn-beside" }, this.desk, this.surface.element);
    this.element = el("div", { class: "gn-tab" }, this.picker, beside);
  }

  write(strokes) {
    Object.assign(this, { strokes, reading: null });
    tab.write({ sketch: strokes });
    this.pad.show(strokes);
    this.player.invalidate();
  }

  /** Each step's network is trained anew for a drawing, so one is read only while the run is still. */
  async supply(playback) {
    const [{ run, playing, target }, { strokes }] = [playback, this];
    if (!this.isDrawn || !strokes.length || target !== null) return;
    const [step, { asked }] = [stepShown(playback), this];
    const isSame =
      asked?.run === run && asked.strokes === strokes && (playing || asked.step === step);
    if (isSame && (this.channel.busy || this.reading?.share === undefined)) return;
    if (!isSame) this.asked = { run, strokes, step };
    const answer = await this.channel.ask({ view: "drawing", link: link(), ...this.asked });
    if (!answer || strokes !== this.strokes) return;
    this.reading = { ...answer.header, ...answer.arrays, run };
    this.player.invalidate();
  }

  offer(scene, fixed) {
    const { length } = fixed.answers;
    const button = (name, label, content) =>
      el("button", { name, "aria-label": label, onclick: () => edit({ example: name }) }, content);
    const buttons = fixed.answers.map((answer, row) => {
      if (scene.kind !== "images") return button(row + 1, `Example ${row + 1}`, String(row + 1));
      const canvas = el("canvas", { width: 28, height: 28 });
      drawDigit(canvas.getContext("2d"), 0, 0, 28, part(fixed.inputs, row, length), 0);
      return button(row + 1, `Example ${row + 1}: ${scene.classes[answer]}`, canvas);
    });
    if (scene.readsDigits) buttons.push(button(DRAWN, "Draw a digit", "Draw"));
    this.picker.replaceChildren(...buttons);
    [this.offered, this.themed] = [fixed, theme.version];
  }

  show({ scene, fixed, record }) {
    if (fixed !== this.offered || theme.version !== this.themed) this.offer(scene, fixed);
    const buttons = [...this.picker.children];
    const chosen = buttons.find(({ name }) => name === parameters().get("example")) ?? buttons[0];
    for (const button of buttons) button.ariaPressed = button === chosen;
    this.isDrawn = chosen.name === DRAWN;
    this.desk.hidden = !this.isDrawn;
    if (this.isDrawn) return this.showDrawing(scene, fixed);
    const row = buttons.indexOf(chosen);
    const own = (array) => array && part(array, row, fixed.answers.length);
    const [inputs, nodes, exps, odds] = [fixed.inputs, record.nodes, record.exps, record.odds].map(
      own,
    );
    const meaning = drawJourney(
      this.surface,
      scene,
      { inputs, nodes, exps, odds },
      fixed.answers[row],
    );
    return `A training example at step ${count(record.step)}. ${meaning}`;
  }

  showDrawing(scene, fixed) {
    if (!this.pad) {
      loadSheet("../draw/pad.css");
      const add = (stroke) => this.write([...this.strokes, stroke]);
      this.pad = new Pad(fixed.pad, { begin: () => this.player.pause(), add });
      this.padBox.append(this.pad.element);
      this.pad.show(this.strokes);
    }
    const reading = this.reading?.run === this.player.playback.run ? this.reading : {};
    if (reading.nodes) {
      const meaning = drawJourney(this.surface, scene, reading, null);
      return `Your digit, fitted and centred, at step ${count(reading.step)}. ${meaning}`;
    }
    this.surface.begin();
    if (!this.strokes.length) return "Draw a digit in the square.";
    return reading.problem ?? `Training to this step again: ${percent(reading.share ?? 0, 0)}`;
  }

  stop() {
    this.channel.cancel();
  }
}
