/** One step of learning, a stage at a time: the diagram beside the formula, numbers and code. */

import { changed, edit, link, onAddress, parameters } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { Channel } from "../lib/transport.js";
import { lastShown } from "../player/feed.js";
import { usesKey } from "../player/toolbar.js";
import { ProblemPicker } from "./problem-picker.js";
import { StageText } from "./stage-text.js";
import { WeightPanel } from "./weight-panel.js";
import { WorkedDiagram } from "./worked-diagram.js";

export default class Walkthrough {
  /** @param {{pdfs?: boolean}} options */
  constructor(root, { pdfs = false }) {
    this.root = root;
    this.page = location.pathname;
    this.channel = new Channel();
    this.picker = new ProblemPicker(pdfs);
    this.diagram = new WorkedDiagram((weight) => edit({ weight: weight.join(":") }));
    this.text = new StageText();
    this.weight = new WeightPanel();
    this.back = el("button", { onclick: () => this.go(this.stage - 1) }, "← Back");
    this.next = el(
      "button",
      { class: "gn-next", onclick: () => this.go(this.stage + 1) },
      "Next →",
    );
    this.track = el("div", { class: "gn-track" });
    this.notes = el("p", { class: "gn-walk-notes", role: "status" }, "Loading…");
    const bar = el("div", { class: "gn-walk-bar" }, this.back, this.next, this.track);
    const parts = [this.diagram, this.text, this.weight].map((part) => part.element);
    this.board = el("div", { class: "gn-board", hidden: "" }, bar, ...parts);
    root.classList.add("gn-walk");
    root.dataset.testid = "walkthrough";
    root.append(this.picker.element, this.notes, this.board);

    this.onKey = (event) => {
      const move = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
      if (!move || !this.stages || event.altKey || usesKey(event.target, event.key)) return;
      this.go(this.stage + move);
    };
    document.addEventListener("keydown", this.onKey);
    this.unfollow = onAddress(() => this.follow());
    this.follow();
  }

  /** The address's stage, counted from 1. */
  get stage() {
    return this.within(Number.parseInt(parameters().get("stage"), 10) || 1);
  }

  within(stage) {
    return Math.max(1, Math.min(stage, this.stages.length));
  }

  go(stage) {
    if (this.within(stage) !== this.stage) edit({ stage: this.within(stage) });
  }

  /** An answer holds every stage, so only another problem needs another request. */
  async follow() {
    if (location.pathname !== this.page) return; // the view is about to go
    this.showStage();
    const problem = changed(link(), { stage: null });
    if (problem === this.asked) return;
    this.asked = problem;
    const shown = { shownRun: lastShown.run, shownStep: lastShown.step };
    let answer;
    do {
      answer = await this.channel.ask({ view: "walk", link: problem, ...shown });
      if (answer) this.hear(answer);
    } while (answer?.header.share !== undefined);
  }

  hear({ header, arrays }) {
    const { problem, obstacle, share, stages, controls = {}, notes = [] } = header;
    this.picker.show(controls);
    const training =
      share !== undefined &&
      `Training to step ${count(controls.step)}: ${Math.floor(100 * share)}%`;
    setText(this.notes, [...notes, problem, obstacle, training].filter(Boolean).join(" "));
    this.board.hidden = !stages;
    if (stages) {
      if (stages.length !== this.stages?.length) this.layTrack(stages);
      this.diagram.setProblem(header, arrays);
      this.weight.setProblem(header);
    }
    [this.stages, this.shown] = [stages, null];
    this.showStage();
    // The step that Train last showed goes into the address, so that a reload keeps to it.
    if (controls.step && !parameters().has("at")) edit({ at: controls.step }, { replace: true });
  }

  layTrack(stages) {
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

  showStage() {
    if (!this.stages || this.stage === this.shown) return;
    const { stage, stages } = this;
    this.root.dataset.stage = this.shown = stage;
    this.back.ariaDisabled = stage === 1;
    this.next.ariaDisabled = stage === stages.length;
    this.stops.forEach((stop, at) => {
      stop.ariaCurrent = at + 1 === stage ? "step" : null;
    });
    this.text.show(stage, stages[stage - 1]);
    this.diagram.show(stages[stage - 1]);
    this.weight.show(stage);
  }

  retheme() {
    this.diagram.draw();
  }

  destroy() {
    document.removeEventListener("keydown", this.onKey);
    this.unfollow();
    this.channel.cancel();
  }
}
