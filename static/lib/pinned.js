/** The visitor's pinned runs: each is the link of a recipe, kept in the browser. */

import { remember, remembered } from "./storage.js";

export const MOST_PINS = 5;

/** The links of the pinned runs, oldest first. */
export function pins() {
  return remembered().pins.filter((pin) => typeof pin === "string");
}

/** Keep a run. Past the limit, the oldest makes way. */
export function pin(link) {
  if (!pins().includes(link)) remember({ pins: [...pins(), link].slice(-MOST_PINS) });
}

/** Let a run go. */
export function unpin(link) {
  remember({ pins: pins().filter((other) => other !== link) });
}
