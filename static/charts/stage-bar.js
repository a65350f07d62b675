/** Back, Next and a button for each stage. The address holds the stage, counted from 1. */

import { edit, parameters } from "../lib/address.js";
import { el } from "../lib/dom.js";

export class StageBar {
  constructor() {
    const step = (by) => () => this.go(this.stage + by);
    this.back = el("button", { onclick: step(-1) }, "← Back");
    this.next = el("button", { class: "gn-next", onclick: step(1) }, "Next →");
    this.track = el("div", { class: "gn-track" });
    const turn = el("div", { class: "gn-turn" }, this.back, this.next);
    this.element = el("div", { class: "gn-walk-bar" }, turn, this.track);
    this.stops = [];
  }

  get stage() {
    return this.within(Number.parseInt(parameters().get("stage"), 10) || 1);
  }

  within(stage) {
    return Math.max(1, Math.min(stage, this.stops.length));
  }

  go(stage) {
    if (this.within(stage) !== this.stage) edit({ stage: this.within(stage) });
  }

  /** @param {{phase: string, title: string}[]} stages */
  lay(stages) {
    if (stages.length === this.stops.length) return;
    const phases = new Map();
    this.stops = stages.map(({ phase, title }, index) => {
      if (!phases.has(phase)) phases.set(phase, el("div", {}, el("span", {}, phase)));
      const label = `Stage ${index + 1}: ${title}`;
      const onclick = () => this.go(index + 1);
      const stop = el("button", { "aria-label": label, title, onclick }, `${index + 1}`);
      phases.get(phase).append(stop);
      return stop;
    });
    this.track.replaceChildren(...phases.values());
  }

  show() {
    const { stage, stops } = this;
    this.back.ariaDisabled = stage === 1;
    this.next.ariaDisabled = stage === stops.length;
    stops.forEach((stop, at) => {
      stop.ariaCurrent = at + 1 === stage ? "step" : null;
    });
  }
}
