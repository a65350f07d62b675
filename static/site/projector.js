/** The bar's way into projector mode; or, in it, a word on its keys and the way out. */

import { edit } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";

export class Projector {
  constructor() {
    this.elements = [el("span"), el("button", { onclick: () => edit(this.edits) })];
  }

  /** @param described a `Projector` of nn_core/live/address/forms/fields.py */
  show({ on, keys, button: { label, edits } }) {
    const [words, button] = this.elements;
    this.edits = edits;
    setText(words, keys);
    setText(button, label);
    words.hidden = !keys;
    button.classList.toggle("site-project", !on);
  }
}
