/** A lesson's words beside the live view, a part at a time: run, explain, challenge, number. */

import { LessonPicture } from "../charts/lesson-picture.js";
import { changed, edit, onAddress, onEdit, parameters } from "../lib/address.js";
import { el, setText, Tabs } from "../lib/dom.js";
import { isHomework } from "../lib/homework.js";
import {
  heading,
  isProjecting,
  onLesson,
  opening,
  origin,
  prose,
  screenLink,
} from "../lib/lessons.js";
import { View } from "../lib/view.js";
import { Banner } from "../shell/homework-banner.js";
import { onClicker, visit } from "./clicker.js";
import { asksNumber, OwnNumber } from "./own-number.js";
import { SavedSettings } from "./saved-settings.js";

const button = (label, part) =>
  el("button", { class: "gn-primary", onclick: () => edit({ part }) }, label);

function onward({ following }) {
  if (isHomework()) return screenLink("", "gn-primary", "Finish this lesson");
  if (following) return screenLink(opening(following), "gn-primary", "Next lesson");
  return screenLink("", "gn-primary", "All lessons");
}

/** Each part's text, and the button that leads on from it. */
const PARTS = {
  Run: ({ options, guess, watch }) => [
    [guess ? prose("p", `You guessed: <b>${options[guess - 1]}</b>`) : "", prose("div", watch)],
    button("Explain what happened", "Explain"),
  ],
  Explain: ({ options, guess, answer, explain }) => {
    const missed = guess ? `You guessed “${options[guess - 1]}”. In fact` : "The answer";
    const mark = guess === answer ? "You were right" : missed;
    return [
      [prose("p", `${mark}: <b>${options[answer - 1]}</b>`), prose("div", explain)],
      button("Try the challenge", "Challenge"),
    ];
  },
  Challenge: ({ challenge, hint, following }) => [
    [
      prose("div", challenge),
      isHomework() ? el("p", {}, "You have your own version, so its numbers will differ.") : "",
      el("p", { class: "gn-hint" }, "When a run ends, its result appears under the pictures."),
      hint && el("details", {}, el("summary", {}, "Hint"), prose("div", hint)),
    ],
    asksNumber() ? button("Find your number", "Number") : onward({ following }),
  ],
  Number: (lesson, { number }) => [[number.element], onward(lesson)],
};

const partNames = () => Object.keys(PARTS).filter((name) => name !== "Number" || asksNumber());

export default class Guide extends View {
  constructor(root) {
    super(root);
    this.saved = new SavedSettings();
    [this.title, this.origin] = [el("h2"), el("div", { class: "gn-guide-origin" })];
    this.tabs = new Tabs("Part of the lesson", (part) => edit({ part }));
    this.words = el("div", { class: "gn-guide-words", tabindex: 0, "aria-live": "polite" });
    this.picture = this.own(new LessonPicture(true));
    this.number = this.own(new OwnNumber());
    [this.next, this.reset] = [el("span"), el("span")];
    root.classList.add("gn-stack", "gn-guide");
    const footer = el("footer", { class: "gn-row" }, this.next, this.reset);
    root.append(this.own(new Banner()).element, this.title, this.origin);
    root.append(this.tabs.element, this.words, footer);
    onLesson(this, (...news) => this.hear(...news));
    // Another part needs no answer from Python, so it shows even while offline.
    this.stops.push(onAddress(() => this.show()));
    onClicker(this, (way) => this.move(way));
    this.stops.push(onEdit(() => this.saved.keepEdit()));
  }

  /** Scroll to any text that is out of sight, or else go to the next or the previous part. */
  move(way) {
    const [{ words, lesson }, names] = [this, partNames()];
    if (lesson?.name !== parameters().get("lesson")) return;
    const before = words.scrollTop;
    words.scrollTop += 0.85 * way * words.clientHeight;
    if (Math.abs(words.scrollTop - before) > 12) return; // more than a margin was hidden
    const part = names[names.indexOf(this.part) + way];
    if (part) edit({ part });
    else if (way > 0) this.next.firstChild.click();
    else visit(this.root, opening(lesson.name));
  }

  hear(lesson, asked) {
    if (lesson.problem) {
      this.lesson = this.content = null;
      this.words.replaceChildren(lesson.problem);
    } else if (lesson.guess !== null) {
      this.lesson = lesson;
      this.saved.hear(lesson, asked);
      this.show();
    }
  }

  show() {
    const [{ lesson }, here] = [this, parameters()];
    if (lesson?.name !== here.get("lesson")) return;
    const names = partNames();
    const part = names.find((name) => name === here.get("part")) ?? names[0];
    const start = changed(opening(lesson.name), { guess: lesson.guess, part, set_defaults: 1 });
    const reset = screenLink(start, "gn-quiet", "Reset the settings");
    this.reset.replaceChildren(lesson.isChanged ? reset : "");

    const steady = { ...lesson, number: 0, link: "", isChanged: false };
    const content = JSON.stringify([steady, part, names, isProjecting()]);
    if (content === this.content) return; // an open hint stays open
    // Such a lesson is about the weights before training, so a student's turn begins at step 0.
    const isNewTurn = this.part ? part !== this.part : !here.has("at");
    const rewinds = lesson.isPaused && part !== "Explain" && isNewTurn;
    Object.assign(this, { content, part });
    setText(this.title, heading(lesson));
    this.origin.replaceChildren(origin(lesson.name));
    this.tabs.show(Object.fromEntries(names.map((name) => [name, name])), part);
    const [words, next] = PARTS[part](lesson, this);
    // The player shows the plain data itself.
    if (part === "Run" && lesson.picture !== "data") {
      this.picture.show(lesson.name);
      words.push(this.picture.element);
    }
    const hadFocus = this.next.contains(document.activeElement);
    this.words.replaceChildren(...words);
    this.words.scrollTop = 0;
    this.next.replaceChildren(next);
    if (hadFocus) next.focus({ preventScroll: true });
    if (rewinds) edit({ at: 0 }, { replace: true });
  }
}
