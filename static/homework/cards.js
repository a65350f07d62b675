/** The cards of a student's tasks. Each leads to its task, and says how it stands. */

import { changed, embedding, pageUrl } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import { addressOf, note, noteDoing, withoutSet, work } from "../lib/homework.js";
import { isCarried } from "../lib/lessons.js";

const REPORT = "view=report";
const PROJECT =
  "Train on your own table or pictures, pin up to five runs, and write about them. " +
  "Hand in the report too, for your teacher to mark.";

/** A few large characters, in place of a picture. */
export function sign(text) {
  const attributes = { class: "gn-lesson-picture gn-sign", "aria-hidden": "true" };
  return el("div", attributes, el("span", {}, text));
}

const plainAddress = (page, own) =>
  pageUrl(page, new URLSearchParams([...new URLSearchParams(own), ...embedding()]));

export class Card {
  isDone = false; // null if the task is not counted

  /** @param task its `name` among the tasks, its `points` and any written `question` */
  constructor(task, title, picture, lesson) {
    Object.assign(this, { task, title });
    // The link may be opened in a new tab, which takes the browser's latest homework.
    this.link = el("a", { "data-page": "", onpointerdown: noteDoing, onfocus: noteDoing }, title);
    this.state = el("span", { class: "gn-task-state" }, "Preparing your own version…");
    this.detail = el("span", { class: "gn-hint" });
    const { points } = task;
    const origin = isCarried(lesson) ? " · from a link, and not written by Glassnet" : "";
    const worth = el("small", {}, `${points} point${points === 1 ? "" : "s"}${origin}`);
    const content = [picture, el("h3", {}, this.link), worth, this.detail, this.state];
    this.element = el("li", { class: "gn-panel gn-task" }, ...content);
  }

  show(href, state, detail, isDone) {
    if (href) this.link.href = href;
    setText(this.state, state);
    setText(this.detail, detail ?? "");
    this.state.dataset.done = this.isDone = isDone;
  }

  showLesson({ name, deal, seed, met, run, figures, hasNumber, problem, leftOut }, asksNumber) {
    if (problem || leftOut) {
      return this.show(null, "Tell your teacher", problem ?? leftOut, leftOut ? null : false);
    }
    if (!deal) return;
    note("deals", name, deal);
    note("seeds", name, String(seed));
    if (met) note("met", name, run); // the student may have left before its playback ended
    const [left, lacksNumber] = [work().links[name], asksNumber && !hasNumber];
    const part = met && lacksNumber && { part: "Number" };
    const more = changed(withoutSet(left ?? ""), { ...part, lesson: name, deal: seed });
    const done = asksNumber ? "✓ Challenge met, and number given" : "✓ Challenge met";
    const unmet = left ? "Not met yet. Continue →" : "Start →";
    const state = !met ? unmet : lacksNumber ? "Challenge met. Now give its number →" : done;
    this.show(addressOf("Lessons", more), state, figures, met && !lacksNumber);
  }

  showExercise({ name, seed, isChecked, met }) {
    note("codeSeeds", name, String(seed));
    const program = work().programs[this.task.name];
    if (met && !program.passed) note("programs", this.task.name, { ...program, passed: true });
    const state = met ? "✓ Passed" : isChecked ? "Not passed yet. Continue →" : "Start →";
    const href = plainAddress("Code", { exercise: name });
    this.show(href, state, "Write the function in Python, and press Check.", met);
  }

  showWorksheet({ right, of }) {
    const isBegun = Object.values(work().answers).some(Boolean);
    const state = right === of ? "✓ All correct" : isBegun ? "Continue →" : "Start →";
    const detail = `One step of backpropagation, by hand: ${right} of ${of} numbers correct`;
    this.show(addressOf("Homework", "stage=1"), state, detail, right === of);
  }

  showProject() {
    this.show(plainAddress("Compare", REPORT), "Write the report →", PROJECT, null);
  }
}
