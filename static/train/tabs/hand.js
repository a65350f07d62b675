/** The By hand tab: drag or type any weight or bias of the diagram. The address keeps the edits. */

import { edgeAt, ends } from "../../charts/layout.js";
import { edit, parameters } from "../../lib/address.js";
import { theme } from "../../lib/colours.js";
import { el, setText } from "../../lib/dom.js";
import { count, number } from "../../lib/format.js";
import { layerStarts } from "../../lib/network.js";
import { stepShown } from "./common.js";

const PIXELS_A_UNIT = 40;
const MOST_LABELS = 12; // with more edges than this, only the chosen one has its value written
const LARGEST = 1e6;

/** A lesson may come with edits of its own, which are not the visitor's to undo. */
const isLesson = () => parameters().has("lesson");

export default class Hand {
  constructor(player) {
    Object.assign(this, { player, view: player.view, diagram: player.view.diagram });
    this.chosen = { layer: 1, from: 1, to: 1 }; // as an edit names it: from 0 is the bias
    this.pending = []; // edits that Python has yet to answer
    const onchange = () => {
      const [layer, to] = this.to.value.split(":").map(Number);
      const isThere = Number(this.from.value) <= this.scene.sizes[layer - 1];
      this.choose({ layer, to, from: isThere ? Number(this.from.value) : 1 });
    };
    this.from = el("select", { "aria-label": "From", onchange });
    this.to = el("select", { "aria-label": "To", onchange });
    this.value = el("input", {
      type: "number",
      step: "any",
      min: -LARGEST,
      max: LARGEST,
      required: "",
      "aria-label": "Value",
      onfocus: () => player.pause(),
      onchange: () => this.value.reportValidity() && this.commit(this.value.valueAsNumber),
    });
    this.note = el("span", { class: "gn-hint", role: "status" });
    const onclick = () => edit(isLesson() ? { my_hand: null } : { set_hand: "" });
    this.undo = el("button", { class: "gn-quiet gn-hint", onclick }, "Undo all");
    this.element = el(
      "div",
      { class: "gn-hand" },
      el("div", { class: "gn-row" }, this.from, "→", this.to, "=", this.value),
      el("div", { class: "gn-row" }, this.note, this.undo),
    );

    this.listening = new AbortController();
    const listen = (type, listener) =>
      this.diagram.surface.element.addEventListener(type, listener, this.listening);
    listen("pointerdown", (event) => this.press(event));
    listen("pointermove", (event) => this.drag(event));
    listen("lostpointercapture", () => this.release());
    this.diagram.annotate = (context) => this.annotate(context);
    this.diagram.arrange();
  }

  /** Where a weight or a bias is in the flat array. */
  place({ layer, from, to }) {
    const { sizes } = this.scene;
    const row = from ? from - 1 : sizes[layer - 1];
    return layerStarts(sizes)[layer - 1] + row * sizes[layer] + to - 1;
  }

  get current() {
    return this.diagram.exact[this.place(this.chosen)];
  }

  showValue() {
    this.value.value = +Number(this.current.toFixed(5)).toPrecision(4);
  }

  choose(chosen) {
    this.value.blur(); // what was typed belongs to the weight that was chosen before
    this.chosen = chosen;
    this.showValue();
    const { sizes, bias } = this.scene;
    const names = (layer) =>
      Array.from({ length: sizes[layer] }, (_, node) => this.diagram.name({ layer, node }));
    const targets = [...sizes.keys()]
      .slice(1)
      .flatMap((layer) =>
        names(layer).map((name, node) => new Option(name, `${layer}:${node + 1}`)),
      );
    const sources = ["bias", ...names(chosen.layer - 1)].map(
      (name, from) => new Option(name, from),
    );
    this.to.replaceChildren(...targets);
    this.from.replaceChildren(...sources.slice(bias ? 0 : 1));
    this.to.value = `${chosen.layer}:${chosen.to}`;
    this.from.value = chosen.from;
    this.player.invalidate();
  }

