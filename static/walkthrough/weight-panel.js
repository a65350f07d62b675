/** One chosen weight: its value to edit, its chain of derivatives, and a numerical check. */

import { el, panel } from "../lib/dom.js";

export class WeightPanel {
  constructor(act) {
    const choose = () => {
      const [layer, node] = this.to.value.split(",").map(Number);
      const source = layer === this.layer ? Number(this.from.value) : 0;
      act({ do: "choose", weight: [layer, source, node] });
    };
    const edit = () => {
      if (this.value.reportValidity()) act({ do: "edit", value: this.value.valueAsNumber });
    };
    this.from = el("select", { onchange: choose });
    this.to = el("select", { onchange: choose });
    this.value = el("input", { type: "number", step: "any", required: "", onchange: edit });
    this.reset = el("button", { onclick: () => act({ do: "reset" }) }, "Undo edits");
    this.chain = el("div", { class: "gn-chain" });
    const heading = el(
      "header",
      {},
      el("h2", {}, "Follow one weight"),
      el("label", {}, "from", this.from),
      el("label", {}, "to", this.to),
      el("label", {}, "Its value", this.value),
      this.reset,
    );
    this.element = panel("gn-weight", heading, this.chain);
  }

  show({ nodes, chosen, edited }) {
    const [layer, source, node] = chosen.weight;
    const option = (value, name) => el("option", { value }, name);
    this.layer = layer;
    this.from.replaceChildren(
      ...nodes[layer].map(({ name }, at) => option(at, name)),
      option(-1, "bias"),
    );
    const targets = nodes
      .slice(1)
      .flatMap((level, index) => level.map(({ name }, at) => option([index, at], name)));
    this.to.replaceChildren(...targets);
    this.from.value = source;
    this.to.value = [layer, node];
    Object.assign(this.value, { value: chosen.value, min: -chosen.limit, max: chosen.limit });
    this.reset.hidden = !edited;

    const term = (name, value, kind) =>
      el("div", { class: kind }, el("span", {}, name), el("b", {}, value));
    const factors = chosen.chain.flatMap(([name, value], at) => [at ? "×" : "", term(name, value)]);
    this.chain.replaceChildren(
      ...factors,
      "=",
      term(`gradient, ∂L/∂${chosen.name}`, chosen.gradient, "gn-result"),
      term(`check: nudge it by ±${chosen.nudge} and watch the loss`, chosen.estimate, "gn-check"),
    );
  }
}
