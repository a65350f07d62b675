/** The Code page, which is one view. */

import { el } from "../lib/dom.js";
import { mount } from "../lib/mount.js";

export default class Code {
  constructor(main) {
    mount(main.appendChild(el("div")), "code/code");
  }
}
