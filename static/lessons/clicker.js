/** A presenter's clicker, which is a keyboard with two keys: on, and back. */

import { followLink } from "../lib/dom.js";
import { isByPointer, TYPING } from "../lib/keys.js";
import { isProjecting, screenAddress } from "../lib/lessons.js";

const PAGES = { PageDown: 1, PageUp: -1 };
const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }; // some send these
const CONTROLS = "input, [role=slider], .gn-start, .gn-maps, .gn-pad";
const sideBySide = matchMedia("(min-width: 901px)"); // a narrower page scrolls with these keys

/** 1 or -1, or nothing if the key is not the lesson's to take. */
function wayOf({ key, target, ctrlKey, metaKey, altKey, shiftKey }) {
  if (ctrlKey || metaKey || altKey || shiftKey) return 0;
  if (target.closest("[role=dialog], [role=listbox], [aria-expanded=true]")) return 0;
  if (!isProjecting()) {
    return sideBySide.matches && !target.closest(`${TYPING}, ${CONTROLS}`) && PAGES[key];
  }
  // A slider that was just dragged has the focus, but the clicker must still turn the page.
  const needsArrows = target.closest(TYPING) || (target.closest(CONTROLS) && !isByPointer);
  return PAGES[key] ?? (!needsArrows && ARROWS[key]);
}

/** Tell a view of each click, as `move(1)` or `move(-1)`. */
export function onClicker(view, move) {
  const onKey = (event) => {
    const way = wayOf(event);
    if (!way) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) move(way);
  };
  view.listen(window, "keydown", onKey, { capture: true });
}

/** Go to another screen of the page, as a link inside `root` would. */
export function visit(root, text) {
  followLink(root, screenAddress(text));
}
