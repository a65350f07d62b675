/** The visitor's pinned runs: each is the link of a recipe, kept in the browser. */

import { announce } from "./notice.js";
import { reopenWith } from "./reopening.js";
import { remember, remembered, tab } from "./storage.js";

export const MOST_PINS = 5;

/** The links of the pinned runs, oldest first. */
export function pins() {
  return remembered().pins.filter((pin) => typeof pin === "string");
}

const pageAndPins = () => JSON.stringify([location.pathname, pins()]);

/** Keep a run. Past the limit, the oldest makes way. Compare next opens on the visitor's pins. */
export function pin(link) {
  const wasReporting = new URLSearchParams(tab.read().pages.Compare).get("view") === "report";
  reopenWith("Compare", { view: wasReporting ? "report" : "pins", pin: null });
  const before = pins();
  if (before.includes(link)) return;
  remember({ pins: [...before, link].slice(-MOST_PINS) });
  if (before.length < MOST_PINS) return;
  const undo = () => remember({ pins: before });
  announce(`Only ${MOST_PINS} runs can be pinned, so the oldest was unpinned.`, undo, pageAndPins);
}

/** Let a run go. */
export function unpin(link) {
  if (!pins().includes(link)) return;
  tab.write({ unpinned: [...unpinned(), link].slice(-MOST_PINS) });
  remember({ pins: pins().filter((other) => other !== link) });
}

function unpinned() {
  return [tab.read().unpinned ?? []].flat();
}

/** Undo `unpin` for those of the links that this tab let go, as Back shows them again. */
export function restore(links) {
  const back = unpinned().filter((link) => links.includes(link));
  if (!back.length) return;
  tab.write({ unpinned: unpinned().filter((link) => !back.includes(link)) });
  const all = [...new Set([...pins(), ...back])].slice(0, MOST_PINS);
  remember({ pins: all.sort((a, b) => links.indexOf(a) - links.indexOf(b)) });
}
