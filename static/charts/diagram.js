/** The network diagram: each node is a picture of what it computes, and each edge a weight. */

import { classColour, ramp, signedRamp, theme } from "../lib/colours.js";
import { el, fitText, panel, Raster, Surface, setText } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { ARROWS } from "../lib/keys.js";
import { confidence, layerStarts } from "../lib/network.js";
import { setLabel } from "../lib/terms.js";
import { outlined } from "./axes.js";
import { lineKey } from "./chart.js";
import { drawSamples } from "./field.js";
import { strokeValues } from "./fit.js";
import { edgeAt, ends, listEdges, placeNodes } from "./layout.js";

const SIDE = 24; // pixels in a node's picture
const MOST_EDGES = 260;

/** The value that gets the full colour in a layer, so that its nodes can be compared. */
function fullValue(grid, layer, bound) {
  const isHidden = layer > 0 && layer < grid.values.length - 1;
  if (isHidden && bound) return bound; // full colour then means saturated
  let limit = 1e-9;
  for (const values of grid.values[layer]) {
    for (let at = 0; at < values.length; at++) {
      const size = Math.abs(values[at]);
      if (size > limit) limit = size;
    }
  }
  return limit;
}

/** A node's colour at each grid point: a class's probability, or else its value against `limit`. */
function colouring(grid, { layer, node }, limit, isBounded) {
  const [all, values] = [grid.values[layer], grid.values[layer][node]];
  if (layer === grid.values.length - 1 && all.length > 1) {
    const colours = ramp(classColour(node));
    return (at) => colours[(127 * confidence(grid, at, node)) | 0];
  }
  const colours = signedRamp();
  if (isBounded) return (at) => colours[(127.5 + (127 * values[at]) / limit) | 0];
  return (at) => {
    const share = values[at] / limit; // lifted, or a layer's quieter nodes would be invisible
    return colours[(127.5 + 127 * share * (2 - Math.abs(share))) | 0];
  };
}

/** Paint what a node computes into a square of a raster. */
function paintNode(raster, left, top, side, grid, colour) {
  const stride = (grid.side - 1) / (side - 1);
  for (let row = 0; row < side; row++) {
    const [from, to] = [Math.round(row * stride) * grid.side, (top + row) * raster.width + left];
    for (let column = 0; column < side; column++) {
      raster.pixels[to + column] = colour(from + Math.round(column * stride));
    }
  }
}

export class Diagram {
  /** @param {(key: string) => void} onToggle called with "layer:node" of a clicked hidden node */
  constructor(onToggle) {
    this.onToggle = onToggle;
    this.surface = new Surface(() => {
      this.arrange();
      this.draw();
    });
    this.buttons = el("div", { class: "gn-nodes", onkeydown: (event) => this.key(event) });
    this.zoom = el("canvas", { "aria-hidden": "true" });
    this.tipText = el("div");
    this.tip = el("div", { class: "gn-tip gn-zoom", hidden: "" }, this.zoom, this.tipText);
    this.surface.element.append(this.buttons, this.tip);
    this.surface.canvas.addEventListener("pointermove", (event) => {
      this.point(edgeAt(this.drawn ?? [], this.surface.locate(event)));
    });
    this.surface.canvas.addEventListener("pointerleave", () => this.point(null));
    const atRest = "Each square shows what a node computes";
    this.hint = el("span", { class: "gn-hint", "data-at-rest": atRest });
    this.note = el("span");
    const keys = ["positive", "negative"].map((sign) => lineKey(`var(--${sign})`, sign));
    const legend = el("div", { class: "gn-legend" }, ...keys, this.note);
    this.heading = el("header", {}, this.hint);
    /** While weights are set by hand: a function that writes on the picture. */
    this.annotate = null;
    this.element = panel("gn-diagram", this.heading, this.surface.element, legend);
  }

  setScene(scene) {
    const same =
      String([scene.sizes, scene.inputs]) === String([this.scene?.sizes, this.scene?.inputs]);
    this.scene = scene;
    this.grid = null;
    if (!same) this.arrange();
  }

  name({ layer, node }) {
    const { sizes, inputs, classes } = this.scene;
    if (layer === 0) return inputs[node];
    if (layer < sizes.length - 1) return `layer ${layer} node ${node + 1}`;
    return sizes[layer] > 1 ? `score of ${classes[node]}` : classes.length ? "score" : "value";
  }

  arrange() {
    const { width, height, em } = this.surface;
    if (!this.scene || !width) return;
    const box = { left: 2, top: 1.5 * em, width: width - 4, height: height - 1.8 * em };
    this.layers = placeNodes(this.scene.sizes, box, 3.6 * em, this.annotate ? 2.6 : 1.5);
    this.nodes = this.layers.flat();
    this.edges = listEdges(this.layers);
    this.atlas = new Raster(SIDE * 16, SIDE * Math.ceil(this.nodes.length / 16));
    this.focus = null;
    this.offShown = null;
    this.buttons.replaceChildren(...this.nodes.map((node, index) => this.button(node, index)));
  }

