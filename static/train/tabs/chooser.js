/** Which example a tab follows: one of the training examples, or a digit that is drawn here. */

import { drawDigit } from "../../charts/tiles.js";
import { edit, parameters } from "../../lib/address.js";
import { theme } from "../../lib/colours.js";
import { el } from "../../lib/dom.js";
import { loadSheet } from "../../lib/mount.js";
import { Pad } from "../../lib/pad.js";
import { tab } from "../../lib/storage.js";
import { part } from "../../lib/wire.js";

const DRAWN = "drawn";

/**
 * `picker` is the row of examples, and `desk` holds the drawing pad. After `show`, `isDrawn` says
 * whether the drawing is chosen, and otherwise `row` says which example is.
 */
export class Chooser {
  constructor(player) {
    Object.assign(this, { player, strokes: tab.read().sketch, row: 0 });
    this.picker = el("div", { class: "gn-examples", role: "group", "aria-label": "Example" });
    this.padBox = el("div", { class: "gn-pad-box" });
    const clear = el("button", { onclick: () => this.write([]) }, "Clear");
    this.desk = el("div", { class: "gn-stack gn-sketch", hidden: "" }, this.padBox, clear);
  }

  write(strokes) {
    this.strokes = strokes;
    tab.write({ sketch: strokes });
    this.pad.show(strokes);
    this.player.invalidate();
  }

  offer(scene, fixed) {
    const { length } = fixed.answers;
    const button = (name, label, content) =>
      el("button", { name, "aria-label": label, onclick: () => edit({ example: name }) }, content);
    const buttons = fixed.answers.map((answer, row) => {
      if (scene.kind !== "images") return button(row + 1, `Example ${row + 1}`, String(row + 1));
      const canvas = el("canvas", { width: 28, height: 28, title: scene.classes[answer] });
      drawDigit(canvas.getContext("2d"), 0, 0, 28, part(fixed.inputs, row, length), 0, scene);
      return button(row + 1, `Example ${row + 1}: ${scene.classes[answer]}`, canvas);
    });
    if (scene.readsDigits) buttons.push(button(DRAWN, "Draw a digit", "Draw"));
    this.picker.replaceChildren(...buttons);
    [this.offered, this.themed] = [fixed, theme.version];
  }

  /** @param fixed the examples' `inputs` and true `answers`, and the `pad`'s limits */
  show(scene, fixed) {
    if (fixed !== this.offered || theme.version !== this.themed) this.offer(scene, fixed);
    const buttons = [...this.picker.children];
    const chosen = buttons.find(({ name }) => name === parameters().get("example")) ?? buttons[0];
    for (const button of buttons) button.ariaPressed = button === chosen;
    this.isDrawn = chosen.name === DRAWN;
    this.row = this.isDrawn ? 0 : buttons.indexOf(chosen);
    this.desk.hidden = !this.isDrawn;
    if (!this.isDrawn || this.pad) return;
    loadSheet("lib/pad.css");
    const add = (stroke) => this.write([...this.strokes, stroke]);
    this.pad = new Pad(fixed.pad, { begin: () => this.player.pause(), add });
    this.padBox.append(this.pad.element);
    this.pad.show(this.strokes);
  }
}
