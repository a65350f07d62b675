/** Plain controls for the fields that nn_core/live/views/forms.py describes. */

import { el, setText } from "../lib/dom.js";
import { ValueBox } from "../lib/value-box.js";

const listed = (text) => text.split(",").filter(Boolean);

/**
 * Each takes a field and `change(text)`, and gives its `parts` and `show(value)`. One that is more
 * than a single setting gives `change` its own changes to the address, in place of a text.
 */
const KINDS = {
  stops({ label, options }, change) {
    const box = new ValueBox(change);
    const name = () => {
      input.ariaValueText = options[input.value][1];
      box.show(label, input.ariaValueText);
    };
    const onchange = () => change(options[input.value][0]);
    const max = options.length - 1;
    const input = el("input", { type: "range", max, "aria-label": label, oninput: name, onchange });
    const show = (text) => {
      input.value = options.findIndex(([value]) => value === text);
      name();
    };
    return { parts: [el("b", {}, label), input, box.element], show };
  },

  layers({ label, labels, range }, change) {
    const output = el("output", { "aria-hidden": "true" });
    const boxes = labels.map((each, at) =>
      KINDS.number({ label: each, range }, (text) => change({ [`set_nodes_${at + 1}`]: text })),
    );
    const row = el("div", { class: "site-numbers" }, ...boxes.flatMap(({ parts }) => parts));
    const oninput = () => {
      setText(output, input.value);
      for (const [at, box] of [...row.children].entries()) box.hidden = at >= input.valueAsNumber;
    };
    const onchange = () => change({ set_depth: input.value });
    const max = labels.length;
    const input = el("input", { type: "range", max, "aria-label": label, oninput, onchange });
    const show = ({ depth, nodes }) => {
      input.value = depth;
      for (const [at, box] of boxes.entries()) box.show(nodes[at]);
      oninput();
    };
    return { parts: [el("b", {}, label), output, input, row], show };
  },

  number({ label, range: [min, max] }, change) {
    return single(label, el("input", { type: "number", min, max }), change);
  },

  choice({ label, options }, change) {
    const items = options.map(([value, text]) => el("option", { value }, text));
    return single(label, el("select", {}, ...items), change);
  },

  text({ label }, change) {
    return single(label, el("input", { type: "text" }), change);
  },

  several({ label, options }, change) {
    const isOn = (button) => button.getAttribute("aria-pressed") === "true";
    const onclick = ({ currentTarget }) => {
      currentTarget.setAttribute("aria-pressed", !isOn(currentTarget));
      change(String(buttons.filter(isOn).map((button) => button.value)));
    };
    const buttons = options.map(([value, text]) => el("button", { value, onclick }, text));
    const show = (text) => {
      for (const each of buttons)
        each.setAttribute("aria-pressed", listed(text).includes(each.value));
    };
    const group = el(
      "div",
      { class: "site-pills", role: "group", "aria-label": label },
      ...buttons,
    );
    return { parts: [el("b", {}, label), group], show };
  },

  switch({ label }, change) {
    const input = el("input", { type: "checkbox", onchange: () => change(String(input.checked)) });
    const show = (text) => {
      input.checked = text === "true";
    };
    return { parts: [el("label", { class: "gn-switch" }, input, el("b", {}, label))], show };
  },

  buttons({ options }, change) {
    const button = ([text, edits]) => el("button", { onclick: () => change(edits) }, text);
    return { parts: [el("div", { class: "site-buttons" }, ...options.map(button))], show() {} };
  },
};

function single(label, input, change) {
  input.onchange = () => change(input.value);
  const show = (text) => {
    input.value = text;
  };
  return { parts: [el("label", {}, el("b", {}, label), input)], show };
}

/** A list of fields. One that is being dragged or typed in keeps the visitor's value. */
export class Fields {
  #made = new Map();

  /** @param {(field: object, value: string | object) => void} change */
  constructor(change) {
    this.change = change;
    this.element = el("div", { class: "site-fields" });
  }

  #make(field) {
    const { parts, show } = KINDS[field.kind](field, (value) => this.change(field, value));
    const help = field.help ? el("p", { class: "gn-hint" }, field.help) : null;
    const made = { element: el("div", { class: "site-field" }, ...parts, help), show };
    for (const type of ["input", "change", "focusout"]) {
      made.element.addEventListener(type, () => {
        made.isInHand = type === "input";
      });
    }
    return made;
  }

  show(fields) {
    const controls = () => [...this.element.querySelectorAll("input, select, button")];
    const [before, focus] = [this.#made, controls().indexOf(document.activeElement)];
    this.#made = new Map();
    for (const field of fields) {
      const shape = JSON.stringify({ ...field, value: null });
      const made = before.get(shape) ?? this.#make(field);
      this.#made.set(shape, made);
      if (!made.isInHand) made.show(field.value);
    }
    for (const [shape, { element }] of before) if (!this.#made.has(shape)) element.remove();
    for (const [at, { element }] of [...this.#made.values()].entries()) {
      const there = this.element.children[at] ?? null;
      if (there !== element) this.element.insertBefore(element, there);
    }
    if (!this.element.contains(document.activeElement)) controls()[focus]?.focus();
  }
}
