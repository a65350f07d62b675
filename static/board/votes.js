/** A lesson's question and, once they are revealed, the class's guesses as bars. */

import { el, setText } from "../lib/dom.js";
import { opening, origin, prose } from "../lib/lessons.js";
import { setLabel } from "../lib/terms.js";
import { Part } from "../lib/view.js";

/** A lesson's HTML. If that is plain text, its glossary terms are marked here. */
function words(tag, html) {
  const element = prose(tag, html);
  if (!element.childElementCount) setLabel(element, element.textContent);
  return element;
}

export class Votes extends Part {
  /** @param {(revealed: boolean) => void} reveal */
  constructor(reveal) {
    super();
    this.words = el("div");
    this.button = el("button", { class: "gn-primary", onclick: () => reveal(!this.votes) });
    this.element = el("div", { class: "gn-votes" }, this.words, this.button);
    this.rows = [];
  }

  /** @param {number[] | undefined} votes how many chose each option */
  show(lesson, votes) {
    if (lesson !== this.lesson) this.load(lesson);
    this.votes = votes;
    setText(this.button, votes ? "Hide the guesses" : "Reveal the guesses");
    this.button.hidden = !this.rows.length;
    const total = votes?.reduce((sum, each) => sum + each) || 1;
    this.rows.forEach(({ bar, figure }, at) => {
      bar.style.width = `${votes ? (100 * votes[at]) / total : 0}%`;
      setText(figure, String(votes?.[at] ?? "?"));
    });
  }

  async load(lesson) {
    Object.assign(this, { lesson, rows: [] });
    this.channel.cancel();
    this.words.replaceChildren(lesson ? "" : "Choose a lesson, and the class goes to it.");
    const answer = lesson && (await this.channel.ask({ view: "lesson", link: opening(lesson) }));
    if (!answer) return;
    const { problem, question, options } = answer.header;
    if (problem) return this.words.replaceChildren(problem);
    this.rows = options.map(() => ({ bar: el("i"), figure: el("b") }));
    const item = ({ bar, figure }, at) =>
      el("li", {}, words("span", options[at]), el("div", {}, bar), figure);
    this.words.replaceChildren(
      words("h2", question),
      el("ul", {}, ...this.rows.map(item)),
      origin(lesson),
    );
    this.show(lesson, this.votes);
  }
}
