/** The card that says what the visitor is waiting for. */

import { el, setText } from "../lib/dom.js";

export class Waiting {
  constructor(retry) {
    [this.title, this.text] = [el("b"), el("span")];
    this.bar = el("progress", { "aria-label": "Loading" });
    this.retry = el("button", { onclick: retry }, "Try again");
    const parts = [this.title, this.text, this.bar, this.retry];
    this.element = el("div", { class: "gn-download", role: "status", hidden: "" }, ...parts);
  }

  /** @param {import("./python.js").Python} python */
  show({ isReady, isAwaited, loading, failure }) {
    const { what = "Python", size, done, isStuck } = loading ?? {};
    this.element.hidden = !(isAwaited || (isReady && loading));
    this.retry.hidden = !failure;
    this.bar.hidden = Boolean(failure);
    if (done < size) this.bar.value = done / size;
    else this.bar.removeAttribute("value");
    let [title, text] = [`Loading ${what}`, "Your changes will be applied when it is ready."];
    if (size) title += ` (${(size / 1e6).toFixed(0)} MB)`;
    if (isStuck) text = "The site is out of reach. This goes on when it is back.";
    if (failure) {
      title = "Python could not start";
      text = `New runs need a connection and a recent browser. The cause: ${failure.slice(-200)}`;
    }
    setText(this.title, title);
    setText(this.text, text);
  }
}
