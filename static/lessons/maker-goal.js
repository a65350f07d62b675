/** A challenge's goal, picked from the run's measures, and the teacher's own solution to it. */

import { button, el, setText } from "../lib/dom.js";
import { fill, removeButton } from "./maker-fields.js";

const ENDS = { at_least: "at least", at_most: "at most" };

const rounded = (number) => Number(number.toPrecision(12));

/** How a challenge stands: a tone, and a sentence. Python has judged its runs. */
export function standing({ verdicts = {}, share, solution, start }, draft) {
  if (!start) return ["warns", "The challenge cannot be checked without its table."];
  if (!draft.get("run.controls").length) return ["warns", "Give students at least one control."];
  if (share !== undefined) return ["", `Training, to check it: ${Math.floor(100 * share)}%`];
  if (!verdicts.start) return ["", "Set a goal. Then solve it once, with the controls."];
  if (verdicts.start.met)
    return ["warns", "The lesson's own run already meets this goal, so make the goal harder."];
  if (verdicts.solution.met) return ["good", `✓ Solved. Your solution is ${solution.text}.`];
  return [
    "",
    "Now solve it once, with the controls. The run that does so is kept as the solution.",
  ];
}

class Row {
  constructor(draft, name, end, measure) {
    Object.assign(this, { draft, name, end, scale: measure.isPercent ? 100 : 1 });
    const { label } = measure;
    const others = () => ({ ...this.ends, [end]: undefined });
    const put = (ends) => {
      const left = Object.entries(ends).filter(([, value]) => value !== undefined);
      draft.set({ [`challenge.goal.${name}`]: left.length ? Object.fromEntries(left) : undefined });
    };
    const onchange = () => put({ ...others(), [this.way.value]: this.ends[end] });
    const ways = Object.entries(ENDS).map(([value, text]) => new Option(text, value));
    this.way = el("select", { "aria-label": `${label}: at least or at most`, onchange }, ...ways);
    const oninput = () => {
      const value = this.box.value ? rounded(this.box.valueAsNumber / this.scale) : null;
      put({ ...this.ends, [end]: value });
    };
    const named = { "aria-label": `Goal for ${label}` };
    this.box = el("input", { type: "number", step: "any", ...named, oninput });
    this.figures = el("small");
    const remove = removeButton(`Remove ${label} from the goal`, () => put(others()));
    const parts = [el("span", {}, label), this.way, this.box, measure.isPercent ? "%" : "", remove];
    this.element = el("div", {}, el("div", { class: "gn-maker-line" }, ...parts), this.figures);
  }

  get ends() {
    return this.draft.get("challenge.goal")[this.name];
  }

  show({ start, shown } = {}) {
    const value = this.ends[this.end];
    Object.assign(this.way, { value: this.end, disabled: Object.keys(this.ends).length > 1 });
    if (document.activeElement !== this.box)
      fill(this.box, value === null ? "" : String(rounded(value * this.scale)));
    const outcome = (verdict) => {
      if (!verdict) return "ends at …";
      const line = verdict.lines[this.name];
      return line ? `ends at ${line.value} ${line.met ? "✓" : "✗"}` : "diverges ✗";
    };
    const outcomes = `The lesson's run ${outcome(start)} · This run ${outcome(shown)}`;
    setText(this.figures, value === null ? "Type the number that a run must reach." : outcomes);
  }
}

export class Goal {
  /** @param {(link: string) => void} showRun */
  constructor(draft, showRun) {
    Object.assign(this, { draft, rows: [], measures: [], list: el("div", { class: "gn-stack" }) });
    const onchange = () => this.add(this.picker.value);
    this.picker = el("select", { "aria-label": "Add a measure to the goal", onchange });
    this.status = el("p", { class: "gn-maker-status", role: "status" });
    this.see = button("Show my solution", () => showRun(this.heard.solution.link));
    this.take = button("Make this run the solution", () => this.solve(this.heard));
    const buttons = el("div", { class: "gn-row" }, this.see, this.take);
    const parts = [this.list, this.picker, this.status, buttons];
    this.element = el("fieldset", {}, el("legend", {}, "Goal"), ...parts);
  }

  add(name) {
    const { end, value } = this.measures.find((measure) => measure.name === name);
    this.picker.value = "";
    this.draft.set({ [`challenge.goal.${name}`]: { [end]: value } });
    this.rows.at(-1).box.select();
  }

  solve({ changes }) {
    this.draft.set({ "challenge.solution": changes });
  }

  /** The first run that meets the goal is the solution. */
  hear({ verdicts: { start, shown, solution } = {}, changes }) {
    const isNew = JSON.stringify(changes) !== JSON.stringify(this.draft.get("challenge.solution"));
    if (shown?.met && solution && !solution.met && !start.met && isNew) this.solve({ changes });
  }

  show(heard) {
    Object.assign(this, { heard, measures: heard.measures ?? this.measures });
    const [{ draft, measures }, { verdicts = {}, solution, changes = {} }] = [this, heard];
    const goal = draft.get("challenge.goal");
    const wanted = Object.entries(goal).flatMap(([name, ends]) => {
      const measure = measures.find((each) => each.name === name);
      return measure ? Object.keys(ends).map((end) => [name, end, measure]) : [];
    });
    const shape = String(wanted.map(([name, end, { label }]) => [name, end, label]));
    if (shape !== this.shape) {
      const focus = [...this.list.querySelectorAll("select")].indexOf(document.activeElement);
      Object.assign(this, { shape, rows: wanted.map((each) => new Row(draft, ...each)) });
      this.list.replaceChildren(...this.rows.map((row) => row.element));
      this.rows[focus]?.way.focus();
    }
    for (const row of this.rows) row.show(verdicts);

    const offered = measures.filter(({ name, text }) => text && !(name in goal));
    const option = ({ name, label, text }) => [`${label} (this run: ${text})`, name];
    const options = [["Add a measure…", ""], ...offered.map(option)];
    if (String(options) !== this.options)
      this.picker.replaceChildren(...options.map((each) => new Option(...each)));
    this.options = String(options);
    this.picker.disabled = !offered.length;

    const [tone, text] = heard.choices ? standing(heard, draft) : ["", ""];
    this.status.dataset.tone = tone;
    setText(this.status, text);
    const isShown = JSON.stringify(changes) === JSON.stringify(draft.get("challenge.solution"));
    this.see.hidden = !solution?.link || isShown;
    this.take.hidden = tone !== "good" || isShown || !verdicts.shown.met;
  }
}
