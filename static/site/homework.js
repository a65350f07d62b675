/** The Homework page, which is one view. */

import { el } from "../lib/dom.js";
import { mount, unmount } from "../lib/mount.js";

export default class Homework {
  constructor(main) {
    this.host = main.appendChild(el("div"));
    this.retheme();
  }

  retheme() {
    mount(this.host, "homework/homework");
  }

  destroy() {
    unmount(this.host);
  }
}
