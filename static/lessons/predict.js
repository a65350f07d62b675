/** A lesson's first screen: its data beside its question. Nothing runs until there is a guess. */

import { LessonPicture } from "../charts/lesson-picture.js";
import { el, showText } from "../lib/dom.js";
import {
  heading,
  isProjecting,
  onLesson,
  opening,
  origin,
  progress,
  prose,
  screenLink,
  settingsOf,
} from "../lib/lessons.js";
import { View } from "../lib/view.js";
import { Banner } from "../shell/homework-banner.js";
import { onClicker, visit } from "./clicker.js";

const LOCK = "Lock in my guess and run it";

export default class Predict extends View {
  constructor(root) {
    super(root);
    this.picture = this.own(new LessonPicture());
    this.problem = el("p", { class: "gn-notes", role: "alert", hidden: "" });
    this.words = el("div", { class: "gn-predict-words" });
    root.classList.add("gn-predict");
    root.append(this.own(new Banner()).element, this.words, this.picture.element);
    onLesson(this, (lesson) => this.show(lesson));
    onClicker(this, (way) => this.move(way));
  }

  /** On to the run, or back to the end of the lesson before. */
  move(way) {
    if (way > 0) this.words.querySelector(".gn-primary")?.click();
    else if (this.preceding && isProjecting()) {
      visit(this.root, `${opening(this.preceding)}&guess=0&part=Challenge`);
    } else visit(this.root, "");
  }

  /** A picture has room for only one line, so any problem with the data is told with the words. */
  async showPicture(name) {
    this.problem.hidden = true;
    await this.picture.show(name);
    showText(this.problem, this.picture.answer?.header.problem);
  }

  show({ problem, name, position, title, intro, question, options, preceding, isPaused }) {
    if (problem) return this.words.replaceChildren(el("p", { role: "alert" }, problem));
    const content = JSON.stringify([name, title, intro, question, options, isProjecting()]);
    if (content === this.content) return;
    Object.assign(this, { content, preceding });
    this.showPicture(name);
    const begin = (guess) => `${opening(name)}&guess=${guess}${isPaused ? "&at=0" : ""}`;
    // A room has many guesses, so the projector needs none.
    const unguessed = isProjecting()
      ? screenLink(begin(0), "gn-primary", "Run it")
      : el("button", { disabled: "" }, LOCK);
    const next = el("div", {}, unguessed);
    const left = isProjecting() ? null : progress(name); // a class starts afresh
    const choose = (guess) => {
      const run = `${begin(guess)}&${settingsOf(left)}`;
      next.replaceChildren(screenLink(run, "gn-primary", LOCK));
    };
    const earlier = Number(new URLSearchParams(left ?? "").get("guess"));
    const choices = options.map((option, at) => {
      const input = el("input", { type: "radio", name: "guess", onchange: () => choose(at + 1) });
      input.checked = earlier === at + 1;
      if (input.checked) choose(earlier);
      return el("label", {}, input, prose("span", option));
    });
    this.words.replaceChildren(
      el("h2", {}, heading({ position, title })),
      origin(name),
      this.problem,
      prose("div", intro),
      el("fieldset", {}, prose("legend", question), ...choices),
      next,
    );
  }
}
