/** The list of lessons: a card for each, which takes it up where the visitor left it. */

import { el } from "../lib/dom.js";
import { onRemember, remembered } from "../lib/storage.js";
import { Channel } from "../lib/transport.js";
import { opening, progress, prose, screenAddress, screenLink } from "./common.js";
import { Glimpse } from "./glimpse.js";

class Card {
  constructor({ name, title, question }, position) {
    this.name = name;
    this.glimpse = new Glimpse(true);
    this.glimpse.show(name);
    this.link = screenLink(opening(name), "", `${position}. ${title}`);
    this.state = el("span", { class: "gn-lesson-state" });
    const content = [el("h3", {}, this.link), prose("p", question), this.state];
    this.element = el("li", { class: "gn-panel gn-lesson-card" }, this.glimpse.element, ...content);
    this.showProgress();
  }

  showProgress() {
    const [left, isSolved] = [progress(this.name), remembered().solved.includes(this.name)];
    this.link.href = screenAddress(left ?? opening(this.name));
    this.state.textContent = isSolved ? "✓ Challenge met" : left ? "Continue →" : "Start →";
    this.state.dataset.solved = isSolved;
  }
}

export default class Lessons {
  constructor(root) {
    this.cards = [];
    this.list = el("ol", {}, el("progress", { "aria-label": "Loading" }));
    const how = "About five minutes each: predict what will happen, run it, then read why.";
    root.classList.add("gn-lessons");
    root.append(el("header", {}, el("h2", {}, "Lessons"), el("p", {}, how)), this.list);
    this.channel = new Channel();
    this.stop = onRemember(() => {
      for (const card of this.cards) card.showProgress();
    });
    this.load();
  }

  async load() {
    const answer = await this.channel.ask({ view: "lessons" });
    if (!answer) return;
    const { problem, lessons } = answer.header;
    if (problem) return this.list.replaceChildren(problem);
    this.cards = lessons.map((lesson, at) => new Card(lesson, at + 1));
    this.list.replaceChildren(...this.cards.map((card) => card.element));
  }

  retheme() {
    for (const card of this.cards) card.glimpse.draw();
  }

  destroy() {
    this.stop();
    this.channel.cancel();
    for (const card of this.cards) card.glimpse.stop();
  }
}
