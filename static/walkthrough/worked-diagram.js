/** The network with its numbers written on, lit where the present stage is working. */

import { classColour, theme } from "../lib/colours.js";
import { el, panel, Surface } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { edgeAt, ends, listEdges, placeNodes } from "../charts/layout.js";
import { layerStarts } from "../lib/network.js";

const FORWARD = ["inputs", "sums", "outputs"];

export class WorkedDiagram {
  /** @param {(weight: number[]) => void} onChoose called with a clicked edge's [layer, from, to] */
  constructor(onChoose) {
    this.surface = new Surface(() => this.draw());
    const { canvas } = this.surface;
    const edgeUnder = (event) => edgeAt(this.edges ?? [], this.surface.locate(event));
    canvas.addEventListener("click", (event) => {
      const edge = edgeUnder(event);
      if (edge) onChoose([edge.from.layer, edge.from.node, edge.to.node]);
    });
    canvas.addEventListener("pointermove", (event) => {
      canvas.style.cursor = edgeUnder(event) ? "pointer" : "";
    });
    this.title = el("h2");
    const hint = el("span", { class: "gn-hint" }, "Click a line to follow that weight");
    this.element = panel("gn-worked", el("header", {}, this.title, hint), this.surface.element);
  }

  setProblem(header, arrays) {
    Object.assign(this, { header, arrays });
  }

  show(stage) {
    this.stage = stage;
    const [before, after] = this.header.losses;
    const loss = stage.shows === "after" ? `Loss ${before} → ${after}` : `Loss ${before}`;
    this.title.textContent =
      stage.phase === "Forward"
        ? "Forward →"
        : stage.phase === "Backward"
          ? `← Backward. ${loss}`
          : loss;
    const results = stage.lines.map(([name, , result]) => `${name} is ${result}`).join("; ");
    this.surface.describe(
      `The ${this.header.sizes.join("-")} network. ${stage.title}: ${results}.`,
    );
    this.draw();
  }

  /** Whether the stage is working on the weights into a level. */
  lights(level) {
    const { shows, level: at } = this.stage;
    if (shows === "slopes") return level === at + 1;
    const isScore = shows === "outputs" && at === this.header.sizes.length - 1;
    return (
      shows === "update" || (level === at && (isScore || shows === "sums" || shows === "gradients"))
    );
  }

  /** What to write on the weight at a place in the flat arrays. */
  weightText(at, level) {
    const { weights, gradients, updated } = this.arrays;
    const { shows } = this.stage;
    if (shows === "gradients" && this.lights(level)) return `∂ ${number(gradients[at], 4)}`;
    if (shows === "update") return `${number(weights[at])} → ${number(updated[at], 4)}`;
    return number((shows === "after" ? updated : weights)[at], 4);
  }

  draw() {
    const context = this.stage && this.surface.begin();
    if (!context) return;
    const { width, height, em } = this.surface;
    const box = { left: 1.2 * em, top: 0, width: width - 3.4 * em, height };
    const { sizes } = this.header;
    this.roomy = Math.max(...sizes) <= 3 && sizes.length <= 3;
    const layers = placeNodes(sizes, box, 4.6 * em, this.roomy ? 4 : 1.5);
    this.edges = listEdges(layers);
    context.textAlign = "center";
    for (const edge of this.edges) this.drawEdge(context, edge);
    if (this.roomy) for (const edge of this.edges) this.labelEdge(context, edge);
    for (const node of layers.flat()) this.drawNode(context, node);
  }

