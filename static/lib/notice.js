/**
 * The notice: one line on something that the visitor did not ask for, with a way to undo it.
 * It lasts until another comes, or the run or the page changes. shell/notice-line.js shows it.
 */

import { go, isSettled, onPlace, place } from "./address.js";

const listeners = new Set();
let notice = null;

const pageAndRun = () => `${location.pathname}?${place().recipe}`;

function show(next) {
  notice = next;
  for (const listener of listeners) listener(notice);
}

/**
 * Say something of the address as it now stands. `undo` is a function, if that can be done.
 * The notice goes when `subjectOf()` changes.
 */
export function announce(text, undo = null, subjectOf = pageAndRun) {
  show({ text, undo, subjectOf, subject: isSettled() ? subjectOf() : null });
}

/** Put back an earlier run. It counts as an edit, so that whatever keeps a visitor's work hears it. */
export function restore(run) {
  go([run, place().own, "set_undo=1"].filter(Boolean).join("&"));
}

/** Take the notice away. */
export function dismiss() {
  show(null);
}

/** Hear each `{text, undo}` or null, beginning with the present one. Returns a way to stop that. */
export function onNotice(listener) {
  listeners.add(listener);
  listener(notice);
  return () => listeners.delete(listener);
}

// What an edit refused, or did besides, is for Python to say: see nn_core/live/side_effects.py.
onPlace(({ notice: text, undo }) => {
  const goBack = () => restore(undo);
  if (text) announce(text, undo === null ? null : goBack);
  else if (notice?.subject === null) notice.subject = notice.subjectOf();
  else if (notice && notice.subject !== notice.subjectOf()) dismiss();
});
