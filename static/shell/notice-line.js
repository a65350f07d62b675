/** Shows lib/notice.js's notices, over the foot of the page so that nothing moves for them. */

import { el } from "../lib/dom.js";
import { dismiss, onNotices } from "../lib/notice.js";

function line(notice, afterUndo) {
  const close = () => dismiss(notice);
  const undo = () => {
    close();
    notice.undo();
    afterUndo?.();
  };
  return el(
    "div",
    { class: "gn-notice" },
    el("span", { role: "alert" }, notice.text),
    notice.undo ? el("button", { onclick: undo }, "Undo") : "",
    el("button", { "aria-label": "Dismiss", onclick: close }, "×"),
  );
}

export class NoticeLine {
  /** @param {() => void} [afterUndo] */
  constructor(afterUndo) {
    const lines = new Map(); // a line that stays is left alone, and so keeps the focus
    this.element = el("div", { class: "gn-notices" });
    this.stop = onNotices((notices) => {
      for (const [notice, element] of lines) {
        if (notices.includes(notice)) continue;
        element.remove();
        lines.delete(notice);
      }
      for (const notice of notices.filter((each) => !lines.has(each))) {
        lines.set(notice, this.element.appendChild(line(notice, afterUndo)));
      }
    });
  }
}
