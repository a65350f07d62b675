/** One stage in words: its idea, formula and numbers, and the engine's lines that do it. */

import { el, panel, setText } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { setSentence } from "../lib/terms.js";

const MOST_TERMS = 5;

/** A long sum, with its middle behind a button. */
function folded(working) {
  const terms = working.split(" + ");
  if (terms.length <= MOST_TERMS) return working;
  const sum = el("span", { tabindex: -1 });
  const onclick = () => {
    sum.replaceChildren(working);
    sum.focus();
  };
  const more = el("button", { class: "gn-quiet", onclick }, `${terms.length - 3} more`);
  sum.append(`${terms[0]} + ${terms[1]} + `, more, ` + ${terms.at(-1)}`);
  return sum;
}

export class StageText {
  constructor() {
    [this.title, this.idea, this.file] = [el("h2"), el("p"), el("span", { class: "gn-hint" })];
    this.formula = el("p", { class: "gn-formula" });
    const named = { tabindex: 0, role: "group", "aria-label": "The numbers" };
    this.lines = el("div", { class: "gn-working", ...named });
    this.code = el("pre");
    const content = [this.idea, this.formula, this.lines, this.file, this.code];
    this.element = panel("gn-stage-text", this.title, ...content);
    this.element.ariaLive = "polite";
  }

  /** @param {HTMLElement[]} [results] shown in place of the worked-out numbers */
  show(number, { title, idea, formula, source, lines, unlisted }, results) {
    setText(this.title, `${number}. ${title}`);
    setSentence(this.idea, idea);
    setText(this.formula, formula);
    this.file.hidden = this.code.hidden = !source;
    setText(this.file, `The Python code for this stage, from ${source?.[0]}`);
    setText(this.code, source?.[1] ?? "");
    const rows = lines.flatMap(([name, working, result], at) => [
      el("span", {}, name),
      el("span", {}, "= ", folded(working), working && " = ", results?.[at] ?? el("b", {}, result)),
    ]);
    const rest = `${count(unlisted)} more are not listed. Follow a weight to see its line.`;
    this.lines.replaceChildren(...rows, unlisted ? el("small", { class: "gn-hint" }, rest) : "");
    this.lines.style.setProperty("--lines", lines.length);
  }
}
