/** A lesson's first screen: its data beside its question. Nothing runs until there is a guess. */

import { onLesson, opening, progress, prose, screenLink } from "../lessons/common.js";
import { Glimpse } from "../lessons/glimpse.js";
import { el } from "../lib/dom.js";

const LOCK = "Lock in my guess and run it";

export default class Predict {
  constructor(root) {
    this.glimpse = new Glimpse();
    this.words = el("div", { class: "gn-predict-words" });
    root.classList.add("gn-predict");
    root.append(this.words, this.glimpse.element);
    this.stop = onLesson((lesson) => this.show(lesson));
  }

  show({ problem, name, position, title, intro, question, options }) {
    if (problem) return this.words.replaceChildren(el("p", { role: "alert" }, problem));
    const content = JSON.stringify([name, title, intro, question, options]);
    if (content === this.content) return;
    this.content = content;
    this.glimpse.show(name);
    const next = el("div", {}, el("button", { disabled: "" }, LOCK));
    const choose = (guess) =>
      next.replaceChildren(screenLink(`${opening(name)}&guess=${guess}`, "gn-primary", LOCK));
    const earlier = Number(new URLSearchParams(progress(name) ?? "").get("guess"));
    const choices = options.map((option, at) => {
      const input = el("input", { type: "radio", name: "guess", onchange: () => choose(at + 1) });
      input.checked = earlier === at + 1;
      if (input.checked) choose(earlier);
      return el("label", {}, input, prose("span", option));
    });
    this.words.replaceChildren(
      el("h2", {}, `${position}. ${title}`),
      prose("div", intro),
      el("fieldset", {}, prose("legend", question), ...choices),
      next,
    );
  }

  retheme() {
    this.glimpse.draw();
  }

  destroy() {
    this.stop();
    this.glimpse.stop();
  }
}
