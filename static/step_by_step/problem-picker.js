/** Which problem is worked: a numbered sheet, or a step and an example of the visitor's run. */

import { edit, parameters } from "../lib/address.js";
import { el, setText, Tabs } from "../lib/dom.js";
import { download } from "../shell/downloads.js";

const SOURCES = { small: "A 2-2-1 network", run: "My run" };
const NO_EDITS = { edits: null, of: null };
const AFRESH = { ...NO_EDITS, stage: null }; // a later stage would give the new problem's answers

/** A labelled number. An answer that repeats the last value leaves what is being typed alone. */
export class NumberField {
  /** @param {(value: number) => void} change */
  constructor(label, change, step = 1) {
    const onchange = () => this.commit();
    this.change = change;
    this.input = el("input", { type: "number", step, required: "", onchange });
    this.element = el("label", { class: "gn-number" }, label, this.input);
  }

  /** Report what is typed, and say whether it can be used. */
  commit() {
    if (!this.input.reportValidity()) return false;
    if (this.input.valueAsNumber !== this.value) {
      this.value = this.input.valueAsNumber;
      this.change(this.value);
    }
    return true;
  }

  show(value, min, max) {
    this.element.hidden = value === undefined;
    if (value === undefined) return;
    Object.assign(this.input, { min, max });
    if (value !== this.value) this.input.value = this.value = value;
  }
}

export class ProblemPicker {
  /** @param {boolean} pdfs whether the worksheet and its key come as PDFs, or else are printed */
  constructor(pdfs) {
    this.source = new Tabs("Network", (network) => {
      if (network !== this.network) edit({ network, ...AFRESH, weight: null });
    });
    this.sheet = new NumberField("Sheet number", (sheet) => edit({ sheet, ...AFRESH }));
    this.step = new NumberField("At step", (at) => edit({ at, ...NO_EDITS }));
    this.example = new NumberField("Training example", (example) => edit({ example }));
    const print = (label, answers) => {
      const request = { view: "worksheet", answers, printed: !pdfs };
      const onclick = () => this.sheet.commit() && download(label, request);
      const text = pdfs ? `${label} (PDF)` : `Print ${label.toLowerCase()}`;
      return el("button", { onclick, title: "The sheet leaves out your edits" }, text);
    };
    this.files = [print("Worksheet", false), print("Answer key", true)];
    this.hint = el("span", { class: "gn-hint" });
    const fields = [this.source, this.sheet, this.step, this.example].map((each) => each.element);
    this.element = el(
      "div",
      { class: "gn-row gn-walk-picker" },
      ...fields,
      ...this.files,
      this.hint,
    );
    this.show({});
  }

  get network() {
    return parameters().get("network") === "run" ? "run" : "small";
  }

  show({ sheet, lastSheet, step, steps, example, examples, off }) {
    this.source.show(SOURCES, this.network);
    this.sheet.show(sheet, 0, lastSheet);
    this.step.show(step, 0, steps);
    this.example.show(example, 1, examples);
    for (const file of this.files) file.hidden = sheet === undefined;
    let hint = sheet === undefined ? "" : "Each sheet number gives a different problem.";
    if (step !== undefined)
      hint = "Plain gradient descent on this one example, with no regularisation.";
    setText(this.hint, hint + (off ? " Nodes that are off are left out." : ""));
  }
}
