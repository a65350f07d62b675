/** Under the editor: how the last check went, any error and hints, and what the code printed. */

import { el } from "../lib/dom.js";
import { prose } from "../lib/lessons.js";

const MOST_PRINTS = 200;
const MARKS = { good: "✓", wrong: "✗", warns: "▲" };

/** A paragraph that begins with a mark and some words in bold. */
export function line(tone, title, ...rest) {
  const mark = tone ? el("i", { "aria-hidden": "true" }, `${MARKS[tone]} `) : "";
  return el("p", { "data-tone": tone }, mark, el("b", {}, title), " ", ...rest);
}

function checkLine({ title, ok, text }) {
  const outcome = el("span", { class: "gn-unseen" }, ok ? "Right. " : "Wrong. ");
  return line(ok ? "good" : "wrong", title.replace(/[^.?!]$/, "$&."), outcome, text);
}

export class Results {
  /** @param {(exercise: string, line: number) => Node | string} nameLine names a line of code */
  constructor(nameLine) {
    this.nameLine = nameLine;
    this.status = el("div", { role: "status" });
    this.checks = el("div", { class: "gn-code-checks" });
    this.hints = el("div", { "aria-live": "polite" });
    this.prints = el("div", { class: "gn-prints", role: "log", "aria-live": "off" });
    const attributes = { class: "gn-results", tabindex: 0, "aria-label": "Results" };
    this.element = el("section", attributes, this.status, this.prints, this.hints, this.checks);
  }

  /** Put some lines at the top, and under the prints any checks, with those that failed first. */
  say(lines, checks = []) {
    const [first, ...others] = [...checks].sort((a, b) => a.ok - b.ok).map(checkLine);
    const isWrong = checks.some(({ ok }) => !ok);
    this.status.replaceChildren(...lines, isWrong ? first : "");
    this.checks.replaceChildren(isWrong ? "" : (first ?? ""), ...others);
    this.element.scrollTop = 0;
  }

  /** The line that tells of an error in an exercise's code. */
  error(title, { exercise, line: number, text, advice }) {
    const place = this.nameLine(exercise, number);
    const more = advice ? `\n${advice}` : "";
    return line("wrong", title, place, place && ": ", el("code", {}, text), more);
  }

  print({ exercise, line: number, text }) {
    const place = el("span", {}, this.nameLine(exercise, number));
    this.prints.append(el("div", {}, place, el("samp", {}, text.replace(/\n$/, ""))));
    if (this.prints.children.length > MOST_PRINTS) this.prints.firstChild.remove();
  }

  /** Show one more of the hints. Returns whether any are left. */
  hint(hints) {
    const at = this.hints.children.length;
    const title = el("b", {}, `Hint ${at + 1} of ${hints.length}.`);
    const hint = el("div", { class: "gn-code-hint" }, title, " ", prose("div", hints[at]));
    this.hints.appendChild(hint).scrollIntoView({ block: "nearest" });
    return at + 1 < hints.length;
  }

  clear() {
    for (const part of [this.status, this.checks, this.hints, this.prints]) part.replaceChildren();
  }
}
