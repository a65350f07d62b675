/** The report being written, which this browser alone keeps. docs/architecture.md has the format. */

import { inHand } from "../../lib/homework.js";
import { remember, remembered } from "../../lib/storage.js";

export const MOST_CHARACTERS = 6000;
const MOST_REVEALED = 30; // as in nn_core/live/views/compare/report.py

const isText = (value) => typeof value === "string";

/** Only what the student has typed or chosen. */
export function kept() {
  const { report } = remembered();
  return report?.constructor === Object ? report : {};
}

/** The draft. The homework in hand gives any title, name or ID that the student has not typed. */
export function draft() {
  const [own, homework] = [kept(), inHand()];
  const text = (name) => [name, [own[name], homework?.[name], ""].find(isText)];
  const links = (name) => [name, [own[name]].flat().filter(isText)];
  return Object.fromEntries([
    ...["title", "name", "student", "text", "final"].map(text),
    ...["revealed", "about"].map(links),
  ]);
}

/** Change some of it. The rest is read afresh, so another tab's changes stay. */
export function change(changes) {
  remember({ report: { ...kept(), ...changes } });
}

/** Note that a run's test score is now shown. */
export function reveal(link) {
  change({ revealed: [...new Set([...draft().revealed, link])].slice(-MOST_REVEALED) });
}

/** Empty the words and the choice. What has been revealed cannot be unseen, so that stays. */
export function startAgain() {
  remember({ report: { revealed: draft().revealed } });
}

/** Whether a letter that the text may use now names another of the `links`, or none. */
export function hasMoved(links) {
  const { text, about } = draft();
  return Boolean(text.trim()) && about.some((link, at) => link !== links[at]);
}

/** The length of a text, in which an emoji or a rare character counts once. */
export const lengthOf = (text) => [...text].length;
