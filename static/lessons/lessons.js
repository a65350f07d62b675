/** The list of lessons, unit by unit: a card for each, which takes it up where the visitor left it. */

import { LessonPicture } from "../charts/lesson-picture.js";
import { onAddress } from "../lib/address.js";
import { el } from "../lib/dom.js";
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
import { linkFor } from "../shell/navigation.js";

class Card {
  constructor({ name, title, question, unit }, position) {
    Object.assign(this, { name, unit });
    this.picture = new LessonPicture(true);
    this.picture.show(name);
    this.link = screenLink(opening(name), "", `${position}. ${title}`);
    this.state = el("span", { class: "gn-task-state" });
    const content = [
      this.picture.element,
      el("h4", {}, this.link),
      prose("p", question),
      this.state,
    ];
    this.element = el("li", { class: "gn-panel gn-task gn-lesson-card" }, ...content);
    this.showProgress();
  }

  showProgress() {
    const left = isProjecting() ? null : progress(this.name); // a class starts at the question
    const isSolved = remembered().solved.includes(this.name);
    this.link.href = screenAddress(left ?? opening(this.name));
    this.state.textContent = isSolved ? "✓ Challenge met" : left ? "Continue →" : "Start →";
    this.state.dataset.done = isSolved;
  }
}

export default class Lessons extends View {
  constructor(root) {
    super(root);
    this.cards = [];
    this.list = el("div", {}, el("progress", { "aria-label": "Loading" }));
    const how = "About five minutes each: predict what will happen, run it, then read why.";
    root.classList.add("gn-lessons");
    const teach = el("a", { class: "gn-for-teachers", "data-page": "" }, "For teachers");
    teach.href = new URL(`Teach?${linkFor({ pathname: "Teach" })}`, document.baseURI);
    const header = el(
      "header",
      { class: "gn-row" },
      el("h2", {}, "Lessons"),
      el("p", {}, how),
      teach,
    );
    root.append(this.own(new Banner()).element, header, this.list);
    const renew = () => {
      for (const card of this.cards) card.showProgress();
    };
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
  }
}
