/** The Homework page, which is one view. */

import { el } from "../lib/dom.js";
import { mount } from "../lib/mount.js";

export default class Homework {
  constructor(main) {
    mount(main.appendChild(el("div")), "homework/homework");
  }
}
