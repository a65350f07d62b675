/**
 * Notices: each is one line on something that the visitor did not ask for, with any way to undo it.
 * One lasts until its subject changes, which is usually the run or the page.
 * shell/notice-line.js shows them.
 */

import { endSeries, go, isSettled, onPlace, parameters, place } from "./address.js";
import { onRemember } from "./storage.js";

const UNDO = "set_undo";
const listeners = new Set();
let notices = [];

const pageAndRun = () => `${location.pathname}?${place().recipe}`;

function show(next) {
  notices = next;
  for (const listener of listeners) listener(notices);
}

/**
 * Say something of the address as it now stands. `undo` is a function, if that can be done.
 * The notice goes when `subjectOf()` changes, or another of its kind comes on the same subject.
 * So a refusal, which changes nothing, takes no Undo away.
 */
export function announce(text, undo = null, subjectOf = pageAndRun) {
  const others = notices.filter((each) => each.subjectOf !== subjectOf || !each.undo !== !undo);
  show([...others, { text, undo, subjectOf, subject: isSettled() ? subjectOf() : null }]);
}

/** Put back an earlier run. It counts as an edit, so that whatever keeps a visitor's work hears it. */
export function restore(run) {
  go([run, place().own, `${UNDO}=1`].filter(Boolean).join("&"));
}

/** Whether the address is one that `restore` made, and Python has yet to answer. */
export function isUndoing() {
  return parameters().has(UNDO);
}

/** Take a notice away, as the visitor has read it. */
export function dismiss(notice) {
  endSeries();
  show(notices.filter((each) => each !== notice));
}

/** Hear each new list of `{text, undo}`, and the present one. Returns a way to stop that. */
export function onNotices(listener) {
  listeners.add(listener);
  listener(notices);
  return () => listeners.delete(listener);
}

/** Take away the notices whose subject has changed. */
export function dropOutdated() {
  if (!isSettled()) return;
  for (const each of notices) each.subject ??= each.subjectOf();
  show(notices.filter((each) => each.subject === each.subjectOf()));
}

onRemember(dropOutdated);
// What an edit refused, or did besides, is for Python to say: see nn_core/live/address/side_effects.py.
onPlace(({ notice: text, undo }) => {
  dropOutdated();
  if (text) announce(text, undo === null ? null : () => restore(undo));
});