  button(node, index) {
    const { x, y, size, layer } = node;
    node.key = `${layer}:${node.node + 1}`;
    node.isHidden = layer > 0 && layer < this.layers.length - 1;
    node.button = el("button", {
      style: `left:${x - size / 2}px; top:${y - size / 2}px; width:${size}px; height:${size}px`,
      tabindex: index ? -1 : 0, // one tab stop; the arrow keys move within it
      "aria-label": node.isHidden ? `Switch off ${this.name(node)}` : this.name(node),
      onclick: () => node.isHidden && !this.annotate && this.onToggle(node.key),
      onpointerenter: () => this.point(node),
      onpointerleave: () => this.point(null),
      onfocus: () => this.point(node),
      onblur: () => this.point(null),
    });
    return node.button;
  }

  key(event) {
    const from = this.nodes.find((node) => node.button === event.target);
    if (!ARROWS[event.key] || !from) return;
    event.preventDefault();
    const [across, down] = ARROWS[event.key];
    const layer = this.layers[from.layer + across] ?? this.layers[from.layer];
    layer[Math.max(0, Math.min(layer.length - 1, from.node + down))].button.focus();
  }

  /** Enlarge a node or show an edge's weight; with null, neither. */
  point(target) {
    if (target === this.focus) return;
    this.focus = target;
    this.draw();
  }

  /** `weights` may lie between two snapshots; `exact` are those of the snapshot being reported. */
  show(grid, weights, exact, off) {
    Object.assign(this, { grid, weights, exact, off });
    const layers = this.scene.sizes.join(", ");
    this.surface.describe(`A network with layers of ${layers} nodes; ${off.size} switched off.`);
    this.draw();
  }

  draw() {
    const context = this.grid && this.nodes && this.surface.begin();
    if (!context) return;
    this.drawEdges(context);
    this.drawBlocks(context);
    this.drawNodes(context);
    this.drawLabels(context);
    this.annotate?.(context);
    this.drawTip();
  }

  drawEdges(context) {
    const { weights, focus, off } = this;
    const size = (edge) => Math.abs(weights[edge.at]);
    const touches = (edge) => edge === focus || edge.from === focus || edge.to === focus;
    let least = 0;
    if (this.edges.length > MOST_EDGES) {
      // A sample of the weights is enough to find how strong an edge must be to be drawn.
      const stride = Math.ceil(this.edges.length / 1000) | 1;
      const sample = this.edges.filter((_, index) => index % stride === 0);
      const sizes = Float32Array.from(sample, size).sort();
      least = sizes[Math.floor(sizes.length * (1 - MOST_EDGES / this.edges.length))] || 1e-30;
    }
    setLabel(this.note, least ? "strongest weights only" : "thicker: larger weight");
    this.drawn = this.edges.filter((edge) => size(edge) >= least || touches(edge));
    const thickest = (this.surface.em / 16) * (this.edges.length > 100 ? 2.2 : 6);
    for (const edge of this.drawn) {
      const strength = Math.tanh(size(edge) / 2.5);
      const muted = off.has(edge.from.key) || off.has(edge.to.key) || (focus && !touches(edge));
      const [x0, y0, x1, y1] = ends(edge);
      context.beginPath();
      context.moveTo(x0, y0);
      context.lineTo(x1, y1);
      context.globalAlpha = muted ? 0.1 : focus ? 1 : 0.35 + 0.55 * strength;
      context.lineWidth = 0.5 + thickest * strength;
      context.strokeStyle = classColour(weights[edge.at] < 0 ? 0 : 1);
      context.stroke();
    }
    context.globalAlpha = 1;
  }

  colouring(node) {
    const isBounded = node.isHidden && this.scene.activationFacts.bound;
    return colouring(this.grid, node, this.limits[node.layer], isBounded);
  }

  /** A layer too tall for one column is a block, inside one outline. */
  drawBlocks(context) {
    context.strokeStyle = theme.muted;
    context.fillStyle = theme.grid;
    context.lineWidth = 1;
    for (const nodes of this.layers.filter((nodes) => nodes[1]?.y === nodes[0].y)) {
      const [first, reach] = [nodes[0], 0.6 * nodes[0].size + 2];
      const [right, bottom] = [Math.max(...nodes.map((node) => node.x)), nodes.at(-1).y];
      const [left, top] = [first.x - reach, first.y - reach];
      const box = [left, top, right + reach - left, bottom + reach - top];
      context.fillRect(...box);
      context.strokeRect(...box);
    }
  }

