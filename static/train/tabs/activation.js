/** The graph of the activation function, and of its slope. */

import { drawNumberAxes } from "../../charts/axes.js";
import { lineKey } from "../../charts/chart.js";
import { strokeValues } from "../../charts/fit.js";
import { classColour, theme } from "../../lib/colours.js";
import { el, Surface } from "../../lib/dom.js";
import { number } from "../../lib/format.js";
import { setLabel } from "../../lib/terms.js";
import { part } from "../../lib/wire.js";

const TALLEST = 3; // higher up, a straight line would only flatten its slope's graph

export class Activation {
  constructor(player) {
    this.surface = new Surface(() => player.invalidate());
    this.name = el("span");
    this.legend = el("div", { class: "gn-legend" });
    this.element = el("div", { class: "gn-tab" }, this.surface.element, this.legend);
  }

  show({ scene, fixed }) {
    const [sums, outputs, slopes] = [0, 1, 2].map((row) => part(fixed.graph, row, 3));
    const name = scene.activationFacts.label;
    setLabel(this.name, name);
    if (this.themed !== theme.version) {
      this.themed = theme.version;
      const slopeKey = lineKey(classColour(0), "its slope (derivative)", "dashed");
      this.legend.replaceChildren(lineKey(classColour(1), this.name), slopeKey);
    }
    this.draw(sums, outputs, slopes);
    const steepest = number(Math.max(...slopes), 2);
    this.surface.describe(`The graph of ${name}, and of its slope, which is at most ${steepest}.`);
    if (scene.sizes.length < 3)
      return "This network has no hidden layer, so it does not use its activation function.";
    return `This is the activation function. At each hidden node, backpropagation multiplies the gradient by its slope, which is at most ${steepest}.`;
  }

  draw(sums, outputs, slopes) {
    const context = this.surface.begin();
    if (!context) return;
    const { width, height, em } = this.surface;
    const box = {
      left: 3.4 * em,
      top: 0.5 * em,
      width: width - 4.2 * em,
      height: height - 2.9 * em,
    };
    const low = Math.max(Math.min(...outputs), -TALLEST);
    const high = Math.min(Math.max(...outputs), TALLEST);
    const bounds = [sums[0], sums.at(-1), low - 0.06 * (high - low), high + 0.06 * (high - low)];
    const titles = ["a node’s weighted sum", "output and slope"];
    const { x, y } = drawNumberAxes(context, box, em, bounds, titles);
    context.fillStyle = theme.grid;
    context.fillRect(box.left, y(0) - 1, box.width, 2);
    context.fillRect(x(0) - 1, box.top, 2, box.height);
    context.rect(box.left, box.top, box.width, box.height);
    context.clip();
    strokeValues(context, box, outputs, y, classColour(1), 0.22 * em);
    context.setLineDash([0.5 * em, 0.25 * em]);
    strokeValues(context, box, slopes, y, classColour(0), 0.18 * em);
  }
}
