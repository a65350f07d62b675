/** Says which homework a student is doing, or has stepped out of, and leads back to it. */

import { onAddress, pageOf, parameters } from "../lib/address.js";
import { el, showText } from "../lib/dom.js";
import {
  addressOf,
  doing,
  noteDoing,
  setDoing,
  setExercise,
  storageWarning,
  who,
} from "../lib/homework.js";
import { isProjecting } from "../lib/lessons.js";
import { loadSheet } from "../lib/mount.js";
import { onRemember } from "../lib/storage.js";
import { Part } from "../lib/view.js";

/** What the Code page says of the exercise on screen. */
function aboutExercise(title) {
  const set = setExercise(parameters().get("exercise"));
  if (!set) return ["This exercise is not part of “", title, "”."];
  if (set.passed) return ["✓ Code that passed is kept for “", title, "”."];
  return ["This exercise is part of “", title, "”. Press Check to add your code to your hand-in."];
}

export class Banner extends Part {
  constructor() {
    super();
    loadSheet("shell/homework-banner.css");
    this.words = el("span");
    this.back = el("a", { "data-page": "" }, "← Back to the homework");
    const onclick = () => setDoing("");
    this.hide = el("button", { class: "gn-quiet", onclick }, "Hide this");
    const attributes = { class: "gn-row gn-banner", role: "note", "aria-label": "Homework" };
    this.element = el("div", attributes, this.words, this.back, this.hide);
    this.warning = this.element.appendChild(el("b"));
    this.stops.push(...[onAddress, onRemember].map((on) => on(() => this.show())));
    noteDoing();
    this.show();
  }

  show() {
    const isInside = Boolean(who());
    const set = isInside ? parameters() : doing();
    const title = el("bdi", {}, set.get("homework"));
    const outside = ["You have left “", title, "”. Lessons done here do not count towards it."];
    const usual = isInside ? ["You are doing “", title, "”."] : outside;
    const isCode = pageOf() === "Code";
    this.words.replaceChildren(...(isCode ? aboutExercise(title) : usual));
    const counts = isInside || (isCode && setExercise(parameters().get("exercise")));
    showText(this.warning, counts && storageWarning());
    this.back.href = addressOf("Homework", "", set);
    this.hide.hidden = Boolean(counts);
    this.element.hidden = !set.has("homework") || (isProjecting() && !isInside);
  }
}
