/** The classes that the visitor is filling. They outlast the page, and all tabs share them. */

import { stored } from "../../lib/albums.js";
import { BLANK } from "./album.js";

const applied = (changes, classes = BLANK) => changes.reduce((all, change) => change(all), classes);

/** Its one event is `change`. */
class Draft extends EventTarget {
  classes = BLANK;
  /** Whether storage is blocked or full, so that changes last only as long as this page. */
  isUnsaved = false;
  /** How many changes it has had, in this tab or another. */
  edition = 0;
  #changes = []; // not yet stored
  #tabs = new BroadcastChannel("glassnet-pictures");

  constructor() {
    super();
    this.#tabs.onmessage = () => {
      this.edition++;
      this.#synchronise();
    };
    this.#synchronise();
  }

  /** A `change` maps classes to classes. It is applied to what is stored, so no tab's work is lost. */
  change(change) {
    this.#changes.push(change);
    this.edition++;
    this.classes = change(this.classes);
    this.dispatchEvent(new Event("change"));
    this.#synchronise();
  }

  /** `settled` resolves when that is done. */
  #synchronise() {
    this.settled = Promise.resolve(this.settled).then(async () => {
      const changes = [...this.#changes];
      try {
        const classes = await stored("draft", changes.length && ((old) => applied(changes, old)));
        this.#changes.splice(0, changes.length);
        [this.classes, this.isUnsaved] = [applied(this.#changes, classes), false];
        if (changes.length) this.#tabs.postMessage("changed");
      } catch {
        this.isUnsaved = true;
      }
      this.dispatchEvent(new Event("change"));
    });
  }
}

export const draft = new Draft();
