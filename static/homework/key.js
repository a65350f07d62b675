/** The teacher's key, which is fetched only when it is asked for. */

import { pageUrl } from "../lib/address.js";
import { el } from "../lib/dom.js";
import { Part } from "../lib/view.js";

const HOW =
  "The key is of the ticked lessons, or of all if none is ticked. Each student's own number is in " +
  "the gradebook, and an exercise's solution is in its file. Anyone who opens this page can see it.";

function entry({ title, prediction, solution, link, number }) {
  const run = el("a", { href: pageUrl("Lessons", link), target: "_blank" }, solution);
  const lines = [
    ["Prediction: ", prediction],
    ["Challenge: ", solution ? run : "it gives no solution"],
    ["Number: ", number],
  ];
  return el("div", {}, el("b", {}, title), ...lines.map((line) => el("p", {}, ...line)));
}

export class Key extends Part {
  link = "";

  constructor() {
    super();
    this.list = el("div", { class: "gn-answer-key" });
    const parts = [el("summary", {}, "Show the key"), el("p", { class: "gn-hint" }, HOW)];
    this.element = el("details", { ontoggle: () => this.load() }, ...parts, this.list);
  }

  /** Follow the lessons that a link ticks. */
  show(link) {
    if (link === this.link) return;
    this.link = link;
    this.load();
  }

  async load() {
    this.channel.cancel();
    if (!this.element.open) return this.list.replaceChildren();
    this.list.replaceChildren(el("progress", { "aria-label": "Loading the key" }));
    const request = { view: "homework-choices", link: this.link, wantsKey: true };
    const { header } = (await this.channel.ask(request)) ?? {};
    if (header) this.list.replaceChildren(...(header.key?.map(entry) ?? [header.problem]));
  }
}