  drawEdge(context, edge) {
    const [x0, y0, x1, y1] = ends(edge);
    const weight = this.arrays.weights[edge.at];
    const isChosen =
      String([edge.from.layer, edge.from.node, edge.to.node]) === String(this.header.chosen.weight);
    context.beginPath();
    context.moveTo(x0, y0);
    context.lineTo(x1, y1);
    context.lineWidth =
      (this.edges.length > 60 ? 0.4 : 1) * (1.5 + 3 * Math.tanh(Math.abs(weight) / 2));
    if (isChosen) {
      context.save();
      Object.assign(context, { lineWidth: 14, strokeStyle: theme.text, globalAlpha: 0.13 });
      context.stroke();
      context.restore();
    }
    context.globalAlpha = this.lights(edge.to.layer) ? 1 : 0.25;
    context.strokeStyle = classColour(weight < 0 ? 0 : 1);
    context.stroke();
    context.globalAlpha = 1;
  }

  write(context, text, x, y, isLit, backed = false) {
    context.font = this.surface.font(this.surface.width < 420 ? 0.8 : 1.05, isLit ? 700 : 400);
    if (backed) {
      const [across, down] = [context.measureText(text).width + 8, 1.3 * this.surface.em];
      context.fillStyle = theme.background;
      context.fillRect(x - across / 2, y - down / 2, across, down);
    }
    context.fillStyle = isLit ? theme.text : theme.muted;
    context.fillText(text, x, y);
  }

  labelEdge(context, edge) {
    const [x0, y0, x1, y1] = ends(edge);
    const crosses = y0 !== y1 && this.header.sizes[edge.to.layer] > 1;
    const along = crosses ? 0.27 : 0.5;
    const text = this.weightText(edge.at, edge.to.layer);
    this.write(
      context,
      text,
      x0 + along * (x1 - x0),
      y0 + along * (y1 - y0),
      this.lights(edge.to.layer),
      true,
    );
  }

  drawNode(context, { layer, node, x, y, size }) {
    const { shows, level } = this.stage;
    const { sizes } = this.header;
    const { em } = this.surface;
    const texts = this.header.nodes[layer][node];
    const isLit = layer === level && shows !== "gradients" && shows !== "update";
    const known =
      !FORWARD.includes(shows) || layer < level || (layer === level && shows !== "sums");
    context.beginPath();
    context.arc(x, y, size / 2, 0, 2 * Math.PI);
    context.fillStyle = isLit ? (theme.dark ? "#4d4416" : "#fff1b8") : theme.neutral;
    context.strokeStyle = isLit ? theme.text : theme.muted;
    context.lineWidth = isLit ? 2.5 : 1;
    context.fill();
    context.stroke();
    let value = known ? texts[shows === "after" ? "after" : "output"] : "?";
    if (!this.roomy) {
      if (isLit && shows === "sums") value = texts.sum;
      if (isLit && shows === "slopes") value = texts.slope;
      context.font = this.surface.font(Math.min(size / em / 2.9, 1));
      context.fillStyle = theme.text;
      const short =
        value === "?" ? value : Number(value.replace("−", "-")).toFixed(2).replace("-", "−");
      if (size > 1.7 * em) context.fillText(short, x, y);
      return;
    }
    this.write(context, texts.name, x, y - 0.6 * em, false);
    this.write(context, value, x, y + 0.55 * em, true);
    if (!layer) return;
    const biasAt = layerStarts(sizes)[layer] - sizes[layer] + node;
    const biasLit = this.lights(layer) && shows !== "slopes";
    this.write(
      context,
      `b: ${this.weightText(biasAt, layer)}`,
      x,
      y - size / 2 - 0.8 * em,
      biasLit,
      true,
    );
    const isHidden = layer < sizes.length - 1;
    const below = [];
    if (isHidden && shows !== "after" && (known || isLit))
      below.push([`z = ${texts.sum}`, isLit && shows === "sums"]);
    if (this.stage.phase === "Backward" && layer >= level) {
      below.push([`∂L/∂${isHidden ? "z" : "s"} = ${texts.slope}`, layer === level]);
    }
    below.forEach(([text, lit], line) => {
      this.write(context, text, x, y + size / 2 + (0.85 + 1.2 * line) * em, lit, true);
    });
  }
}