  drawNodes(context) {
    const { grid, off } = this;
    const { bound } = this.scene.activationFacts;
    this.limits = grid.values.map((_, layer) => fullValue(grid, layer, bound));
    if (grid.side) this.drawFields(context);
    else for (const node of this.nodes) this.drawGraph(context, node);
    if (off === this.offShown) return;
    this.offShown = off;
    for (const node of this.nodes) if (node.isHidden) node.button.ariaPressed = off.has(node.key);
  }

  /** With one input, a node's picture is its graph. Those that share out the answer are coloured. */
  drawGraph(context, { layer, node, x, y, size }) {
    const box = { left: x - size / 2, width: size };
    context.fillStyle = theme.neutral;
    context.fillRect(box.left, y - size / 2, size, size);
    context.fillStyle = theme.grid;
    context.fillRect(box.left, y, size, 1);
    const colour = layer && layer === this.layers.length - 2 ? classColour(node) : theme.text;
    const place = (value) => y - (0.42 * size * value) / this.limits[layer];
    const values = this.grid.values[layer][node].filter((_, at) => at % 4 === 0);
    strokeValues(context, box, values, place, colour, Math.min(size / 12, 2.5));
  }

  drawFields(context) {
    const { grid, atlas } = this;
    const corner = (index) => [SIDE * (index % 16), SIDE * (index >> 4)];
    this.nodes.forEach((node, index) => {
      paintNode(atlas, ...corner(index), SIDE, grid, this.colouring(node));
    });
    const picture = atlas.flush();
    this.nodes.forEach(({ x, y, size }, index) => {
      const box = { left: x - size / 2, top: y - size / 2, width: size, height: size };
      drawSamples(context, picture, corner(index), SIDE, box);
    });
  }

  drawLabels(context) {
    const { em, width } = this.surface;
    const last = this.layers.length - 1;
    const isBrief = last > 3 || width < 5 * em * last;
    context.fillStyle = theme.muted;
    this.layers.forEach((nodes, layer) => {
      const middle = (nodes[0].x + Math.max(...nodes.map((node) => node.x))) / 2;
      const isBlock = nodes[1]?.y === nodes[0].y && last < 3 && width > 16 * em;
      let title = `${nodes.length}${isBrief ? "" : " hidden"}${isBlock ? ", in one layer" : ""}`;
      if (layer === 0) title = isBrief ? "in" : "inputs";
      if (layer === last) title = isBrief ? "out" : "output";
      context.textAlign = "center";
      context.fillText(title, middle, 0.6 * em);
    });
    context.font = this.surface.font(0.875, 600);
    const label = (node, text, align) => {
      const roomy = this.layers[node.layer].length * node.size * 1.7 < this.surface.height;
      // Edges leave towards the middle, so a label goes on the node's outer side.
      const side =
        roomy && node.y < this.surface.height / 2 && this.layers[node.layer].length === 2 ? -1 : 1;
      const place = [node.x + (align === "left" ? -0.5 : 0.5) * node.size, node.y];
      place[1] += side * (node.size / 2 + (roomy ? 0.6 : -0.6) * em);
      context.textAlign = align;
      outlined(context, fitText(context, text, width / 3), ...place, theme.text, theme.background);
    };
    for (const node of this.layers[0]) label(node, this.name(node), "left");
    const { classes, dataset } = this.scene;
    for (const node of this.layers[last].length > 1 ? this.layers[last].slice(0, 8) : []) {
      label(node, `${dataset === "table" ? "" : "class "}${classes[node.node]}`, "right");
    }
  }

  drawTip() {
    const { focus, grid, exact, scene } = this;
    this.tip.hidden = !focus;
    if (!focus) return;
    const anchor = focus.to ?? focus;
    const [top, bottom] = anchor.y > this.surface.height / 2 ? [0, "auto"] : ["auto", 0];
    const [left, right] = anchor.x < this.surface.width * 0.6 ? ["auto", 0] : [0, "auto"];
    Object.assign(this.tip.style, { top, right, bottom, left });
    this.zoom.hidden = Boolean(focus.to) || !grid.side;
    if (focus.to) {
      const path = `${this.name(focus.from)} → ${this.name(focus.to)}`;
      return setText(this.tipText, `${path}\nweight ${number(exact[focus.at])}`);
    }
    if (grid.side) {
      const raster = new Raster(grid.side, grid.side);
      paintNode(raster, 0, 0, grid.side, grid, this.colouring(focus));
      this.zoom.width = this.zoom.height = grid.side;
      this.zoom.getContext("2d").putImageData(raster.image, 0, 0);
    }
    const lines = [this.name(focus) + (this.off.has(focus.key) ? " (off)" : "")];
    const biasAt = layerStarts(scene.sizes)[focus.layer] - scene.sizes[focus.layer] + focus.node;
    if (focus.layer) lines.push(`bias ${number(exact[biasAt])}`);
    const values = grid.values[focus.layer][focus.node];
    lines.push(`gives ${number(Math.min(...values), 2)} to ${number(Math.max(...values), 2)}`);
    setText(this.tipText, lines.join("\n"));
  }
}
