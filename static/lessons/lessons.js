/** The list of lessons, unit by unit. It says where to begin, or where the visitor left off. */

import { cardPicture } from "../charts/lesson-card.js";
import { onAddress } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import {
  isProjecting,
  opening,
  progress,
  prose,
  screenAddress,
  screenLink,
} from "../lib/lessons.js";
import { onRemember, remembered } from "../lib/storage.js";
import { View } from "../lib/view.js";
import { Banner } from "../shell/homework-banner.js";
import { nextUp } from "./next-up.js";

const HOW =
  "Learn how neural networks work, in about five minutes a lesson: " +
  "predict what will happen, run it, and read why.";

class Card {
  constructor(lesson, position) {
    const { name, title, summary, unit } = lesson;
    Object.assign(this, { name, unit, position, title });
    this.picture = cardPicture(lesson);
    this.link = screenLink(opening(name), "", `${position}. ${title}`);
    this.state = el("span", { class: "gn-task-state" });
    const content = [this.picture.element, el("h4", {}, this.link), prose("p", summary)];
    const attributes = { class: "gn-panel gn-task gn-lesson-card" };
    this.element = el("li", attributes, ...content, this.state);
  }

  showProgress(isNext) {
    const left = isProjecting() ? null : progress(this.name); // a class starts at the question
    const isSolved = remembered().solved.includes(this.name);
    this.link.href = screenAddress(left ?? opening(this.name));
    this.state.textContent = isSolved ? "✓ Challenge met" : left ? "Continue →" : "Start →";
    this.state.dataset.done = isSolved;
    this.element.dataset.next = isNext;
  }
}

export default class Lessons extends View {
  constructor(root) {
    super(root);
    this.cards = [];
    this.list = el("div", {}, el("progress", { "aria-label": "Loading" }));
    this.next = screenLink("", "gn-primary");
    this.next.hidden = true;
    root.classList.add("gn-lessons");
    const words = el("div", {}, el("h2", {}, "Lessons"), el("p", {}, HOW));
    const header = el("header", { class: "gn-row" }, words, this.next);
    root.append(this.own(new Banner()).element, header, this.list);
    const renew = () => this.showProgress();
    this.stops.push(onRemember(renew), onAddress(renew));
    this.load();
  }

  async load() {
    const answer = await this.channel.ask({ view: "lessons" });
    if (!answer) return;
    const { problem, lessons } = answer.header;
    if (problem) return this.list.replaceChildren(problem);
    this.cards = lessons.map((lesson, at) => new Card(lesson, at + 1));
    for (const card of this.cards) this.own(card.picture);
    const section = (unit) => {
      const cards = this.cards.filter((card) => card.unit === unit).map((card) => card.element);
      return el("section", {}, el("h3", {}, unit || "More lessons"), el("ol", {}, ...cards));
    };
    this.list.replaceChildren(...[...new Set(lessons.map(({ unit }) => unit))].map(section));
    this.showProgress();
  }

  showProgress() {
    if (!this.cards.length) return;
    const names = this.cards.map(({ name }) => name);
    const { name, verb } = nextUp(names, isProjecting() ? {} : remembered());
    for (const card of this.cards) card.showProgress(card.name === name);
    const { position, title, link } = this.cards[names.indexOf(name)];
    setText(this.next, `${verb} lesson ${position}: ${title} →`);
    Object.assign(this.next, { href: link.href, hidden: false });
  }
}
