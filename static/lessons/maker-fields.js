/** The form's texts, options and choice of controls. Each has an `element`, and shows the draft. */

import { el, tickBox } from "../lib/dom.js";

const MOST_OPTIONS = 6;
const USUAL_CONTROLS = 4; // the others are folded away, unless they are ticked

/** Set a box's text, but leave the caret alone if it is the same. */
export function fill(box, text) {
  if (box.value !== text) box.value = text;
}

export function textField(draft, place, label, { rows, ...attributes } = {}) {
  const oninput = () => draft.set({ [place]: box.value });
  const box = el(rows ? "textarea" : "input", { rows, oninput, ...attributes });
  const element = el("label", { class: "gn-maker-field" }, label, box);
  return { element, show: () => fill(box, draft.get(place) ?? "") };
}

export function removeButton(label, onclick) {
  return el(
    "button",
    { class: "gn-maker-remove", "aria-label": label, title: label, onclick },
    "✕",
  );
}

export class Options {
  constructor(draft) {
    Object.assign(this, { draft, list: el("div", { class: "gn-stack" }) });
    const add = () => {
      draft.set({ "predict.options": [...draft.get("predict.options"), ""] });
      this.list.lastChild.children[1].focus();
    };
    this.add = el("button", { onclick: add }, "Add an option");
    const legend = el("legend", {}, "Options ", el("small", {}, "(mark the right one)"));
    this.element = el("fieldset", {}, legend, this.list, this.add);
  }

  row(at) {
    const { draft } = this;
    const remove = () => {
      const { options, answer } = draft.get("predict");
      draft.set({
        "predict.options": options.filter((_, other) => other !== at),
        "predict.answer": answer === at + 1 ? 0 : answer - (answer > at),
      });
      this.add.focus();
    };
    const right = el("input", {
      type: "radio",
      name: "right",
      "aria-label": `Option ${at + 1} is right`,
      onchange: () => draft.set({ "predict.answer": at + 1 }),
    });
    const oninput = () => draft.set({ [`predict.options.${at}`]: box.value });
    const box = el("input", { "aria-label": `Option ${at + 1}`, oninput });
    const button = removeButton(`Remove option ${at + 1}`, remove);
    return el("div", { class: "gn-maker-line" }, right, box, button);
  }

  show() {
    const { options, answer } = this.draft.get("predict");
    if (this.list.children.length !== options.length)
      this.list.replaceChildren(...options.map((_, at) => this.row(at)));
    options.forEach((option, at) => {
      const [right, box, remove] = this.list.children[at].children;
      right.checked = answer === at + 1;
      fill(box, option);
      remove.disabled = options.length < 3;
    });
    this.add.hidden = options.length >= MOST_OPTIONS;
  }
}

export class Controls {
  /** @param {() => void} onRemove */
  constructor(draft, onRemove) {
    Object.assign(this, { draft, onRemove, boxes: new Map(), list: el("div") });
    this.element = el("fieldset", {}, el("legend", {}, "Controls that students get"), this.list);
  }

  has(name) {
    const { controls, depth } = this.draft.get("run");
    return name === "depth" ? Boolean(depth) : controls.includes(name);
  }

  /** The number of layers can change only if the number of nodes can. */
  change(name, isOn) {
    const names = new Set(this.draft.get("run.controls"));
    const depth = name === "depth" ? isOn : this.has("depth") && name !== "hidden";
    if (isOn) names.add(name === "depth" ? "hidden" : name);
    else names.delete(name);
    this.draft.set({ "run.controls": [...names], "run.depth": depth || undefined });
    if (!isOn) this.onRemove();
  }

  show({ choices = [] }) {
    if (String(choices) !== this.choices) {
      this.choices = String(choices);
      const box = ([name, label]) => [name, tickBox(label, (isOn) => this.change(name, isOn))];
      this.boxes = new Map(choices.map(box));
      const isUsual = (name, at) => at < USUAL_CONTROLS || this.has(name);
      const group = (wanted) => {
        const names = [...this.boxes.keys()].filter((name, at) => isUsual(name, at) === wanted);
        return el("div", { class: "gn-maker-ticks" }, ...names.map((n) => this.boxes.get(n)));
      };
      const more = el("details", {}, el("summary", {}, "More controls"), group(false));
      this.list.replaceChildren(group(true), more);
    }
    for (const [name, box] of this.boxes) box.control.checked = this.has(name);
  }
}