  press(event) {
    const { nodes, drawn, surface } = this.diagram;
    if (event.button !== 0 || !this.scene) return;
    const node = nodes.find(({ button, layer }) => button === event.target && layer);
    const edge = !node && edgeAt(drawn, surface.locate(event));
    if (!edge && !(node && this.scene.bias)) return;
    const to = node ?? edge.to;
    this.player.pause();
    this.choose({ layer: to.layer, from: node ? 0 : edge.from.node + 1, to: to.node + 1 });
    surface.element.setPointerCapture(event.pointerId);
    this.grip = { y: event.clientY, start: this.current };
  }

  drag(event) {
    const { grip } = this;
    if (!grip || (grip.value === undefined && Math.abs(grip.y - event.clientY) < 4)) return;
    grip.value = Math.round(20 * (grip.start + (grip.y - event.clientY) / PIXELS_A_UNIT)) / 20;
    this.view.held.set(this.place(this.chosen), grip.value);
    this.player.invalidate();
  }

  release() {
    const value = this.grip?.value;
    this.grip = null;
    if (value !== undefined) this.commit(value);
  }

  commit(value) {
    const { layer, from, to } = this.chosen;
    this.view.held.set(this.place(this.chosen), value);
    this.pending.push([this.step, layer, from, to, value]);
    const edits = [...this.scene.hand, ...this.pending].map((each) => [each.slice(0, 4), each]);
    const latest = new Map(edits.map(([key, each]) => [String(key), each.join(":")]));
    edit({ set_hand: [...latest.values()].join(), at: this.step });
  }

  /** Once the run has the edits, or has refused them, its own weights are drawn again. */
  supply({ target }) {
    if (target !== null || this.grip || !this.view.held.size) return;
    this.pending = [];
    this.view.held.clear();
    this.player.invalidate();
  }

  show(playback) {
    const { scene } = playback;
    const shape = String([scene.sizes, scene.inputs, scene.bias]);
    Object.assign(this, { scene, step: stepShown(playback) });
    if (shape !== this.shape) this.choose({ layer: 1, from: 1, to: 1 });
    this.shape = shape;
    if (document.activeElement !== this.value) this.showValue();
    this.undo.hidden = isLesson() ? !parameters().has("my_hand") : !scene.hand.length;
    const edits = scene.hand.length ? `${count(scene.hand.length)} set by hand. ` : "";
    setText(this.note, `${edits}Changes apply from step ${count(this.step)}.`);
  }

  /** Write values on the diagram: each weight on its edge, and each bias under its node. */
  annotate(context) {
    const { edges, nodes, exact, surface, scene } = this.diagram;
    if (String([scene.sizes, scene.inputs, scene.bias]) !== this.shape) return;
    const chosen = this.place(this.chosen);
    const write = (at, prefix, x, y) => {
      if (at !== chosen && edges.length > MOST_LABELS) return;
      const text = prefix + number(Math.round(100 * exact[at]) / 100, 4);
      context.font = surface.font(0.95, at === chosen ? 700 : 500);
      const half = context.measureText(text).width / 2 + 2;
      const middle = Math.max(half, Math.min(x, surface.width - half));
      // Each has a plain ground, or a line through it would hide its minus sign.
      const [ground, ink] =
        at === chosen ? [theme.text, theme.background] : [theme.background, theme.text];
      context.fillStyle = ground;
      context.fillRect(middle - half, y - 0.55 * surface.em, 2 * half, 1.1 * surface.em);
      context.fillStyle = ink;
      context.fillText(text, middle, y);
    };
    context.textAlign = "center";
    for (const edge of edges) {
      const [x0, y0, x1, y1] = ends(edge);
      // Edges cross halfway, so a value goes where its own is apart from the rest.
      const along = scene.sizes[edge.to.layer] > scene.sizes[edge.from.layer] ? 0.76 : 0.27;
      write(edge.at, "", x0 + along * (x1 - x0), y0 + along * (y1 - y0));
    }
    for (const { layer, node, x, y, size } of nodes.filter((node) => node.layer && scene.bias)) {
      const width = scene.sizes[layer];
      const isNamedBelow = layer === scene.sizes.length - 1 && (width > 2 || node === 1);
      const below = y + size / 2 + (isNamedBelow ? 1.8 : 0.75) * surface.em;
      write(this.place({ layer, from: 0, to: node + 1 }), "bias ", x, below);
    }
  }

  stop() {
    this.listening.abort();
    this.diagram.annotate = null;
    this.diagram.arrange();
    this.view.held.clear();
    this.player.invalidate();
  }
}
