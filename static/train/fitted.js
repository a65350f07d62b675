/** The boundary panel for data with one input: the network's curve, and each node's share of it. */

import { paintAnswer, paintDots, paintShares } from "../charts/fit.js";
import { el } from "../lib/dom.js";
import { Boundary } from "./boundary.js";

export class Fitted extends Boundary {
  get heading() {
    return "Predicted curve";
  }

  legendEntries() {
    const line = (style, text) => el("span", {}, el("i", { class: "gn-line", style }), text);
    const depth = this.scene.sizes.length - 2;
    const whose = depth > 1 ? `each layer ${depth} node’s` : "each hidden node’s";
    const share = line(
      "height: 3px; background: linear-gradient(to right, var(--negative) 50%, var(--positive) 0)",
      `${whose} share of it`,
    );
    const answer = line("border-top: 4px solid var(--st-text-color)", "prediction");
    return [el("span", {}, "● training"), this.heldOut, answer, ...(depth ? [share] : [])];
  }

  get box() {
    const { width, height, em } = this.field;
    return { left: 3.2 * em, top: 0.4 * em, width: width - 3.7 * em, height: height - 2.7 * em };
  }

  drawField() {
    const context = this.grid && this.field.begin();
    if (!context) return;
    const { box, grid, scene, field } = this;
    context.rect(box.left, box.top, box.width, box.height);
    context.clip();
    paintShares(context, box, grid, scene, grid.weights, grid.off, field.em / 10);
    paintAnswer(context, box, grid, scene, field.em / 4);
  }

  drawPoints(context, box) {
    paintDots(context, box, this.visible, this.scene, this.field.em / 6);
  }
}
