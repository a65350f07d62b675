/** A student's worksheet: Step by step's diagram and stages, with boxes for their own numbers. */

import { StageBar } from "../charts/stage-bar.js";
import { StageText } from "../charts/stage-text.js";
import { WorkedDiagram } from "../charts/worked-diagram.js";
import { onAddress } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import { asRequest, note, work } from "../lib/homework.js";
import { Part } from "../lib/view.js";
import { download } from "../shell/downloads.js";
import { Banner } from "../shell/homework-banner.js";

export class Worksheet extends Part {
  constructor() {
    super();
    [this.bar, this.diagram, this.text] = [new StageBar(), new WorkedDiagram(), new StageText()];
    this.given = el("span", {}, "Loading…");
    this.status = el("span", { role: "status" });
    const check = el("button", { class: "gn-primary", onclick: () => this.check() }, "Check");
    this.footer = el("footer", {}, check, this.status);
    this.text.element.append(this.footer);
    const parts = [this.bar, this.diagram, this.text].map((part) => part.element);
    this.board = el("div", { class: "gn-walk-board", hidden: "" }, ...parts);
    const print = () => download("Worksheet", { view: "own-sheet", ...asRequest(), printed: true });
    const top = el(
      "div",
      { class: "gn-row gn-walk-picker" },
      this.own(new Banner()).element,
      this.given,
      el("button", { onclick: print, title: "A blank sheet with your numbers" }, "Print"),
    );
    this.element = el("div", { class: "gn-stack gn-walk gn-worksheet" }, top, this.board);
    this.stops.push(onAddress(() => this.header && this.turn()));
    this.check();
  }

  async check() {
    const { answers, firstAnswers } = work();
    for (const [key, text] of Object.entries(answers)) {
      if (text.trim() && !firstAnswers[key]) note("firstAnswers", key, text);
    }
    const answer = await this.channel.ask({ view: "own-sheet", ...asRequest() });
    if (!answer) return;
    const { header, arrays } = answer;
    if (header.problem) return setText(this.given, header.problem);
    Object.assign(this, { header, checked: answers });
    const given = header.stages[0].lines.map(([name, , value]) => `${name} = ${value}`);
    setText(this.given, `Your numbers: ${given.join(", ")}`);
    this.board.hidden = false;
    this.bar.lay(header.stages);
    this.diagram.setProblem(header, arrays);
    this.turn();
  }

  /** The boxes are made once for a stage, so that an answer from Python leaves typing alone. */
  turn() {
    const stage = this.header.stages[this.bar.stage - 1];
    if (this.shown !== this.bar.stage) {
      this.shown = this.bar.stage;
      this.boxes = stage.keys?.map((key, at) => this.box(key, stage.lines[at][0]));
      const boxes = this.boxes?.map(({ element }) => element);
      this.text.show(this.shown, { ...stage, source: null }, boxes);
      this.footer.hidden = !this.boxes;
      this.bar.show();
    }
    this.diagram.show(stage);
    this.showMarks();
  }

  box(key, name) {
    const oninput = () => {
      note("answers", key, input.value);
      this.showMarks();
    };
    const onkeydown = (event) => event.key === "Enter" && this.check();
    const attributes = { "aria-label": name, oninput, onkeydown };
    const maxlength = this.header.limits.answer;
    const input = el("input", { ...attributes, maxlength, value: work().answers[key] });
    const mark = el("span");
    // The update needs the gradients, which its diagram has no room for.
    const gradient = this.header.labels[key.replace("after ", "")]?.gradient;
    const reminder = gradient ? el("small", {}, `∂L/∂w = ${gradient}`) : null;
    return { key, mark, element: el("span", { class: "gn-answer" }, input, reminder, mark) };
  }

  showMarks() {
    const { answers } = work();
    const stateOf = (key) => {
      if (!answers[key]?.trim() || answers[key] !== this.checked[key]) return "open";
      return this.header.right.includes(key) ? "right" : "wrong";
    };
    for (const { key, mark } of this.boxes ?? []) {
      mark.dataset.state = stateOf(key);
      const wrong = this.header.unread.includes(key) ? "✗ type one number" : "✗ not yet";
      setText(mark, { open: "", right: "✓", wrong }[stateOf(key)]);
    }
    const isRight = this.header.stages.map(({ keys }) =>
      keys?.every((key) => stateOf(key) === "right"),
    );
    for (const [at, stop] of this.bar.stops.entries())
      setText(stop, isRight[at] ? "✓" : `${at + 1}`);
    const isDone = !isRight.includes(false);
    const praise = isDone ? "The whole worksheet is right." : "This stage is right.";
    setText(this.status, isRight[this.shown - 1] ? praise : "Two decimal places are enough.");
  }
}
