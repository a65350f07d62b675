/** The Homework page, which is one view. */

import { el } from "../lib/dom.js";
import { mount, unmount } from "../lib/mount.js";

export default class Homework {
  /** @param frame see frame.js */
  constructor(main, frame) {
    this.host = main.appendChild(el("div"));
    frame.show({ navigation: false });
    this.retheme();
  }

  retheme() {
    mount(this.host, "homework");
  }

  destroy() {
    unmount(this.host);
  }
}
