/** The network with its numbers written on, lit where the present stage is working. */

import { classColour, theme } from "../lib/colours.js";
import { el, panel, Surface } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { edgeAt, ends, listEdges, placeNodes } from "./layout.js";

const FORWARD = ["inputs", "sums", "outputs"];
const ALONG = [0.5, 0.28, 0.72, 0.2, 0.8, 0.36, 0.64]; // where on its line a label may go

function overlap(a, b) {
  const [across, down] = [Math.abs(a.x - b.x), Math.abs(a.y - b.y)];
  return 2 * across < a.width + b.width && 2 * down < a.height + b.height;
}

function nameOf({ from, to }) {
  return [from.layer, from.node, to.node].join(":");
}

export class WorkedDiagram {
  /** @param {(weight: number[]) => void} [onChoose] called with a clicked edge's [layer, from, to] */
  constructor(onChoose) {
    this.surface = new Surface(() => this.draw());
    const { canvas } = this.surface;
    const edgeUnder = (event) => onChoose && edgeAt(this.edges ?? [], this.surface.locate(event));
    canvas.addEventListener("click", (event) => {
      const edge = edgeUnder(event);
      if (edge) onChoose([edge.from.layer, edge.from.node, edge.to.node]);
    });
    canvas.addEventListener("pointermove", (event) => {
      canvas.style.cursor = edgeUnder(event) ? "pointer" : "";
    });
    this.title = el("h2");
    const hint = el("span", { class: "gn-hint" }, "Click a line to follow that weight");
    hint.hidden = !onChoose;
    this.element = panel("gn-worked", el("header", {}, this.title, hint), this.surface.element);
  }

  setProblem(header, arrays) {
    Object.assign(this, { header, arrays });
  }

  show(stage) {
    this.stage = stage;
    const [before, after] = this.header.losses;
    const loss = stage.shows === "after" ? `Loss ${before} → ${after}` : `Loss ${before}`;
    const titles = {
      "Forward pass": "Forward pass →",
      Backpropagation: `← Backpropagation. ${loss}`,
    };
    this.title.textContent = titles[stage.phase] ?? loss;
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

  /** The lines to write on a weight, which is named layer:from:to. */
  weightText(name, level) {
    const { value, gradient, after } = this.header.labels[name];
    const { shows } = this.stage;
    if (shows === "gradients" && this.lights(level)) return [`∂ ${gradient}`];
    if (shows === "update") return [value, `→ ${after}`];
    return [shows === "after" ? after : value];
  }

  draw() {
    const context = this.stage && this.surface.begin();
    if (!context) return;
    const { width, height, em } = this.surface;
    const { sizes, labels, chosen } = this.header;
    const box = { left: 1.2 * em, top: 0, width: width - 4.4 * em, height };
    const tallest = labels ? height / Math.max(...sizes) - 3.2 * em : height;
    const largest = Math.min(4.6 * em, width / 7, tallest);
    const layers = placeNodes(sizes, box, Math.max(largest, 2.8 * em), labels ? 4 : 1.5);
    [this.edges, this.taken] = [listEdges(layers), []];
    context.textAlign = "center";
    for (const edge of this.edges) this.drawEdge(context, edge);
    for (const node of layers.flat()) this.drawNode(context, node);
    if (!labels) return;
    const isChosen = (edge) => nameOf(edge) === chosen.weight.join(":");
    const inOrder = [...this.edges].sort((a, b) => isChosen(b) - isChosen(a));
    const most = this.stage.shows === "update" && this.isCrowded ? 1 : inOrder.length;
    for (const edge of inOrder.slice(0, most)) this.labelEdge(context, edge);
  }

  get isCrowded() {
    return this.edges.length > 8;
  }

  drawEdge(context, edge) {
    const [x0, y0, x1, y1] = ends(edge);
    const weight = this.arrays[this.stage.shows === "after" ? "updated" : "weights"][edge.at];
    const isChosen = nameOf(edge) === this.header.chosen.weight.join(":");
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

  /** Set the font, and return the room that some lines take around a centre. */
  measure(context, lines, x, y, isLit) {
    const size = this.surface.width < 420 || this.isCrowded ? 0.85 : 1.05;
    context.font = this.surface.font(size, isLit ? 700 : 400);
    const width = Math.max(...lines.map((line) => context.measureText(line).width)) + 6;
    return { x, y, width, height: 1.1 * size * this.surface.em * lines.length };
  }

  write(context, lines, x, y, isLit, backed = false) {
    const room = this.measure(context, lines, x, y, isLit);
    const { width, height } = room;
    room.x = Math.min(x, this.surface.width - width / 2);
    this.taken.push(room);
    context.fillStyle = theme.background;
    if (backed) context.fillRect(room.x - width / 2, y - height / 2, width, height);
    context.fillStyle = isLit ? theme.text : theme.muted;
    lines.forEach((line, at) => {
      context.fillText(line, room.x, y + height * ((at + 0.5) / lines.length - 0.5));
    });
  }

  /** At the first free place on its line. With none, the working still has the number. */
  labelEdge(context, edge) {
    const [x0, y0, x1, y1] = ends(edge);
    const lines = this.weightText(nameOf(edge), edge.to.layer);
    const isLit = this.lights(edge.to.layer);
    const crosses = y0 !== y1 && this.header.sizes[edge.to.layer] > 1; // another, at its middle
    const free = ALONG.slice(crosses ? 1 : 0)
      .map((along) => [x0 + along * (x1 - x0), y0 + along * (y1 - y0)])
      .map(([x, y]) => this.measure(context, lines, x, y, isLit))
      .find((room) => !this.taken.some((other) => overlap(room, other)));
    if (free) this.write(context, lines, free.x, free.y, isLit, true);
  }

  drawNode(context, { layer, node, x, y, size }) {
    const { shows, level } = this.stage;
    const { sizes, labels, bias } = this.header;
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
    if (!labels) {
      if (isLit && shows === "sums") value = texts.sum;
      if (isLit && shows === "slopes") value = texts.slope;
      context.font = this.surface.font(Math.min(size / em / 2.9, 1));
      context.fillStyle = theme.text;
      const short = value === "?" ? value : number(Number(value.replace("−", "-")), 2);
      if (size > 1.7 * em) context.fillText(short, x, y, size);
      return;
    }
    this.taken.push({ x, y, width: size, height: size });
    this.write(context, [texts.name], x, y - 0.55 * em, false);
    this.write(context, [value], x, y + 0.5 * em, true);
    if (!layer) return;
    if (bias) {
      const text = `b: ${this.weightText(`${layer - 1}:-1:${node}`, layer).join(" ")}`;
      const biasLit = this.lights(layer) && shows !== "slopes";
      this.write(context, [text], x, y - size / 2 - 0.7 * em, biasLit, true);
    }
    const isHidden = layer < sizes.length - 1;
    const below = [];
    if (isHidden && shows !== "after" && (known || isLit))
      below.push([`z = ${texts.sum}`, isLit && shows === "sums"]);
    if (this.stage.phase === "Backpropagation" && layer >= level) {
      below.push([`∂L/∂${isHidden ? "z" : "s"} = ${texts.slope}`, layer === level]);
    }
    below.forEach(([text, lit], line) => {
      this.write(context, [text], x, y + size / 2 + (0.7 + 1.15 * line) * em, lit, true);
    });
  }
}
