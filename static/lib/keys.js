/** The keyboard, and who has a claim to a key: the page, or the control that has the focus. */

/** Each arrow key's move, across and then down. */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
export const TYPING =
  "input:not([type=range], [type=checkbox], [type=radio]), textarea, select, [contenteditable=true]";
const GROUPS = "[role=radiogroup], [role=tablist], [role=toolbar]";

/** Whether a click put the focus where it is, and not Tab. */
export let isByPointer = false;
const noteDevice = ({ type, key }) => {
  isByPointer = type === "pointerdown" || (isByPointer && key !== "Tab");
};
for (const type of ["pointerdown", "keydown"]) addEventListener(type, noteDevice, true);

/** Whether a control has the focus only because it was clicked, and so has no claim to a key. */
export function wasOnlyClicked(target, key) {
  const pressed = "button, summary, select, [type=checkbox], [type=radio]";
  return isByPointer && Boolean(target.closest(key === " " ? pressed : GROUPS));
}

/** Whether the element that has the focus needs a key for itself. */
export function usesKey(target, key) {
  if (target.closest("[role=dialog], [role=listbox]")) return true;
  if (wasOnlyClicked(target, key)) return false;
  if (target.closest(TYPING)) return true;
  if (key === " ") return Boolean(target.closest("button, summary, input:not([type=range])"));
  return key.startsWith("Arrow") && Boolean(target.closest(`input, [role=slider], ${GROUPS}`));
}
