/** Plain controls for the fields that nn_core/live/address/forms describes. */

import { edit } from "../lib/address.js";
import { el, setText, Tabs, tickBox } from "../lib/dom.js";
import { labelled, sentence, setSentence } from "../lib/terms.js";
import { ValueBox } from "../lib/value-box.js";

const CHANGING = ["value", "help", "disabled"]; // a control stays while only these change

/** What a field's new value does to the address, as `Field.edits` says in Python. */
export function editsOf({ name, parameter, spelling, also }, text) {
  const written = Object.hasOwn(spelling, text) ? spelling[text] : text;
  return { ...also, [parameter || `set_${name}`]: written };
}

/**
 * Each takes a field, `change(text)` for its new value and `send(edits)` for any other edits.
 * It gives its `parts`, and `show(field)`.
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
    const show = ({ value: text }) => {
      input.value = options.findIndex(([value]) => value === text);
      name();
    };
    return { parts: [labelled("b", label), input, box.element], show };
  },

  count({ label, range: [min, max] }, change) {
    const output = el("output", { "aria-hidden": "true" });
    const oninput = () => setText(output, input.value);
    const onchange = () => change(input.value);
    const input = el("input", { type: "range", min, max, "aria-label": label, oninput, onchange });
    const show = ({ value }) => {
      input.value = value;
      oninput();
    };
    return { parts: [labelled("b", label), output, input], show };
  },

  layers({ parts }, _, send) {
    const [depth, ...boxes] = parts.map((part) => control(part, send));
    const slider = depth.parts.at(-1);
    const row = el("div", { class: "site-numbers" }, ...boxes.flatMap((box) => box.parts));
    const fit = () => {
      for (const [at, box] of [...row.children].entries()) box.hidden = at >= slider.valueAsNumber;
    };
    slider.addEventListener("input", fit);
    const hint = sentence("p", parts[0].help, { class: "gn-hint" });
    const show = (field) => {
      for (const [at, each] of [depth, ...boxes].entries()) each.show(field.parts[at]);
      fit();
    };
    return { parts: [...depth.parts, hint, row], show };
  },

  number(field, change) {
    const [min, max] = field.range;
    return single(field, el("input", { type: "number", min, max }), change);
  },

  choice(field, change) {
    const items = field.options.map(([value, text]) => new Option(text, value));
    return single(field, el("select", {}, ...items), change);
  },

  text(field, change) {
    return single(field, el("input", { type: "text", placeholder: field.placeholder }), change);
  },

  tabs({ label, options }, change) {
    const show = ({ value }) => tabs.show(Object.fromEntries(options), value);
    const tabs = new Tabs(label, (value) => {
      show({ value });
      change(value);
    });
    return { parts: [tabs.element], show };
  },

  several({ label, options }, change) {
    const isOn = (button) => button.ariaPressed === "true";
    const onclick = ({ currentTarget }) => {
      currentTarget.ariaPressed = !isOn(currentTarget);
      change(String(buttons.filter(isOn).map((button) => button.value)));
    };
    const buttons = options.map(([value, text]) => el("button", { value, onclick }, text));
    const show = ({ value: text }) => {
      for (const each of buttons) each.ariaPressed = text.split(",").includes(each.value);
    };
    const group = el(
      "div",
      { class: "site-pills", role: "group", "aria-label": label },
      ...buttons,
    );
    return { parts: [labelled("b", label), group], show };
  },

  switch({ label }, change) {
    const box = tickBox(el("b", {}, label), (isOn) => change(String(isOn)));
    const show = ({ value, disabled }) => {
      Object.assign(box.control, { checked: value === "true", disabled });
    };
    return { parts: [box], show };
  },

  buttons({ buttons }, _, send) {
    const button = ({ label, edits, about }) =>
      el(
        "button",
        { onclick: () => send(edits) },
        ...(about ? [el("b", {}, label), ` ${about}`] : [label]),
      );
    return { parts: [el("div", { class: "site-buttons" }, ...buttons.map(button))], show() {} };
  },
};

function control(field, send) {
  return KINDS[field.kind](field, (text) => send(editsOf(field, text)), send);
}

function single({ label, unlabelled }, input, change) {
  input.onchange = () => change(input.value);
  const show = ({ value, disabled }) => Object.assign(input, { value, disabled });
  if (unlabelled) input.setAttribute("aria-label", label);
  return { parts: [el("label", {}, unlabelled ? null : labelled("b", label), input)], show };
}

/** A list of fields. One that is being dragged or typed in keeps the visitor's value. */
export class Fields {
  #made = new Map();

  /** @param {(edits: object, field: object) => void} send by default, to the address */
  constructor(send = (edits) => edit(edits)) {
    this.send = send;
    this.element = el("div", { class: "site-fields" });
  }

  #make(field) {
    const { parts, show } = control(field, (edits) => this.send(edits, field));
    const help = field.help ? el("p", { class: "gn-hint" }) : null;
    const made = { element: el("div", { class: "site-field" }, ...parts, help), show, help };
    if (field.tip) made.element.title = field.tip;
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
      const shape = JSON.stringify(field, (key, part) => (CHANGING.includes(key) ? null : part));
      const made = before.get(shape) ?? this.#make(field);
      this.#made.set(shape, made);
      if (!made.isInHand) made.show(field);
      if (made.help) setSentence(made.help, field.help);
    }
    for (const [shape, { element }] of before) if (!this.#made.has(shape)) element.remove();
    for (const [at, { element }] of [...this.#made.values()].entries()) {
      const there = this.element.children[at] ?? null;
      if (there !== element) this.element.insertBefore(element, there);
    }
    if (!this.element.contains(document.activeElement)) controls()[focus]?.focus();
  }
}
