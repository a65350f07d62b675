/** Says which homework a student is doing, or has stepped out of, and leads back to it. */

import { onAddress, parameters } from "../lib/address.js";
import { el } from "../lib/dom.js";
import { addressOf, noteDoing, who } from "../lib/homework.js";
import { isProjecting } from "../lib/lessons.js";
import { loadSheet } from "../lib/mount.js";
import { onRemember, remember, remembered } from "../lib/storage.js";
import { Part } from "../lib/view.js";

export class Banner extends Part {
  constructor() {
    super();
    loadSheet("shell/homework-banner.css");
    this.words = el("span");
    this.back = el("a", { "data-page": "" }, "← Back to the homework");
    const onclick = () => remember({ doing: "" });
    this.hide = el("button", { class: "gn-quiet", onclick }, "Hide this");
    const attributes = { class: "gn-row gn-banner", role: "note", "aria-label": "Homework" };
    this.element = el("div", attributes, this.words, this.back, this.hide);
    this.stops.push(...[onAddress, onRemember].map((on) => on(() => this.show())));
    noteDoing();
    this.show();
  }

  show() {
    const isInside = Boolean(who());
    const set = isInside ? parameters() : new URLSearchParams(String(remembered().doing));
    const title = el("bdi", {}, set.get("homework"));
    const outside = ["You have left “", title, "”. Lessons done here do not count towards it."];
    this.words.replaceChildren(...(isInside ? ["You are doing “", title, "”."] : outside));
    this.back.href = addressOf("Homework", "", set);
    this.hide.hidden = isInside;
    this.element.hidden = !set.has("homework") || (isProjecting() && !isInside);
  }
}
