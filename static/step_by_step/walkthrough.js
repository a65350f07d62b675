/** One training step, a stage at a time: the diagram beside the formula, numbers and code. */

import { StageBar } from "../charts/stage-bar.js";
import { StageText } from "../charts/stage-text.js";
import { WorkedDiagram } from "../charts/worked-diagram.js";
import { changed, codeEdition, edit, link, onAddress, parameters } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { usesKey } from "../lib/keys.js";
import { sentence } from "../lib/terms.js";
import { View } from "../lib/view.js";
import { lastShown } from "../running/feed.js";
import { ProblemPicker } from "./problem-picker.js";
import { WeightPanel } from "./weight-panel.js";

const INTRODUCTION =
  "One training step, worked by hand: the forward pass makes a prediction, " +
  "backpropagation finds the gradients, and gradient descent updates the weights.";

/** 1 or -1, if the key turns the stage. A clicker's keys do so even from the sheet's number box. */
function moveOf({ key, target, altKey, ctrlKey, metaKey }) {
  if (altKey || ctrlKey || metaKey) return 0;
  if (key.startsWith("Page")) return !target.closest("select") && { PageDown: 1, PageUp: -1 }[key];
  return !usesKey(target, key) && { ArrowRight: 1, ArrowLeft: -1 }[key];
}

export default class Walkthrough extends View {
  /** @param {{pdfs?: boolean}} options */
  constructor(root, { pdfs = false }) {
    super(root);
    this.page = location.pathname;
    this.picker = new ProblemPicker(pdfs);
    this.diagram = new WorkedDiagram((weight) => edit({ weight: weight.join(":") }));
    this.text = new StageText();
    this.weight = new WeightPanel();
    this.bar = new StageBar();
    this.notes = el("p", { class: "gn-walk-notes", role: "status" }, "Loading…");
    const parts = [this.bar, this.diagram, this.text, this.weight].map((part) => part.element);
    this.board = el("div", { class: "gn-walk-board", hidden: "" }, ...parts);
    root.classList.add("gn-stack", "gn-walk");
    root.dataset.testid = "walkthrough";
    const introduction = sentence("p", INTRODUCTION, { class: "gn-walk-introduction" });
    root.append(introduction, this.picker.element, this.notes, this.board);

    this.listen(document, "keydown", (event) => {
      const move = moveOf(event);
      if (!move || !this.stages) return;
      event.preventDefault();
      this.bar.go(this.bar.stage + move);
    });
    this.stops.push(onAddress(() => this.follow()));
    this.follow();
  }

  /** An answer holds every stage, so only another problem needs another request. */
  follow() {
    if (location.pathname !== this.page) return; // the view is about to go
    this.showStage();
    const problem = changed(link(), { stage: null });
    const key = `${problem} ${codeEdition()}`;
    if (key === this.asked) return;
    this.asked = key;
    const shown = { shownRun: lastShown.run, shownStep: lastShown.step };
    const request = { view: "walk", link: problem, ...shown };
    this.channel.askUntilDone(request, (answer) => this.hear(answer));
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
      this.bar.lay(stages);
      this.diagram.setProblem(header, arrays);
      this.weight.setProblem(header);
    }
    [this.stages, this.shown] = [stages, null];
    this.showStage();
    // The step that Train last showed goes into the address, so that a reload keeps to it.
    if (controls.step && !parameters().has("at")) edit({ at: controls.step }, { replace: true });
  }

  showStage() {
    const [{ stage }, { stages }] = [this.bar, this];
    if (!stages || stage === this.shown) return;
    this.root.dataset.stage = this.shown = stage;
    this.bar.show();
    this.text.show(stage, stages[stage - 1]);
    this.diagram.show(stages[stage - 1]);
    this.weight.show(stage);
  }
}
