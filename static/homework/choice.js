/** A task that a teacher can tick, with its points and its written question. */

import { el } from "../lib/dom.js";

const LISTS = ["tasks", "exercises"]; // these parameters name their tasks, and the others are 1
const KINDS = [...LISTS, "worksheet", "project"]; // in the order by which a link numbers its tasks

/** The names of the tasks of one kind that some parameters have. */
export function namesIn(parameters, kind) {
  const text = parameters.get(kind) ?? "";
  if (LISTS.includes(kind)) return [...new Set(text.split(",").filter(Boolean))];
  return text === "1" ? [kind] : [];
}

/** The parameters that name some choices. */
export function tasksOf(chosen) {
  const entries = KINDS.map((kind) => {
    const names = chosen.filter((each) => each.kind === kind).map(({ name }) => name);
    return [kind, names.length ? (LISTS.includes(kind) ? names.join() : 1) : null];
  });
  return Object.fromEntries(entries);
}

/** The parameters that give their points and questions, with room for so many `lessons` in all. */
export function termsOf(chosen, lessons = 0) {
  const terms = chosen.map(({ points, question }) => [points.value || "1", question.value]);
  const ticked = chosen.filter(({ kind }) => kind === "tasks").length;
  if (lessons > ticked) terms.splice(ticked, 0, ["1", ""]);
  const worth = terms.map(([points]) => points);
  const ask = terms.flatMap(([, question], at) => (question ? `${at + 1}:${question}` : []));
  return { worth: worth.some((points) => points !== "1") ? worth.join() : null, ask };
}

export class Choice {
  constructor(kind, name, title, hint, { limits, onTick, onType }) {
    Object.assign(this, { kind, name, title, limits });
    const boxName = kind === "exercises" ? `${name}.py` : name;
    this.tick = el("input", { type: "checkbox", name: boxName, onchange: onTick });
    const words = el("span", {}, title, " ", el("small", {}, hint));
    this.box = el("label", { class: "gn-choice" }, this.tick, words);
    const field = (label, more) =>
      el("input", { "aria-label": `${label} for ${title}`, oninput: onType, ...more });
    const range = { type: "number", min: 0, max: limits.points, step: "any", placeholder: 1 };
    this.points = field("Points", range);
    this.question = field("Written question", { maxlength: limits.question });
    const cells = [title, this.points, this.question].map((cell) => el("td", {}, cell));
    this.row = el("tr", {}, ...cells);
  }

  get isTicked() {
    return this.tick.checked;
  }

  /** What is wrong with its points, if anything is. */
  get fault() {
    const { points, title, limits } = this;
    const isValid = points.validity.valid && !points.value.includes("e");
    return isValid ? "" : `The points for “${title}” must be from 0 to ${limits.points}.`;
  }

  /** Follow the address. An unticked task keeps its terms, in case it is ticked again. */
  show(parameters) {
    const all = KINDS.flatMap((kind) => namesIn(parameters, kind).map((name) => [kind, name]));
    const at = all.findIndex(([kind, name]) => kind === this.kind && name === this.name);
    this.tick.checked = at >= 0;
    if (at < 0) return;
    const points = parameters.get("worth")?.split(",")[at] || "1";
    const asked = parameters.getAll("ask").find((text) => text.startsWith(`${at + 1}:`)) ?? "";
    const question = asked.slice(asked.indexOf(":") + 1);
    if ((this.points.value || "1") !== points) this.points.value = points;
    if (this.question.value !== question) this.question.value = question;
  }
}
