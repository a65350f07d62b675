/** The card that says what the visitor is waiting for. */

import { el, setText } from "../lib/dom.js";

export class Waiting {
  #isClosed = false;

  /** @param instead what happens if Python cannot start, where the visitor can do without it */
  constructor(retry, instead = "") {
    this.instead = instead;
    [this.title, this.text] = [el("b"), el("span")];
    this.bar = el("progress", { "aria-label": "Loading" });
    const close = () => {
      this.#isClosed = this.element.hidden = true;
    };
    const buttons = [el("button", { onclick: retry }, "Try again")];
    if (instead) buttons.push(el("button", { onclick: close }, "Close"));
    this.buttons = el("div", {}, ...buttons);
    const parts = [this.title, this.text, this.bar, this.buttons];
    this.element = el("div", { class: "gn-download", role: "status", hidden: "" }, ...parts);
  }

  /** @param {import("./python.js").Python} python */
  show({ isReady, isAwaited, loading, failure, isRefused }) {
    const { what = "Python", size, done, isStuck, doing, share = done / size } = loading ?? {};
    const isTold = failure && this.instead && !this.#isClosed;
    this.element.hidden = !(isAwaited || (isReady && loading) || isTold);
    this.buttons.hidden = !failure;
    this.bar.hidden = Boolean(failure);
    if (share < 1) this.bar.value = share;
    else this.bar.removeAttribute("value");
    let [title, text] = [`Loading ${what}`, "The page goes on when it is ready."];
    if (size) title += ` (${Math.max(size / 1e6, 0.1).toFixed(1)} MB)`;
    if (doing) [title, text] = ["The server is preparing Python", `${doing}. ${text}`];
    if (isStuck) text = "The site is out of reach. This goes on when it is back.";
    if (failure) {
      title = "Python could not start";
      const cause = isRefused ? failure : `The cause: ${failure.slice(-200)}`;
      text = `${this.instead || "New runs need a connection and a recent browser."} ${cause}`;
    }
    setText(this.title, title);
    setText(this.text, text);
  }
}
