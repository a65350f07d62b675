/** The Draw page's main view: the pad, each network's reading, and the steps in between. */

import { el, panel, setText } from "../lib/dom.js";
import { Reading } from "./reading.js";
import { Stages } from "./stages.js";
import { Sync } from "./sync.js";
import { count } from "../lib/format.js";
import { Pad } from "./pad.js";

const TEST_DIGITS = 10000;

export default class Draw {
  constructor(root, send) {
    this.root = root;
    this.sync = new Sync(send);
    this.readings = [];
    root.classList.add("gn-draw");
    root.dataset.testid = "draw";
  }

  build(header) {
    const strokes = () => this.sync.state.strokes;
    const onPad = () => this.sync.state.source === "pad";
    const undo = () =>
      this.change(onPad() ? { strokes: strokes().slice(0, -1) } : { source: "pad" });
    const clear = () => this.change({ source: "pad", strokes: [] });
    const borrow = () =>
      this.change({ source: "test", row: Math.floor(Math.random() * TEST_DIGITS) });
    this.pad = new Pad(header.pad, {
      begin: () => {
        this.prompt.hidden = true;
        if (!onPad()) clear();
      },
      add: (stroke) => this.change({ source: "pad", strokes: [...strokes(), stroke] }),
    });
    this.original = el("img", { class: "gn-overlay", draggable: "false" });
    this.prompt = el("p", { class: "gn-overlay", role: "status" });
    this.pad.element.append(this.original, this.prompt);
    this.source = el("span", { class: "gn-hint" });
    const keys = el("span", { class: "gn-hint gn-keys" }, "Arrows move, Space draws");
    const paper = panel(
      "gn-paper",
      el("header", {}, el("h2", {}, "Your digit"), this.source, keys),
      el("div", { class: "gn-pad-box" }, this.pad.element),
      el(
        "div",
        { class: "gn-buttons" },
        el("button", { onclick: undo }, "Undo"),
        el("button", { onclick: clear }, "Clear"),
        el("button", { onclick: borrow }, "A test digit"),
      ),
    );
    paper.addEventListener("keydown", (event) => {
      if (event.key === "z" && (event.ctrlKey || event.metaKey)) undo();
      if (event.key === "Delete") clear();
    });
    this.answers = el("div", { class: "gn-answers" });
    this.stages = new Stages(header, (choices) => this.change(choices));
    this.root.append(el("div", { class: "gn-desk" }, paper, this.answers), this.stages.element);
  }

  change(choices) {
    this.sync.change(choices);
    this.showChoices();
  }

  update(header, arrays) {
    if (!this.pad) this.build(header);
    this.header = header;
    this.sync.hear(header);
    if (this.readings.length !== header.readings.length) {
      this.readings = header.readings.map(() => new Reading());
      this.answers.replaceChildren(...this.readings.map((reading) => reading.element));
    }
    this.readings.forEach((reading, index) => {
      reading.show(header.readings[index], arrays[`evidence${index}`]);
    });
    this.stages.show(header, arrays);
    this.showChoices();
  }

  /** Show what needs no word from the server. */
  showChoices() {
    const { state } = this.sync;
    const reply = state.source === this.header.state.source ? this.header : {};
    const onPad = state.source === "pad";
    this.root.dataset.waiting = this.sync.waiting;
    this.stages.showChoices(state);
    this.pad.show(onPad ? state.strokes : []);

    let source = this.pad.room ? "mouse, finger or pen" : "the pad is full";
    if (state.source === "picture") source = "your picture, in grey";
    if (reply.truth !== undefined)
      source = `test digit ${count(reply.state.row)}, labelled ${reply.truth}`;
    setText(this.source, source);
    this.original.hidden = !reply.original;
    if (reply.original) Object.assign(this.original, { src: reply.original, alt: source });
    this.original.dataset.source = state.source;

    const empty = onPad && !state.strokes.length && !this.pad.stroke;
    setText(this.prompt, empty ? "Draw one digit here" : reply.problem || "");
    this.prompt.hidden = !this.prompt.textContent;
    this.prompt.classList.toggle("gn-problem", !empty);
  }

  destroy() {
    this.sync.stop();
  }
}
