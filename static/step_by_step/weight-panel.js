/** One chosen weight: its value to edit, its chain of derivatives, and a numerical check. */

import { edit } from "../lib/address.js";
import { el, panel, setText } from "../lib/dom.js";
import { NumberField } from "./problem-picker.js";

export class WeightPanel {
  constructor() {
    const choose = () => {
      const [layer, node] = this.to.value.split(",").map(Number);
      const source = layer === this.header.chosen.weight[0] ? this.from.value : 0;
      edit({ weight: [layer, source, node].join(":") });
    };
    this.from = el("select", { onchange: choose });
    this.to = el("select", { onchange: choose });
    this.value = new NumberField("Its value", (value) => this.change(value), "any");
    this.reset = el("button", { onclick: () => edit({ edits: null, of: null }) }, "Undo edits");
    this.chain = el("div", { class: "gn-row gn-chain" });
    this.remark = el("span", { class: "gn-hint", role: "status" });
    const heading = el(
      "header",
      {},
      el("h2", {}, "The chain rule for one weight"),
      el("label", {}, "from", this.from),
      el("label", {}, "to", this.to),
      this.value.element,
      this.reset,
    );
    this.element = panel("gn-weight", heading, this.chain);
  }

  /** Add an edit to those shown. The address also says which network they apply to. */
  change(value) {
    const { chosen, controls, edits } = this.header;
    const weight = `${chosen.weight.join(":")}:`;
    const others = edits.filter((each) => !each.startsWith(weight));
    if (others.length >= controls.mostEdits) {
      const limit = `Not changed: you can edit at most ${controls.mostEdits} weights.`;
      return setText(this.remark, limit);
    }
    const origin = controls.of ? { of: controls.of, at: controls.step } : { of: null };
    edit({ edits: [...others, weight + value].join(), ...origin });
  }

  setProblem(header) {
    const { nodes, chosen, edits, bias, controls } = header;
    const [layer, source, node] = chosen.weight;
    this.header = header;
    this.from.replaceChildren(
      ...nodes[layer].map(({ name }, at) => new Option(name, at)),
      bias ? new Option("bias", -1) : "",
    );
    const targets = nodes
      .slice(1)
      .flatMap((level, index) => level.map(({ name }, at) => new Option(name, [index, at])));
    this.to.replaceChildren(...targets);
    this.from.value = source;
    this.to.value = [layer, node];
    this.value.show(chosen.value, -controls.largest, controls.largest);
    this.reset.hidden = !edits.length;
  }

  /** No number is given away before the stage that works it out. */
  show(stage) {
    const { chosen } = this.header;
    const term = (name, value, due, kind) => {
      const known = stage >= due ? el("b", {}, value) : el("i", {}, `at stage ${due}`);
      return el("div", { class: kind }, el("span", {}, name), known);
    };
    const check = `numerical check: nudge it by ±${chosen.nudge}`;
    setText(this.remark, stage >= chosen.due ? chosen.remark : "");
    this.chain.replaceChildren(
      ...chosen.chain.flatMap((factor, at) => [at ? "×" : "", term(...factor)]),
      "=",
      term(`gradient, ∂L/∂${chosen.name}`, chosen.gradient, chosen.due, "gn-result"),
      term(check, chosen.estimate, chosen.due, "gn-check"),
      this.remark,
    );
  }
}
