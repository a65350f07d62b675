/** Shows lib/notice.js's notice, over the foot of the page so that nothing moves for it. */

import { el, setText } from "../lib/dom.js";
import { dismiss, onNotice } from "../lib/notice.js";

export class NoticeLine {
  /** @param {() => void} [afterUndo] */
  constructor(afterUndo) {
    const [text, undo] = [el("span", { role: "alert" }), el("button", {}, "Undo")];
    const close = el("button", { "aria-label": "Dismiss", onclick: dismiss }, "×");
    this.element = el("div", { class: "gn-notice" }, text, undo, close);
    this.stop = onNotice((notice) => {
      this.element.hidden = !notice;
      setText(text, notice?.text ?? "");
      undo.hidden = !notice?.undo;
      undo.onclick = () => {
        dismiss();
        notice.undo();
        afterUndo?.();
      };
    });
  }
}
