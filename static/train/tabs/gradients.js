/** The size of each layer's gradient through training, on a log scale. */

import { Chart, spanAt } from "../../charts/chart.js";
import { classColour, theme } from "../../lib/colours.js";
import { el } from "../../lib/dom.js";
import { count, number } from "../../lib/format.js";
import { setLabel } from "../../lib/terms.js";
import { layerName } from "./common.js";

function comparison(sizes) {
  const [first, last] = [sizes[0], sizes.at(-1)];
  if (sizes.length < 2 || !Number.isFinite(first + last)) return "";
  if (!first) return "No gradient reaches layer 1. ";
  if (!last) return "";
  const times = first < last ? last / first : first / last;
  if (times < 1.05) return "Layer 1’s gradient is about as large as the output layer’s. ";
  const how = first < last ? "smaller" : "larger";
  return `Layer 1’s gradient is ${number(times, 2)} times ${how} than the output layer’s. `;
}

export class Gradients {
  constructor() {
    this.title = el("b");
    this.chart = new Chart(true, this.title);
    this.element = this.chart.element;
  }

  show({ scene, fixed, record, records }) {
    const layers = record.gradients.length;
    const scores = records.map(({ step, gradients }) => ({ step, ...gradients }));
    const curves = Array.from({ length: layers }, (_, layer) => ({
      label: layerName(layer, layers),
      colour: layer === layers - 1 ? theme.text : classColour(layer),
      tag: layer === layers - 1 ? "" : String(layer + 1),
      scores,
      key: layer,
    }));
    this.chart.show(curves, spanAt(record.step, scene.steps), [], "gradient size");
    this.chart.logSwitch.hidden = true;
    setLabel(this.title, comparison(record.gradients));
    return `The size (root mean square) of the gradient of the loss for each layer’s weights, on ${count(fixed.rows)} training examples. The scale is logarithmic.`;
  }
}
