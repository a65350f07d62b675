/** Where a student writes their report: its title, their name and ID, and a few paragraphs. */

import { el, panel, setText, showText } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { inHand } from "../../lib/homework.js";
import { announce } from "../../lib/notice.js";
import { isUnsaved, remember } from "../../lib/storage.js";
import { change, draft, hasMoved, kept, lengthOf, MOST_CHARACTERS, startAgain } from "./draft.js";

const LINES = { title: "Title", name: "Your name", student: "Your ID" };
const PROMPT =
  "Say what your data is and what you wanted to predict, what you changed between the runs and " +
  "what happened, why you chose your final run, and what its test score tells you.";
const MOVED =
  "The pinned runs have changed since you wrote this, so a letter may now mean another run. " +
  "Check that your text still fits.";
const UNSAVED = "This browser is not keeping your words. Copy them before you leave this page.";

const wordsNow = () => JSON.stringify([location.pathname, draft().text]);

export class Writing {
  /** The links of the runs on screen, in the order of their letters; null until they are known. */
  links = null;

  constructor() {
    const line = (name) =>
      el("input", {
        maxlength: 120,
        dir: "auto",
        oninput: ({ target }) => change({ [name]: target.value }),
      });
    this.boxes = Object.fromEntries(Object.keys(LINES).map((name) => [name, line(name)]));
    this.boxes.text = el("textarea", {
      dir: "auto",
      "aria-label": "Your paragraphs",
      "aria-describedby": "gn-report-prompt gn-report-length",
      oninput: () => this.write(),
    });
    const labelled = ([name, label]) => el("label", {}, label, this.boxes[name]);
    const fits = el("button", { onclick: () => change({ about: this.links }) }, "It still fits");
    this.moved = el("div", { class: "gn-row gn-report-caution" }, el("span", {}, MOVED), fits);
    this.unsaved = el("p", { class: "gn-report-caution", role: "alert" });
    this.length = el("span", { id: "gn-report-length" });
    this.clear = el("button", { class: "gn-quiet", onclick: () => this.empty() }, "Start again");
    this.back = el("a", { "data-page": "" }, "← Back to the homework");
    this.element = panel(
      "gn-report-writing",
      el("header", {}, el("h2", {}, "2. Write about your runs"), this.back),
      el("div", { class: "gn-report-lines" }, ...Object.entries(LINES).map(labelled)),
      el("p", { class: "gn-hint", id: "gn-report-prompt" }, PROMPT),
      this.moved,
      this.boxes.text,
      el("div", { class: "gn-row gn-hint gn-report-length" }, this.length, this.clear),
      this.unsaved,
    );
  }

  /** The text is about the runs on screen, unless the student has yet to check that. */
  write() {
    const isAbout = this.links && !hasMoved(this.links);
    change({ text: this.boxes.text.value, ...(isAbout && { about: this.links }) });
  }

  empty() {
    const before = kept();
    startAgain();
    const undo = () => remember({ report: { ...before, revealed: draft().revealed } });
    announce("Your words and your choice of run were cleared.", undo, wordsNow);
  }

  /** What must be mended before a download, as a sentence and its box; or null. */
  fault() {
    const { name, student, text } = draft();
    const faults = [
      [!(name + student).trim(), "Give your name or your ID first.", "name"],
      [!text.trim(), "Write about your runs first.", "text"],
      [lengthOf(text) > MOST_CHARACTERS, "Your text is too long. Shorten it first.", "text"],
    ];
    const [, sentence, box] = faults.find(([applies]) => applies) ?? [];
    return sentence ? { sentence, box: this.boxes[box] } : null;
  }

  show() {
    const [words, homework] = [draft(), inHand()];
    for (const [name, box] of Object.entries(this.boxes)) {
      if (box.value !== words[name]) box.value = words[name];
    }
    const length = lengthOf(words.text);
    const over = length - MOST_CHARACTERS;
    const used = `${count(length)} of ${count(MOST_CHARACTERS)} characters`;
    setText(this.length, over > 0 ? `${used}, which is ${count(over)} too many` : used);
    this.boxes.text.setAttribute("aria-invalid", over > 0);
    this.moved.hidden = !this.links?.length || !hasMoved(this.links);
    this.clear.hidden = !Object.keys(this.boxes).some((name) => kept()[name]);
    showText(this.unsaved, isUnsaved() && UNSAVED);
    this.back.hidden = !homework;
    if (homework) this.back.href = homework.address;
  }
}
