/** One step of learning, a stage at a time: the diagram beside the formula, numbers and code. */

import { el, panel, setText } from "../lib/dom.js";
import { lastShown } from "../player/playback.js";
import { usesKey } from "../player/toolbar.js";
import { WeightPanel } from "./weight-panel.js";
import { WorkedDiagram } from "./worked-diagram.js";

export default class Walkthrough {
  constructor(root, send) {
    this.root = root;
    this.index = 0;
    this.act = (action) => send("action", action);
    this.diagram = new WorkedDiagram((weight) => this.act({ do: "choose", weight }));
    this.weight = new WeightPanel(this.act);
    this.back = el("button", { onclick: () => this.go(this.index - 1) }, "← Back");
    this.next = el(
      "button",
      { class: "gn-next", onclick: () => this.go(this.index + 1) },
      "Next →",
    );
    this.track = el("div", { class: "gn-track" });
    [this.title, this.idea, this.file] = [el("h2"), el("p"), el("span", { class: "gn-hint" })];
    this.formula = el("p", { class: "gn-formula" });
    this.lines = el("div", {
      class: "gn-working",
      tabindex: 0,
      role: "group",
      "aria-label": "The numbers",
    });
    this.code = el("pre");
    const stage = panel(
      "gn-stage-text",
      this.title,
      this.idea,
      this.formula,
      this.lines,
      this.file,
      this.code,
    );
    stage.ariaLive = "polite";
    root.classList.add("gn-walk");
    root.dataset.testid = "walkthrough";
    const bar = el("div", { class: "gn-walk-bar" }, this.back, this.next, this.track);
    root.append(bar, this.diagram.element, stage, this.weight.element);

    this.onKey = (event) => {
      const move = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
      if (move && !event.altKey && !usesKey(event.target, event.key)) this.go(this.index + move);
    };
    document.addEventListener("keydown", this.onKey);
  }

  update(header, arrays) {
    if (header.run && header.run === lastShown.run) {
      this.act({ do: "shown", step: lastShown.step });
      lastShown.run = null; // once: after that, the page's own step control decides
    }
    if (header.stages.length !== this.stages?.length) this.layTrack(header.stages);
    this.stages = header.stages;
    this.diagram.setProblem(header, arrays);
    this.weight.show(header);
    this.go(this.index);
  }

  layTrack(stages) {
    const phases = new Map();
    this.stops = stages.map(({ phase, title }, index) => {
      if (!phases.has(phase)) phases.set(phase, el("div", {}, el("span", {}, phase)));
      const label = `Stage ${index + 1}: ${title}`;
      const stop = el(
        "button",
        { "aria-label": label, title, onclick: () => this.go(index) },
        `${index + 1}`,
      );
      phases.get(phase).append(stop);
      return stop;
    });
    this.track.replaceChildren(...phases.values());
  }

  go(index) {
    this.index = Math.max(0, Math.min(index, this.stages.length - 1));
    const stage = this.stages[this.index];
    this.root.dataset.stage = this.index + 1;
    this.back.ariaDisabled = this.index === 0;
    this.next.ariaDisabled = this.index === this.stages.length - 1;
    this.stops.forEach((stop, at) => {
      stop.ariaCurrent = at === this.index ? "step" : null;
    });
    setText(this.title, `${this.index + 1}. ${stage.title}`);
    setText(this.idea, stage.idea);
    setText(this.formula, stage.formula);
    setText(this.file, `The lines that do it, in ${stage.source[0]}`);
    setText(this.code, stage.source[1]);
    const rows = stage.lines.flatMap(([name, working, result]) => [
      el("span", {}, name),
      el("span", {}, working ? `= ${working} = ` : "= ", el("b", {}, result)),
    ]);
    this.lines.replaceChildren(...rows);
    this.lines.style.setProperty("--lines", stage.lines.length);
    this.diagram.show(stage);
  }

  destroy() {
    document.removeEventListener("keydown", this.onKey);
  }
}
