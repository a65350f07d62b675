/** A place on a page for whichever view its form names. */

import { el } from "../lib/dom.js";
import { mount, unmount } from "../lib/mount.js";

export class Slot {
  #view = null;

  constructor(name) {
    this.element = el("div", { class: `site-${name}`, hidden: "" });
  }

  /** @param view a `View` of nn_core/live/address/forms/fields.py, or nothing to leave it empty */
  show(view = null) {
    if (JSON.stringify(view) === JSON.stringify(this.#view)) return;
    if (view?.path !== this.#view?.path) unmount(this.element);
    this.#view = view;
    this.element.hidden = !view;
    if (view) mount(this.element, view.path, view.options);
  }
}
